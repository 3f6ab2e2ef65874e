"""A diff's gate: its conditions, and the lock's say in what it lets through."""

from collections.abc import Sequence

from msgspec import Struct

from verdict.comparison import gate
from verdict.comparison.acceptance import Acceptance, accepting, excuse
from verdict.comparison.details import Review
from verdict.comparison.runs import require_answers
from verdict.core.errors import InputError
from verdict.operations.diff.request import DiffRequest
from verdict.project.settings import Project


class DiffResult(Struct, frozen=True):
    review: Review
    conditions: Sequence[str]

    def enforce(self, command: str = "verdict diff …") -> None:
        """Raises unless the gate passes. The way out that the error names starts with `command`."""
        diff = self.review.diff
        require_answers(diff.base, diff.head)
        gate.enforce(diff, self.conditions, command)


def conditions_of(request: DiffRequest) -> list[str]:
    conditions = gate.parse_conditions(request.fail_on)
    if request.stop_early:
        gate.require_whole([*conditions, *["regressed"] * request.accept])
    return conditions


def apply_acceptance(project: Project, review: Review) -> Review:
    diff = review.diff
    if acceptance := project.lock.read().acceptance(diff.base.version_id, diff.head.version_id):
        excuse(review, acceptance)
    return review


def accept(project: Project, review: Review) -> Acceptance:
    """Record in the lock what would stop a gate, so that the gate lets exactly that through."""
    diff = review.diff
    if diff.mock:
        raise InputError(
            "A mock run's regressions are made up, and are never locked", hint="Leave out --mock."
        )
    gate.require_pairs(diff)
    with project.lock.editing() as lock:
        earlier = lock.acceptance(diff.base.version_id, diff.head.version_id)
        accepted = accepting(review, earlier)
        lock.accepted = [each for each in lock.accepted if each is not earlier] + [accepted] * bool(accepted)
    return accepted
