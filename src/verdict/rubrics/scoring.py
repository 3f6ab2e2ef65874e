"""From a case's outcomes to its verdict. Instant and free, so it runs again whenever it is needed."""

from collections.abc import Callable, Collection, Mapping, Sequence

from msgspec.structs import replace

from verdict.core.text import spell
from verdict.rubrics.answers import Answer, Failure, Outcome
from verdict.rubrics.formula import FormulaError, round_half_up
from verdict.rubrics.judges import DecisionJudge, HumanJudge
from verdict.rubrics.measures import Measure
from verdict.rubrics.plan import Group, Item, Plan, Rater, Slot
from verdict.rubrics.readings import Reading, Verdict
from verdict.rubrics.schema import Check, Combination, Criterion, Gate
from verdict.rubrics.totals import Term, Totaller

HumanAnswers = Mapping[tuple[str, str], Mapping[str, Answer]]
"""By an item's task key and a case's digest, each person's answer."""

BEHIND_A_CHECK = "not asked: a check is undecided"

_Reader = Callable[[Sequence[Outcome], str], Reading]
NOTHING_TO_JUDGE = Reading("skipped", text="nothing to judge")
_ABORTED = Reading("skipped", text="not asked: a check ended the case")


class Scorer:
    def __init__(
        self, plan: Plan, human_answers: HumanAnswers | None = None, *, scoped: Collection[str] = ()
    ) -> None:
        """`scoped` criteria apply only to the cases with a tag, so their gates ask nothing of the rest."""
        self.plan, self._scoped = plan, scoped
        self._human_answers = human_answers or {}
        self._policy = policy = plan.rubric.aggregation
        self._readers = [self._reader(item, item.rater) for item in plan.items]
        self._checks = list(enumerate(plan.rubric.checks))
        self._aborting = [(position, check) for position, check in self._checks if check.action == "abort"]
        self._criteria = {
            item.id: Term(position, item.source, item.measure)
            for position, item in enumerate(plan.items)
            if isinstance(item.source, Criterion)
        }
        self._totaller = Totaller(plan.rubric, list(self._criteria.values()))
        self._grades = sorted(policy.grades, key=lambda grade: -grade.min)

    def screened_out(self, outcomes: Sequence[Outcome], case_digest: str) -> bool:
        """Whether nothing more may be asked: an aborting check tripped, or has not cleared the case yet."""
        return any(
            reading.status != "decided" or reading.value != check.expect
            for position, check in self._aborting
            for reading in [self._readers[position](outcomes, case_digest)]
        )

    def verdict(self, outcomes: Sequence[Outcome], case_digest: str = "") -> Verdict:
        readings = [read(outcomes, case_digest) for read in self._readers]
        verdict = Verdict(readings)
        aborted = bool(self._aborting) and self._screen(verdict)
        failed = bool(self._checks) and self._apply_checks(verdict)
        if aborted:
            verdict.passed = False
            return verdict
        if self._policy.gates or self._policy.missing == "fail":
            failed = self._apply_gates(verdict) or failed
        for position, reading in enumerate(readings):
            if reading.status == "error" or (reading.status == "needs_human" and verdict.status != "error"):
                verdict.status = reading.status
                verdict.reasons += (f"{self.plan.items[position].id}: {reading.text}",)
        if verdict.status == "decided":
            self._conclude(verdict)
        if failed:
            verdict.passed = False
        return verdict

    def _screen(self, verdict: Verdict) -> bool:
        """Whether a check ended the case. What an undecided one held back shares its state."""
        readings = verdict.readings
        screens = {position: readings[position] for position, _ in self._aborting}
        if any(
            screens[at].status == "decided" and screens[at].value != check.expect
            for at, check in self._aborting
        ):
            # Answers recorded under a laxer policy are hidden too, so a replay equals a fresh run.
            readings[:] = [screens.get(position, _ABORTED) for position in range(len(readings))]
            return True
        if held := next((r for r in screens.values() if r.status in ("error", "needs_human")), None):
            waiting = Reading(held.status, text=BEHIND_A_CHECK)
            readings[:] = [screens.get(position, waiting) for position in range(len(readings))]
        return False

    def _apply_checks(self, verdict: Verdict) -> bool:
        tripped = [check for position, check in self._checks if _trips(check, verdict.readings[position])]
        verdict.reasons += tuple(check.message or f"the check `{check.id}` tripped" for check in tripped)
        verdict.failed_gates += tuple(check.id for check in tripped if check.action != "flag")
        return bool(verdict.failed_gates)

    def _apply_gates(self, verdict: Verdict) -> bool:
        faults = []
        for gate in self._policy.gates:
            scored = self._criteria[gate.criterion]
            reading = verdict.readings[scored.position]
            if reading.status == "skipped" and not (
                scored.criterion.optional or gate.criterion in self._scoped
            ):
                verdict.idle_gates += (gate.criterion,)
                faults.append((gate.criterion, f"`{gate.criterion}` has nothing to judge"))
            elif (score := self._totaller.score(scored, reading)) is not None and (
                breach := _breach(gate, score)
            ):
                faults.append((gate.criterion, gate.message or f"`{gate.criterion}` is {breach}"))
        if self._policy.missing == "fail":
            faults += [
                (criterion.id, f"`{criterion.id}` has nothing to judge")
                for position, criterion, _ in self._criteria.values()
                if verdict.readings[position].status == "skipped" and not criterion.optional
            ]
        verdict.failed_gates += tuple(dict.fromkeys(name for name, _ in faults))
        verdict.reasons += tuple(dict.fromkeys(reason for _, reason in faults))
        return bool(faults)

    def _conclude(self, verdict: Verdict) -> None:
        try:
            total = self._totaller.total(verdict.readings)
        except FormulaError as error:
            verdict.status = "error"
            verdict.reasons += (str(error),)
            return
        needed = self._policy.pass_threshold
        if total is None:
            is_judged = any(
                verdict.readings[scored.position].status == "decided" for scored in self._criteria.values()
            )
            verdict.passed = True if needed is None and is_judged else None
            verdict.reasons += () if verdict.passed else ("no criterion had anything to judge or to total",)
            return
        verdict.score = round_half_up(total, self._policy.precision)
        verdict.passed = needed is None or total >= needed
        if self._grades:
            verdict.grade = next((grade.label for grade in self._grades if total >= grade.min), None)

    def _reader(self, item: Item, rater: Rater) -> _Reader:
        if isinstance(rater, Group):
            readers = [self._reader(item, member) for member in rater.members]
            return lambda outcomes, case: _pooled(
                item.measure, [read(outcomes, case) for read in readers], rater.combine
            )
        if isinstance(rater, HumanJudge):
            return lambda _, case: self._by_people(item, case, rater.raters, rater.required)
        read = _slot_reader(rater, item.measure)
        judge = rater.judge
        if isinstance(judge, DecisionJudge) and judge.min_confidence and judge.on_low_confidence != "accept":
            return lambda outcomes, case: self._unless_unsure(read(outcomes, case), judge, item, case)
        return read

    def _unless_unsure(self, reading: Reading, judge: DecisionJudge, item: Item, case: str) -> Reading:
        if reading.confidence is None or round(reading.confidence, 9) >= judge.min_confidence:
            return reading
        if judge.on_low_confidence == "human":
            settled = self._by_people(item, case, judge.escalate_to, 1)
            if settled.status == "decided":
                return settled
        return Reading(
            "needs_human" if judge.on_low_confidence == "human" else "error",
            confidence=reading.confidence,
            probabilities=reading.probabilities,
            text=f"confidence {reading.confidence:.2f} is under {spell(judge.min_confidence)}",
        )

    def _by_people(self, item: Item, case: str, allowed: tuple[str, ...], required: int) -> Reading:
        given = self._human_answers.get((item.task_key, case), {})
        readings = [
            item.measure.read(answer) for name, answer in given.items() if not allowed or name in allowed
        ]
        if len(readings) < required:
            return Reading(
                "needs_human", text=f"waiting for a person ({len(readings)} of {required} answered)"
            )
        how = (isinstance(item.source, Criterion) and item.source.rater) or self._policy.rater
        return replace(_pooled(item.measure, readings, how), by_human=True)


def _slot_reader(slot: Slot, measure: Measure) -> _Reader:
    index, read = slot.index, measure.read

    def reader(outcomes: Sequence[Outcome], _: str) -> Reading:
        outcome = outcomes[index]
        if isinstance(outcome, Answer):
            return read(outcome)
        return Reading("error", text=outcome.error) if isinstance(outcome, Failure) else NOTHING_TO_JUDGE

    return reader


def _pooled(measure: Measure, readings: list[Reading], how: Combination) -> Reading:
    # One silent member leaves the whole undecided: the rest would be another panel.
    for status in ("error", "skipped", "needs_human"):
        if undecided := next((reading for reading in readings if reading.status == status), None):
            return undecided
    if len(readings) == 1:
        return readings[0]
    pooled = measure.combine(readings, how)
    pooled.text = "\n".join(dict.fromkeys(reading.text for reading in readings if reading.text)) or None
    pooled.by_human = any(reading.by_human for reading in readings)
    return pooled


def _trips(check: Check, reading: Reading) -> bool:
    return reading.status == "decided" and reading.value != check.expect


def _breach(gate: Gate, score: float) -> str | None:
    if gate.min is not None and round(score, 9) < gate.min:
        return f"{spell(score)}, under {spell(gate.min)}"
    if gate.max is not None and round(score, 9) > gate.max:
        return f"{spell(score)}, over {spell(gate.max)}"
    return None
