"""What has happened to the folder's files since an earlier commit."""

import os
from pathlib import Path

from verdict.core import git
from verdict.skills.bundle import MAIN


class EarlierCommit:
    def __init__(self, ref: str) -> None:
        # A checkout has the base branch only as a remote one.
        remote = ref != "HEAD" and git.git_line(
            "rev-parse", "--verify", "--quiet", f"origin/{ref}^{{commit}}"
        )
        self.id = remote or git.commit_of(ref)
        self.top = git.top_folder()
        self._changes = git.changes_since(self.id)
        self._moves = {
            old.removesuffix(f"/{MAIN}"): new.removesuffix(f"/{MAIN}")
            for old, new in self._changes.items()
            if new and new != old
        }

    def spellings(self, path: str | Path) -> list[str]:
        """From the repository's root: the path as it was given, and with its links followed."""
        both = os.path.abspath(path), os.path.realpath(path)  # noqa: PTH100 (it must not follow links)
        return list(dict.fromkeys(Path(os.path.relpath(each, self.top)).as_posix() for each in both))

    def then(self, path: str | Path) -> str | None:
        """From the repository's root, where the file or folder was; None if the base really lacks it."""
        names = [each for each in self.spellings(path) if not each.startswith("../")]
        earlier = [old for old, new in self._moves.items() if new in names]
        return next((each for each in names + earlier if git.find(self.id, each)), None)

    def now(self, path: str) -> str | None:
        """From the current folder, where it is; None if it was deleted."""
        moved = [
            os.path.relpath(self.top / self._moves[each])
            for each in self.spellings(path)
            if each in self._moves
        ]
        return next((each for each in (path, *moved) if os.path.exists(each)), None)

    def has_changed(self, paths: set[Path]) -> bool:
        """Whether any of these files, or a link on the way to one, is not as it was."""
        touched = {*self._changes, *self._moves.values()}
        names = (Path(name) for path in paths for name in self.spellings(path))
        return any(each.as_posix() in touched for name in names for each in (name, *name.parents))

    def deleted(self, *suffixes: str) -> list[str]:
        return [name for name, now in self._changes.items() if now is None and name.endswith(suffixes)]
