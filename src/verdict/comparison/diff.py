"""The result of a comparison, as `--json` prints it."""

from typing import Literal

from msgspec import Struct, field

from verdict.comparison.decision import Decision
from verdict.comparison.runs import Agreement, Run, Usage
from verdict.comparison.unchecked import Coverage, Unchecked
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
    undecided: bool = False
    """Whether it guarded the base, and has no answer from the judges of both sides."""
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


class LabelFall(Struct):
    """A label whose recall fell significantly. It counts distinct inputs."""

    label: str
    of: int
    base_right: int
    head_right: int
    p_value: float
    has_collapsed: bool = False
    """By over a fifth, with no sure rise in balanced accuracy to make up for it."""
    reading: Trend = "unclear"


class SplitDiff(Struct):
    of: int = 0
    base_agreed: int = 0
    head_agreed: int = 0
    figures: tuple[float, float] | None = None
    """Of the criterion's metric, where that is not agreement."""
    p_value: float | None = None
    reading: Trend = "unclear"


class CriterionDiff(Struct):
    of: int = 0
    """Labelled cases that the judges of both sides decided."""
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
    metric: str | None = None
    """What the test and the reading are about, where that is not agreement."""
    figures: tuple[float, float] | None = None
    """That metric, for the base and the head."""
    metric_fell: bool | None = None
    """For a criterion with a `metric` of its own: whether that fell, or was bought with balanced accuracy."""
    balance_fell: bool = False
    """For recall and precision: whether balanced accuracy fell significantly, so that no gain counts."""
    fallen_labels: list[LabelFall] = field(default_factory=list)
    splits: dict[str, SplitDiff] = field(default_factory=dict)
    yes: OptionShift | None = None
    """For a yes/no question."""
    options: list[OptionShift] = field(default_factory=list)
    by_people: Agreement | None = None
    """The labelled rows in which a person answered for either side. No other figure counts them."""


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
    losing: list[str] = field(default_factory=list)
    """The criteria whose repeats, taken together, show the head losing. Nothing in them is excused."""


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
    coverage: Coverage
    """Less what was accepted."""
    unchecked: list[Unchecked]
    """What no gate lets through."""
    accepted: list[str] = field(default_factory=list)
    """What would stop a gate, had the lock not accepted it. Accepted rows are marked by themselves."""
    answers_from: str | None = None
    """Where answers were replayed with no call to vouch for them, when the oldest was given."""
    counts: dict[str, int]
    criteria: dict[str, CriterionDiff]
    decision: Decision | None = None
    """For a skill."""
    attribution: Attribution | None = None
    confirmation: Confirmation | None = None
    stopped_early: EarlyStop | None = None
    yardstick: "Yardstick | None" = None
    notes: list[str] = field(default_factory=list)
    cases: list[CaseDiff]

    @property
    def comparisons(self) -> list["Diff"]:
        """Itself, and the same two versions on an earlier commit's cases."""
        return [self, self.yardstick.diff] if self.yardstick and self.yardstick.diff else [self]

    @property
    def was_not_run(self) -> bool:
        """Two skills that give their agent the same files."""
        return self.decision is not None and not self.cases

    @property
    def mock(self) -> bool:
        return self.base.mock or self.head.mock

    @property
    def shows_totals(self) -> bool:
        return bool(self.base.scored or self.head.scored) and not (self.decision or self.stopped_early)

    def __repr__(self) -> str:
        counts = ", ".join(f"{name}={number}" for name, number in self.counts.items() if number)
        return f"Diff({self.kind}, {self.reading}, {counts})"


class Yardstick(Struct):
    """How the cases or the challenge differ from those of an earlier commit."""

    commit: str
    removed: list[str] = field(default_factory=list)
    rewritten: list[str] = field(default_factory=list)
    """The cases whose inputs, labels, split or tags changed."""
    evaluator_changes: list[str] = field(default_factory=list)
    conditions_changed: bool = False
    diff: Diff | None = None
    """The same two versions, judged as that commit would have."""
