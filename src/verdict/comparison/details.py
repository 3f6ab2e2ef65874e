"""What a view needs to show one case, loaded only when it is shown."""

import dataclasses
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from msgspec.structs import replace

from verdict.cases.case import Case, inputs_text
from verdict.comparison.diff import CaseDiff, Diff, Row
from verdict.comparison.rows import PASS_FAIL, overall_reading
from verdict.comparison.runs import Judged
from verdict.core.text import spell
from verdict.rubrics.measures import Choice, Measure, YesNo
from verdict.rubrics.plan import Plan
from verdict.rubrics.readings import Reading, Value
from verdict.rubrics.schema import OVERALL
from verdict.rubrics.scoring import BEHIND_A_CHECK


class Said(NamedTuple):
    """One side's reading of one criterion."""

    measure: Measure
    reading: Reading
    full_marks: bool | None = None
    """For a skill, which is scored rather than held against a label."""

    @property
    def answer(self) -> str:
        if self.reading.value is None:
            return {"error": "error", "needs_human": "waiting"}.get(self.reading.status, "not asked")
        return show(self.measure, self.reading.value)

    @property
    def odds(self) -> dict[str, float]:
        return self.measure.odds(self.reading)

    @property
    def threshold(self) -> float | None:
        return self.measure.threshold if isinstance(self.measure, YesNo) else None

    @property
    def summary(self) -> str:
        """Such as `billing 0.82`, or `no (P 0.41)` for yes or no."""
        odds = self.reading.probabilities
        if self.reading.by_human:
            return f"{self.answer} (human)"
        if self.reading.value is None:
            return f"{self.answer}: {self.reading.text}" if self.reading.text else self.answer
        if odds and isinstance(self.measure, YesNo) and odds[0] not in (0, 1):
            return f"{self.answer} (P {odds[0]:.2f})"
        return f"{self.answer} {max(odds):.2f}" if odds and isinstance(self.measure, Choice) else self.answer


class RowDetail(NamedTuple):
    name: str
    row: Row
    base: Said | None
    head: Said | None

    @property
    def expected(self) -> str | None:
        side = self.head or self.base
        return None if self.row.expected is None or side is None else show(side.measure, self.row.expected)

    @property
    def waits(self) -> bool:
        waiting = [
            side.reading for side in (self.base, self.head) if side and side.reading.status == "needs_human"
        ]
        return self.name != OVERALL and any(reading.text != BEHIND_A_CHECK for reading in waiting)

    def is_right(self, side: Said) -> bool | None:
        value, label = side.reading.value, self.row.expected
        if side.full_marks is not None or (isinstance(label, str) and side.measure.is_numeric):
            return side.full_marks
        return None if value is None or label is None else side.measure.agrees(value, label)


class CaseDetail(NamedTuple):
    diff: CaseDiff
    case: Case
    rows: list[RowDetail]
    remark: str | None
    """What the rows cannot say."""
    outputs: tuple[str | None, str | None] | None = None
    """For a skill, what each side produced in its first repeat; None for a side that broke."""

    @property
    def text(self) -> str:
        return inputs_text(self.case.inputs)

    @property
    def notable_rows(self) -> list[RowDetail]:
        """The rows that moved, or all of them when none did."""
        if self.diff.class_ == "missing":
            return []
        moved = [each for each in self.rows if each.row.class_ != "kept"]
        moved = moved or [each for each in self.rows if each.row.near_boundary]
        # A failed criterion takes the overall result with it, and once is enough to say so.
        undecided = [
            each for each in moved if each.name != OVERALL and each.row.class_ in ("error", "asked_human")
        ]
        if self.outputs and undecided and all(each.row.class_ == "error" for each in self.rows):
            return undecided[:1]
        return [each for each in moved if not (undecided and each.name == OVERALL)] or self.rows


@dataclass(frozen=True)
class Review:
    """A diff with the means to look into its cases."""

    diff: Diff
    plans: tuple[Plan, Plan]
    load: Callable[[int, int], Judged]
    """A side's result at a position, with the case's inputs. The base is side 0."""
    shows_private: bool = False
    earlier: "Review | None" = None
    """Of the diff's `yardstick`."""

    def revealing(self) -> "Review":
        """For the cases' owner, on their own machine or in their own workspace."""
        return dataclasses.replace(
            self, shows_private=True, earlier=self.earlier and self.earlier.revealing()
        )

    def detail(self, entry: CaseDiff) -> CaseDetail:
        """The one way that text gets from a diff to a view."""
        sides = [None if at is None else self.load(side, at) for side, at in enumerate(entry.positions)]
        if not self.shows_private and any(side and side.case.private for side in sides):
            sides = [side and side.redacted(entry.id) for side in sides]
        before, after = sides
        present = after or before
        assert present
        is_skill, by_grade = bool(self.diff.head.challenge_id), not any(plan.can_fail for plan in self.plans)
        references = present.case.expected if is_skill else {}
        rows = [
            RowDetail(
                name,
                replace(row, expected=spell(references[name])) if name in references else row,
                said(self.plans[0], before, name, by_grade),
                said(self.plans[1], after, name, by_grade),
            )
            for name, row in entry.rows.items()
        ]
        outputs = (_output(before), _output(after)) if is_skill else None
        return CaseDetail(entry, present.case, rows, _remark(entry, before, after), outputs)


def said(plan: Plan, judged: Judged | None, name: str, by_grade: bool = False) -> Said | None:
    if judged is None:
        return None
    if name == OVERALL:
        return Said(PASS_FAIL, overall_reading(judged.verdict, by_grade=by_grade))
    position = plan.positions[name]
    item, reading = plan.items[position], judged.verdict.readings[position]
    merit = item.merit(reading) if judged.verdict.outputs else None
    return Said(item.measure, reading, None if merit is None else merit == 1)


def _output(judged: Judged | None) -> str | None:
    return judged.verdict.outputs[0].text if judged and judged.verdict.outputs else None


def show(measure: Measure, value: Value) -> str:
    return spell(value) if isinstance(value, str) else measure.show(value)


def _remark(entry: CaseDiff, before: Judged | None, after: Judged | None) -> str | None:
    if before is None or after is None:
        return f"only the {'base' if before else 'head'} has this case"
    if entry.class_ == "missing":
        return "the two sides judged different inputs under this id"
    if entry.class_ == "error" and all(row.class_ != "error" for row in entry.rows.values()):
        return "; ".join(before.verdict.reasons + after.verdict.reasons)
    return None
