"""A skill as its folder holds it, without what a fresh clone would lack or nobody else should see."""

import os
from contextlib import suppress
from pathlib import Path

from verdict.core import git
from verdict.core.errors import InputError, NotFound
from verdict.skills.bundle import MAIN, Skill, holds_secrets, load_skill


def read_folder(folder: Path) -> tuple[Skill, list[str]]:
    """The skill, and the paths that were left out."""
    ignored, left_out = _ignored_by_git(folder), []

    def is_left_out(path: str) -> bool:
        if found := path in ignored or holds_secrets(path):
            left_out.append(path)
        elif (folder / path).is_dir() and _is_repository(folder / path):
            ignored.update(f"{path}/{each}" for each in _ignored_in_nested(folder / path))
        return found

    return load_skill(folder, is_left_out), left_out


def _ignored_by_git(folder: Path) -> set[str]:
    real = folder.resolve()
    if not ((folder / MAIN).exists() and any(map(_is_repository, (real, *real.parents)))):
        return set()
    # A skill that is ignored as a whole, as an installed one may be, says nothing of its parts.
    if git.git_line("check-ignore", "--quiet", MAIN, folder=real) is not None:
        return set()
    return _listed(real, "--others", "--ignored", "--directory")


def _ignored_in_nested(repository: Path) -> set[str]:
    """By its own rules, and by those of the repository around it, which does not look inside."""
    untracked = b"\0".join(
        os.fsencode(f"{repository.name}/{each}") for each in _listed(repository, "--others")
    )
    ignored = _listed(repository, "--others", "--ignored", "--directory")
    with suppress(NotFound):
        outer = git.git(
            "check-ignore", "-z", "--no-index", "--stdin", folder=repository.parent, given=untracked
        )
        ignored |= {os.fsdecode(path).partition("/")[2] for path in outer.split(b"\0")}
    return ignored


def _listed(folder: Path, *which: str) -> set[str]:
    try:
        listed = git.git("ls-files", "-z", "--exclude-standard", *which, folder=folder)
    except InputError as error:
        hint = "Mend that, or copy the skill out of the repository without those files."
        raise InputError(
            f"Which files of {folder} git ignores cannot be told. {error.message}", hint=hint
        ) from None
    return {os.fsdecode(path).removesuffix("/") for path in listed.split(b"\0")[:-1]}


def _is_repository(folder: Path) -> bool:
    return (folder / ".git").is_file() or (folder / ".git/objects").exists()
