"""The little that Verdict asks of git."""

import os
import subprocess
from collections.abc import Iterator
from pathlib import Path

from verdict.core.errors import InputError, NotFound
from verdict.core.text import one_line, quoted


def git(*arguments: str, folder: Path | None = None) -> bytes:
    try:
        done = subprocess.run(
            ["git", *arguments],
            cwd=folder,
            capture_output=True,
            stdin=subprocess.DEVNULL,
            check=False,
        )
    except FileNotFoundError:
        raise InputError("git is not installed, and this needs it") from None
    if done.returncode:
        raise NotFound(f"git: {one_line(done.stderr.decode(errors='replace'))}")
    return done.stdout


def git_line(*arguments: str, folder: Path | None = None) -> str | None:
    """What git prints, or None where it fails or is missing."""
    try:
        return git(*arguments, folder=folder).decode(errors="replace").strip()
    except InputError:
        return None


def commit_of(ref: str) -> str:
    if commit := git_line("rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}"):
        return commit
    is_shallow = git_line("rev-parse", "--is-shallow-repository")
    if is_shallow is None:
        raise NotFound(f"{quoted(ref)} cannot be looked up: this is not a git repository")
    hint = "This is a shallow clone. Fetch its history (in actions/checkout, `fetch-depth: 0`)."
    raise NotFound(
        f"git has no commit {quoted(ref)}",
        hint=hint if is_shallow == "true" else "Check the name, or fetch it.",
    )


def file_at(commit: str, path: str, folder: Path | None = None) -> bytes:
    """`path` is from the repository's root, or from `folder` when it starts with `./`."""
    return git("cat-file", "blob", f"{commit}:{path}", folder=folder)


def files_at(commit: str, path: str, folder: Path | None = None) -> Iterator[tuple[str, bytes]] | None:
    """The files of a folder, read as they are needed; None if `path` is not a folder."""
    if git_line("cat-file", "-t", f"{commit}:{path}", folder=folder) != "tree":
        return None
    entries = [
        entry.split(None, 3)
        for entry in git("ls-tree", "-rz", "--full-tree", f"{commit}:{path}", folder=folder).split(b"\0")[:-1]
    ]
    if any(not mode.startswith(b"100") for mode, *_ in entries):
        raise InputError(f"{quoted(path)} holds a link or a submodule, which a skill may not")
    return (
        (os.fsdecode(name), git("cat-file", "blob", blob.decode(), folder=folder))
        for _, _, blob, name in entries
    )


def commits_touching(path: str, folder: Path, limit: int = 100) -> list[str]:
    return (
        git_line(
            "--literal-pathspecs", "log", f"--max-count={limit}", "--format=%H", "--", path, folder=folder
        )
        or ""
    ).split()
