"""The result of a comparison, as `--json` prints it."""

from typing import Literal

from msgspec import Struct, field

from verdict.comparison.decision import Decision
from verdict.comparison.runs import Run, Usage
from verdict.rubrics.changes import Change
from verdict.rubrics.readings import Value

Class = Literal["missing", "error", "regressed", "asked_human", "fixed", "changed", "kept"]
CLASSES: tuple[Class, ...] = ("missing", "error", "regressed", "asked_human", "fixed", "changed", "kept")
"""A case takes the first of these that is among its rows."""

Kind = Literal["rubric_change", "policy_change", "no_change", "different_conditions", "skill_change"]
Difference = Literal["cases", "wording", "policy", "model", "model_unverified", "question_format", "skill"]
Trend = Literal["better", "worse", "unclear"]


class Row(Struct, frozen=True, omit_defaults=True, gc=False):
    """One criterion of one case, on both sides."""

    class_: Class = field(name="class")
    base: Value | None = None
    head: Value | None = None
    expected: Value | None = None
    right: bool | None = None
    """Whether the head agrees with the label: a kept row is still right or still wrong."""
    near_boundary: bool = False
    excused: Literal["accepted", "unstable"] | None = None
    """Why a gate lets this row through."""


class CaseDiff(Struct, gc=False):
    id: str
    class_: Class = field(name="class")
    near_boundary: bool
    rows: dict[str, Row]
    positions: tuple[int | None, int | None]
    """Its place among the base's cases and among the head's."""
    digest: str
    """Of its inputs."""


class OptionShift(Struct):
    """Each figure is [hits, out of]."""

    option: str
    base_precision: tuple[int, int]
    head_precision: tuple[int, int]
    base_recall: tuple[int, int]
    head_recall: tuple[int, int]


class CriterionDiff(Struct):
    of: int = 0
    """Labelled cases that both sides decided."""
    base_agreed: int = 0
    head_agreed: int = 0
    base_decided: int = 0
    head_decided: int = 0
    fixed: int = 0
    regressed: int = 0
    changed: int = 0
    distinct: int = 0
    """The distinct inputs among `of`, which is what the tests count."""
    wins: int = 0
    losses: int = 0
    """The distinct inputs that were fixed, and those that regressed."""
    interval: tuple[float, float] | None = None
    p_value: float | None = None
    adjusted_p_value: float | None = None
    reading: Trend = "unclear"
    options: list[OptionShift] = field(default_factory=list)


class Effect(Struct):
    """What one part of an edit did by itself."""

    reading: Trend
    counts: dict[str, int]
    criteria: dict[str, CriterionDiff]


class Attribution(Struct):
    wording: Effect
    """From the base to the head's answers under the base's policy."""
    policy: Effect
    """From there to the head."""


class Confirmation(Struct):
    repeats: int
    flips: int
    unstable: int


class EarlyStop(Struct):
    asked: int
    unasked: int


class Diff(Struct, kw_only=True):
    kind: Kind
    differences: list[Difference]
    reading: Trend
    base: Run
    head: Run
    judge_calls: int = 0
    questions_asked: int = 0
    usage: Usage = field(default_factory=Usage)
    changes: list[Change]
    added: list[str]
    removed: list[str]
    rescaled: list[str]
    unguarded: list[str]
    """The removed and rescaled criteria that have labels, unless accepted."""
    counts: dict[str, int]
    criteria: dict[str, CriterionDiff]
    decision: Decision | None = None
    """For a skill."""
    attribution: Attribution | None = None
    confirmation: Confirmation | None = None
    stopped_early: EarlyStop | None = None
    notes: list[str] = field(default_factory=list)
    cases: list[CaseDiff]

    @property
    def mock(self) -> bool:
        return self.base.mock or self.head.mock

    @property
    def shows_totals(self) -> bool:
        return bool(self.base.scored or self.head.scored) and not (self.decision or self.stopped_early)

    def __repr__(self) -> str:
        counts = ", ".join(f"{name}={number}" for name, number in self.counts.items() if number)
        return f"Diff({self.kind}, {self.reading}, {counts})"
