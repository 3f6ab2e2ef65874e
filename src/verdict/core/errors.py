"""Every failure that a user can cause or meet. Only the command line turns one into an exit code."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

MAX_PROBLEMS_SHOWN = 20


class VerdictError(Exception):
    """What went wrong, and in `hint` the next step."""

    exit_code = 2

    def __init__(self, message: str, *, hint: str | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.hint = hint

    def __str__(self) -> str:
        return f"{self.message}\n{self.hint}" if self.hint else self.message


class InputError(VerdictError):
    """Bad usage or bad input."""


class NotFound(InputError):
    """A name or an id that stands for nothing."""


class GateFailed(VerdictError):
    """The work was done, and its result is one that the user asked to fail on."""

    exit_code = 1


class Unavailable(VerdictError):
    """A judge, a server or the disk could not be used."""

    exit_code = 3


class Problem(NamedTuple):
    """One fault at one place in a file."""

    file: str
    line: int | None
    message: str

    def __str__(self) -> str:
        place = self.file if self.line is None else f"{self.file}:{self.line}"
        return f"{place}: {self.message}"


class InvalidFile(InputError):
    """All that is wrong with a file, so that one edit can fix it."""

    def __init__(self, problems: Sequence[Problem], *, hint: str | None = None) -> None:
        self.problems = sorted(problems, key=lambda problem: problem.line or 0)
        super().__init__("\n".join(map(str, self.problems)), hint=hint)

    @classmethod
    def at(cls, file: str, line: int | None, message: str, *, hint: str | None = None) -> "InvalidFile":
        return cls([Problem(file, line, message)], hint=hint)


def suggest(name: str, valid: Iterable[str]) -> str:
    """A sentence that offers the nearest valid name, or lists them when none is near."""
    from difflib import get_close_matches

    by_folded = {option.casefold(): option for option in valid}
    if near := get_close_matches(name.casefold()[:200], by_folded, n=1):
        return f"Did you mean `{by_folded[near[0]]}`?"
    names = list(by_folded.values())
    if not names:
        return "There are none."
    return f"Use one of: {', '.join(names[:16])}{', …' if len(names) > 16 else ''}."
