"""Whether a skill's candidate may replace its baseline: one pure function, the same here and on a server.

A signed lineage is checked by running this again, so its behaviour is fixed for as long as POLICY is.
"""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from msgspec import Struct, field

from verdict.comparison.explaining import NOTHING_CHANGED, REJECTIONS, explain
from verdict.comparison.figures import Figures, figures_of
from verdict.comparison.noise import GAIN_LEVEL, PASSED, SCORE, Analysis, Aspect, CaseRollouts
from verdict.comparison.permutation import within_case_test
from verdict.comparison.rollouts import Pair, RolloutScore, pooled
from verdict.comparison.statistics import ALPHA
from verdict.skills.challenge import DecisionPolicy

POLICY = {"id": "evaluation-decision-policy-v1", "version": "1.1.0"}
LATENCY_SLACK_SECONDS = 0.25
SAVED_CASE_LEVEL = 0.1
"""Lax, since a saved case once failed for real, and this only asks for a review."""


class Evidence(Struct):
    pairs: list[Pair]
    judge_cost: float | None = 0.0
    """Of both sides together; None when a judge's call has no price."""
    covers_challenge: bool = True
    earlier_not_promoted: bool = False
    saved_case: str | None = None
    """The one that the change is meant to fix."""
    unchecked: list[str] = field(default_factory=list)
    """As the rule listed it then, so that no later change to the rule can change a signed decision."""
    least_repeats: int = 1
    other_saved_cases: list[str] = field(default_factory=list)
    is_same_for_agent: bool = False

    def analysis(self) -> Analysis:
        return Analysis(self.pairs, self.least_repeats)


class Decision(Struct):
    decision: Literal["promote", "reject", "manual_review"]
    reasons: list[str]
    figures: Figures
    why: str = ""
    """Empty under policy 1.0.0."""


class _Findings(NamedTuple):
    """What is taken to be real, and no noise."""

    score_fell: bool
    fallen_dimensions: list[str]
    worst_case_fell: bool
    gate_broke: bool
    more_fail: bool
    gain_is_sure: bool


def decide(evidence: Evidence, policy: DecisionPolicy, analysis: Analysis | None = None) -> Decision:
    """Every reason that applies is listed."""
    if evidence.is_same_for_agent and not evidence.pairs:
        return Decision(
            "manual_review", ["score_improvement_below_threshold"], Figures(0, 0), NOTHING_CHANGED
        )
    analysis = analysis or evidence.analysis()
    cases = {runs.case: (pooled(runs.base), pooled(runs.head)) for runs in analysis.tested}
    both = list(cases.values())
    figures = _with_counts(figures_of(both, len(evidence.pairs)), evidence, analysis)

    def fell(before: float, after: float) -> bool:
        return round(before - after, 9) > policy.tolerance

    found = (
        _at_face_value(both, figures, fell) if analysis.is_steady else _beyond_noise(analysis, figures, fell)
    )
    gains = {case: round(new.score - old.score, 9) for case, (old, new) in cases.items()}
    saved = (
        runs for runs in analysis.tested if runs.case in evidence.other_saved_cases and gains[runs.case] < 0
    )
    saved_case_fell = any(
        analysis.is_steady or within_case_test([runs.parts(SCORE)]).loss <= SAVED_CASE_LEVEL for runs in saved
    )
    cost_limit = policy.max_cost_increase if isinstance(policy.max_cost_increase, float | int) else None
    applies = {
        "overall_score_regressed": found.score_fell,
        "dimension_score_regressed": found.fallen_dimensions,
        "worst_case_score_regressed": found.worst_case_fell,
        "candidate_required_component_failed": found.gate_broke,
        "candidate_added_failed_cases": found.more_fail,
        "insufficient_paired_cases": len(both) < policy.min_pairs,
        "evidence_incomplete": len(both) < len(evidence.pairs) or evidence.unchecked or analysis.wanted,
        "challenge_not_covered": not evidence.covers_challenge,
        "earlier_comparison_not_promoted": evidence.earlier_not_promoted,
        "model_changed": any(old.models != new.models for old, new in both),
        "saved_case_not_improved": saved_case_fell
        or (evidence.saved_case is not None and gains.get(evidence.saved_case, 0) <= 0),
        "score_improvement_below_threshold": evidence.is_same_for_agent
        or round(figures.mean[1] - figures.mean[0], 9) < policy.min_improvement,
        "improvement_not_significant": not found.gain_is_sure,
        "cost_evidence_unavailable": cost_limit is not None and None in (figures.cost, evidence.judge_cost),
        "cost_limit_exceeded": _rose(figures.cost, cost_limit),
        "latency_limit_exceeded": _rose(figures.latency, policy.max_latency_increase, LATENCY_SLACK_SECONDS),
    }
    reasons = [reason for reason, holds in applies.items() if holds]
    is_rejected = any(reason in REJECTIONS for reason in reasons)
    why = (
        NOTHING_CHANGED
        if evidence.is_same_for_agent and not is_rejected
        else explain(reasons, figures, found.fallen_dimensions, evidence.unchecked)
    )
    return Decision(
        "reject" if is_rejected else "manual_review" if reasons else "promote", reasons, figures, why
    )


def _at_face_value(
    both: Sequence[tuple[RolloutScore, RolloutScore]], figures: Figures, fell: Callable[[float, float], bool]
) -> _Findings:
    return _Findings(
        fell(*figures.mean),
        [name for name, means in figures.dimensions.items() if fell(*means)],
        fell(*figures.lowest),
        any(set(new.failed_gates) - set(old.failed_gates) for old, new in both),
        figures.failed[1] > figures.failed[0],
        # Each move is real, but with some of each kind, other cases might have tipped the other way.
        not figures.worse or figures.p_value <= ALPHA,
    )


def _beyond_noise(analysis: Analysis, figures: Figures, fell: Callable[[float, float], bool]) -> _Findings:
    def case_fell(runs: CaseRollouts, aspect: Aspect) -> bool:
        return aspect == SCORE and fell(*runs.means(SCORE.of))

    fallen, broken = analysis.fallen, analysis.broken
    return _Findings(
        SCORE in fallen and fell(*figures.mean),
        [
            name
            for name, means in figures.dimensions.items()
            if Aspect("dimension", name) in fallen and fell(*means)
        ],
        any(case_fell(*each) for each in broken),
        any(aspect.kind == "gate" for aspect in (*fallen, *(aspect for _, aspect in broken))),
        PASSED in fallen,
        (figures.mean[1] < figures.mean[0] and bool(fallen or broken))
        or (figures.p_value <= GAIN_LEVEL and not analysis.suspects),
    )


def _with_counts(figures: Figures, evidence: Evidence, analysis: Analysis) -> Figures:
    def counted(holds: Callable[[RolloutScore | None], object]) -> tuple[int, int]:
        return (
            sum(bool(holds(each)) for pair in evidence.pairs for each in pair.baseline),
            sum(bool(holds(each)) for pair in evidence.pairs for each in pair.candidate),
        )

    figures.judge_cost, figures.steady = evidence.judge_cost, analysis.is_steady
    figures.rollouts, figures.errors = counted(lambda _: True), counted(lambda each: each is None)
    figures.cut_off = counted(lambda each: each and each.cut_off)
    if not analysis.is_steady:
        figures.p_value = round(analysis.tails[SCORE].gain, 9)
    return figures


def _rose(sides: tuple[float, float] | None, share: float | None, slack: float = 0.0) -> bool:
    if sides is None or share is None:
        return False
    return round(sides[1] - sides[0] * (1 + share), 12) > 0 and round(sides[1] - sides[0], 12) > slack
