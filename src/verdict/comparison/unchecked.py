"""The one rule behind every gate: a change passes only if the head was shown to hold on what guarded the base.

It reads only counts and the rubric's own names, so a server can apply it to a report.
"""

from collections.abc import Iterator
from typing import Annotated, Literal

from msgspec import Meta, Struct, field

from verdict.core.text import count, one_line
from verdict.rubrics.parts import Identifier

TOLERANCE = 20
"""One row in this many may be undecided, and one row always."""

LABEL_TOLERANCE = 5
SEVERAL = 3
"""Of one label's rows, a fifth may be undecided, or fewer than this many. A rare label could hide in the rest."""

Count = Annotated[int, Meta(ge=0, le=2**53 - 1)]
Loss = Literal["removed", "renamed", "rescaled", "options", "metric", "gate", "check"]

_LOSSES: dict[Loss, str] = {
    "removed": "`{}` was removed, so nothing checks what it did",
    "renamed": "`{}` seems to have been renamed, so its old and new answers were not compared",
    "rescaled": "`{}` was rescaled, so its old and new answers were not compared",
    "options": "an option of `{}` seems to have been renamed, so the base could not get its cases right",
    "metric": "the `metric` of `{}` was changed",
    "gate": "the gate on `{}` is gone, or lets every answer or another option through",
    "check": "the check `{}` no longer fails the cases that it did",
}


class Guarded(Struct, omit_defaults=True, forbid_unknown_fields=True):
    """A criterion's labelled rows, but for those that the base itself leaves to a person or unjudged."""

    of: Count
    undecided: Count
    thinnest_label: tuple[Count, Count] = (0, 0)
    """The same two counts for the label that lost the largest share, of those that lost several."""

    @property
    def is_past_tolerance(self) -> bool:
        return self.undecided > 1 and self.undecided * TOLERANCE > self.of


class LostGuard(Struct, frozen=True, forbid_unknown_fields=True):
    name: Identifier
    how: Loss


class Coverage(Struct, omit_defaults=True, forbid_unknown_fields=True):
    """What a run or a comparison did not get to see."""

    rows: dict[Identifier, Guarded] = field(default_factory=dict)
    unlabelled: dict[Identifier, Guarded] = field(default_factory=dict)
    """Out of all cases, those without a label in which a criterion failed, or a gate or a check stopped deciding."""
    lost_guards: list[LostGuard] = field(default_factory=list)
    idle_gates: dict[Identifier, Count] = field(default_factory=dict)
    """By a gate's criterion, the cases in which it had nothing to judge."""
    replaced_models: list[Annotated[str, Meta(max_length=255)]] = field(default_factory=list)
    lacks_yardstick: bool = False
    """Whether the base commit's cases or evaluator could not be read."""
    broken_rollouts: tuple[Count, Count] | None = None
    """The baseline's and the candidate's, where they fall mostly on the candidate."""
    shut_gates: list[Identifier] = field(default_factory=list)
    """Those that no rollout of either skill passed."""


class Unchecked(Struct, frozen=True):
    kind: Literal["undecided", "lost_guard", "idle_gate", "replaced_model", "yardstick", "errors"]
    name: str
    """The criterion, check or model."""
    why: str


def list_unchecked(coverage: Coverage) -> list[Unchecked]:
    return list(_unchecked(coverage))


def _unchecked(coverage: Coverage) -> Iterator[Unchecked]:
    for guard in coverage.lost_guards:
        yield Unchecked("lost_guard", guard.name, _LOSSES[guard.how].format(guard.name))
    for name, rows in coverage.rows.items():
        if 0 < rows.of == rows.undecided or rows.is_past_tolerance:
            yield _undecided(name, rows.undecided, count(rows.of, "labelled case"))
        elif rows.thinnest_label[1] * LABEL_TOLERANCE > rows.thinnest_label[0]:
            yield _undecided(
                name, rows.thinnest_label[1], f"the {rows.thinnest_label[0]:,} cases with one label"
            )
    for name, rows in coverage.unlabelled.items():
        if rows.is_past_tolerance:
            yield _undecided(name, rows.undecided, count(rows.of, "case"))
    for name, cases in coverage.idle_gates.items():
        if cases:
            yield Unchecked(
                "idle_gate", name, f"the gate on `{name}` had nothing to judge in {count(cases, 'case')}"
            )
    for name in coverage.shut_gates:
        yield Unchecked(
            "idle_gate",
            name,
            f"no rollout of either side passed the gate on `{name}`, so it could show no loss; check its rule",
        )
    for model in coverage.replaced_models:
        yield Unchecked(
            "replaced_model",
            model,
            f"the answers are from {one_line(model)}, which has been replaced; --rerun asks again",
        )
    if broken := coverage.broken_rollouts:
        why = f"{count(broken[1], 'rollout')} of the candidate ended in an error, against {broken[0]:,} of the baseline"
        yield Unchecked("errors", "", why)
    if coverage.lacks_yardstick:
        yield Unchecked(
            "yardstick", "", "the base commit's cases or challenge could not be read, so they were not run"
        )


def _undecided(name: str, rows: int, of: str) -> Unchecked:
    return Unchecked("undecided", name, f"`{name}` was not decided in {rows:,} of {of}")
