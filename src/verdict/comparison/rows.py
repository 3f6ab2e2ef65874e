"""Classing one criterion of one case."""

from functools import lru_cache
from typing import NamedTuple

from verdict.cases.case import Case, Split
from verdict.comparison.cells import Cell
from verdict.comparison.diff import Class, Row
from verdict.comparison.ledger import Ledger
from verdict.rubrics.answers import Option
from verdict.rubrics.measures import Choice, Levels, YesNo
from verdict.rubrics.metrics import AGREEMENT
from verdict.rubrics.plan import Item
from verdict.rubrics.readings import Reading, Value, Verdict

NEAR_BOUNDARY = 0.1
PASS_FAIL = YesNo(Option("fail"), Option("pass"), 0.5)

# Most rows of a large diff are alike, and can be one object.
_row = lru_cache(maxsize=1 << 14, typed=True)(Row)
_cell = lru_cache(maxsize=1 << 14, typed=True)(Cell)


class _Label(NamedTuple):
    """What a label means to each side. None is for an option that the side lacks."""

    base: Value | None
    head: Value | None
    value: Value


class RowJudge:
    """Classes the rows of one criterion, and enters them in its ledger."""

    def __init__(self, base: Item | None, head: Item | None, is_guard: bool = False) -> None:
        """Without items, it is the overall row's. A guard is a gate's criterion, or a check that can fail a case."""
        self._is_guard, self._is_overall = is_guard, base is None
        self.base, self.head = (item.measure if item else PASS_FAIL for item in (base, head))
        self.ledger = Ledger(base.metric if base else AGREEMENT, self.head)
        self._has_steps = isinstance(self.head, Levels)
        self._label = lru_cache(maxsize=1 << 12, typed=True)(self._read_label)
        self._paired = lru_cache(maxsize=1 << 12, typed=True)(self._pair)

    def row(self, before: Reading, after: Reading, given: Value | None, case: Case) -> Row:
        old, new = before.value, after.value
        if given is None or (label := self._label(given)) is None:
            row = self._unlabelled(before, after)
        elif old is None or new is None or before.by_human or after.by_human:
            return self._unpaired(before, after, label)
        else:
            row, cell = self._paired(old, new, label, case.split)
            self.ledger.add(cell, row.class_, case.digest)
            if self._has_steps:
                self.ledger.add_errors(
                    case.split, self.head.distance(old, label.value), self.head.distance(new, label.value)
                )
        if (
            after.margin is not None
            and after.margin < NEAR_BOUNDARY <= (before.margin or 0)
            and row.class_ == "kept"
        ):
            return _row("kept", old, new, row.expected, row.right, True)
        return row

    def lost(self, before: Reading, given: Value | None) -> Row:
        """The row of a case that the head lacks."""
        if given is None or (label := self._label(given)) is None or not is_judged(before):
            return _row("missing")
        self.ledger.undecided += 1
        return _row("missing", before.value, None, label.value, undecided=True)

    def _read_label(self, given: Value) -> _Label | None:
        old, new = self.base.label(given), self.head.label(given)
        if (value := old if new is None else new) is None:
            return None
        # The points of one scale keep their meaning when they are renamed.
        return (
            _Label(old, new, value)
            if isinstance(self.head, Choice)
            else _Label(value if old is None else old, value, value)
        )

    def _rights(self, old: Value | None, new: Value | None, label: _Label) -> tuple[bool, bool]:
        """A label that a side cannot express, and a question that it never reached, are wrong for it."""
        return (
            old is not None and label.base is not None and self.base.agrees(old, label.base),
            new is not None and label.head is not None and self.head.agrees(new, label.head),
        )

    def _pair(self, old: Value, new: Value, label: _Label, split: Split | None) -> tuple[Row, Cell]:
        measure, (was_right, right) = self.head, self._rights(old, new, label)
        move = gain = float(right - was_right)
        if self._has_steps:
            nearer = round(measure.distance(old, label.value) - measure.distance(new, label.value), 9)
            move = move or int(nearer)
            # Whole steps, or a drift too small to change any verdict would read as a change.
            whole = measure.steps_off(old, label.value) - measure.steps_off(new, label.value)
            gain = round(nearer, 2) if self.ledger.metric.name == "error" else whole
        point = measure.category(label.value)
        answers = [
            point if is_right else None if measure.category(value) == point else measure.category(value)
            for value, is_right in ((old, was_right), (new, right))
        ]
        return _row(moved(move), old, new, label.value, right), _cell(split, point, *answers, gain)

    def _unlabelled(self, before: Reading, after: Reading) -> Row:
        old, new = before.value, after.value
        is_undecided = self._is_guard and is_judged(before) and not is_judged(after)
        if old is None or new is None:
            name = undecided_class(before, after) or ("kept" if old == new else "changed")
            is_undecided |= name == "error" and not self._is_overall
        else:
            name = "kept" if old == new or self.base.category(old) == self.head.category(new) else "changed"
        self.ledger.totals.changed += name == "changed"
        self.ledger.has_undecided |= is_undecided
        return _row(name, old, new, undecided=is_undecided)

    def _unpaired(self, before: Reading, after: Reading, label: _Label) -> Row:
        """A labelled row that the judges of both sides did not decide."""
        old, new, name = before.value, after.value, undecided_class(before, after)
        was_right, right = self._rights(old, new, label)
        is_undecided = name == "error" or (is_judged(before) and not is_judged(after))
        # What a person got right is no fix of the head's.
        shown = name or moved((right and not after.by_human) - was_right if right != was_right else 0)
        self.ledger.add_unpaired(before, after, shown, right if after.by_human else was_right)
        self.ledger.undecided += is_undecided
        return _row(shown, old, new, label.value, None if name else right, undecided=is_undecided)


def moved(gain: float) -> Class:
    return "fixed" if gain > 0 else "regressed" if gain < 0 else "kept"


def is_judged(reading: Reading) -> bool:
    return reading.value is not None and not reading.by_human


def undecided_class(before: Reading, after: Reading) -> Class | None:
    if "error" in (before.status, after.status):
        return "error"
    return "asked_human" if "needs_human" in (before.status, after.status) else None


def overall_reading(verdict: Verdict, *, by_grade: bool) -> Reading:
    """The case's pass or grade as if it were one more criterion."""
    value = verdict.grade if by_grade else verdict.passed
    if value is not None:
        return Reading("decided", value, verdict.score, by_human=verdict.by_human)
    return Reading(
        "skipped" if verdict.status == "decided" else verdict.status, text="; ".join(verdict.reasons)
    )
