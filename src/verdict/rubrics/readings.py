"""An answer as a rubric's policy reads it."""

from typing import Literal, TypeAlias

from msgspec import Struct

from verdict.rubrics.answers import Output

Value: TypeAlias = bool | str | float
"""Yes or no; an option's id or an ordinal label; a number."""

Status = Literal["decided", "error", "needs_human", "skipped"]


class Reading(Struct, gc=False):
    status: Status
    value: Value | None = None
    score: float | None = None
    """In the criterion's own units; None for a choice without values."""
    margin: float | None = None
    """How far the answer is from reading otherwise."""
    confidence: float | None = None
    probabilities: tuple[float, ...] = ()
    text: str | None = None
    """The rationale, or why nothing was decided."""
    by_human: bool = False


class Verdict(Struct, gc=False):
    """All that a rubric concludes about one case."""

    readings: list[Reading]
    """One per item of the plan."""
    status: Status = "decided"
    score: float | None = None
    passed: bool | None = None
    grade: str | None = None
    reasons: tuple[str, ...] = ()
    """Why it failed, was flagged or has no score."""
    failed_gates: tuple[str, ...] = ()
    idle_gates: tuple[str, ...] = ()
    """Those among the failed that had nothing to judge."""
    outputs: tuple[Output, ...] = ()
    """For a skill, what the agent produced in each repeat."""
    repeats: "tuple[Verdict, ...]" = ()
    """Where there were several, each one's own verdict. The rest is then the mean of those that were scored."""

    @property
    def worst_first(self) -> "list[Verdict]":
        """Its repeats, or itself: the failing ones, the broken ones, and then the rest."""
        return sorted(
            self.repeats or (self,),
            key=lambda each: (
                each.score == 1 and each.passed,
                each.score is None,
                each.score or 0,
                each.passed or False,
            ),
        )

    @property
    def by_human(self) -> bool:
        return any(reading.by_human for reading in self.readings)
