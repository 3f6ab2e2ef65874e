"""From what the user typed to a version. Every command resolves references here."""

import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from verdict.core.document import MAX_DOCUMENT, read_value
from verdict.core.errors import InputError, NotFound
from verdict.core.files import decode, read_text
from verdict.core.text import quoted, short
from verdict.project import git
from verdict.project.lock import Entry
from verdict.project.settings import Project
from verdict.rubrics.canonical import plain
from verdict.rubrics.schema import Rubric
from verdict.rubrics.validation import find_faults
from verdict.rubrics.versions import RubricVersion, freeze, parse_rubric, thaw

Reference = str | os.PathLike[str] | Rubric


@dataclass(frozen=True)
class Resolved:
    version: RubricVersion
    name: str
    """What to call it in output."""
    path: Path | None = None
    """Its file in the working tree."""
    source: str | None = None
    """The text that it was read from, with its comments."""


class Resolver:
    def __init__(self, project: Project) -> None:
        self.project = project

    def resolve(self, reference: Reference, *, beside: Path | None = None) -> Resolved:
        """`beside` is the file that `git:REF` means when it names none."""
        if isinstance(reference, Rubric):
            checked = read_value(plain(reference), "the rubric", Rubric, find_faults)
            return Resolved(freeze(checked), checked.id or checked.name or "rubric")
        text = os.fspath(reference)
        if text.startswith("git:"):
            return self._from_git(text, beside)
        if os.path.lexists(text):
            return from_file(Path(text))
        if found := self.stored(text):
            return found
        hint = "A rubric is a file, a version (rv_…), a stored rubric id, or git:REF:path. See `verdict version list`."
        raise NotFound(f"No file or stored version is called {quoted(text)}", hint=hint)

    def stored(self, reference: str) -> Resolved | None:
        versions = self.project.store.versions
        if entry := versions.find(reference):
            document, source = versions.texts(entry.id)
            return Resolved(thaw(document), entry.name, source=source)
        return self._recovered(reference) if reference.startswith("rv_") else None

    def lock_entry(self, resolved: Resolved) -> Entry | None:
        path = resolved.path
        return self.project.lock.read().entries.get(self.project.relative(path)) if path else None

    def locked(self, file: Resolved) -> Resolved:
        """The version that the lock records for a file."""
        entry = self.lock_entry(file)
        if entry is None:
            hint = f"Name the other side with --base, or lock the file before editing: verdict version freeze {file.name}"
            raise NotFound(f"{file.name} has no locked version to compare with", hint=hint)
        found = self.stored(entry.version_id)
        if found is None:
            hint = "Fetch the repository's history, or name the other side with --base."
            raise NotFound(
                f"The locked version {short(entry.version_id)} is neither stored here nor in git", hint=hint
            )
        return Resolved(found.version, f"{file.name} (locked)", source=found.source)

    def keep(self, resolved: Resolved) -> None:
        version = resolved.version
        rubric_id = version.rubric.id if resolved.path else None
        self.project.store.versions.add(
            version.id, version.document, resolved.name, resolved.source, rubric_id
        )

    def _from_git(self, reference: str, beside: Path | None) -> Resolved:
        ref, _, path = reference.removeprefix("git:").partition(":")
        locked = list(self.project.lock.read().rubrics) if not (path or beside) else []
        beside = self.project.root / locked[0] if len(locked) == 1 else beside
        if not (path or beside):
            raise InputError(
                f"{quoted(reference)} names no file", hint=f"Write git:{ref}:path/to/rubric.yaml."
            )
        path = path or f"./{Path(os.path.relpath(beside or '')).as_posix()}"
        commit = git.commit_of(ref)
        # People type the path from where they stand, as they do for every other file.
        for spelling in (path, f"./{path}"):
            with suppress(NotFound):
                return from_bytes(git.file_at(commit, spelling), f"git:{ref}:{path.removeprefix('./')}")
        raise NotFound(
            f"{ref} has no file {quoted(path.removeprefix('./'))}",
            hint="Write git:REF:path with the path it had then.",
        )

    def _recovered(self, prefix: str) -> Resolved | None:
        """A fresh clone has the lock and no store, so a locked version is sought in the files and their history."""
        entries = self.project.lock.read().rubrics
        if not any(
            each.startswith(prefix) for e in entries.values() for each in (e.version_id, e.ancestor_id or "")
        ):
            return None
        for path in sorted(entries, key=lambda path: not entries[path].version_id.startswith(prefix)):
            for content in self._history(path):
                with suppress(InputError):
                    if (found := from_bytes(content, path)).version.id.startswith(prefix):
                        self.keep(found)
                        return found
        return None

    def _history(self, path: str) -> Iterator[bytes]:
        root = self.project.root
        if (root / path).is_file():
            yield (root / path).read_bytes()
        for commit in git.commits_touching(path, root):
            with suppress(NotFound):
                yield git.file_at(commit, f"./{path}", root)


def from_file(path: Path) -> Resolved:
    source = read_text(path, MAX_DOCUMENT)
    return Resolved(freeze(parse_rubric(source, str(path))), str(path), path, source)


def from_bytes(content: bytes, name: str) -> Resolved:
    source = decode(content, name, MAX_DOCUMENT)
    return Resolved(freeze(parse_rubric(source, name)), name, source=source)
