"""Classing one criterion of one case, and adding up that criterion over all cases."""

from collections import Counter
from functools import lru_cache

from verdict.cases.case import Case
from verdict.comparison.diff import Class, CriterionDiff, OptionShift, Row
from verdict.comparison.runs import LabelMeanings
from verdict.comparison.statistics import mcnemar, tango_interval
from verdict.rubrics.answers import Option
from verdict.rubrics.measures import Choice, YesNo
from verdict.rubrics.plan import Item
from verdict.rubrics.readings import Reading, Value, Verdict

NEAR_BOUNDARY = 0.1
OPTIONS_SHOWN = 5

PASS_FAIL = YesNo(Option("fail"), Option("pass"), 0.5)

# Most rows of a large diff are alike, and can be one object.
_row = lru_cache(maxsize=1 << 14, typed=True)(Row)


class RowJudge:
    """Classes the rows of one criterion, keeping its totals as it goes."""

    def __init__(self, base: Item | None, head: Item | None) -> None:
        """Without items, it is the overall row's."""
        self.base, self.head = (item.measure if item else PASS_FAIL for item in (base, head))
        self._base_labels, self._head_labels = LabelMeanings(self.base), LabelMeanings(self.head)
        self.totals = CriterionDiff()
        self._net: dict[str, int] = {}
        """By distinct input, its fixed rows less its regressed ones."""
        self._picks: Counter[tuple[Value, Value, Value]] | None = (
            Counter() if isinstance(self.head, Choice) else None
        )

    def row(self, before: Reading, after: Reading, given: Value | None, case: Case) -> Row:
        old, new = before.value, after.value
        old_label, new_label = self._base_labels[given], self._head_labels[given]
        label = old_label if new_label is None else new_label
        right = None
        if label is None:
            is_same = old == new or (
                old is not None and new is not None and self.base.category(old) == self.head.category(new)
            )
            name: Class = "kept" if is_same else "changed"
        else:
            # A label that a side cannot express, and a question that it never reached, are wrong for it.
            was_right = old is not None and old_label is not None and self.base.agrees(old, old_label)
            right = new is not None and new_label is not None and self.head.agrees(new, new_label)
            name = "kept" if was_right == right else "fixed" if right else "regressed"
            totals = self.totals
            totals.base_decided += old is not None
            totals.head_decided += new is not None
            if old is not None and new is not None:
                self.count(was_right, right, case.digest, right - was_right)
                if self._picks is not None:
                    self._picks[label, old, new] += 1
            elif not undecided_class(before, after):
                totals.fixed += name == "fixed"
                totals.regressed += name == "regressed"
        if old is None or new is None:
            if undecided := undecided_class(before, after):
                return _row(undecided, old, new, label)
        elif name == "kept":
            is_near = after.margin is not None and after.margin < NEAR_BOUNDARY <= (before.margin or 0)
            return _row(name, old, new, label, right, is_near)
        self.totals.changed += name == "changed"
        return _row(name, old, new, label, right)

    def count(self, was_right: bool, right: bool, case_digest: str, move: int) -> None:
        totals = self.totals
        totals.of += 1
        totals.base_agreed += was_right
        totals.head_agreed += right
        self._net[case_digest] = self._net.get(case_digest, 0) + move
        if move:
            totals.fixed += move > 0
            totals.regressed += move < 0

    def moves(self) -> tuple[int, int]:
        """The distinct inputs that were fixed, and those that regressed."""
        return sum(net > 0 for net in self._net.values()), sum(net < 0 for net in self._net.values())

    def finish(self) -> CriterionDiff:
        totals = self.totals
        totals.distinct = len(self._net)
        totals.wins, totals.losses = self.moves()
        if totals.distinct:
            low, high = tango_interval(totals.wins, totals.losses, totals.distinct)
            totals.interval = round(low, 6), round(high, 6)
            totals.p_value = mcnemar(totals.wins, totals.losses)
        if self._picks:
            totals.options = _option_shifts(self._picks)
        return totals


def undecided_class(before: Reading, after: Reading) -> Class | None:
    if "error" in (before.status, after.status):
        return "error"
    return "asked_human" if "needs_human" in (before.status, after.status) else None


def overall_reading(verdict: Verdict, *, by_grade: bool) -> Reading:
    """The case's pass or grade as if it were one more criterion."""
    value = verdict.grade if by_grade else verdict.passed
    if value is not None:
        return Reading("decided", value, verdict.score)
    return Reading(
        "skipped" if verdict.status == "decided" else verdict.status, text="; ".join(verdict.reasons)
    )


def _option_shifts(picks: Counter[tuple[Value, Value, Value]]) -> list[OptionShift]:
    labelled: Counter[Value] = Counter()
    picked: tuple[Counter[Value], ...] = Counter(), Counter()
    hits: tuple[Counter[Value], ...] = Counter(), Counter()
    for (label, *answers), cases in picks.items():
        labelled[label] += cases
        for side, answer in enumerate(answers):
            picked[side][answer] += cases
            hits[side][answer] += cases * (answer == label)
    shifts = [
        OptionShift(
            str(option),
            *((hits[side][option], picked[side][option]) for side in (0, 1)),
            *((hits[side][option], labelled[option]) for side in (0, 1)),
        )
        for option in sorted({*labelled, *picked[0], *picked[1]}, key=str)
    ]
    return sorted(filter(_movement, shifts), key=_movement, reverse=True)[:OPTIONS_SHOWN]


def _movement(shift: OptionShift) -> float:
    pairs = (shift.base_precision, shift.head_precision), (shift.base_recall, shift.head_recall)
    return max(
        (abs(new[0] / new[1] - old[0] / old[1]) for old, new in pairs if old[1] and new[1]), default=0.0
    )
