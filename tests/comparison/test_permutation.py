from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from statsmodels.stats.proportion import proportion_confint

from verdict.comparison.cells import Cell, paired_test
from verdict.comparison.permutation import sum_test
from verdict.comparison.statistics import rank_correlation, tarone, wilson_interval
from verdict.rubrics.metrics import Metric


def by_scipy(sides, figure, **options):
    found = (
        stats.permutation_test(
            sides, figure, permutation_type="samples", alternative=way, vectorized=False, **options
        )
        for way in ("greater", "less")
    )
    return tuple(each.pvalue for each in found)


@settings(max_examples=30)
@given(st.lists(st.integers(-4, 4), min_size=2, max_size=8))
def test_a_sum_matches_scipy(moves):
    assert sum_test(Counter(moves)) == pytest.approx(by_scipy((moves,), np.sum))


@pytest.mark.slow
def test_a_large_sum_is_close_to_scipys():
    moves = [1] * 1100 + [-1] * 1040 + [3] * 40 + [-2] * 30
    assert sum_test(Counter(moves)) == pytest.approx(
        by_scipy((moves,), np.sum, n_resamples=4000, rng=0), abs=0.004
    )
    assert sum_test({1: 5000}) == (0, 1)


def ratio(name, label, labels, answers):
    hits, said, meant = (
        np.sum(each) for each in ((answers == label) & (labels == label), answers == label, labels == label)
    )
    return 2 * hits / max(1, {"precision": 2 * said, "recall": 2 * meant, "f1": said + meant}[name])


def check(metric, rows, **options):
    labels, base, head = np.array(rows).T

    def figure(answers):
        of = [metric.label] if metric.label is not None else set(labels)
        return np.mean(
            [ratio(metric.name.replace("balanced", "recall"), each, labels, answers) for each in of]
        )

    cells = Counter(Cell(None, *row, (row[2] == row[0]) - (row[1] == row[0])) for row in rows)
    return paired_test(metric, cells), by_scipy(
        (base, head), lambda old, new: round(figure(new) - figure(old), 9), **options
    )


@settings(max_examples=10)
@given(rows=st.lists(st.tuples(*[st.integers(0, 2)] * 3), min_size=2, max_size=7))
@pytest.mark.parametrize(
    "metric", [Metric("precision", 1), Metric("recall", 1), Metric("f1", 1), Metric("f1"), Metric("balanced")]
)
def test_each_metric_matches_scipy(metric, rows):
    ours, theirs = check(metric, rows)
    assert ours == pytest.approx(theirs)


def test_so_does_one_that_is_sampled():
    rows = [(1, 0, 1)] * 30 + [(1, 1, 0)] * 20 + [(0, 1, 0)] * 30 + [(0, 0, 1)] * 22 + [(1, 1, 1)] * 50
    ours, theirs = check(Metric("f1", 1), rows, n_resamples=3000, rng=0)
    assert ours == pytest.approx(theirs, abs=0.02)


@given(st.integers(0, 50), st.integers(1, 50))
def test_wilsons_interval_matches_statsmodels(hits, misses):
    assert wilson_interval(hits, hits + misses) == pytest.approx(
        proportion_confint(hits, hits + misses, method="wilson"), abs=1e-6
    )


@given(st.lists(st.tuples(st.integers(1, 5), st.integers(1, 5)), min_size=1, max_size=30))
def test_rank_correlation_matches_scipy(pairs):
    varies = all(len(set(side)) > 1 for side in zip(*pairs, strict=True))
    expected = (
        pytest.approx(stats.spearmanr(*zip(*pairs, strict=True)).statistic, abs=1e-6) if varies else None
    )
    assert rank_correlation(Counter(pairs)) == expected


@given(st.lists(st.integers(0, 12), max_size=20))
def test_the_tests_that_can_reach_their_level_never_add_up_to_more_than_the_whole(moved):
    floors = [0.5**each for each in moved]
    level = tarone(floors, 0.01)
    assert sum(floor <= level for floor in floors) * level <= 0.01 + 1e-12
