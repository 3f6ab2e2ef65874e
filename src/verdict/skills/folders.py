"""A skill as its folder holds it, without what a fresh clone would lack or nobody else should see."""

import os
from pathlib import Path

from verdict.core import git
from verdict.core.errors import InputError
from verdict.skills.bundle import MAIN, Skill, holds_secrets, load_skill


def read_folder(folder: Path) -> tuple[Skill, list[str]]:
    """The skill, and the paths that were left out."""
    ignored, left_out = _ignored_by_git(folder), []

    def is_left_out(path: str) -> bool:
        if found := path in ignored or holds_secrets(path):
            left_out.append(path)
        return found

    return load_skill(folder, is_left_out), left_out


def _ignored_by_git(folder: Path) -> set[str]:
    real = folder.resolve()
    if not ((folder / MAIN).exists() and any(map(_is_repository, (real, *real.parents)))):
        return set()
    # A skill that is ignored as a whole, as an installed one may be, says nothing of its parts.
    if git.git_line("check-ignore", "--quiet", MAIN, folder=real) is not None:
        return set()
    try:
        listed = git.git(
            "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory", folder=real
        )
    except InputError as error:
        hint = "Mend that, or copy the skill out of the repository without those files."
        raise InputError(
            f"Which files of {folder} git ignores cannot be told. {error.message}", hint=hint
        ) from None
    return {os.fsdecode(path).removesuffix("/") for path in listed.split(b"\0")}


def _is_repository(folder: Path) -> bool:
    return (folder / ".git").is_file() or (folder / ".git/objects").exists()
