"""Whether each criterion got better or worse.

With no true change, 2.5% of diffs may read `better`, and all the routes to `worse` share another 2.5%.
"""

from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from typing import NamedTuple

from verdict.comparison.cells import Cells, grouped, label_counts, paired_test
from verdict.comparison.diff import CriterionDiff, LabelFall, SplitDiff, Trend
from verdict.comparison.statistics import ALPHA, holm, sign_test, tarone
from verdict.rubrics.measures import Measure
from verdict.rubrics.metrics import AGREEMENT, BALANCED, Metric

ONE_SIDE = ALPHA / 2
PARTS_SHARE = 0.4
"""Of the chance of a false `worse`, what labels and splits get, where any has moved enough to use it."""
COLLAPSE = 0.2
"""A label's recall has collapsed when it fell by more than this share of what it was."""


class CriterionCounts(NamedTuple):
    totals: CriterionDiff
    metric: Metric
    measure: Measure
    cells: Cells


class _Part(NamedTuple):
    """One label's or one split's route to `worse`."""

    figures: LabelFall | SplitDiff
    p_value: float
    floor: float
    """The smallest p that as many moved rows could give."""


def read_trends(criteria: Mapping[str, CriterionCounts]) -> None:
    """Puts each one's tests and reading on its totals."""
    tails = {name: paired_test(each.metric, each.cells) for name, each in criteria.items() if each.cells}
    parts = {name: [*_label_parts(criteria[name]), *_split_parts(criteria[name])] for name in tails}
    floors = [part.floor for listed in parts.values() for part in listed]
    part_level = tarone(floors, ONE_SIDE * PARTS_SHARE)
    own_share = 1 - PARTS_SHARE * any(floor <= part_level for floor in floors)
    for name, adjusted in holm({name: each.two_sided for name, each in tails.items()}).items():
        totals, metric, _, cells = criteria[name]
        totals.p_value, totals.adjusted_p_value = tails[name].two_sided, adjusted
        totals.balance_fell = (
            metric.name in ("recall", "precision") and paired_test(BALANCED, cells).loss <= ONE_SIDE
        )
        if totals.figures and metric != AGREEMENT:
            before, after = totals.figures[:: -1 if metric.name == "error" else 1]
            totals.metric_fell = after < before or totals.balance_fell
        has_risen = tails[name].gain < tails[name].loss
        worse = [part.figures for part in parts[name] if part.p_value <= part_level]
        for figures in worse:
            figures.reading = "worse"
        if worse or (not has_risen and adjusted <= ALPHA * own_share):
            totals.reading = "worse"
        elif has_risen and adjusted <= ALPHA and _holds_everywhere(totals):
            totals.reading = "better"


def sure_gain(metric: Metric, measure: Measure, cells: Cells) -> float:
    """The one-sided p of a gain in the metric; 1 where a label or the balance between them paid for it."""
    totals = CriterionDiff()
    read_trends({"": CriterionCounts(totals, metric, measure, cells)})
    return paired_test(metric, cells).gain if _holds_everywhere(totals) else 1.0


def overall_trend(criteria: Iterable[CriterionDiff]) -> Trend:
    readings = {each.reading for each in criteria}
    return "worse" if "worse" in readings else "better" if "better" in readings else "unclear"


def _holds_everywhere(totals: CriterionDiff) -> bool:
    held_out = totals.splits.get("evaluation")
    return not (
        totals.balance_fell
        or any(each.has_collapsed for each in totals.fallen_labels)
        or (held_out and held_out.reading != "better")
    )


def _label_parts(counts: CriterionCounts) -> Iterator[_Part]:
    """Also names the labels whose recall fell significantly, whether or not that decides anything."""
    totals, metric, measure, cells = counts
    is_a_trade = cache(lambda: paired_test(BALANCED, cells).gain <= ONE_SIDE)
    all_moved, criteria = _moved(cells), []
    for label, group in grouped(cells, lambda cell: cell.label).items():
        wins, losses = (sum(rows for cell, rows in group.items() if cell.move == move) for move in (1, -1))
        before, p_value = label_counts(group)[0].hits[label], sign_test(losses, wins)
        fall = LabelFall(
            measure.show(label), group.total(), before, before + wins - losses, min(1.0, 2 * p_value)
        )
        is_steep = metric == AGREEMENT and losses - wins > COLLAPSE * before
        fall.has_collapsed = is_steep and p_value <= ONE_SIDE and not is_a_trade()
        criteria.append((fall, p_value, floor := 0.5 ** (wins + losses)))
        # Which labels could collapse depends on how many rows moved, and not on which way.
        if metric == AGREEMENT and COLLAPSE * (before + wins) < wins + losses < all_moved:
            yield _Part(fall, p_value if fall.has_collapsed else 1.0, floor)
    level = tarone([floor for _, _, floor in criteria], ONE_SIDE)
    totals.fallen_labels = [fall for fall, p_value, _ in criteria if fall.has_collapsed or p_value <= level]


def _split_parts(counts: CriterionCounts) -> Iterator[_Part]:
    totals, metric, _, cells = counts
    for split, group in grouped(cells, lambda cell: cell.split).items():
        tails, figures = paired_test(metric, group), totals.splits[split]
        figures.p_value, figures.reading = tails.two_sided, "better" if tails.gain <= ONE_SIDE else "unclear"
        if _moved(group) < _moved(cells):
            yield _Part(figures, tails.loss, 0.5 ** _moved(group))


def _moved(cells: Cells) -> int:
    return sum(rows for cell, rows in cells.items() if cell.gain or cell.base != cell.head)
