"""A criterion's labelled rows, counted by what happened to them, and the tests of a metric over those counts."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar

from verdict.cases.case import Split
from verdict.comparison.permutation import Tails, sum_test, swap_test
from verdict.rubrics.metrics import LabelCounts, Metric
from verdict.rubrics.readings import Value

K = TypeVar("K")


class Cell(NamedTuple):
    """An answer that agrees with the label is spelt as the label is."""

    split: Split | None
    label: Value | None
    base: Value | None
    head: Value | None
    gain: float
    """How many steps nearer to the label the head is."""

    @property
    def move(self) -> int:
        """1 where the agreement came, and -1 where it went."""
        return (self.head == self.label) - (self.base == self.label)


Cells = Counter[Cell]


class DistinctRows:
    """Identical inputs get identical answers, so they are one piece of evidence."""

    def __init__(self) -> None:
        self._first: dict[str, Cell] = {}
        self._repeated: dict[str, Cells] = {}

    def add(self, case_digest: str, cell: Cell) -> None:
        if case_digest not in self._first:
            self._first[case_digest] = cell
        else:
            self._repeated.setdefault(case_digest, Counter([self._first[case_digest]]))[cell] += 1

    def cells(self) -> Cells:
        cells = Counter(self._first.values())
        for case_digest, copies in self._repeated.items():
            cells[self._first[case_digest]] -= 1
            cells[_prevailing(copies)] += 1
        return +cells


def _prevailing(copies: Cells) -> Cell:
    """Where the labels conflict, the commonest among those that moved as the copies did on the whole."""
    net = sum(cell.gain * rows for cell, rows in copies.items())
    alike = [cell for cell in copies if cell.gain * net > 0] or list(copies)
    cell = max(alike, key=lambda each: (copies[each], repr(each)))
    return cell if net else cell._replace(head=cell.base, gain=0)


def grouped(cells: Cells, key: Callable[[Cell], K | None]) -> dict[K, Cells]:
    groups: dict[K, Cells] = defaultdict(Counter)
    for cell, rows in cells.items():
        if (name := key(cell)) is not None:
            groups[name][cell] = rows
    return dict(groups)


def label_counts(cells: Cells) -> tuple[LabelCounts, LabelCounts]:
    """The base's and the head's."""
    return (
        LabelCounts.of(((cell.label, cell.base), rows) for cell, rows in cells.items()),
        LabelCounts.of(((cell.label, cell.head), rows) for cell, rows in cells.items()),
    )


def paired_test(metric: Metric, cells: Cells) -> Tails:
    if metric.name in ("precision", "f1"):
        return _ratio_test(metric, cells)
    moves: dict[float, int] = defaultdict(int)
    labelled = label_counts(cells)[0].labelled
    for cell, rows in cells.items():
        if metric.name == "balanced":
            moves[cell.move / labelled[cell.label]] += rows
        elif metric.name != "recall":
            moves[cell.gain] += rows
        elif cell.label == metric.label:
            moves[cell.move] += rows
    return sum_test(moves)


def _ratio_test(metric: Metric, cells: Cells) -> Tails:
    """These divide by how often a label was answered, so they are no sum over cases."""

    def merged(value: Value | None) -> Value | None:
        return value if metric.label in (None, value) else None

    alike: Cells = Counter()
    for cell, rows in cells.items():
        alike[Cell(None, merged(cell.label), merged(cell.base), merged(cell.head), 0)] += rows
    moved = sorted((cell for cell in alike if cell.base != cell.head), key=repr)
    sides = label_counts(alike)

    def gain(swapped: Sequence[int]) -> float:
        base, head = (LabelCounts(each.hits.copy(), each.labelled, each.answered.copy()) for each in sides)
        for cell, rows in zip(moved, swapped, strict=True):
            for counts, shift in ((base, rows), (head, -rows)) if rows else ():
                counts.answered[cell.head] += shift
                counts.answered[cell.base] -= shift
                counts.hits[cell.label] += shift * cell.move
        return metric.value(head) - metric.value(base)

    return swap_test([alike[cell] for cell in moved], gain)
