"""From a case's rollouts to its score on 0 to 1.

A row of outcomes holds, for each repeat, the agent's output and then the evaluator's slots.
"""

from collections import Counter
from collections.abc import Sequence

from msgspec.structs import replace

from verdict.cases.input_names import ROLES
from verdict.rubrics.answers import Answer, Failure, Outcome, Output
from verdict.rubrics.measures import Measure, mean
from verdict.rubrics.plan import Plan
from verdict.rubrics.readings import Reading, Verdict
from verdict.rubrics.schema import Rubric
from verdict.rubrics.scoring import Scorer
from verdict.rubrics.totals import Totaller
from verdict.skills.subjects import is_match, names_seen


class RolloutScorer(Scorer):
    def __init__(self, evaluator: Rubric) -> None:
        super().__init__(Plan(evaluator, names_seen))
        scoped = [each.id for each in evaluator.criteria if {name.casefold() for name in each.inputs} - ROLES]
        self.single = Scorer(self.plan, scoped=scoped)
        self.width = 1 + len(self.plan.slots)
        on_unit_scale = replace(evaluator, aggregation=replace(evaluator.aggregation, normalize=(0.0, 1.0)))
        self._unit_total = Totaller(on_unit_scale, list(self._criteria.values())).total
        asked = (slot for slot in self.plan.slots if not is_match(slot.judge))
        self.scopes = {name.casefold() for slot in asked for name in slot.sees} - ROLES

    def verdict(self, outcomes: Sequence[Outcome], case_digest: str = "") -> Verdict:
        if len(outcomes) <= self.width:
            return self._rollout(outcomes)
        every = tuple(
            self._rollout(outcomes[at : at + self.width]) for at in range(0, len(outcomes), self.width)
        )
        if not (repeats := [each for each in every if each.status != "error"]):
            return replace(every[0], repeats=every)
        gates = Counter(gate for each in repeats for gate in set(each.failed_gates))
        return Verdict(
            [
                _averaged(item.measure, [each.readings[at] for each in repeats])
                for at, item in enumerate(self.plan.items)
            ],
            score=round(mean([each.score or 0.0 for each in repeats]), 9),
            passed=sum(bool(each.passed) for each in repeats) * 2 > len(repeats),
            reasons=tuple(dict.fromkeys(reason for each in repeats for reason in each.reasons)),
            failed_gates=tuple(gate for gate, times in gates.items() if times * 2 >= len(repeats)),
            # An output that now and then lacks a field fails its gate, which is no gap in what was checked.
            idle_gates=tuple(
                gate for gate in repeats[0].idle_gates if all(gate in each.idle_gates for each in repeats)
            ),
            outputs=tuple(output for each in repeats for output in each.outputs),
            repeats=every,
        )

    def _rollout(self, outcomes: Sequence[Outcome]) -> Verdict:
        """A wrong answer gets a low score. A broken run gets none."""
        output = outcomes[0]
        if not isinstance(output, Answer):
            why = output.error if isinstance(output, Failure) else "it was not run"
            return Verdict([Reading("error", text=why)] * len(self.plan.items), "error", reasons=(why,))
        verdict = self.single.verdict(outcomes[1:])
        verdict.outputs = (Output.of(output),)
        if verdict.status != "decided":
            verdict.score = verdict.passed = None
        elif self._aborting and self.single.screened_out(outcomes[1:], ""):
            verdict.score = 0.0
        elif (total := self._unit_total(verdict.readings)) is not None:
            verdict.score = total
        else:
            verdict.status, verdict.passed = "error", None
            verdict.reasons = ("nothing to score: the case has no expected value for any criterion",)
        return verdict


def _averaged(measure: Measure, readings: list[Reading]) -> Reading:
    decided = [reading for reading in readings if reading.status == "decided"]
    if not decided:
        return readings[0]
    scores = [reading.score for reading in decided if reading.score is not None]
    pooled = measure.combine(decided, "mean")
    return replace(
        pooled,
        score=round(mean(scores), 9) if scores else None,
        text=next((r.text for r in sorted(decided, key=lambda r: r.score or 0) if r.text), None),
    )
