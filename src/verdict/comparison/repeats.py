"""Telling a change from a judge's noise, by asking the flipped rows again."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from verdict.comparison.statistics import ALPHA

LEAST_REPEATS = 3


class Repeats(NamedTuple):
    """How many steps off the label each side was, in each fresh repeat of one row."""

    base: Sequence[int]
    head: Sequence[int]

    @property
    def loss(self) -> int:
        return sum(self.head) - sum(self.base)

    @property
    def variance(self) -> float:
        """Of that loss, were the answers dealt to the two sides at random."""
        pooled = [*self.base, *self.head]
        centre = sum(pooled) / len(pooled)
        return len(pooled) * sum((each - centre) ** 2 for each in pooled) / (len(pooled) - 1)


def head_is_losing(rows: Sequence[Repeats]) -> bool:
    """A noisy judge that got worse still ties on many single rows, so all the rows are tested together."""
    variance = sum(row.variance for row in rows)
    return variance > 0 and math.erfc(sum(row.loss for row in rows) / math.sqrt(2 * variance)) / 2 <= ALPHA
