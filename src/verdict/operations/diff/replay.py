"""Getting a side's run from recorded answers, asking only for what they lack."""

from collections.abc import Sequence

from msgspec import Struct, field

from verdict.core.text import count
from verdict.rubrics.answers import HELD_BACK, QUESTION_FORMAT
from verdict.runs.case_set import CaseSet
from verdict.runs.executor import Executor
from verdict.runs.results import Results, results_of
from verdict.runs.runnable import Runnable
from verdict.runs.stored_runs import StoredRun


class Replay(Struct):
    executor: Executor
    cases: CaseSet
    named: Sequence[Results]
    """The sides that are runs. They are preferred to any other."""
    judged: list[Results] = field(default_factory=list)
    """The runs for which something had to be asked."""

    def recorded(self, runnable: Runnable) -> Results | None:
        """The newest run whose answers it can read."""
        store = self.executor.store
        others = store.runs.recorded(runnable.plan_key, self.cases.stored.inputs_digest)
        candidates = (*(side.stored for side in self.named), *others)
        fitting = [stored for stored in candidates if self.fits(stored, runnable)]
        own = (
            each
            for each in fitting
            if each.sheet == fitting[0].sheet and each.run.version_id == runnable.version_id
        )
        return results_of(store, next(own, fitting[0])) if fitting else None

    def fits(self, stored: StoredRun, runnable: Runnable) -> bool:
        run = stored.run
        return (
            run.complete
            and run.watched is None
            and (stored.plan_key, stored.dataset.inputs_digest)
            == (runnable.plan_key, self.cases.stored.inputs_digest)
            and (run.mock, run.question_format) == (runnable.mock, QUESTION_FORMAT)
            and all(
                judge.uses_default_endpoint or judge.identity in run.endpoints.values()
                for judge in runnable.models
            )
        )

    def of(self, runnable: Runnable, *, retries: bool) -> Results:
        """With `retries`, the recorded run's failed cases are asked again, where its judges can be."""
        if (recorded := self.recorded(runnable)) is None:
            return self._judge(runnable, None)
        if filled := self._filled(runnable, recorded, retries=retries and self.executor.can_ask(runnable)):
            return filled
        is_same = (recorded.run.version_id, recorded.stored.dataset) == (
            runnable.version_id,
            self.cases.stored,
        )
        return recorded if is_same else recorded.derive(runnable, self.cases)

    def on_answers_of(self, base: Results, runnable: Runnable) -> Results:
        """With the base's errors too, so that only the policy differs."""
        return self._filled(runnable, base, retries=False) or base.derive(runnable, self.cases)

    def _filled(self, runnable: Runnable, recorded: Results, *, retries: bool) -> Results | None:
        """None if it has no gap to fill."""
        gaps = sum(
            (retries or HELD_BACK in outcomes) and not runnable.scorer.screened_out(outcomes, case.digest)
            for case, outcomes in self.executor.store.runs.with_failures(recorded.stored)
        )
        if not gaps:
            return None
        why = "the recorded run has no answer for them" if retries else "a check no longer holds them back"
        self.executor.observer.note(f"Asking about {count(gaps, 'case')}: {why}.")
        return self._judge(runnable, recorded)

    def _judge(self, runnable: Runnable, recorded: Results | None) -> Results:
        self.judged += self.executor.run([runnable], self.cases, trust_stored=True, recorded=recorded)
        return self.judged[-1]
