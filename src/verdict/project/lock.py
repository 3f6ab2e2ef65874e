"""verdict.lock: what a team commits, so that review and CI see the same versions."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec
from msgspec import Struct, field

from verdict.comparison.acceptance import Acceptance
from verdict.core.errors import InvalidFile
from verdict.core.files import MB, read_text, write_text
from verdict.runs.database import private_folder

FORMAT = 1


class Origin(Struct, frozen=True):
    hub: str
    ref: str
    license: str


class Entry(Struct, omit_defaults=True):
    version_id: str
    parent_id: str | None = None
    """The version that this file was forked from."""
    previous_id: str | None = None
    """For a file that is edited in place, the version locked before this one."""
    note: str | None = None
    name: str | None = None
    """What a server calls it."""
    origin: Origin | None = None
    questions: dict[str, str] = field(default_factory=dict)
    models: list[str] = field(default_factory=list)

    @property
    def ancestor_id(self) -> str | None:
        ancestor = self.parent_id or self.previous_id
        return None if ancestor == self.version_id else ancestor


class Lock(Struct, omit_defaults=True):
    format: int
    rubrics: dict[str, Entry] = field(default_factory=dict)
    skills: dict[str, Entry] = field(default_factory=dict)
    accepted: list[Acceptance] = field(default_factory=list)

    @property
    def entries(self) -> dict[str, Entry]:
        return self.rubrics | self.skills

    def acceptance(self, base: str, head: str) -> Acceptance:
        return next(
            (each for each in self.accepted if (each.base, each.head) == (base, head)), Acceptance(base, head)
        )

    def put(self, path: str, entry: Entry) -> None:
        (self.skills if entry.version_id.startswith("sv_") else self.rubrics)[path] = entry


class LockFile:
    def __init__(self, path: Path, data: Path) -> None:
        self.path = path
        self._data = data

    def read(self) -> Lock:
        if not self.path.exists():
            return Lock(FORMAT)
        text = read_text(self.path, 64 * MB)
        try:
            lock = msgspec.json.decode(text, type=Lock)
        except (ValueError, RecursionError) as error:
            conflict = next(
                (n for n, line in enumerate(text.splitlines(), 1) if line.startswith("<<<<<<<")), None
            )
            message = "an unresolved merge conflict" if conflict else f"not a valid lock ({error})"
            raise InvalidFile.at(
                str(self.path), conflict, message, hint="Mend it, or restore it from git."
            ) from None
        if lock.format > FORMAT:
            raise InvalidFile.at(
                str(self.path), None, "written by a newer Verdict", hint="Upgrade to read it."
            )
        return lock

    @contextmanager
    def editing(self) -> Iterator[Lock]:
        """Read, change and write back, while other commands wait."""
        from filelock import FileLock

        with FileLock(private_folder(self._data) / "lock.mutex"):
            lock = self.read()
            before = _render(lock)
            yield lock
            if (after := _render(lock)) != before:
                write_text(self.path, after)


def _render(lock: Lock) -> str:
    lock.accepted.sort(key=lambda each: (each.base, each.head))
    return msgspec.json.format(msgspec.json.encode(lock, order="sorted")).decode() + "\n"
