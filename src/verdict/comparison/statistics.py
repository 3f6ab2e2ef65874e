"""Paired tests and agreement measures. The tests check each against scipy, statsmodels or published values."""

import math
from collections import Counter
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import TypeVar

K = TypeVar("K", bound=Hashable)

ALPHA = 0.05
Z_95 = 1.959963984540054


def sign_test(wins: int, losses: int) -> float:
    """The exact chance of at most `losses` among `wins + losses` fair tosses."""
    tosses = wins + losses
    if tosses <= 1000:
        return float(sum(math.comb(tosses, k) for k in range(losses + 1)) / 2**tosses)
    if losses > wins:
        return 1 - sign_test(losses + 1, wins - 1) if wins else 1.0
    term = math.exp(
        math.lgamma(tosses + 1) - math.lgamma(losses + 1) - math.lgamma(wins + 1) - tosses * math.log(2)
    )
    total = 0.0
    for k in range(losses, -1, -1):
        total += term
        term *= k / (tosses - k + 1)
    return total


def tango_interval(fixed: int, regressed: int, pairs: int) -> tuple[float, float]:
    """Tango's 95% score interval for the paired difference (fixed - regressed) / pairs."""

    def is_plausible(delta: float) -> bool:
        b = (2 * pairs - fixed + regressed) * delta - fixed - regressed
        c = regressed * delta * (delta - 1)
        share_regressed = (math.sqrt(max(0.0, b * b - 8 * pairs * c)) - b) / (4 * pairs)
        variance = pairs * (2 * share_regressed + delta * (1 - delta))
        return (fixed - regressed - pairs * delta) ** 2 <= Z_95**2 * variance

    estimate = (fixed - regressed) / pairs
    return last_true(is_plausible, estimate, -1.0), last_true(is_plausible, estimate, 1.0)


def last_true(holds: Callable[[float], bool], inside: float, outside: float) -> float:
    """Where `holds` ends on the way from `inside` to `outside`, by bisection."""
    for _ in range(50):
        middle = (inside + outside) / 2
        inside, outside = (middle, outside) if holds(middle) else (inside, middle)
    return inside


def holm(p_values: Mapping[K, float]) -> dict[K, float]:
    """The p-values, adjusted for there being several."""
    adjusted, highest = {}, 0.0
    for rank, (key, p) in enumerate(sorted(p_values.items(), key=lambda entry: entry[1])):
        adjusted[key] = highest = max(highest, min(1.0, (len(p_values) - rank) * p))
    return adjusted


def tarone(floors: Sequence[float], level: float) -> float:
    """The level for each of several exact tests. One whose smallest possible p cannot reach it takes no share."""
    ordered = sorted(floors)
    tests = next((k for k in range(1, len(ordered)) if ordered[k] > level / k), len(ordered))
    return level / max(1, tests)


def wilson_interval(hits: int, of: int) -> tuple[float, float]:
    """The 95% score interval for a share."""
    centre = hits + Z_95**2 / 2
    reach = Z_95 * math.sqrt(hits * (of - hits) / of + Z_95**2 / 4)
    return round(max(0.0, centre - reach) / (of + Z_95**2), 6), round((centre + reach) / (of + Z_95**2), 6)


def rank_correlation(pairs: Mapping[tuple[float, float], int]) -> float | None:
    """Spearman's, over pairs and how often each came; None when either side never varies."""

    def centred_ranks(side: int) -> dict[float, float]:
        counts: Counter[float] = Counter()
        for pair, cases in pairs.items():
            counts[pair[side]] += cases
        ranks, below, total = {}, 0, counts.total()
        for value in sorted(counts):
            ranks[value], below = below + (counts[value] - total) / 2, below + counts[value]
        return ranks

    x, y = centred_ranks(0), centred_ranks(1)
    spreads = [
        math.fsum(ranks[pair[side]] ** 2 * cases for pair, cases in pairs.items())
        for side, ranks in enumerate((x, y))
    ]
    together = math.fsum(x[a] * y[b] * cases for (a, b), cases in pairs.items())
    return round(together / math.sqrt(math.prod(spreads)), 6) if all(spreads) else None


def cohen_kappa(confusion: Mapping[tuple[K, K], int]) -> float | None:
    """Agreement beyond chance; None when chance alone would agree every time."""
    expected: Counter[K] = Counter()
    given: Counter[K] = Counter()
    for (label, answer), cases in confusion.items():
        expected[label] += cases
        given[answer] += cases
    total = expected.total()
    by_chance = sum(cases * given[label] for label, cases in expected.items())
    if by_chance == total * total:
        return None
    agreed = sum(cases for (label, answer), cases in confusion.items() if label == answer)
    return (agreed * total - by_chance) / (total * total - by_chance)


def mean_interval(values: Sequence[float]) -> tuple[float, float] | None:
    """Student's 95% interval for a mean."""
    if len(values) < 2:
        return None
    freedom, centre = len(values) - 1, math.fsum(values) / len(values)
    error = math.sqrt(math.fsum((value - centre) ** 2 for value in values) / freedom / len(values))
    quantile = Z_95 if freedom > 2000 else last_true(lambda t: _t_within(t, freedom) < 1 - ALPHA, 0, 13)
    return centre - quantile * error, centre + quantile * error


def _t_within(t: float, freedom: int) -> float:
    """P(|T| < t), by the finite series that whole degrees of freedom allow."""
    angle, is_odd = math.atan(t / math.sqrt(freedom)), freedom % 2
    term, total = math.cos(angle) if is_odd else 1.0, 0.0
    for k in range(is_odd, freedom - 1, 2):
        total += term
        term *= math.cos(angle) ** 2 * (k + 1) / (k + 2)
    return 2 / math.pi * (angle + math.sin(angle) * total) if is_odd else math.sin(angle) * total
