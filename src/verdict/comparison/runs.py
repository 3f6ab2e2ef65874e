"""The record of a run: its conditions and its totals, and nothing of any case."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from msgspec import Struct, field

from verdict.cases.case import Case
from verdict.comparison.privacy import redacted_case, redacted_verdict
from verdict.rubrics.answers import QUESTION_FORMAT
from verdict.rubrics.measures import Measure
from verdict.rubrics.plan import Plan
from verdict.rubrics.readings import Value, Verdict
from verdict.rubrics.schema import OVERALL


class Judged(NamedTuple):
    position: int
    case: Case
    verdict: Verdict

    def redacted(self, shown_id: str) -> "Judged":
        return Judged(self.position, redacted_case(self.case, shown_id), redacted_verdict(self.verdict))


class Agreement(Struct):
    """Among the labelled cases that were decided."""

    agreed: int = 0
    of: int = 0


class Usage(Struct):
    input_tokens: int = 0
    output_tokens: int = 0
    cost: float | None = 0.0
    """USD; None when some call has no known price."""

    def __add__(self, other: "Usage") -> "Usage":
        cost = None if self.cost is None or other.cost is None else round(self.cost + other.cost, 9)
        return Usage(self.input_tokens + other.input_tokens, self.output_tokens + other.output_tokens, cost)


class Run(Struct, kw_only=True):
    """Stored as JSON: a field added later needs a default."""

    run_id: str
    version_id: str
    name: str
    """What the rubric or skill was called on the command line."""
    created_at: str
    complete: bool = False
    dataset: str = ""
    dataset_digest: str = ""
    filtered: bool = False
    watched: list[str] | None = None
    """Set under --stop-early: the criteria whose test decided when to stop."""
    mock: bool = False
    model_override: str | None = None
    question_format: int = QUESTION_FORMAT
    models: list[str] = field(default_factory=list)
    """As the providers named them."""
    models_verified: bool = True
    """Whether each of those names holds a version."""
    endpoints: dict[str, str] = field(default_factory=dict)
    """By provider and model, a digest of where it was asked."""
    answered_at: dict[str, str] = field(default_factory=dict)
    """By the same names, when the oldest of its answers was given."""
    rescored_from: str | None = None
    challenge_id: str | None = None
    """Set for a skill's run, whose `agreement` counts full marks."""

    judge_calls: int = 0
    questions_asked: int = 0
    usage: Usage = field(default_factory=Usage)
    judge_cost: float | None = 0.0
    """For a skill's run, the evaluator's part of the cost; None when one of its judges has no price."""
    seconds: float = 0.0

    cases: int = 0
    errors: int = 0
    first_error: str | None = None
    needs_human: int = 0
    by_human: int = 0
    """Rows that a person answered."""
    passed: int = 0
    failed: int = 0
    scored: int = 0
    mean_score: float | None = None
    agreement: dict[str, Agreement] = field(default_factory=dict)

    @property
    def answer_times(self) -> dict[str, str]:
        """Runs stored by release 0.1 have only their own date."""
        return self.answered_at or dict.fromkeys(self.endpoints, self.created_at)


class LabelMeanings(dict[Any, Value | None]):
    """What each label means to one measure, worked out once per spelling."""

    def __init__(self, measure: Measure) -> None:
        super().__init__({None: None})
        self._measure = measure

    def __missing__(self, label: Value) -> Value | None:
        meaning = self._measure.label(label)
        # As keys, 1.0 and True are the same, and as labels they are not.
        if not (type(label) is float and label in (0, 1)):
            self[label] = meaning
        return meaning


def tally(run: Run, plan: Plan, results: Iterable[Judged]) -> Iterator[Judged]:
    """Pass the results on, and put their totals on `run` once they have all gone by."""
    rows = [(item, LabelMeanings(item.measure), item.measure.agrees, Agreement()) for item in plan.items]
    overall = Agreement()
    cases = errors = waiting = by_human = passed = failed = scored = 0
    total, first_error = 0.0, None
    for judged in results:
        _, case, verdict = judged
        cases += 1
        if verdict.status == "error":
            errors += 1
            first_error = first_error or _first_error(redacted_verdict(verdict) if case.private else verdict)
        waiting += verdict.status == "needs_human"
        if verdict.score is not None:
            scored += 1
            total += verdict.score
        if verdict.passed is not None:
            passed += verdict.passed
            failed += not verdict.passed
            if case.passed is not None:
                overall.of += 1
                overall.agreed += verdict.passed == case.passed
        for (item, meanings, agrees, agreement), reading in zip(rows, verdict.readings, strict=True):
            by_human += reading.by_human
            if run.challenge_id:
                agreement.of += reading.score is not None
                agreement.agreed += item.merit(reading) == 1
            elif reading.value is not None and (given := case.expected.get(item.id)) is not None:
                agreement.of += 1
                agreement.agreed += (label := meanings[given]) is not None and agrees(reading.value, label)
        yield judged
    run.cases, run.errors, run.needs_human, run.first_error = cases, errors, waiting, first_error
    run.by_human = by_human
    run.passed, run.failed = (passed, failed) if plan.can_fail else (0, 0)
    run.scored, run.mean_score = scored, round(total / scored, 6) if scored else None
    run.agreement = {item.id: agreement for item, _, _, agreement in rows}
    if overall.of and plan.can_fail:
        run.agreement[OVERALL] = overall


def _first_error(verdict: Verdict) -> str | None:
    failed = (reading.text for reading in verdict.readings if reading.status == "error")
    return next(failed, verdict.reasons[-1])
