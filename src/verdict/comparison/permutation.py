"""Paired permutation tests. With no true change, each case's two answers could as well have swapped sides."""

import math
import random
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import product
from typing import NamedTuple

from verdict.comparison.statistics import sign_test

MAX_EXACT_STEPS = 100_000
MAX_EXACT_BITS = 1_000_000
MAX_LISTED = 5_000
DRAWS = 10_000
ENOUGH_HITS = 100
"""Once both tails have this many, no further draw could make either small."""
_TIE = 1e-9


class Tails(NamedTuple):
    """How often chance alone would look at least this good for the head, and at least this bad."""

    gain: float = 1.0
    loss: float = 1.0

    @property
    def two_sided(self) -> float:
        return min(1.0, 2 * min(self))


def sum_test(moves: Mapping[float, int]) -> Tails:
    """For a figure that adds up over cases. `moves` counts the cases by how much each gained."""
    sizes: dict[float, int] = defaultdict(int)
    for move, cases in moves.items():
        if move:
            sizes[abs(move)] += cases
    if len(sizes) <= 1:
        wins = sum(cases for move, cases in moves.items() if move > 0)
        losses = sum(sizes.values()) - wins
        return Tails(sign_test(wins, losses), sign_test(losses, wins))
    observed = math.fsum(move * cases for move, cases in moves.items())
    if (chances := _sums(sizes)) is None:
        spread = math.sqrt(2 * math.fsum(size * size * cases for size, cases in sizes.items()))
        return Tails(*(math.erfc((sign * observed - min(sizes)) / spread) / 2 for sign in (1, -1)))
    return _tails(chances, observed)


def swap_test(groups: Sequence[int], figure: Callable[[Sequence[int]], float]) -> Tails:
    """For any figure. `groups` count cases that are alike, and `figure` is told how many of each were swapped."""
    observed = figure([0] * len(groups))
    if math.prod(cases + 1 for cases in groups) <= MAX_LISTED and sum(groups) <= 1000:
        chances: dict[float, float] = defaultdict(float)
        for swapped in product(*(range(cases + 1) for cases in groups)):
            chances[figure(swapped)] += math.prod(map(math.comb, groups, swapped)) / 2 ** sum(groups)
        return _tails(chances, observed)
    coin, above, below, draws = random.Random(0), 1, 1, 1
    while draws <= DRAWS and min(above, below) < ENOUGH_HITS:
        drawn = figure([coin.getrandbits(cases).bit_count() for cases in groups])
        above, below, draws = (
            above + (drawn >= observed - _TIE),
            below + (drawn <= observed + _TIE),
            draws + 1,
        )
    return Tails(above / draws, below / draws)


def within_case_test(cases: Iterable[tuple[Sequence[int], Sequence[int]]]) -> Tails:
    """For several runs a side. With no true change, a case's runs could have been dealt to the sides in any way.

    It counts in whole numbers, so every machine gets the same p.
    """
    varying = [([*base, *head], head) for base, head in cases if len({*base, *head}) > 1]
    if not varying:
        return Tails()
    unit = math.gcd(*(value - min(pooled) for pooled, _ in varying for value in pooled))
    steps = [([(value - min(pooled)) // unit for value in pooled], len(head)) for pooled, head in varying]
    observed = sum(sum(pooled[-dealt:]) for pooled, dealt in steps)
    ways = math.prod(math.comb(len(pooled), dealt) for pooled, dealt in steps)
    width = ways.bit_length() + 1
    if width * sum(sum(sorted(pooled)[-dealt:]) for pooled, dealt in steps) > MAX_EXACT_BITS:
        return _approximately(steps, observed)
    # One long number holds a polynomial: its k-th digit counts the deals in which the head's runs sum to k.
    deals = math.prod(_deals(pooled, dealt, width) for pooled, dealt in steps)
    at_least, more = ((deals >> total * width) % ((1 << width) - 1) for total in (observed, observed + 1))
    return Tails(at_least / ways, (ways - more) / ways)


def _deals(pooled: Sequence[int], dealt: int, width: int) -> int:
    by_size = [1] + [0] * dealt
    for value in pooled:
        for size in range(dealt, 0, -1):
            by_size[size] += by_size[size - 1] << value * width
    return by_size[dealt]


def _approximately(steps: Sequence[tuple[Sequence[int], int]], observed: int) -> Tails:
    excess, variance = float(observed), 0.0
    for pooled, dealt in steps:
        size, centre = len(pooled), sum(pooled) / len(pooled)
        excess -= dealt * centre
        variance += (
            dealt * (size - dealt) / (size * (size - 1)) * math.fsum((each - centre) ** 2 for each in pooled)
        )
    # Rounded, so that the last digits of another machine's arithmetic cannot change a decision.
    return Tails(
        *(round(math.erfc((sign * excess - 0.5) / math.sqrt(2 * variance)) / 2, 9) for sign in (1, -1))
    )


def _sums(sizes: Mapping[float, int]) -> Mapping[float, float] | None:
    """The chance of each sum when every sign is a coin's; None where listing them would take too long."""
    chances = {0.0: 1.0}
    for size, cases in sizes.items():
        if cases > 1000 or len(chances) * (cases + 1) * len(sizes) > MAX_EXACT_STEPS:
            return None
        steps = [((2 * up - cases) * size, math.comb(cases, up) / 2**cases) for up in range(cases + 1)]
        before, chances = chances, defaultdict(float)
        for total, chance in before.items():
            for step, share in steps:
                chances[round(total + step, 12)] += chance * share
    return chances


def _tails(chances: Mapping[float, float], observed: float) -> Tails:
    return Tails(
        min(1.0, math.fsum(chance for value, chance in chances.items() if value >= observed - _TIE)),
        min(1.0, math.fsum(chance for value, chance in chances.items() if value <= observed + _TIE)),
    )
