"""One subject's verdict, by criterion id, as programs and exports get it."""

from msgspec import Struct

from verdict.rubrics.plan import Plan
from verdict.rubrics.readings import Status, Value, Verdict


class CriterionResult(Struct):
    status: Status
    value: Value | None
    """True or False; an option's id or an ordinal label; a number. None when nothing was decided."""
    score: float | None
    probabilities: dict[str, float]
    confidence: float | None
    needs_human: bool
    by_human: bool
    rationale: str | None
    """The judge's reason, or why nothing was decided."""


class Evaluation(Struct):
    version_id: str
    status: Status
    score: float | None
    passed: bool | None
    """None while a judge has failed or a person has yet to answer."""
    grade: str | None
    reasons: tuple[str, ...]
    criteria: dict[str, CriterionResult]
    """Checks too."""
    models: list[str]
    mock: bool


def evaluation_of(verdict: Verdict, plan: Plan, version_id: str, models: list[str], mock: bool) -> Evaluation:
    criteria = {
        item.id: CriterionResult(
            each.status,
            each.value,
            each.score,
            item.measure.odds(each),
            each.confidence,
            each.status == "needs_human",
            each.by_human,
            each.text,
        )
        for item, each in zip(plan.items, verdict.readings, strict=True)
    }
    return Evaluation(
        version_id,
        verdict.status,
        verdict.score,
        verdict.passed,
        verdict.grade,
        verdict.reasons,
        criteria,
        models,
        mock,
    )
