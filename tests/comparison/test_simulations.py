"""The statistical promises, by seeded simulation. Run with -s for the figures that the docs quote."""

import random
import statistics
from collections import Counter

import pytest
from scipy import integrate, stats

from verdict.cases.case import Case
from verdict.comparison.permutation import sum_test
from verdict.comparison.sequential import anytime_p, batch_ends, trend
from verdict.comparison.tuning import Samples, _association, mark_gains, tune_threshold


def stop(moves):
    """The reading, and how many cases it took. A run that never stops takes the plain test."""
    wins = losses = start = 0
    for end in batch_ends(len(moves)):
        wins, losses, start = wins + moves[start:end].count(1), losses + moves[start:end].count(-1), end
        if (reading := trend(wins, losses, 1)) != "unclear":
            return reading, end
    plain = sum_test({1: wins, -1: losses})
    return "better" if plain.gain <= 0.025 else "worse" if plain.loss <= 0.025 else "unclear", end


def test_the_mixture_is_the_integral_that_it_claims_to_be():
    ratio, _ = integrate.quad(lambda p: (2 * p) ** 14 * (2 * (1 - p)) ** 2, 0, 1)
    assert anytime_p(14, 2) == pytest.approx(1 / ratio)


@pytest.mark.slow
def test_with_no_true_difference_stopping_early_rarely_finds_one():
    draws = random.Random(0)
    readings = Counter(stop(draws.choices((1, -1, 0), (0.1, 0.1, 0.8), k=3000))[0] for _ in range(4000))
    print(f"--stop-early with no difference, of 4000: {dict(readings)}")
    assert max(readings["better"], readings["worse"]) <= 0.03 * 4000


@pytest.mark.slow
def test_a_clear_gain_takes_a_tenth_of_the_cases():
    draws, moves = random.Random(0), [1] * 300 + [-1] * 60 + [0] * 2640
    readings, sizes = zip(*(stop(draws.sample(moves, len(moves))) for _ in range(300)), strict=True)
    print(
        f"a clear gain: the median run asks {statistics.median(sizes)} of 3000 cases; {readings.count('better')} of 300 read better"
    )
    assert statistics.median(sizes) <= 300
    assert readings.count("better") >= 297


def tuned(draws, share_of_yes, shuffled):
    labels = [draws.random() < share_of_yes for _ in range(200)]
    odds = [min(0.99, max(0.01, draws.gauss(0.85 if label else 0.55, 0.1))) for label in labels]
    if shuffled:
        draws.shuffle(labels)
    samples = Samples()
    for p, label in zip(odds, labels, strict=True):
        samples.add(Case("", f"{draws.getrandbits(128):032x}"), p, label, (p >= 0.5) == label)
    knob = tune_threshold(samples, "q", "threshold", 0.5, (0, 1))
    mark_gains([knob], 1)
    return knob


@pytest.mark.slow
@pytest.mark.parametrize("share_of_yes", [0.5, 0.15])
def test_tune_finds_a_real_gain_and_rarely_one_in_shuffled_labels(share_of_yes):
    draws = random.Random(0)
    real, false = (
        sum(tuned(draws, share_of_yes, shuffled).improves for _ in range(400)) for shuffled in (False, True)
    )
    print(f"{share_of_yes:.0%} yes: a gain in {real} of 400 real sets, and in {false} of 400 shuffled ones")
    assert (real >= 0.99 * 400, false <= 0.05 * 400) == (True, True)


def test_the_association_test_matches_scipy():
    counts = [[5, 3, 0, 2], [1, 3, 4, 6]]
    falses, trues = ([step for step, size in enumerate(side) for _ in range(size)] for side in counts)
    assert _association(counts) == pytest.approx(
        stats.mannwhitneyu(trues, falses, alternative="greater").pvalue
    )
