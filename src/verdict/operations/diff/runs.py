"""Comparing two runs that are made, and keeping them as a pair."""

from collections.abc import Sequence
from contextlib import suppress

from verdict.comparison.compare import Side, compare
from verdict.comparison.decision import decide
from verdict.comparison.details import Review
from verdict.comparison.diff import Diff
from verdict.comparison.discounting import discount_noise
from verdict.comparison.runs import Usage
from verdict.comparison.sequential import keep_valid_figures
from verdict.comparison.skills import compare_skills
from verdict.core.errors import InputError, NotFound
from verdict.judges.local import LocalJudge
from verdict.operations.diff.attribution import attribute
from verdict.rubrics.judges import DecisionJudge
from verdict.rubrics.plan import Plan
from verdict.runs.results import Results, challenge_of, skill_of
from verdict.runs.store import Store
from verdict.runs.stored_runs import StoredRun
from verdict.skills.bundle import is_in_evals
from verdict.skills.versions import skill_changes


def compare_rubric_runs(base: Results, head: Results) -> Review:
    runs = head.store.runs
    diff = compare(_side(base), _side(head), same_answers=lambda: runs.same_answers(base.stored, head.stored))
    diff.notes += _unread_edits(base.plan, head.plan)
    if base.run.watched or head.run.watched:
        if (base.run.watched, base.run.created_at) != (head.run.watched, head.run.created_at):
            raise InputError(
                "A run that was stopped early is compared only with its partner",
                hint="Compare the rubrics again.",
            )
        keep_valid_figures(diff, base.plan, head.run.watched or (), head.stored.dataset.size)
    elif {"wording", "policy"} <= set(diff.differences):
        attribute(diff, base, head)
    return _review(diff, base, head)


def compare_skill_runs(base: Results, head: Results) -> Review:
    challenge = challenge_of(head.store, head.run)
    old, new = (skill_of(head.store, each.run) for each in (base, head))
    diff, evidence = compare_skills(
        _side(base), _side(head), skill_changes(old, new), challenge.conditions.repeats
    )
    if old and diff.cases and any(is_in_evals(change.path) for change in diff.changes):
        diff.notes.append(
            "The head also edits its evals/, so it may be judged on other cases than the base was written for."
        )
    analysis = evidence.analysis()
    discount_noise(diff, analysis, head.plan)
    diff.decision = decide(evidence, challenge.policy, analysis)
    return _review(diff, base, head)


def require_comparable(base_challenge: str | None, head_challenge: str | None) -> None:
    """By the ids of their challenges, which a rubric's run lacks."""
    if bool(base_challenge) != bool(head_challenge):
        raise InputError("A rubric's run cannot be compared with a skill's")
    if base_challenge != head_challenge:
        raise InputError(
            "The two runs are on different challenges, so no decision follows",
            hint="Diff the two skills on one.",
        )


def record_pair(diff: Diff, base: Results, head: Results, judged: Sequence[Results]) -> None:
    """`judged` are the runs that were made for this diff, and so are its cost."""
    diff.judge_calls = sum(side.run.judge_calls for side in judged)
    diff.questions_asked = sum(side.run.questions_asked for side in judged)
    diff.usage = sum((side.run.usage for side in judged), Usage())
    head.store.answers.remember(f"base of {head.run.run_id}", base.run.run_id)
    head.store.runs.save(base.run, head.run)


def partner_of(store: Store, head: StoredRun) -> StoredRun:
    """What a run is best compared with: its diff's base, else the last other version on its cases, else itself."""
    with suppress(NotFound):
        if base_id := store.answers.recall(f"base of {head.run.run_id}"):
            return store.runs.get(base_id)
    earlier = [each for each in store.runs.before(head, 50) if each.run.complete]
    same_cases = [each for each in earlier if each.dataset.inputs_digest == head.dataset.inputs_digest]
    other_versions = [each for each in same_cases if each.run.version_id != head.run.version_id]
    return next(iter(other_versions + same_cases), head)


def _side(results: Results) -> Side:
    return Side(results.dated().run, results.plan, results)


def _review(diff: Diff, base: Results, head: Results) -> Review:
    times = (at for each in (base, head) for at in each.run.answer_times.values())
    diff.answers_from = min(times, default=None)
    return Review(diff, (base.plan, head.plan), lambda side, position: (base, head)[side].at(position))


def _unread_edits(base: Plan, head: Plan) -> list[str]:
    before = {slot.question.id: slot.question for slot in base.slots}
    unread = {
        slot.question.id: None
        for slot in head.slots
        if isinstance(slot.judge, DecisionJudge)
        and slot.judge.provider == "local"
        and (old := before.get(slot.question.id, slot.question)) != slot.question
        and (reads := LocalJudge(slot.judge).reads)(old) == reads(slot.question)
    }
    if not unread:
        return []
    return [
        f"The edit to {', '.join(unread)} touches only text that the local judge does not read: "
        "it compares a case with the options' names and descriptions. Another judge may answer differently."
    ]
