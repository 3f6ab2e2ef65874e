"""A challenge's command runs in a fresh folder, so its program is looked up beside the challenge."""

import os
import re
import shlex
from pathlib import Path

_TOKEN = re.compile(
    r"""(?P<redirect>[<>]+&?)|(?P<operator>[;|&()\n])|(?:'[^']*'|"(?:\\.|[^"\\])*"|\\.|[^\s;|&()<>])+"""
)
_SHELL = r"(ba|da|z|k)?sh|source|\."
_INTERPRETER = re.compile(
    rf"{_SHELL}|(python|pypy)[\d.]*|node|tsx|ts-node|deno|bun|ruby|perl|php|Rscript|uv|go|java"
)
# What may stand before a program: assignments, flags, durations, keywords, and programs that start another.
_PREFIX = re.compile(
    r"\w+=.*|-.*|[\d.]+[smh]?|[!{]|if|then|else|elif|do|while|until|exec|env|time|timeout|nice|nohup|stdbuf"
    r"|run|poetry|pipenv|pdm|npx",
    re.DOTALL,
)
_INLINE_CODE = re.compile(r"-[a-z]*[cmeErp]|--eval|--print")


def anchored(command: str, folder: Path) -> str:
    """Only what is run gets a full path. Any other word may name a file to write, and the project's own must not be."""
    return _rewritten(command, folder, set())


def programs_of(command: str, folder: Path) -> set[Path]:
    """The files beside the challenge that the command runs."""
    found: set[Path] = set()
    _rewritten(command, folder, found)
    return found


def _rewritten(command: str, folder: Path, programs: set[Path]) -> str:
    interpreter, follows_flag, is_settled, is_target, has_moved = "", False, False, False, False

    def visit(token: re.Match[str]) -> str:
        nonlocal interpreter, follows_flag, is_settled, is_target, has_moved
        if token["operator"]:
            interpreter, is_settled = "", False
        was_target, is_target = is_target, bool(token["redirect"])
        if token.lastgroup or was_target or is_settled or has_moved:
            return token[0]
        word = token[0].strip("'\"")
        # A bare word in first place is a program on PATH.
        is_here = bool(interpreter or "/" in word) and os.path.isfile(folder / word)
        if _INTERPRETER.fullmatch(name := word.rpartition("/")[2]):
            interpreter = name
        elif interpreter and _INLINE_CODE.fullmatch(word):
            is_settled = word.endswith("c") or not re.fullmatch(_SHELL, interpreter)
        else:
            is_settled = is_here or not (_PREFIX.fullmatch(word) or (interpreter and follows_flag))
        # After a `cd`, a name means a file in that folder.
        has_moved, follows_flag = word == "cd", word.startswith("-")
        if not is_here:
            return token[0]
        programs.add(folder / word)
        return shlex.quote(str((folder / word).absolute()))

    return _TOKEN.sub(visit, command)
