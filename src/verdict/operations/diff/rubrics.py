"""Two rubrics, or their runs: getting a run for each side at the least cost."""

import os
from pathlib import Path
from typing import Self

from msgspec import Struct
from msgspec.structs import replace

from verdict.cases.dataset import Dataset
from verdict.comparison.details import Review
from verdict.comparison.runs import Usage
from verdict.core.errors import InputError
from verdict.operations.diff.confirm import confirm_flips
from verdict.operations.diff.history import History, Past
from verdict.operations.diff.replay import Replay
from verdict.operations.diff.request import DiffRequest
from verdict.operations.diff.runs import compare_rubric_runs, record_pair, require_comparable
from verdict.operations.diff.stop_early import judge_until_sure
from verdict.operations.diff.yardstick import review_with_yardstick
from verdict.operations.rescore import read_labels, relabelled
from verdict.operations.run import prepare_rubric
from verdict.project.cases import CaseLoader
from verdict.project.references import Resolved, Resolver
from verdict.rubrics.changes import changed_parts
from verdict.runs.case_set import CaseSet
from verdict.runs.executor import Estimate, Executor
from verdict.runs.results import Results
from verdict.runs.runnable import Runnable


class RubricDiff(Struct, frozen=True):
    request: DiffRequest
    loader: CaseLoader
    executor: Executor
    base: Runnable | Results
    head: Runnable | Results
    cases: CaseSet
    past: Past[Dataset] | None = None

    @classmethod
    def prepare(
        cls,
        request: DiffRequest,
        sides: tuple[Resolved | Results | None, Resolved | Results],
        resolver: Resolver,
        loader: CaseLoader,
        executor: Executor,
    ) -> Self:
        """Checks everything, and asks nothing."""
        if sides[0] is None or request.judge or request.command:
            raise InputError("--base none, --judge and --command are for skills")
        rubrics = [side.rubric for side in sides if isinstance(side, Resolved)]
        runs = [side for side in sides if isinstance(side, Results)]
        for results in runs:
            require_comparable(results.run.challenge_id, None)
        base, head = (
            side
            if isinstance(side, Results)
            else prepare_rubric(resolver, executor.pool, side, request.options.override, rubrics)
            for side in (sides[0], sides[1])
        )
        request.require_cases(len(runs))
        if not (request.labels is None or isinstance(request.labels, str | os.PathLike)):
            # They may be read twice.
            request = replace(request, labels=list(request.labels))
        source = request.labels if request.cases is None and not runs else request.cases
        if source is None:
            return cls(request, loader, executor, base, head, runs[0].cases)
        plans, past = [base.plan, head.plan], None
        if request.yardstick and isinstance(source, str | os.PathLike):
            past = History(loader, request.yardstick).cases(Path(source), plans)
            loader = replace(loader, is_private=past.is_private)
        return cls(request, loader, executor, base, head, loader.load(source, plans), past)

    def estimate(self) -> Estimate:
        if not (runnables := self._runnables):
            return Estimate(usage=Usage())
        recorded = self._replay().recorded(runnables[0]) if self._replays and self._is_policy_only else None
        return self.executor.estimate(runnables, self.cases, trust_stored=self._replays, recorded=recorded)

    def review(self) -> Review:
        return review_with_yardstick(self.past, self._review, self._review_on)

    def _review(self) -> Review:
        request, loader = self.request, self.loader
        labels = (
            None if request.labels is None else read_labels(loader, request.labels, [self.base, self.head])
        )
        base, head, judged = self._runs()
        if labels:
            for results in judged:
                results.total()
            base, head = (side.derive(cases=relabelled(loader, side, labels)) for side in (base, head))
        review = compare_rubric_runs(base, head)
        diff = review.diff
        if len(self._runnables) == 2 and not (self._replays or request.options.offline):
            diff.answers_from = None
        if request.stop_early and judged and not diff.stopped_early:
            diff.notes.append("--stop-early found no point to stop at, so every case was asked.")
        record_pair(diff, base, head, judged)
        if request.confirm:
            confirm_flips(self.executor, diff, (base, head), request.confirm)
        return review

    def _review_on(self, earlier: Dataset) -> Review | None:
        base, head = self._runnables
        # Two equal versions have nothing to hide.
        if base.version_id == head.version_id:
            return None
        request = replace(self.request, labels=None, stop_early=False)
        return replace(self, request=request, cases=self.loader.keep(earlier))._review()

    @property
    def _runnables(self) -> list[Runnable]:
        return [side for side in (self.base, self.head) if isinstance(side, Runnable)]

    @property
    def _changed_parts(self) -> set[str]:
        return set(changed_parts(self.base.plan.rubric, self.head.plan.rubric))

    @property
    def _is_policy_only(self) -> bool:
        return self.base.plan_key == self.head.plan_key and self._changed_parts <= {"policy", "notes"}

    @property
    def _replays(self) -> bool:
        # A run against its own rubric asks what has changed since, which only a live call can tell.
        is_recheck = len(self._runnables) == 1 and "policy" not in self._changed_parts
        return not self.request.options.rerun and (
            self.request.labels is not None or (self._is_policy_only and not is_recheck)
        )

    def _replay(self) -> Replay:
        named = [side for side in (self.base, self.head) if isinstance(side, Results)]
        return Replay(self.executor, self.cases, named)

    def _runs(self) -> tuple[Results, Results, list[Results]]:
        """The base's, the head's, and those for which something was asked."""
        runnables = self._runnables
        if self.request.stop_early and not self._is_policy_only:
            if len(runnables) < 2 or self.request.labels is not None:
                raise InputError(
                    "--stop-early asks both sides case by case",
                    hint="Name two rubrics and their cases, without --labels.",
                )
            judged = judge_until_sure(self.executor, runnables, self.cases)
        elif self._replays:
            return self._replayed()
        else:
            judged = self.executor.run(runnables, self.cases) if runnables else []
        new = iter(judged)
        base, head = (side if isinstance(side, Results) else next(new) for side in (self.base, self.head))
        return base, head, judged

    def _replayed(self) -> tuple[Results, Results, list[Results]]:
        replay, retries = self._replay(), self.request.labels is None
        base = self.base if isinstance(self.base, Results) else replay.of(self.base, retries=retries)
        if isinstance(self.head, Results):
            head = self.head
        elif self._is_policy_only and replay.fits(base.stored, self.head):
            head = replay.on_answers_of(base, self.head)
        else:
            head = replay.of(self.head, retries=retries)
        return base, head, replay.judged
