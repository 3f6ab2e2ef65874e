import random

import pytest
from msgspec.structs import replace

from verdict.comparison.decision import DOUBTS, REJECTIONS, Evidence, Pair, Scored, decide
from verdict.skills.challenge import DecisionPolicy

POLICY = DecisionPolicy(max_cost_increase=0.5)


def rollout(score, **more):
    return replace(Scored(score, {"quality": score}, cost=0.01, seconds=1.0, models=["m-1"]), **more)


def evidence(*scores, candidate=None, **more):
    """By default six cases, of which one improves and the worst stays as it is."""
    scores = scores or ((0.5, 1), (0.3, 0.3), *[(0.8, 0.8)] * 4)
    return Evidence(
        [
            Pair(f"c{i}", rollout(old), rollout(new, **(candidate or {})))
            for i, (old, new) in enumerate(scores)
        ],
        **more,
    )


GOOD = evidence().pairs
STEADY = [(0.1, 0.1)] * 4
CASES = {
    "overall_score_regressed": evidence((0.9, 0.5), *STEADY),
    "dimension_score_regressed": evidence(candidate={"dimensions": {"quality": 0.1}}),
    "worst_case_score_regressed": evidence((0.3, 0.2), *[(0.5, 0.9)] * 9),
    "candidate_required_component_failed": evidence(candidate={"failed_gates": ["safe"]}),
    "candidate_added_failed_cases": evidence(candidate={"passed": False}),
    "insufficient_paired_cases": Evidence(GOOD[:4]),
    "evidence_incomplete": Evidence([*GOOD, Pair("broken", rollout(1), None)]),
    "challenge_not_covered": evidence(covers_challenge=False),
    "earlier_comparison_not_promoted": evidence(earlier_not_promoted=True),
    "model_changed": evidence(candidate={"models": ["m-2"]}),
    "saved_case_not_improved": evidence(saved_case="c1"),
    "score_improvement_below_threshold": evidence((0.5, 0.59), *STEADY),
    "improvement_not_significant": evidence((0.2, 1), (0.9, 0.8), *STEADY),
    "cost_evidence_unavailable": evidence(judge_cost=None),
    "cost_limit_exceeded": evidence(candidate={"cost": 0.0151}),
    "latency_limit_exceeded": evidence(candidate={"seconds": 1.51}),
}


@pytest.mark.parametrize("reason", [*REJECTIONS, *DOUBTS])
def test_each_reason(reason):
    decision = decide(CASES[reason], POLICY)
    assert decision.decision == ("reject" if reason in REJECTIONS else "manual_review")
    assert decision.reasons[0] == reason
    assert len(decision.reasons) == 1 or reason == "overall_score_regressed"


@pytest.mark.parametrize(
    "given",
    [
        evidence(saved_case="c0"),
        evidence(candidate={"cost": 0.015, "seconds": 1.5}),
        evidence((0.5, 0.6), *STEADY),
        evidence((0.9, 0.8), *[(0.2, 0.9)] * 7),
    ],
)
def test_what_is_promoted_up_to_each_limit(given):
    assert (decide(given, POLICY).decision, decide(given, POLICY).reasons) == ("promote", [])


def test_no_cost_limit_waives_both_cost_reasons_and_no_pairs_is_no_promotion():
    assert decide(evidence(candidate={"cost": None}), DecisionPolicy(max_cost_increase=None)).reasons == []
    assert decide(Evidence([Pair("c", None, None)]), POLICY).decision == "manual_review"


def test_noise_rarely_promotes_an_unchanged_skill():
    draws = random.Random(0)

    def attempt():
        passed = draws.random() < 0.8
        return rollout(float(passed), passed=passed)

    trials = [
        decide(Evidence([Pair(str(i), attempt(), attempt()) for i in range(20)]), POLICY) for _ in range(4000)
    ]
    promoted = sum(each.decision == "promote" for each in trials)
    print(f"promoted: {promoted} of {len(trials)}")
    assert promoted <= 0.06 * len(trials)
