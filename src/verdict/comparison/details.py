"""What a view needs to show one case, loaded only when it is shown."""

import dataclasses
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from msgspec.structs import replace

from verdict.cases.case import Case
from verdict.cases.inputs import inputs_text
from verdict.comparison.diff import CaseDiff, Diff, Row
from verdict.comparison.rows import PASS_FAIL, overall_reading
from verdict.comparison.runs import Judged
from verdict.core.text import spell
from verdict.rubrics.measures import Choice, Measure, YesNo
from verdict.rubrics.plan import Plan
from verdict.rubrics.readings import Reading, Value, Verdict
from verdict.rubrics.schema import OVERALL
from verdict.rubrics.scoring import BEHIND_A_CHECK
from verdict.skills.challenge_files import is_statement


class SideAnswer(NamedTuple):
    """One side's reading of one criterion."""

    measure: Measure
    reading: Reading
    full_marks: bool | None = None
    """For a skill, which is scored rather than held against a label."""
    is_mean: bool = False
    """Whether it pools repeats that disagree."""

    @property
    def answer(self) -> str:
        if self.reading.value is None:
            return {"error": "error", "needs_human": "waiting"}.get(self.reading.status, "not asked")
        if self.is_mean and self.reading.score is not None:
            return f"{self.reading.score:.2f} on average"
        return show(self.measure, self.reading.value)

    @property
    def odds(self) -> dict[str, float]:
        return {} if self.is_mean else self.measure.odds(self.reading)

    @property
    def threshold(self) -> float | None:
        return self.measure.threshold if isinstance(self.measure, YesNo) else None

    @property
    def summary(self) -> str:
        """Such as `billing 0.82`, or `no (P 0.41)` for yes or no."""
        odds = () if self.is_mean else self.reading.probabilities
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
    base: SideAnswer | None
    head: SideAnswer | None
    statement: str | None = None
    """For a criterion from an evals.json, whose id says nothing."""

    @property
    def title(self) -> str:
        return self.statement or self.name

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

    def is_right(self, side: SideAnswer) -> bool | None:
        value, label = side.reading.value, self.row.expected
        if side.full_marks is not None or (isinstance(label, str) and side.measure.is_numeric):
            return side.full_marks
        return None if value is None or label is None else side.measure.agrees(value, label)


class Output(NamedTuple):
    """What an agent produced in one or more of a case's runs."""

    text: str | None
    """None for a run that broke."""
    remark: str | None
    """Such as `2 of 5 runs, 0.50`."""


class CaseDetail(NamedTuple):
    diff: CaseDiff
    case: Case
    rows: list[RowDetail]
    remark: str | None
    """What the rows cannot say."""
    outputs: tuple[list[Output], list[Output]] | None = None
    """For a skill, each side's, with a failing one first."""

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
        tags = {tag for side in sides if side for tag in side.case.tags}
        if not self.shows_private and any(side and side.case.private for side in sides):
            sides = [side and side.redacted(entry.id) for side in sides]
        before, after = sides
        present = after or before
        assert present
        is_skill, by_grade = bool(self.diff.head.challenge_id), not any(plan.can_fail for plan in self.plans)
        references = present.case.expected if is_skill else {}
        is_withheld = present.case.private and not self.shows_private
        statements = {
            each.id: each.name for each in self.plans[1].rubric.criteria if is_skill and is_statement(each)
        }
        rows = [
            RowDetail(
                name,
                replace(row, expected=spell(references[name])) if name in references else row,
                side_answer(self.plans[0], before, name, by_grade),
                side_answer(self.plans[1], after, name, by_grade),
                None if is_withheld else statements.get(name),
            )
            for name, row in entry.rows.items()
            # Another case's statement is no part of this one, and may be private.
            if name not in statements or name in tags
        ]
        outputs = (_outputs(before), _outputs(after)) if is_skill else None
        return CaseDetail(entry, present.case, rows, _remark(entry, before, after), outputs)


def side_answer(plan: Plan, judged: Judged | None, name: str, by_grade: bool = False) -> SideAnswer | None:
    if judged is None:
        return None
    if name == OVERALL:
        return SideAnswer(PASS_FAIL, overall_reading(judged.verdict, by_grade=by_grade))
    position = plan.positions[name]
    item, reading = plan.items[position], judged.verdict.readings[position]
    merit = item.merit(reading) if judged.verdict.outputs else None
    scores = {each.readings[position].score for each in judged.verdict.repeats if each.status != "error"}
    return SideAnswer(item.measure, reading, None if merit is None else merit == 1, len(scores) > 1)


def _outputs(judged: Judged | None) -> list[Output]:
    runs = judged.verdict.worst_first if judged else []
    alike = Counter((each.outputs[0].text if each.outputs else None, _how_it_went(each)) for each in runs)
    if len(runs) > 1:
        return [Output(text, f"{times} of {len(runs)} runs: {how}") for (text, how), times in alike.items()]
    return [Output(text, how if how.endswith("cut off") else None) for text, how in alike] or [
        Output(None, None)
    ]


def _how_it_went(rollout: Verdict) -> str:
    if rollout.score is None:
        return "; ".join(rollout.reasons)
    return (
        f"{rollout.score:.2f}" + ", failed" * (not rollout.passed) + ", cut off" * rollout.outputs[0].cut_off
    )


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
