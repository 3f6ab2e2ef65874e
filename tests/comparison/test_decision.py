import pytest
from msgspec.structs import replace

from verdict.comparison.decision import Evidence, decide
from verdict.comparison.explaining import DOUBTS, REJECTIONS
from verdict.comparison.rollouts import Pair, RolloutScore
from verdict.skills.challenge import DecisionPolicy

POLICY = DecisionPolicy(max_cost_increase=0.5)


def rollout(score, **more):
    return replace(RolloutScore(score, {"quality": score}, cost=0.01, seconds=1.0, models=["m-1"]), **more)


def evidence(*scores, candidate=None, **more):
    """By default six cases, of which one improves and the worst stays as it is."""
    scores = scores or ((0.5, 1), (0.3, 0.3), *[(0.8, 0.8)] * 4)
    return Evidence(
        [
            Pair(f"c{i}", [rollout(old)] * 6, [rollout(new, **(candidate or {}))] * 6)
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
    "evidence_incomplete": Evidence([*GOOD, Pair("broken", [rollout(1)], [None, None])]),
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
    assert decide(Evidence([Pair("c", [None], [None])]), POLICY).decision == "manual_review"


def test_a_saved_case_that_falls_is_not_outvoted():
    outvoted = evidence((0.9, 0.8), *[(0.2, 0.9)] * 7, other_saved_cases=["c0"])
    assert decide(outvoted, POLICY).reasons == ["saved_case_not_improved"]


@pytest.mark.parametrize(("cases", "runs", "failing"), [(1, 15, 15), (8, 5, 3)])
def test_among_noisy_gains_a_gate_rejects_by_one_case_or_by_all(cases, runs, failing):
    def pair(at):
        size = runs if at < cases else 5
        gates = [["safe"] if at < cases and run < failing else [] for run in range(size)]
        return Pair(
            str(at),
            [rollout(run % 2 / 2) for run in range(size)],
            [rollout(1, failed_gates=each) for each in gates],
        )

    assert (
        decide(Evidence(list(map(pair, range(8)))), POLICY).reasons[0]
        == "candidate_required_component_failed"
    )


def test_nor_is_one_that_falls_among_noisy_gains():
    gains = [Pair(str(at), [rollout(run % 2 / 2) for run in range(5)], [rollout(1)] * 5) for at in range(8)]
    saved = Pair("saved", [rollout(1)] * 5, [rollout(score) for score in (1, 1, 0.5, 0.5, 0.5)])
    assert decide(Evidence([*gains, saved]), POLICY).reasons == []
    assert decide(Evidence([*gains, saved], other_saved_cases=["saved"]), POLICY).reasons == [
        "saved_case_not_improved"
    ]


def test_cases_without_a_score_may_hide_any_loss():
    broken = [Pair(f"broken-{at}", [rollout(1)], [None, None]) for at in range(8)]
    assert decide(Evidence([*evidence(*[(0.5, 1)] * 6).pairs, *broken]), POLICY).figures.hidden_loss > 0.5


def test_one_run_a_side_decides_nothing():
    for old, new in ((0, 1), (1, 0)):
        pairs = [Pair(str(at), [rollout(1 if at else old)], [rollout(1 if at else new)]) for at in range(6)]
        decision = decide(Evidence(pairs), POLICY)
        assert (decision.decision, decision.reasons[0]) == ("manual_review", "evidence_incomplete")


def test_copies_of_one_output_are_one_draw():
    def copies(inputs):
        sides = [[rollout(score) for score in side] for side in ([0, 0, 0, 1, 1], [1, 1, 1, 1, 0])]
        return decide(Evidence([Pair(str(at), *sides, inputs(at)) for at in range(8)]), POLICY).decision

    assert (copies(str), copies(lambda _: "same")) == ("promote", "manual_review")


@pytest.mark.parametrize(
    ("given", "why"),
    [
        (
            evidence(),
            "The mean score rose from 0.67 to 0.75, the same way in all 6 runs of each case that moved.",
        ),
        (
            CASES["dimension_score_regressed"],
            "The mean of `quality` fell from 0.67 to 0.10, the same way in all 6 runs of each case that moved.",
        ),
        (
            evidence(*[(1, 1)] * 5),
            # A kind of case that makes up 45% of all is missed by five draws one time in twenty.
            "There is too little gain, if any: the mean went from 1.00 to 1.00, "
            "and 5 cases could have hidden a loss of up to 0.45.",
        ),
    ],
)
def test_it_says_why(given, why):
    assert decide(given, POLICY).why == why
