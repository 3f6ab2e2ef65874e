"""The little that Verdict asks of git."""

import os
import subprocess
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from verdict.core.errors import InputError, NotFound
from verdict.core.text import one_line, quoted


def git(
    *arguments: str,
    folder: Path | None = None,
    given: bytes = b"",
    environment: Mapping[str, str] | None = None,
) -> bytes:
    try:
        done = subprocess.run(
            ["git", *arguments],
            cwd=folder,
            capture_output=True,
            input=given,
            env={**os.environ, **(environment or {})},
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


def top_folder() -> Path:
    return Path(os.fsdecode(git("rev-parse", "--show-toplevel").removesuffix(b"\n")))


class TreeEntry(NamedTuple):
    id: str
    is_folder: bool


def find(commit: str, path: str, folder: Path | None = None) -> TreeEntry | None:
    """What a path led to then, through any links; None only if the commit really lacks it.

    `path` is from the repository's root, or from `folder` when it starts with `./`.
    """
    if "\n" in path:
        return None
    query = os.fsencode(f"{commit}:{'' if path == '.' else path}\n")
    first, kind, *_ = git(
        "cat-file", "--batch-check", "--follow-symlinks", folder=folder, given=query
    ).split()
    if kind in (b"blob", b"tree") and len(first) >= 40 and b":" not in first:
        return TreeEntry(first.decode(), kind == b"tree")
    if first in (b"symlink", b"loop"):
        raise InputError(
            f"At {commit[:10]}, {quoted(path)} is a link that leaves the repository",
            hint="Name the real path.",
        )
    top = () if path.startswith("./") else ("--full-tree",)
    parts = [Path(path), *Path(path).parents[:-1]]
    if any(
        (git_line("ls-tree", *top, commit, "--", str(each), folder=folder) or "").startswith("160000")
        for each in parts
    ):
        raise InputError(
            f"{quoted(path)} lies in a submodule, whose history is not read",
            hint="Compare it in its own repository.",
        )
    return None


def content_of(entry: TreeEntry, folder: Path | None = None) -> bytes:
    return git("cat-file", "blob", entry.id, folder=folder)


def files_in(tree: TreeEntry, name: str, folder: Path | None = None) -> Iterator[tuple[str, bytes, int]]:
    """A folder's files with their modes, read as they are needed."""
    listed = git("ls-tree", "-rz", "--full-tree", tree.id, folder=folder)
    entries = [entry.split(None, 3) for entry in listed.split(b"\0")[:-1]]
    if any(not mode.startswith(b"100") for mode, *_ in entries):
        raise InputError(f"{quoted(name)} holds a link or a submodule, which a skill may not")
    return (
        (os.fsdecode(path), git("cat-file", "blob", blob.decode(), folder=folder), int(mode, 8) & 0o777)
        for mode, _, blob, path in entries
    )


def changes_since(commit: str) -> dict[str, str | None]:
    """From the root: each path of the commit that differs now, with where it is now, if anywhere."""
    fields = iter(
        map(
            os.fsdecode,
            git("diff", "--no-relative", "--name-status", "-z", "--find-renames=30%", commit).split(b"\0")[
                :-1
            ],
        )
    )
    found: dict[str, str | None] = {}
    for status, path in zip(fields, fields, strict=True):
        if status != "A":
            found[path] = next(fields) if status.startswith("R") else None if status == "D" else path
    return found


def copy_commit(commit: str, to: Path) -> None:
    """Its files as a checkout would write them, leaving the repository's own index alone."""
    (to / ".git").mkdir()
    index, top = {"GIT_INDEX_FILE": str(to / ".git/index")}, top_folder()
    git("read-tree", commit, folder=top, environment=index)
    git("checkout-index", "--all", f"--prefix={to}/", folder=top, environment=index)


def commits_touching(path: str, folder: Path, limit: int = 100) -> list[str]:
    return (
        git_line(
            "--literal-pathspecs", "log", f"--max-count={limit}", "--format=%H", "--", path, folder=folder
        )
        or ""
    ).split()
