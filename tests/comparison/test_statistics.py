import random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import optimize, stats
from statsmodels.stats.inter_rater import cohens_kappa
from statsmodels.stats.multitest import multipletests

from verdict.comparison.permutation import sum_test
from verdict.comparison.statistics import (
    Z_95,
    cohen_kappa,
    holm,
    mean_interval,
    sign_test,
    tango_interval,
)


def mcnemar(wins, losses):
    return sum_test({1: wins, -1: losses}).two_sided


def test_known_p_values():
    assert (round(mcnemar(0, 8), 4), mcnemar(2, 3), mcnemar(0, 0)) == (0.0078, 1, 1)


@given(st.integers(0, 60) | st.integers(900, 1100), st.integers(1, 60) | st.integers(900, 1100))
def test_the_exact_tests_match_scipy(wins, losses):
    assert mcnemar(wins, losses) == pytest.approx(
        stats.binomtest(wins, wins + losses).pvalue, rel=1e-8, abs=1e-250
    )
    assert sign_test(wins, losses) == pytest.approx(
        stats.binom.cdf(losses, wins + losses, 0.5), rel=1e-8, abs=1e-250
    )


@pytest.mark.parametrize(("fixed", "regressed", "pairs"), [(28, 4, 320), (9, 1, 40), (1, 7, 21), (3, 3, 12)])
def test_at_each_end_of_tangos_interval_the_score_statistic_is_at_its_limit(fixed, regressed, pairs):
    """The constrained likelihood is maximised numerically here, and in closed form there."""
    counts = [fixed, regressed, pairs - fixed - regressed]
    for delta in tango_interval(fixed, regressed, pairs):
        share = optimize.minimize_scalar(
            lambda q, delta=delta: (
                -stats.multinomial.logpmf(counts, pairs, [q + delta, q, 1 - 2 * q - delta])
            ),
            bounds=(max(0, -delta), (1 - delta) / 2),
            options={"xatol": 1e-12},
        ).x
        score = (fixed - regressed - pairs * delta) / (pairs * (2 * share + delta * (1 - delta))) ** 0.5
        assert abs(score) == pytest.approx(Z_95, abs=1e-4)


def test_tangos_interval_at_the_edges():
    bound = Z_95**2 / (50 + Z_95**2)
    assert tango_interval(0, 0, 50) == pytest.approx((-bound, bound))
    assert tango_interval(5, 0, 5)[1] == 1


def test_tangos_interval_covers_the_truth():
    draws, covered = random.Random(0), 0
    for _ in range(1000):
        moves = draws.choices((1, -1, 0), (0.15, 0.05, 0.8), k=60)
        low, high = tango_interval(moves.count(1), moves.count(-1), 60)
        covered += low <= 0.1 <= high
    assert 935 <= covered <= 975


def test_holm_matches_statsmodels():
    for p_values in ([0.01, 0.04, 0.03, 0.5], [0.9, 0.8], [0.02]):
        adjusted = holm(dict(enumerate(p_values)))
        assert [adjusted[i] for i in range(len(p_values))] == pytest.approx(
            multipletests(p_values, method="holm")[1]
        )


def test_kappa_matches_statsmodels():
    matrix = [[20, 5, 1], [10, 15, 0], [2, 3, 9]]
    confusion = {(i, j): cases for i, row in enumerate(matrix) for j, cases in enumerate(row)}
    assert cohen_kappa(confusion) == pytest.approx(cohens_kappa(matrix).kappa)
    assert cohen_kappa({("a", "a"): 5}) is None


@pytest.mark.parametrize("size", [2, 3, 4, 11, 200])
def test_the_interval_of_a_mean_matches_scipy(size):
    draws = random.Random(size)
    values = [draws.random() for _ in range(size)]
    assert mean_interval(values) == pytest.approx(tuple(stats.ttest_1samp(values, 0).confidence_interval()))
