"""Finding the project, and reading its verdict.yaml."""

import os
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from types import TracebackType
from typing import Self

from msgspec import field

from verdict.cases.dataset import FileOptions
from verdict.core.document import MAX_DOCUMENT, read_document
from verdict.core.files import read_text
from verdict.project.lock import LockFile
from verdict.rubrics.parts import Section
from verdict.runs.deleting import delete_runs
from verdict.runs.store import Store

SETTINGS_FILE = "verdict.yaml"
LOCK_FILE = "verdict.lock"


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
    for markers in ((SETTINGS_FILE, LOCK_FILE), (".git",)):
        for folder in folders:
            if any((folder / marker).exists() for marker in markers):
                return folder
    return start


class Project:
    """Nothing is read or created until it is needed."""

    def __init__(self, start: Path | None = None) -> None:
        self.root = find_root((start or Path.cwd()).resolve())
        self.data = Path(os.environ.get("VERDICT_DATA_DIR") or self.root / ".verdict").absolute()
        self.lock = LockFile(self.root / LOCK_FILE, self.data)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: TracebackType | None) -> None:
        if store := self.__dict__.pop("store", None):
            store.__exit__(kind, error, traceback)

    @cached_property
    def settings(self) -> Settings:
        path = self.root / SETTINGS_FILE
        return (
            parse_settings(read_text(path, MAX_DOCUMENT), os.path.relpath(path), is_working=True)
            if path.exists()
            else Settings()
        )

    @cached_property
    def store(self) -> Store:
        return Store(self.data)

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

    def file_options(self, path: Path, settings: Settings | None = None) -> FileOptions:
        listed = (settings or self.settings).datasets.items()
        return next(
            (options for name, options in listed if (self.root / name).resolve() == path.resolve()),
            FileOptions(),
        )
