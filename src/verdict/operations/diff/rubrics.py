"""`diff`: getting a run for each side at the least cost, and comparing them."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from verdict.comparison.details import Review
from verdict.comparison.diff import Diff, Yardstick
from verdict.comparison.repeats import LEAST_REPEATS
from verdict.comparison.runs import Usage
from verdict.comparison.skills import is_same_for_agent
from verdict.comparison.unchecked import list_unchecked
from verdict.core.errors import InputError
from verdict.core.text import count
from verdict.engine.rollout import NO_SKILL
from verdict.operations.challenges import LoadedChallenge, challenge_path
from verdict.operations.diff.confirm import confirm_flips
from verdict.operations.diff.rounds import roll_out_until_sure
from verdict.operations.diff.runs import accept, apply_acceptance, compare_runs
from verdict.operations.diff.stop_early import judge_until_sure
from verdict.operations.diff.yardstick import Earlier, Past
from verdict.operations.run import read_labels, relabelled
from verdict.operations.session import CaseSet, CaseSource, Estimate, Runnable, Session, cases_of
from verdict.project.references import Reference, Resolved
from verdict.rubrics.answers import HELD_BACK, QUESTION_FORMAT
from verdict.rubrics.changes import changed_parts
from verdict.runs.results import Results, open_run, results_of
from verdict.runs.stored_runs import StoredRun
from verdict.skills.bundle import Skill
from verdict.skills.versions import skill_changes


@dataclass
class Differ:
    session: Session
    base: Runnable | Results
    head: Runnable | Results
    cases: CaseSet | None
    labels: CaseSource | None = None
    earlier: Earlier | None = None
    """The yardstick, where it is another."""
    past: Past | None = None
    _judged: list[Results] = field(default_factory=list)

    @classmethod
    def of(
        cls,
        session: Session,
        base: Reference | None,
        head: Reference,
        source: CaseSource | None = None,
        labels: CaseSource | None = None,
        challenge: str | os.PathLike[str] | None = None,
        yardstick: str | None = None,
    ) -> "Differ":
        """Resolves and checks everything, and asks nothing. Without `base`, it is the head's locked version."""
        before, after = _sides(session, base, head)
        past = Past(session, yardstick) if yardstick else None
        if isinstance(after, Resolved) and (challenge or isinstance(after.version, Skill)):
            if source is not None or labels is not None or isinstance(before, Results):
                raise InputError(
                    "A skill is compared with a skill, on its challenge's cases",
                    hint="Leave out -d and --labels.",
                )
            path = challenge_path(challenge, after)
            earlier = past.challenge(path) if past else None
            trial = LoadedChallenge.load(session, path)
            baseline, candidate = trial.targets([before, after])
            return cls(session, baseline, candidate, session.keep(trial.dataset), None, earlier, past)
        if before is None or session.options.get("judge") or session.options.get("command"):
            raise InputError("--base none, --judge and --command are for skills")
        rubrics = [each.rubric for each in (before, after) if isinstance(each, Resolved)]
        old, new = (
            each if isinstance(each, Results) else session.target(each, beside=rubrics)
            for each in (before, after)
        )
        runs = [side for side in (old, new) if isinstance(side, Results)]
        if past and (runs or not isinstance(source, str | os.PathLike)):
            raise InputError("--yardstick needs two rubrics and a case file", hint="Name the file with -d.")
        if runs and source is None and session.selection:
            raise InputError(
                "A run is compared on all its cases", hint="To filter, name rubrics and their cases with -d."
            )
        if not (labels is None or isinstance(labels, str | os.PathLike)):
            labels = list(labels)
        if len(runs) == 2:
            if source is not None:
                raise InputError(
                    "Both sides are runs, which have their own cases", hint="To correct labels, use --labels."
                )
            return cls(session, old, new, None, labels)
        if source is None and runs:
            return cls(session, old, new, cases_of(runs[0]), labels)
        if source is None and labels is None:
            raise InputError("There are no cases to compare on", hint="Name a case file with -d.")
        earlier = past.cases(Path(source), [old.plan, new.plan]) if past else None  # type: ignore[arg-type]
        cases = session.cases(labels if source is None else source, [old.plan, new.plan])  # type: ignore[arg-type]
        return cls(session, old, new, cases, labels, earlier, past)

    @property
    def is_policy_only(self) -> bool:
        keys = {
            side.plan_key if isinstance(side, Runnable) else side.stored.plan_key
            for side in (self.base, self.head)
        }
        is_skill = any(side.challenge_id for side in self.targets)
        return (
            len(keys) == 1
            and not is_skill
            and changed_parts(self.base.plan.rubric, self.head.plan.rubric)
            <= {
                "policy",
                "notes",
            }
        )

    @property
    def _replays(self) -> bool:
        # A run against its own rubric asks what has changed since, which only a live call can tell.
        is_recheck = len(self.targets) == 1 and "policy" not in changed_parts(
            self.base.plan.rubric, self.head.plan.rubric
        )
        return not self.session.options.get("rerun") and (
            self.labels is not None or (self.is_policy_only and not is_recheck)
        )

    @property
    def targets(self) -> list[Runnable]:
        return [side for side in (self.base, self.head) if isinstance(side, Runnable)]

    def estimate(self) -> Estimate:
        if self.cases is None or self._has_nothing_to_run:
            return Estimate(usage=Usage())
        if self.targets[0].challenge_id:
            self.session.observer.note(
                "This is the first round, with rollouts as calls. Cases that move are then repeated; if noisy, all are."
            )
        recorded = self._recorded(self.targets[0]) if self._replays and self.is_policy_only else None
        return self.session.estimate(self.targets, self.cases, trust_stored=self._replays, recorded=recorded)

    def review(self, *, confirm: int = 0, stop_early: bool = False, accepts: bool = False) -> Review:
        """With `accepts`, what would stop a gate is first recorded in the lock."""
        if confirm and not (isinstance(confirm, int) and confirm >= LEAST_REPEATS):
            hint = (
                f"With fewer, a judge that got worse would often tie by luck. Give --confirm {LEAST_REPEATS}."
            )
            raise InputError(f"--confirm takes {LEAST_REPEATS} or more", hint=hint)
        if self.earlier and self.earlier.took_nothing:
            review = self._review(confirm, stop_early)
            undiluted = self._by_yardstick(confirm) if _has_losses(review.diff) else None
            if undiluted and (undiluted.diff.unchecked or undiluted.diff.reading == "worse"):
                review = _with_yardstick(review, self.earlier, undiluted)
        else:
            # The yardstick first, so that `latest` is a run on the cases as they are now.
            earlier = self._by_yardstick(confirm)
            review = self._review(confirm, stop_early)
            if self.earlier:
                review = _with_yardstick(review, self.earlier, earlier)
        if self.past:
            review.diff.yardstick = review.diff.yardstick or Yardstick(self.past.commit)
            review.diff.notes += self.past.notes
        if accepts:
            accepted = accept(self.session.project, review)
            self.session.observer.note(f"verdict.lock now accepts {accepted.summary}.")
        return apply_acceptance(self.session.project, review)

    def _by_yardstick(self, confirm: int) -> Review | None:
        source = self.earlier and self.earlier.source
        # Two equal versions have nothing to hide.
        if not source or self.targets[0].version_id == self.targets[1].version_id:
            return None
        if isinstance(source, LoadedChallenge):
            sides, dataset = source.targets([each.resolved for each in self.targets]), source.dataset
        else:
            sides, dataset = self.targets, source
        return Differ(self.session, sides[0], sides[1], self.session.keep(dataset))._review(
            confirm, stop_early=False
        )

    def _review(self, confirm: int, stop_early: bool) -> Review:
        session = self.session
        if (confirm or stop_early) and any(side.challenge_id for side in self.targets):
            raise InputError(
                "--confirm and --stop-early are for rubrics",
                hint="A skill's cases are repeated as often as its noise needs.",
            )
        labels = None if self.labels is None else read_labels(session, self.labels, [self.base, self.head])
        base, head = self._runs_until_sure() if stop_early and not self.is_policy_only else self.runs()
        if labels:
            for judged in self._judged:
                judged.total()
            base, head = (
                session.derive(side, cases=relabelled(session, side, labels)) for side in (base, head)
            )
        review = compare_runs(base, head)
        diff = review.diff
        is_live = len(self.targets) == 2 and not (self._replays or session.options.get("offline"))
        diff.answers_from = None if is_live else diff.answers_from
        if stop_early and self._judged and not diff.stopped_early:
            diff.notes.append("--stop-early found no point to stop at, so every case was asked.")
        diff.judge_calls = sum(side.run.judge_calls for side in self._judged)
        diff.questions_asked = sum(side.run.questions_asked for side in self._judged)
        diff.usage = sum((side.run.usage for side in self._judged), Usage())
        session.project.store.answers.remember(f"base of {head.run.run_id}", base.run.run_id)
        session.project.store.runs.save(base.run, head.run)
        if confirm:
            confirm_flips(session, diff, (base, head), confirm)
        return review

    def runs(self) -> tuple[Results, Results]:
        if self._replays:
            base = (
                self.base
                if isinstance(self.base, Results)
                else self._replay(self.base, self._recorded(self.base))
            )
            if isinstance(self.head, Results):
                return base, self.head
            if self.is_policy_only and self._fits(base.stored, self.head):
                return base, self._replay(self.head, base, keep_errors=True)
            return base, self._replay(self.head, self._recorded(self.head))
        if self.targets and self.targets[0].challenge_id:
            return self._rollouts()
        judged = iter(self._judge(self.targets) if self.targets else ())
        base, head = (side if isinstance(side, Results) else next(judged) for side in (self.base, self.head))
        return base, head

    @property
    def _has_nothing_to_run(self) -> bool:
        """Whatever moved between two skills that their agent cannot tell apart would be noise."""
        if not (self.targets and self.targets[0].challenge_id):
            return False
        old, new = (each.resolved.skill if each.resolved else None for each in self.targets)
        is_program = not self.targets[0].engine.judges[0].is_model
        return is_same_for_agent(skill_changes(old, new)) and not (
            is_program and old and new and old.is_copied_unlike(new)
        )

    def _rollouts(self) -> tuple[Results, Results]:
        assert self.cases
        if self._has_nothing_to_run:
            self._judged[:] = self.session.judge(self.targets, self.cases, pace=lambda _: ())
        else:
            self._judged[:] = roll_out_until_sure(
                self.session, self.targets, self.cases, self.targets[0].repeats
            )
        return self._judged[0], self._judged[1]

    def _runs_until_sure(self) -> tuple[Results, Results]:
        if len(self.targets) < 2 or self.cases is None or self.labels is not None:
            raise InputError(
                "--stop-early asks both sides case by case",
                hint="Name two rubrics and their cases, without --labels.",
            )
        base, head = self._judged[:] = judge_until_sure(self.session, self.targets, self.cases)
        return base, head

    def _judge(self, targets: Sequence[Runnable], recorded: Results | None = None) -> list[Results]:
        assert self.cases
        judged = self.session.judge(targets, self.cases, trust_stored=self._replays, recorded=recorded)
        self._judged += judged
        return judged

    def _replay(self, target: Runnable, recorded: Results | None, *, keep_errors: bool = False) -> Results:
        assert self.cases
        if recorded is None:
            return self._judge([target])[0]
        retries = not keep_errors and self.labels is None and self.session.can_ask(target)
        gaps = sum(
            (retries or HELD_BACK in outcomes) and not target.scorer.screened_out(outcomes, case.digest)
            for case, outcomes in self.session.project.store.runs.with_failures(recorded.stored)
        )
        if gaps:
            why = (
                "the recorded run has no answer for them" if retries else "a check no longer holds them back"
            )
            self.session.observer.note(f"Asking about {count(gaps, 'case')}: {why}.")
            return self._judge([target], recorded)[0]
        is_same = (recorded.run.version_id, recorded.stored.dataset) == (target.version_id, self.cases.stored)
        return recorded if is_same and not keep_errors else self.session.derive(recorded, target, self.cases)

    def _recorded(self, target: Runnable) -> Results | None:
        """The newest run whose answers the target can read, preferring the side that was named."""
        assert self.cases
        store = self.session.project.store
        named = [side.stored for side in (self.base, self.head) if isinstance(side, Results)]
        candidates = (*named, *store.runs.recorded(target.plan_key, self.cases.stored.inputs_digest))
        fitting = [stored for stored in candidates if self._fits(stored, target)]
        own = (
            each
            for each in fitting
            if each.sheet == fitting[0].sheet and each.run.version_id == target.version_id
        )
        return results_of(store, next(own, fitting[0])) if fitting else None

    def _fits(self, stored: StoredRun, target: Runnable) -> bool:
        assert self.cases
        run = stored.run
        return (
            run.complete
            and run.watched is None
            and (stored.plan_key, stored.dataset.inputs_digest)
            == (target.plan_key, self.cases.stored.inputs_digest)
            and (run.mock, run.question_format) == (target.mock, QUESTION_FORMAT)
            and all(
                judge.uses_default_endpoint or judge.identity in run.endpoints.values()
                for judge in target.models
            )
        )


def _has_losses(diff: Diff) -> bool:
    return any(
        row.undecided or row.class_ == "regressed" for case in diff.cases for row in case.rows.values()
    )


def _with_yardstick(review: Review, earlier: Earlier, other: Review | None) -> Review:
    diff = review.diff
    diff.yardstick = earlier.edits
    if other:
        diff.yardstick.diff = other.diff
        diff.judge_calls += other.diff.judge_calls
        diff.questions_asked += other.diff.questions_asked
        diff.usage += other.diff.usage
    elif earlier.source is None and diff.base.version_id != diff.head.version_id:
        diff.coverage.lacks_yardstick = True
        diff.unchecked = list_unchecked(diff.coverage)
    return replace(review, earlier=other)


def _sides(
    session: Session, base: Reference | None, head: Reference
) -> tuple[Resolved | Results | None, Resolved | Results]:
    def side(reference: Reference, other: Reference | None) -> Resolved | Results:
        if isinstance(reference, str) and is_run(reference):
            return open_run(session.project.store, reference)
        is_file = isinstance(other, str | os.PathLike) and os.path.lexists(other)
        return session.resolver.resolve(reference, beside=Path(other) if is_file else None)  # type: ignore[arg-type]

    new = side(head, base)
    if base is not None:
        return None if base == NO_SKILL and not os.path.lexists(NO_SKILL) else side(base, head), new
    if isinstance(new, Results):
        raise InputError("A run has no locked version", hint="Name the other side with --base.")
    return session.resolver.locked(new), new


def is_run(reference: str) -> bool:
    return (reference.startswith("run_") or reference == "latest") and not os.path.lexists(reference)
