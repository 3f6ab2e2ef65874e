"""A test that may be looked at after every case: Robbins' beta-binomial mixture, on the pairs that moved.

With no true difference, a moved case is as likely fixed as regressed, and the mixture's likelihood ratio is
a martingale. By Ville's inequality it ever reaches 20 with probability at most 5%, wherever one stops.
"""

import math
from collections.abc import Collection

from verdict.comparison.compare import Comparer, overall_trend
from verdict.comparison.diff import Diff, EarlyStop, Trend
from verdict.comparison.runs import Judged
from verdict.comparison.statistics import ALPHA
from verdict.rubrics.changes import changed_parts
from verdict.rubrics.plan import Item, Plan, Slot
from verdict.rubrics.schema import OVERALL

FIRST_BATCH = 32
BATCH_GROWTH = 8
"""A later batch is this fraction of what has been asked, which bounds how far a run overshoots."""


def anytime_p(wins: int, losses: int) -> float:
    """The inverse of the likelihood ratio under a uniform prior."""
    log_ratio = (
        math.lgamma(wins + 1)
        + math.lgamma(losses + 1)
        - math.lgamma(wins + losses + 2)
        + (wins + losses) * math.log(2)
    )
    return math.exp(min(0.0, -log_ratio))


def trend(wins: int, losses: int, tests: int) -> Trend:
    if anytime_p(wins, losses) > ALPHA / tests:
        return "unclear"
    return "better" if wins > losses else "worse"


def batch_ends(size: int) -> list[int]:
    ends = [min(size, FIRST_BATCH)]
    while ends[-1] < size:
        ends.append(min(size, ends[-1] + max(FIRST_BATCH // 2, ends[-1] // BATCH_GROWTH)))
    return ends


def changed_criteria(base: Plan, head: Plan, labelled: Collection[str]) -> list[str]:
    """The labelled rows that the edit can move. A change to a check or to the aggregation can move any."""

    def reading_of(item: Item) -> object:
        return item.source, [
            (each.key, each.judge) if isinstance(each, Slot) else each for each in item.raters()
        ]

    old, new = ({item.id: reading_of(item) for item in plan.items} for plan in (base, head))
    is_wide = (
        base.rubric.checks != head.rubric.checks
        or base.rubric.aggregation.rater != head.rubric.aggregation.rater
    )
    names = [name for name in Comparer(base, head).judges if name in labelled]
    changed = [name for name in names if name == OVERALL or is_wide or old[name] != new[name]]
    return changed if changed_parts(base.rubric, head.rubric) - {"notes"} else []


class StoppingRule:
    def __init__(self, base: Plan, head: Plan, changed: Collection[str]) -> None:
        self._comparer, self._changed = Comparer(base, head), changed

    def add(self, before: Judged, after: Judged) -> None:
        self._comparer.case(before, after)

    @property
    def is_met(self) -> bool:
        trends = {trend(*self._comparer.judges[name].moves(), len(self._changed)) for name in self._changed}
        return "worse" in trends or trends == {"better"}


def keep_valid_figures(diff: Diff, changed: Collection[str], size: int) -> None:
    """A rate or an interval taken at a moment chosen by the data is biased, so only counts and the test stay."""
    for name, each in diff.criteria.items():
        each.interval, each.options, each.p_value, each.adjusted_p_value, each.reading = (
            None,
            [],
            None,
            None,
            "unclear",
        )
        if name in changed:
            each.p_value, each.reading = (
                anytime_p(each.wins, each.losses),
                trend(each.wins, each.losses, len(changed)),
            )
            each.adjusted_p_value = min(1.0, each.p_value * len(changed))
    diff.reading = overall_trend(diff.criteria.values())
    diff.stopped_early = EarlyStop(len(diff.cases), size - len(diff.cases))
