"""Commands that a message offers, to be pasted."""

import shlex
from collections.abc import Sequence
from itertools import pairwise

# A command that resolves a failed gate needs none of these.
_LEFT_OPTIONS = ("--fail-on", "--junit", "--html")
_LEFT_FLAGS = (
    "--json",
    "--markdown",
    "--report",
    "--stop-early",
    "--accept",
    "--offline",
    "--rerun",
    "--debug",
)


def diff_again(arguments: Sequence[str]) -> str:
    """From a diff's own arguments, the start of the command that resolves its failed gate."""
    kept = [
        word
        for before, word in pairwise(["", *arguments])
        if before not in _LEFT_OPTIONS and word.partition("=")[0] not in (*_LEFT_OPTIONS, *_LEFT_FLAGS)
    ]
    return shlex.join(["verdict", "diff", *kept])
