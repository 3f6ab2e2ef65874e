"""A test that may be looked at after every case: Robbins' beta-binomial mixture, on the pairs that moved.

With no true difference, a moved case is as likely fixed as regressed, and the mixture's likelihood ratio is
a martingale. By Ville's inequality it ever reaches 100 with probability at most 1%, wherever one stops.
"""

import math
from collections.abc import Collection

from verdict.comparison.compare import Comparer
from verdict.comparison.diff import CriterionDiff, Diff, EarlyStop, Trend
from verdict.comparison.runs import Judged
from verdict.comparison.trends import overall_trend
from verdict.rubrics.changes import changed_parts
from verdict.rubrics.metrics import AGREEMENT
from verdict.rubrics.plan import Item, Plan, Slot
from verdict.rubrics.schema import OVERALL

EARLY_LEVEL = 0.01
"""Small, because a run that never stops takes the plain tests as well."""
FIRST_BATCH = 32
BATCH_GROWTH = 8
"""A later batch is this fraction of what has been asked, which bounds how far a run overshoots."""
_COUNTS = (
    *("of", "base_agreed", "head_agreed", "base_decided", "head_decided", "by_people"),
    *("fixed", "regressed", "changed", "distinct", "wins", "losses"),
)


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
    if anytime_p(wins, losses) > EARLY_LEVEL / tests:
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
        self._changed = changed
        self._sample, self._all_seen = Comparer(base, head), Comparer(base, head)
        self._tested = _sequentially_tested(base, changed)

    def add(self, before: Judged, after: Judged, *, is_drawn: bool = True) -> None:
        """A case that was picked for its label, rather than drawn, may only keep the run going."""
        self._all_seen.case(before, after)
        if is_drawn:
            self._sample.case(before, after)

    @property
    def reading(self) -> Trend:
        judges, tests = self._sample.judges, len(self._changed)
        trends = [trend(*judges[name].ledger.moves(), tests) for name in self._tested]
        return "worse" if "worse" in trends else "better" if trends.count("better") == tests else "unclear"

    @property
    def holds_everywhere(self) -> bool:
        """Whether the plain reading, with its labels and splits, is `better` too."""
        totals = self._all_seen.totals()
        return all(totals[name].reading == "better" for name in self._changed)


def keep_valid_figures(diff: Diff, base: Plan, changed: Collection[str], size: int) -> None:
    """A rate or an interval taken at a moment chosen by the data is biased, so only counts and the test stay."""
    tested = _sequentially_tested(base, changed)
    for name, each in diff.criteria.items():
        diff.criteria[name] = each = CriterionDiff(**{field: getattr(each, field) for field in _COUNTS})
        if name in tested:
            each.p_value = anytime_p(each.wins, each.losses)
            each.adjusted_p_value = min(1.0, each.p_value * len(changed))
            each.reading = trend(each.wins, each.losses, len(changed))
    diff.reading = overall_trend(diff.criteria.values())
    diff.stopped_early = EarlyStop(len(diff.cases), size - len(diff.cases))


def _sequentially_tested(base: Plan, changed: Collection[str]) -> list[str]:
    """Counting the cases that moved says nothing of another metric, which therefore needs every case."""
    metrics = {item.id: item.metric for item in base.items}
    return [name for name in changed if metrics.get(name, AGREEMENT) == AGREEMENT]
