"""The outcome for one path, in words that are safe to post."""

from dataclasses import dataclass, field

from verdict.core.errors import GateFailed, InputError, InvalidFile, VerdictError
from verdict.views.markdown import code


@dataclass
class Reviewed:
    """What became of one of the action's paths."""

    path: str
    kind: str = "error"
    subject: str | None = None
    """Its path at the base, which a rename during the pull request leaves as it is."""
    lines: list[str] = field(default_factory=list)
    """For the job's log."""
    markdown: str = ""
    regressed: int = 0
    failure: VerdictError | None = None
    remarks: list[str] = field(default_factory=list)

    def fail(self, failure: VerdictError) -> None:
        self.failure = failure
        # A fault in a case file quotes the case, which may be private, and so may a judge's error.
        is_discreet = isinstance(failure, GateFailed) or (
            isinstance(failure, InputError) and not isinstance(failure, InvalidFile)
        )
        why = (
            code(failure.message, 600)
            if is_discreet
            else "a file is invalid, or a judge could not be used. See the job's log."
        )
        advice, colon, command = (failure.hint or "").partition(": verdict ") if is_discreet else ("", "", "")
        way_out = (
            f"{advice}: {code(f'verdict {command}', 2000, exactly=True)}"
            if colon
            else advice and code(advice, 600)
        )
        self.remarks[:0] = filter(None, [f"❌ **This check fails:** {why}", way_out])

    def say_only(self, title: str) -> None:
        """For when there is no comparison to show."""
        self.markdown = "\n\n> ".join([f"### {title}", *self.remarks]) + "\n"
