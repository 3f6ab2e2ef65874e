"""Whether a skill's candidate may replace its baseline: one pure function, the same here and on a server.

A signed lineage is checked by running this again, so its behaviour is fixed for as long as POLICY is.
"""

from collections.abc import Iterable, Sequence
from typing import Literal

from msgspec import Struct, field

from verdict.comparison.statistics import ALPHA, mean_interval, sign_test
from verdict.rubrics.measures import mean, median
from verdict.rubrics.plan import Plan
from verdict.rubrics.readings import Verdict
from verdict.rubrics.schema import Criterion
from verdict.skills.challenge import DecisionPolicy

POLICY = {"id": "evaluation-decision-policy-v1", "version": "1.0.0"}
LATENCY_SLACK_SECONDS = 0.25

REJECTIONS = {
    "overall_score_regressed": "The mean score fell.",
    "dimension_score_regressed": "A dimension's mean fell.",
    "worst_case_score_regressed": "The lowest score fell.",
    "candidate_required_component_failed": "A case fails a gate that it passed before.",
    "candidate_added_failed_cases": "More cases fail the evaluator than before.",
}
DOUBTS = {
    "insufficient_paired_cases": "Too few cases were scored on both sides.",
    "evidence_incomplete": "A rollout failed or was cancelled, or something else was left unchecked.",
    "challenge_not_covered": "Some of the challenge's cases were not paired.",
    "earlier_comparison_not_promoted": "These two versions were compared before, and rejected or cancelled.",
    "model_changed": "The provider named different models.",
    "saved_case_not_improved": "The finding's own case scores no higher.",
    "score_improvement_below_threshold": "The mean score rose too little.",
    "improvement_not_significant": "Some case got worse, and the gain could be noise.",
    "cost_evidence_unavailable": "A call has no price.",
    "cost_limit_exceeded": "The mean cost rose too much.",
    "latency_limit_exceeded": "The median latency rose too much.",
}


class Scored(Struct, gc=False):
    """One case's completed rollout, on 0 to 1."""

    score: float
    dimensions: dict[str, float] = field(default_factory=dict)
    passed: bool = True
    failed_gates: list[str] = field(default_factory=list)
    cost: float | None = None
    seconds: float = 0.0
    models: list[str] = field(default_factory=list)


class Pair(Struct, gc=False):
    """A side is None where its rollout failed or was cancelled."""

    case: str
    baseline: Scored | None
    candidate: Scored | None


class Evidence(Struct):
    pairs: list[Pair]
    judge_cost: float | None = 0.0
    """Of both sides together; None when a judge's call has no price."""
    covers_challenge: bool = True
    earlier_not_promoted: bool = False
    saved_case: str | None = None
    unchecked: list[str] = field(default_factory=list)
    """As the rule listed it then, so that no later change to the rule can change a signed decision."""


class Figures(Struct):
    """Each tuple is the baseline's and the candidate's, over the scored pairs."""

    pairs: int
    of: int
    better: int = 0
    worse: int = 0
    p_value: float = 1.0
    interval: tuple[float, float] | None = None
    """95%, for the change in the mean."""
    mean: tuple[float, float] = (0.0, 0.0)
    lowest: tuple[float, float] = (0.0, 0.0)
    failed: tuple[int, int] = (0, 0)
    dimensions: dict[str, tuple[float, float]] = field(default_factory=dict)
    cost: tuple[float, float] | None = None
    judge_cost: float | None = None
    latency: tuple[float, float] = (0.0, 0.0)


class Decision(Struct):
    decision: Literal["promote", "reject", "manual_review"]
    reasons: list[str]
    figures: Figures


def scored(verdict: Verdict, plan: Plan) -> Scored | None:
    if verdict.status != "decided" or verdict.score is None:
        return None
    dimensions = {
        item.id: round(item.measure.fraction(reading.score), 9)
        for item, reading in zip(plan.items, verdict.readings, strict=True)
        if reading.score is not None and isinstance(item.source, Criterion)
    }
    costs = [output.cost for output in verdict.outputs if output.cost is not None]
    return Scored(
        verdict.score,
        dimensions,
        bool(verdict.passed),
        sorted(set(verdict.failed_gates)),
        mean(costs) if costs and len(costs) == len(verdict.outputs) else None,
        mean([output.seconds or 0.0 for output in verdict.outputs]),
        sorted({output.model for output in verdict.outputs if output.model}),
    )


def decide(evidence: Evidence, policy: DecisionPolicy) -> Decision:
    """Every reason that applies is listed."""
    both = [(pair.baseline, pair.candidate) for pair in evidence.pairs if pair.baseline and pair.candidate]
    figures = _figures(both, evidence)
    saved = next((pair for pair in evidence.pairs if pair.case == evidence.saved_case), None)
    saved_gain = (
        saved.candidate.score - saved.baseline.score if saved and saved.baseline and saved.candidate else 0
    )
    cost_limit = policy.max_cost_increase if isinstance(policy.max_cost_increase, float | int) else None

    def fell(before: float, after: float) -> bool:
        return round(before - after, 9) > policy.tolerance

    applies = {
        "overall_score_regressed": fell(*figures.mean),
        "dimension_score_regressed": any(fell(*means) for means in figures.dimensions.values()),
        "worst_case_score_regressed": fell(*figures.lowest),
        "candidate_required_component_failed": any(
            set(new.failed_gates) - set(old.failed_gates) for old, new in both
        ),
        "candidate_added_failed_cases": figures.failed[1] > figures.failed[0],
        "insufficient_paired_cases": len(both) < policy.min_pairs,
        "evidence_incomplete": len(both) < len(evidence.pairs) or bool(evidence.unchecked),
        "challenge_not_covered": not evidence.covers_challenge,
        "earlier_comparison_not_promoted": evidence.earlier_not_promoted,
        "model_changed": any(old.models != new.models for old, new in both),
        "saved_case_not_improved": evidence.saved_case is not None and round(saved_gain, 9) <= 0,
        "score_improvement_below_threshold": round(figures.mean[1] - figures.mean[0], 9)
        < policy.min_improvement,
        "improvement_not_significant": figures.worse > 0 and figures.p_value > ALPHA,
        "cost_evidence_unavailable": cost_limit is not None and None in (figures.cost, evidence.judge_cost),
        "cost_limit_exceeded": _rose(figures.cost, cost_limit),
        "latency_limit_exceeded": _rose(figures.latency, policy.max_latency_increase, LATENCY_SLACK_SECONDS),
    }
    reasons = [reason for reason, holds in applies.items() if holds]
    is_rejected = any(reason in REJECTIONS for reason in reasons)
    return Decision("reject" if is_rejected else "manual_review" if reasons else "promote", reasons, figures)


def _rose(sides: tuple[float, float] | None, share: float | None, slack: float = 0.0) -> bool:
    if sides is None or share is None:
        return False
    return round(sides[1] - sides[0] * (1 + share), 12) > 0 and round(sides[1] - sides[0], 12) > slack


def _figures(both: Sequence[tuple[Scored, Scored]], evidence: Evidence) -> Figures:
    figures = Figures(len(both), len(evidence.pairs), judge_cost=evidence.judge_cost)
    if not both:
        return figures
    gains = [round(new.score - old.score, 9) for old, new in both]
    figures.better, figures.worse = sum(gain > 0 for gain in gains), sum(gain < 0 for gain in gains)
    # Rounded, so that the last digits of another machine's arithmetic cannot change a digest.
    figures.p_value = round(sign_test(figures.better, figures.worse), 9)
    figures.interval = (interval := mean_interval(gains)) and (
        round(max(-1.0, interval[0]), 6),
        round(min(1.0, interval[1]), 6),
    )
    figures.mean = _means((old.score, new.score) for old, new in both)
    figures.lowest = min(old.score for old, _ in both), min(new.score for _, new in both)
    figures.failed = sum(not old.passed for old, _ in both), sum(not new.passed for _, new in both)
    figures.latency = median([old.seconds for old, _ in both]), median([new.seconds for _, new in both])
    dimensions: dict[str, list[tuple[float, float]]] = {}
    for old, new in both:
        for name, score in old.dimensions.items():
            # A dimension that the candidate never reached counts as lost.
            dimensions.setdefault(name, []).append((score, new.dimensions.get(name, 0.0)))
    figures.dimensions = {name: _means(scores) for name, scores in sorted(dimensions.items())}
    costs = [(old.cost, new.cost) for old, new in both if old.cost is not None and new.cost is not None]
    figures.cost = _means(costs) if len(costs) == len(both) else None
    return figures


def _means(pairs: Iterable[tuple[float, float]]) -> tuple[float, float]:
    before, after = zip(*pairs, strict=True)
    return round(mean(before), 12), round(mean(after), 12)
