"""Finding the project, and reading its verdict.yaml."""

import os
from collections.abc import Iterable
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from types import TracebackType
from typing import Self

from msgspec import field
from msgspec.structs import replace

from verdict.cases.reading import FileOptions
from verdict.core.document import MAX_DOCUMENT, read_document
from verdict.core.files import read_text
from verdict.project.lock import LockFile
from verdict.rubrics.parts import Section
from verdict.runs.deleting import delete_runs
from verdict.runs.store import Store

SETTINGS_FILE = "verdict.yaml"
LOCK_FILE = "verdict.lock"
_MARKERS = SETTINGS_FILE, LOCK_FILE


class Settings(Section, frozen=True):
    project: str | None = None
    server: str | None = None
    allowed_hosts: tuple[str, ...] = ()
    datasets: dict[str, FileOptions] = field(default_factory=dict)
    """By path from the project's root."""


def parse_settings(text: str, name: str, *, is_working: bool = False) -> Settings:
    is_blank = all(not line.strip() or line.lstrip().startswith("#") for line in text.splitlines())
    return Settings() if is_blank else read_document(text, name, Settings, is_working=is_working)


def find_root(start: Path) -> Path:
    folders = [start, *start.parents]
    for markers in (_MARKERS, (".git",)):
        for folder in folders:
            if any((folder / marker).exists() for marker in markers):
                return folder
    return start


class Project:
    """Nothing is read or created until it is needed."""

    def __init__(self, start: Path | None = None, *, owner_of: Path | None = None) -> None:
        """In a repository of several projects, a file's own has its lock and its settings.

        The store, and where cases and keys may go, stay those of the folder that the user stands in.
        """
        self.root = self.outer_root = find_root((start or Path.cwd()).resolve())
        self.data = Path(os.environ.get("VERDICT_DATA_DIR") or self.root / ".verdict").absolute()
        self.lock = LockFile(self.root / LOCK_FILE, self.data)
        self._is_working = True
        self._scratch = ExitStack()
        if (
            owner_of
            and os.path.exists(owner_of)
            and (root := self._root_of(owner_of)) != self.root
            and self.relative(owner_of) not in self.lock.read().entries
        ):
            self.root, self.lock = root, LockFile(root / LOCK_FILE, self.data)

    def as_in(self, copy: Path) -> "Project":
        """The same project in a copy of an earlier commit."""
        top = next(each for each in (self.outer_root, *self.outer_root.parents) if (each / ".git").exists())
        earlier = Project(copy / self.outer_root.relative_to(top))
        earlier.root, earlier._is_working = copy / self.root.relative_to(top), False
        return earlier

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: TracebackType | None) -> None:
        self._scratch.close()
        if store := self.__dict__.pop("store", None):
            store.__exit__(kind, error, traceback)

    @cached_property
    def settings(self) -> Settings:
        own = self._settings_in(self.root)
        outer = own if self.root == self.outer_root else self._settings_in(self.outer_root)
        return replace(
            own, allowed_hosts=outer.allowed_hosts, server=outer.server, project=own.project or outer.project
        )

    @cached_property
    def store(self) -> Store:
        return Store(self.data)

    def scratch_folder(self) -> Path:
        """Removed when the project is closed."""
        return Path(self._scratch.enter_context(TemporaryDirectory(prefix="verdict-"))).resolve()

    def delete_runs(self, run_ids: Iterable[str]) -> None:
        entries = self.lock.read().entries.values()
        delete_runs(
            self.store,
            run_ids,
            {each for entry in entries for each in (entry.version_id, entry.ancestor_id or "")},
        )

    def relative(self, path: Path) -> str:
        """The path as the lock and the settings spell it."""
        return Path(
            os.path.relpath(path.resolve() if path.is_dir() else path.parent.resolve() / path.name, self.root)
        ).as_posix()

    def known_as(self, path: Path) -> str:
        """A case file's path in its own project, or its name alone if it lies in none."""
        real, root = path.parent.resolve() / path.name, self._root_of(path)
        return real.relative_to(root).as_posix() if real.is_relative_to(root) else path.name

    def file_options(self, path: Path) -> FileOptions:
        for root in dict.fromkeys((self._root_of(path), self.root, self.outer_root)):
            for name, options in self._settings_in(root).datasets.items():
                if (root / name).resolve() == path.resolve():
                    return options
        return FileOptions()

    def _root_of(self, path: Path) -> Path:
        nearest = find_root(path.absolute().parent.resolve())
        is_inner = nearest.is_relative_to(self.outer_root) and any(
            (nearest / each).exists() for each in _MARKERS
        )
        return nearest if is_inner else self.outer_root

    def _settings_in(self, root: Path) -> Settings:
        if not (path := root / SETTINGS_FILE).exists():
            return Settings()
        return parse_settings(
            read_text(path, MAX_DOCUMENT), os.path.relpath(path), is_working=self._is_working
        )
