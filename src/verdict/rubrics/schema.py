"""The schema of a rubric file. A default is part of every version id, so none may ever change."""

from collections.abc import Callable, Iterator
from typing import Annotated, Any, Literal, TypeAlias

from msgspec import Meta, field
from msgspec.structs import replace

from verdict.rubrics.judges import (
    DecisionJudge,
    HumanJudge,
    JudgeSpec,
    MachineJudgeSpec,
    PanelJudge,
    Range,
    RefJudge,
)
from verdict.rubrics.parts import Identifier, Model, Notes, Policy, Quantity, Section, Threshold, Wording

DEFAULT_THRESHOLD = 0.5
OVERALL = "overall"
"""The name of a case's pass or grade among its criteria."""

Combination = Literal["mean", "median", "trimmed_mean", "min", "max", "majority"]
MetricName = Literal["agreement", "balanced", "recall", "precision", "f1", "error"]
Label = Annotated[str, Meta(min_length=1)]
ServerName = Annotated[str, Meta(pattern="^[A-Za-z0-9][A-Za-z0-9._-]{0,99}$")]


class NumericScale(Section, frozen=True, tag="numeric"):
    """A number from `min` to `max`."""

    min: Wording[Quantity] = 0.0
    max: Wording[Quantity] = 10.0
    step: Wording[Annotated[float, Meta(ge=1e-6)] | None] = None


class BinaryScale(Section, frozen=True, tag="binary"):
    """Yes or no. `labels` are [false, true]."""

    labels: Wording[Annotated[tuple[Label, ...], Meta(min_length=2, max_length=2)]] = ("no", "yes")


class OrdinalScale(Section, frozen=True, tag="ordinal"):
    """Labels from worst to best, worth `values` (0, 1, …)."""

    labels: Wording[Annotated[tuple[Label, ...], Meta(min_length=2, max_length=255)]]
    values: Wording[tuple[Quantity, ...]] = ()

    @property
    def points(self) -> tuple[float, ...]:
        return self.values or tuple(map(float, range(len(self.labels))))


Scale: TypeAlias = NumericScale | BinaryScale | OrdinalScale


class Level(Section, frozen=True):
    """One point on a scale that a judge may pick."""

    value: Wording[Quantity]
    label: Wording[str | None] = None
    description: Wording[str | None] = None


class Criterion(Section, frozen=True):
    """One question about a case: yes or no, a choice, or a level on a scale."""

    id: Wording[Identifier]
    name: Wording[str | None] = None
    description: Wording[str | None] = None
    scale: Wording[Scale | None] = None
    anchors: Wording[dict[str, str]] = field(default_factory=dict)
    levels: Wording[Annotated[tuple[Level, ...], Meta(min_length=2, max_length=10)] | None] = None
    choices: Wording[Annotated[dict[str, str | None], Meta(min_length=2, max_length=255)] | None] = None
    inputs: Wording[tuple[str, ...]] = ()
    values: Policy[dict[str, Quantity]] = field(default_factory=dict)
    threshold: Policy[Threshold | None] = None
    weight: Policy[Annotated[float, Meta(ge=0, le=1e12)]] = 1.0
    optional: Policy[bool] = False
    rater: Policy[Combination | None] = None
    judge: Model[JudgeSpec | Annotated[tuple[JudgeSpec, ...], Meta(min_length=1)] | None] = None
    group: Notes[str | None] = None
    metric: Policy[MetricName | Annotated[dict[str, str], Meta(min_length=1, max_length=1)]] = "agreement"
    """What says whether an edit helped. `{ recall: LABEL }` names the label that it is about."""


class CheckSides(Section, frozen=True):
    """What a yes and a no look like."""

    true: Wording[str | None] = None
    false: Wording[str | None] = None


class Check(Section, frozen=True):
    """A yes/no question that screens a case."""

    id: Wording[Identifier]
    question: Wording[Label]
    criteria: Wording[CheckSides] = CheckSides()
    expect: Policy[bool] = True
    threshold: Policy[Threshold] = DEFAULT_THRESHOLD
    action: Policy[Literal["flag", "fail", "abort"]] = "flag"
    message: Notes[str | None] = None


class Gate(Section, frozen=True):
    """Bounds, in a criterion's own units, outside which a case fails."""

    criterion: Policy[str]
    min: Policy[Quantity | None] = None
    max: Policy[Quantity | None] = None
    message: Notes[str | None] = None


class Grade(Section, frozen=True):
    """A name for totals of `min` and more."""

    label: Policy[Label]
    min: Policy[Quantity]


class Aggregation(Section, frozen=True):
    """How the criteria's scores become a total, a grade and a pass."""

    method: Policy[
        Literal["weighted_mean", "weighted_sum", "mean", "median", "min", "max", "geometric_mean", "formula"]
    ] = "weighted_mean"
    formula: Policy[str | None] = None
    rater: Policy[Combination] = "mean"
    normalize: Policy[Range | bool] = (0.0, 100.0)
    missing: Policy[Literal["exclude", "zero", "fail"]] = "exclude"
    gates: Policy[tuple[Gate, ...]] = ()
    grades: Policy[tuple[Grade, ...]] = ()
    pass_threshold: Policy[Quantity | None] = None
    precision: Policy[Annotated[int, Meta(ge=0, le=9)]] = 2


class Rubric(Section, frozen=True, kw_only=True):
    """What judges are asked about a case, and how their answers become a verdict."""

    id: Notes[ServerName | None] = None
    name: Notes[str | None] = None
    version: Notes[float | str | None] = None
    description: Notes[str | None] = None
    context: Wording[str | None] = None
    language: Wording[str | None] = None
    scale: Wording[Scale] = NumericScale()
    judges: Model[dict[str, JudgeSpec]] = field(default_factory=dict)
    default_judge: Model[JudgeSpec] = DecisionJudge()
    checks_judge: Model[JudgeSpec | None] = None
    input_schema: Wording[dict[str, Any] | None] = None
    checks: Wording[tuple[Check, ...]] = ()
    criteria: Wording[Annotated[tuple[Criterion, ...], Meta(min_length=1, max_length=1000)]]
    aggregation: Policy[Aggregation] = Aggregation()
    metadata: Notes[dict[str, Any]] = field(default_factory=dict)

    def scale_of(self, criterion: Criterion) -> Scale:
        return criterion.scale or self.scale

    def judges_of(self, item: Criterion | Check) -> tuple[JudgeSpec, ...]:
        """Who answers `item`, with every reference followed."""
        named = (item.judge if isinstance(item, Criterion) else self.checks_judge) or self.default_judge
        return tuple(map(self.resolve, named if isinstance(named, tuple) else (named,)))

    def resolve(self, judge: JudgeSpec) -> JudgeSpec:
        while isinstance(judge, RefJudge):
            judge = self.judges[judge.ref]
        if isinstance(judge, PanelJudge):
            return replace(judge, judges=tuple(map(self.resolve, judge.judges)))
        return judge

    def with_judges(self, change: Callable[[JudgeSpec], JudgeSpec]) -> "Rubric":
        """A copy in which `change` has been applied to each judge, panels' members included."""

        def visit(judge: Any) -> Any:
            if isinstance(judge, tuple):
                return tuple(map(visit, judge))
            if isinstance(judge, PanelJudge):
                return replace(judge, judges=visit(judge.judges))
            return judge and change(judge)

        return replace(
            self,
            judges={name: visit(judge) for name, judge in self.judges.items()},
            default_judge=visit(self.default_judge),
            checks_judge=visit(self.checks_judge),
            criteria=tuple(replace(criterion, judge=visit(criterion.judge)) for criterion in self.criteria),
        )


def members(judges: tuple[JudgeSpec, ...]) -> Iterator[MachineJudgeSpec | HumanJudge]:
    """The judges that answer for themselves, among resolved ones."""
    for judge in judges:
        if isinstance(judge, PanelJudge):
            yield from members(judge.judges)
        elif not isinstance(judge, RefJudge):
            yield judge
