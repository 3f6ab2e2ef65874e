"""The skill decision against simulated agents, round by round as it asks. Run with -s for the figures."""

import os
import random
from collections import Counter
from itertools import product

import pytest

from verdict.comparison.decision import Evidence, decide
from verdict.comparison.rollouts import Pair, RolloutScore
from verdict.skills.challenge import DecisionPolicy

TRIALS = int(os.environ.get("SIMULATED_DIFFS", 60))
POLICY = DecisionPolicy(max_cost_increase=None)
# Three standard errors of a 5% rate, so that few trials can test the same bounds as many.
SLACK = 3 * (0.05 * 0.95 / TRIALS) ** 0.5 if TRIALS < 2000 else 0


def rollout(checks):
    """Each check is a dimension, and the first is a gate too."""
    dimensions = {f"check_{at}": float(passed) for at, passed in enumerate(checks)}
    return RolloutScore(sum(checks) / len(checks), dimensions, all(checks), [] if checks[0] else ["check_0"])


def simulate(cases, checks, before, after, trials=TRIALS):
    """A side's pass rate is a number, or a function of the case and the check. Gives shares, and rollouts a case."""
    draws, outcomes = random.Random(f"{cases} {checks}"), Counter()

    def run(rate, case):
        return rollout(
            [draws.random() < (rate(case, at) if callable(rate) else rate) for at in range(checks)]
        )

    for _ in range(trials):
        evidence = Evidence([Pair(str(case), [], []) for case in range(cases)])
        while wanted := (analysis := evidence.analysis()).wanted:
            for case, pair in enumerate(evidence.pairs):
                for side, rate, runs in zip(
                    pair.sides, (before, after), wanted.get(pair.case, ()), strict=False
                ):
                    side += [run(rate, case) for _ in range(runs - len(side))]
        decision = decide(evidence, POLICY, analysis)
        outcomes[decision.decision] += 1
        outcomes["stopped"] += bool(decision.decision == "reject" or analysis.fallen or analysis.broken)
        outcomes["cost"] += sum(decision.figures.rollouts) / cases
    shares = Counter({name: total / trials for name, total in outcomes.items()})
    print(
        cases,
        checks,
        *(each for each in (before, after) if not callable(each)),
        {k: round(v, 3) for k, v in shares.items()},
    )
    return shares


@pytest.mark.slow
@pytest.mark.parametrize(
    ("cases", "rate", "checks"), list(product((5, 8, 12, 20, 30, 50), (0.6, 0.8, 0.95), (1, 4)))
)
def test_an_unchanged_skill_is_rarely_promoted_or_stopped(cases, rate, checks):
    found = simulate(cases, checks, rate, rate)
    assert max(found["promote"], found["stopped"]) <= 0.05 + SLACK
    assert found["cost"] <= (5 if cases == 50 else 10) + 4 * SLACK


@pytest.mark.parametrize(("cases", "checks", "least"), [(5, 4, 0.95), (12, 1, 0.9)])
@pytest.mark.parametrize(("before", "after", "right"), [(0.6, 0.9, "promote"), (0.9, 0.6, "reject")])
def test_a_large_change_is_found(cases, checks, least, before, after, right):
    found = simulate(cases, checks, before, after)
    assert found[right] >= least - SLACK
    assert found["cost"] <= 10.5


@pytest.mark.parametrize("cases", [5, 12, 50])
def test_a_steady_agent_is_always_decided_rightly_and_cheaply(cases):
    def all_but_one(case, check):
        return (case, check) != (0, 0)

    fixed, broken = simulate(cases, 4, all_but_one, 1, trials=1), simulate(cases, 4, 1, all_but_one, trials=1)
    assert (fixed["promote"], broken["reject"]) == (cases <= 12, 1)
    assert fixed["cost"] == broken["cost"] == (2 * cases + 10) / cases


@pytest.mark.slow
@pytest.mark.parametrize("cases", [12, 50])
@pytest.mark.parametrize("broken_checks", [1, 4])
def test_a_case_or_its_gate_that_always_fails_does_not_drown(cases, broken_checks):
    found = simulate(cases, 4, 0.9, lambda case, check: 0 if case == 0 and check < broken_checks else 0.9)
    assert found["reject"] >= 0.9 - SLACK
    assert found["promote"] <= 0.01 + SLACK / 2


def test_a_gate_that_mostly_fails_on_one_case_is_seldom_promoted_for_gains_elsewhere():
    found = simulate(
        9, 2, lambda _, check: 0.5 if check else 1, lambda case, check: 0.95 if check else 1 if case else 0.3
    )
    assert found["promote"] <= 0.4 + SLACK


def test_a_gain_does_not_hide_a_dimension_that_fell():
    found = simulate(
        12, 4, lambda _, check: 0.9 if check == 3 else 0.6, lambda _, check: 0.5 if check == 3 else 0.9
    )
    assert found["reject"] >= 0.95 - SLACK
