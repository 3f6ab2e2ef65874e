"""Adding up one criterion over all cases."""

from collections import Counter
from collections.abc import Iterable

from msgspec.structs import replace

from verdict.cases.case import Split
from verdict.comparison.cells import Cell, Cells, DistinctRows, grouped, label_counts
from verdict.comparison.diff import Class, CriterionDiff, OptionShift, SplitDiff
from verdict.comparison.runs import Agreement
from verdict.comparison.statistics import tango_interval
from verdict.comparison.trends import CriterionCounts
from verdict.comparison.unchecked import Guarded
from verdict.rubrics.measures import Choice, Measure, YesNo
from verdict.rubrics.metrics import AGREEMENT, LabelCounts, Metric
from verdict.rubrics.readings import Reading, Value

OPTIONS_SHOWN = 5


class Ledger:
    def __init__(self, metric: Metric, measure: Measure) -> None:
        self.metric, self._measure = metric, measure
        self.totals = CriterionDiff()
        self.undecided = 0
        self.has_undecided = False
        """Among the unlabelled rows, which `undecided` leaves out."""
        self._rows: Cells = Counter()
        self._distinct = DistinctRows()
        self._errors: dict[Split | None, list[float]] = {}
        """By split, each side's summed distance from the labels."""

    def add(self, cell: Cell, name: Class, case_digest: str) -> None:
        self._rows[cell] += 1
        self._distinct.add(case_digest, cell)
        if name != "kept":
            self._count(name)

    def add_errors(self, split: Split | None, base: float, head: float) -> None:
        sums = self._errors.setdefault(split, [0.0, 0.0])
        sums[0] += base
        sums[1] += head

    def add_unpaired(self, before: Reading, after: Reading, name: Class, person_agrees: bool) -> None:
        totals = self.totals
        totals.base_decided += before.value is not None and not before.by_human
        totals.head_decided += after.value is not None and not after.by_human
        if before.by_human or after.by_human:
            totals.by_people = totals.by_people or Agreement()
            totals.by_people.of += 1
            totals.by_people.agreed += person_agrees
        else:
            self._count(name)

    @property
    def guarded(self) -> Guarded:
        return Guarded(self._rows.total() + self.undecided, self.undecided)

    @property
    def labels(self) -> set[Value | None]:
        return {cell.label for cell in self._rows}

    def moves(self) -> tuple[int, int]:
        """The distinct inputs that came nearer to their labels, and those that went further."""
        return _by_sign((cell.gain, rows) for cell, rows in self._distinct.cells().items())

    def counts(self) -> CriterionCounts:
        """The totals so far, but for the tests, which look at every criterion together."""
        cells, whole = self._distinct.cells(), self._figures(self._rows, list(self._errors))
        totals = replace(
            self.totals, of=whole.of, base_agreed=whole.base_agreed, head_agreed=whole.head_agreed
        )
        totals.base_decided += whole.of
        totals.head_decided += whole.of
        totals.distinct = cells.total()
        totals.wins, totals.losses = _by_sign((cell.gain, rows) for cell, rows in cells.items())
        if cells:
            low, high = tango_interval(
                *_by_sign((cell.move, rows) for cell, rows in cells.items()), totals.distinct
            )
            totals.interval = round(low, 6), round(high, 6)
        if whole.figures:
            metric = Metric("error") if self.metric == AGREEMENT else self.metric
            totals.metric, totals.figures = metric.title(self._measure), whole.figures
        by_split = sorted(grouped(self._rows, lambda cell: cell.split).items())
        totals.splits = {split: self._figures(rows, [split]) for split, rows in by_split}
        self._add_shifts(totals)
        return CriterionCounts(totals, self.metric, self._measure, cells)

    def _count(self, name: Class) -> None:
        self.totals.fixed += name == "fixed"
        self.totals.regressed += name == "regressed"

    def _figures(self, rows: Cells, splits: list[Split | None]) -> SplitDiff:
        base, head = label_counts(rows)
        found = SplitDiff(rows.total(), base.hits.total(), head.hits.total())
        if rows and self.metric.name not in ("agreement", "error"):
            found.figures = round(self.metric.value(base), 6), round(self.metric.value(head), 6)
        elif self._errors:
            old, new = (
                sum(self._errors[split][side] for split in splits) * self._measure.step for side in (0, 1)
            )
            found.figures = round(old / found.of, 6), round(new / found.of, 6)
        return found

    def _add_shifts(self, totals: CriterionDiff) -> None:
        sides = label_counts(self._rows)
        if isinstance(self._measure, YesNo) and self.labels - {None}:
            totals.yes = _shift(True, self._measure.show(True), sides)
        elif isinstance(self._measure, Choice) and self.labels - {None}:
            options = sorted({*sides[0].labelled, *sides[0].answered, *sides[1].answered} - {None}, key=str)
            shifts = filter(_movement, (_shift(option, str(option), sides) for option in options))
            totals.options = sorted(shifts, key=_movement, reverse=True)[:OPTIONS_SHOWN]


def _by_sign(moves: Iterable[tuple[float, int]]) -> tuple[int, int]:
    listed = list(moves)
    return sum(rows for move, rows in listed if move > 0), sum(rows for move, rows in listed if move < 0)


def _shift(option: Value | None, name: str, sides: tuple[LabelCounts, LabelCounts]) -> OptionShift:
    return OptionShift(
        name,
        *((side.hits[option], side.answered[option]) for side in sides),
        *((side.hits[option], side.labelled[option]) for side in sides),
    )


def _movement(shift: OptionShift) -> float:
    pairs = (shift.base_precision, shift.head_precision), (shift.base_recall, shift.head_recall)
    return max(
        (abs(new[0] / new[1] - old[0] / old[1]) for old, new in pairs if old[1] and new[1]), default=0.0
    )
