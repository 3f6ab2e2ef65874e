"""A skill's decision in plain words."""

from collections.abc import Sequence

from verdict.comparison.figures import Figures
from verdict.comparison.noise import STEADY_RUNS
from verdict.core.text import count

REJECTIONS = {
    "overall_score_regressed": "The mean score fell.",
    "dimension_score_regressed": "A dimension's mean fell.",
    "worst_case_score_regressed": "The worst case got worse.",
    "candidate_required_component_failed": "The candidate fails a gate that the baseline passed.",
    "candidate_added_failed_cases": "The candidate fails the evaluator more often.",
}
DOUBTS = {
    "insufficient_paired_cases": "Too few cases were scored on both sides.",
    "evidence_incomplete": "A case has no score on one side, runs are missing, or something else was left unchecked.",
    "challenge_not_covered": "Some of the challenge's cases were not paired.",
    "earlier_comparison_not_promoted": "An earlier try at this change was rejected, was cancelled or showed no gain.",
    "model_changed": "The provider named different models.",
    "saved_case_not_improved": "The finding's own case scores no higher, or another saved case scores lower.",
    "score_improvement_below_threshold": "There is too little gain, if any.",
    "improvement_not_significant": "Given the noise, or the cases that got worse, a gain is not shown.",
    "cost_evidence_unavailable": "A call has no price.",
    "cost_limit_exceeded": "The mean cost rose too much.",
    "latency_limit_exceeded": "The median latency rose too much.",
}
NOTHING_CHANGED = "Both versions give the agent the same text, so there is nothing to promote."


def explain(
    reasons: Sequence[str], figures: Figures, fallen_dimensions: Sequence[str], unchecked: Sequence[str]
) -> str:
    """One sentence, on the first of the reasons."""
    if not figures.pairs:
        return "No case was scored on both sides, so any loss could be hidden."
    moved = "from {:.2f} to {:.2f}".format(*figures.mean)
    if figures.steady:
        sure = f"the same way in all {STEADY_RUNS} runs of each case that moved"
    else:
        sure = "by more than the agent's noise explains"
    if not reasons:
        return f"The mean score rose {moved}, {sure}."
    if reasons[0] == "overall_score_regressed":
        return f"The mean score fell {moved}, {sure}."
    if reasons[0] == "dimension_score_regressed":
        before, after = figures.dimensions[name := fallen_dimensions[0]]
        return f"The mean of `{name}` fell from {before:.2f} to {after:.2f}, {sure}."
    if reasons[0] in REJECTIONS:
        return f"{REJECTIONS[reasons[0]].removesuffix('.')}, {sure}."
    cases, loss = count(figures.pairs, "case"), figures.hidden_loss or 0
    hidden = f"could have hidden a loss of up to {loss:.2f}" if loss >= 0.005 else "rule out a loss"
    doubt = (
        f"Not all was checked ({unchecked[0]})"
        if reasons[0] == "evidence_incomplete" and unchecked
        else DOUBTS[reasons[0]]
    )
    return f"{doubt.removesuffix('.')}: the mean went {moved}, and {cases} {hidden}."
