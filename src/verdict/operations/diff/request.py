"""What a front asks of `diff`."""

import os
from collections.abc import Iterable
from pathlib import Path

from msgspec import Struct, field

from verdict.cases.sources import STDIN
from verdict.comparison.repeats import LEAST_REPEATS
from verdict.core.errors import InputError
from verdict.operations.options import Options
from verdict.project.cases import CaseSource
from verdict.project.references import Reference


class DiffRequest(Struct, frozen=True, kw_only=True):
    head: Reference
    base: Reference | None = None
    """Either side may also be a run. By default the base is the head's locked version."""
    options: Options = field(default_factory=Options)
    yardstick: str | None = None
    """A commit whose cases or challenge the change must hold on too."""

    cases: CaseSource | None = None
    labels: CaseSource | None = None
    confirm: int = 0
    stop_early: bool = False
    """These four are for rubrics."""

    challenge: str | os.PathLike[str] | None = None
    command: str | None = None
    judge: str | None = None
    """These three are for skills."""

    fail_on: str | Iterable[str] = ()
    accept: bool = False
    """Whether what would stop a gate is first recorded in the lock."""
    junit: Path | None = None
    html: Path | None = None

    def __post_init__(self) -> None:
        read_twice = (self.labels, self.cases if self.yardstick else None)
        if any(isinstance(each, str | os.PathLike) and Path(each) == STDIN for each in read_twice):
            raise InputError(
                "--labels and --yardstick need a file, and not stdin", hint="Save the cases first."
            )

    def require_enough_repeats(self) -> None:
        if self.confirm and not (isinstance(self.confirm, int) and self.confirm >= LEAST_REPEATS):
            hint = (
                f"With fewer, a judge that got worse would often tie by luck. Give --confirm {LEAST_REPEATS}."
            )
            raise InputError(f"--confirm takes {LEAST_REPEATS} or more", hint=hint)

    def require_cases(self, runs: int) -> None:
        """That the cases come from one place: a file, or the `runs` among the sides."""
        if self.yardstick and (runs or not isinstance(self.cases, str | os.PathLike)):
            raise InputError("--yardstick needs two rubrics and a case file", hint="Name the file with -d.")
        if runs and self.cases is None and self.options.selection:
            raise InputError(
                "A run is compared on all its cases", hint="To filter, name rubrics and their cases with -d."
            )
        if runs == 2 and self.cases is not None:
            raise InputError(
                "Both sides are runs, which have their own cases", hint="To correct labels, use --labels."
            )
        if not runs and self.cases is None and self.labels is None:
            raise InputError("There are no cases to compare on", hint="Name a case file with -d.")
