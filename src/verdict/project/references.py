"""From what the user typed to a version. Every command resolves references here."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from verdict.comparison.runs import Run
from verdict.core import git
from verdict.core.document import MAX_DOCUMENT, read_value
from verdict.core.errors import InputError, NotFound
from verdict.core.files import decode, read_text
from verdict.core.text import quoted, short
from verdict.project.lock import Entry
from verdict.project.remote import Remote
from verdict.rubrics.canonical import plain
from verdict.rubrics.schema import Rubric
from verdict.rubrics.validation import find_faults
from verdict.rubrics.versions import freeze, parse_rubric
from verdict.skills.bundle import MAIN, Original, Skill, freeze_originals, holds_secrets, is_litter
from verdict.skills.folders import read_folder
from verdict.skills.versions import Version, decode_version

if TYPE_CHECKING:
    from verdict.wire.hub import Card

Reference = str | os.PathLike[str] | Rubric

_ON_A_SERVER = re.compile(r"([A-Za-z0-9][\w.-]*)(?:@(latest|[rs]v_[0-9a-f]+)…?)?")


@dataclass(frozen=True)
class Resolved:
    version: Version
    name: str
    """What to call it in output."""
    path: Path | None = None
    """Its file or folder in the working tree."""
    source: str | None = None
    """The text that it was read from, with its comments."""
    server_name: str | None = None
    card: "Card | None" = None
    left_out: Sequence[str] = ()
    """The paths in a skill's folder that are no part of it."""

    @property
    def rubric(self) -> Rubric:
        if isinstance(self.version, Skill):
            raise InputError(
                f"{self.name} is a skill, and a rubric is needed",
                hint="Skills are compared with `verdict diff --challenge FILE`.",
            )
        return self.version.rubric

    @property
    def skill(self) -> Skill:
        if not isinstance(self.version, Skill):
            raise InputError(
                f"{self.name} is a rubric, and a skill is needed", hint="A skill is a folder with SKILL.md."
            )
        return self.version


class Resolver:
    def __init__(
        self, remote: Remote, environment: str | None = None, notify: Callable[[str], None] = lambda _: None
    ) -> None:
        self.project, self.remote = remote.local, remote
        self._environment, self.notify = environment, notify

    def resolve(self, reference: Reference, *, beside: Path | None = None) -> Resolved:
        """`beside` is the file that `git:REF` means when it names none."""
        if isinstance(reference, Rubric):
            checked = read_value(plain(reference), "the rubric", Rubric, find_faults)
            return Resolved(freeze(checked), checked.id or checked.name or "rubric")
        if not isinstance(reference, str | os.PathLike):
            raise InputError(
                f"A rubric is a path, a reference or a `Rubric`, not a {type(reference).__name__}"
            )
        text = os.fspath(reference)
        if "\0" in text:
            raise InputError(f"{quoted(text)} is no reference: it holds a NUL character")
        if text.startswith("git:"):
            return self._from_git(text, beside)
        if os.path.isfile(text) or os.path.exists(Path(text, MAIN)):
            return self.file(Path(text))
        is_name = (
            self._environment
            and not text.startswith(("rv_", "sv_"))
            and not text.endswith((".yaml", ".yml", ".json"))
        )
        if text.startswith("hub:") or (_ON_A_SERVER.fullmatch(text) and (is_name or "@" in text)):
            return self.fetch(text)
        if found := self.stored(text):
            return found
        if os.path.lexists(text):
            return from_file(Path(text))
        hint = "Give a file, a version (rv_…), a stored rubric id, git:REF:path, NAME --env ENV, NAME@latest or hub:owner/slug."
        raise NotFound(f"No file or stored version is called {quoted(text)}", hint=hint)

    def file(self, path: Path) -> Resolved:
        found = from_file(path)
        if left_out := found.left_out:
            names = ", ".join(left_out[:10]) + ", …" * (len(left_out) > 10)
            self.notify(f"Left out of {found.name}, as ignored by git or holding secrets: {names}")
        return found

    def fetch(self, reference: str) -> Resolved:
        """From the server or the hub. A version that is named and already stored needs neither."""
        from verdict.project.remote_versions import checked_version, fetch_card, running_version

        if reference.startswith("hub:"):
            version, card = fetch_card(self.remote.server.hub, reference)
            found = Resolved(version, f"hub:{card.owner}/{card.slug}", card=card)
        elif (parts := _ON_A_SERVER.fullmatch(reference)) and (parts[2] or self._environment):
            name = parts[1]
            wanted = parts[2] or running_version(
                self.remote.project.environment(self._environment or ""), name
            )
            stored = self.stored(wanted) if wanted != "latest" else None
            version = (
                stored.version
                if stored
                else checked_version(self.remote.project.version(name, wanted), wanted)
            )
            found = Resolved(version, f"{name}@{short(version.id)}", server_name=name)
            self.keep(found)
        else:
            raise InputError(
                f"{quoted(reference)} names no version on a server",
                hint=f"Add --env ENV, or write {reference}@latest.",
            )
        self.notify(f"Using {version.id} for {reference}.")
        return found

    def stored(self, reference: str) -> Resolved | None:
        versions = self.project.store.versions
        if entry := versions.find(reference):
            document, source = versions.texts(entry.id)
            return Resolved(decode_version(entry.id, document), entry.name, source=source)
        return self._recovered(reference) if reference.startswith(("rv_", "sv_")) else None

    def of_run(self, run: Run) -> Resolved:
        """The version that a run judged, with the file or the name that it went by then."""
        found = replace(self.resolve(run.version_id), name=run.name)
        if os.path.isfile(run.name):
            return replace(found, path=Path(run.name))
        return (
            replace(found, server_name=parts[1])
            if (parts := _ON_A_SERVER.fullmatch(run.name)) and parts[2]
            else found
        )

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
        rubric_id = resolved.rubric.id if resolved.path and not isinstance(version, Skill) else None
        self.project.store.versions.add(
            version.id, version.document, resolved.name, resolved.source, rubric_id
        )

    def _from_git(self, reference: str, beside: Path | None) -> Resolved:
        ref, _, path = reference.removeprefix("git:").partition(":")
        locked = list(self.project.lock.read().entries) if not (path or beside) else []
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
                return _at_commit(commit, spelling, f"git:{ref}:{path.removeprefix('./')}")
        raise NotFound(
            f"{ref} has no file {quoted(path.removeprefix('./'))}",
            hint="Write git:REF:path with the path it had then.",
        )

    def _recovered(self, prefix: str) -> Resolved | None:
        """A fresh clone has the lock and no store, so a locked version is sought in the files and their history."""
        entries = self.project.lock.read().entries
        if not any(
            each.startswith(prefix)
            for entry in entries.values()
            for each in (entry.version_id, entry.ancestor_id or "")
        ):
            return None
        for path in sorted(entries, key=lambda path: not entries[path].version_id.startswith(prefix)):
            for found in self._history(path):
                if found.version.id.startswith(prefix):
                    self.keep(found)
                    return found
        return None

    def _history(self, path: str) -> Iterator[Resolved]:
        root = self.project.root
        with suppress(InputError):
            yield replace(from_file(root / path), name=path, path=None)
        for commit in git.commits_touching(path, root):
            with suppress(InputError):
                yield _at_commit(commit, f"./{path}", path, root)


def from_file(path: Path) -> Resolved:
    if path.name == MAIN or path.is_dir():
        folder = path if path.is_dir() else path.parent
        skill, left_out = read_folder(folder)
        return Resolved(skill, str(folder), folder, left_out=left_out)
    source = read_text(path, MAX_DOCUMENT)
    return Resolved(freeze(parse_rubric(source, str(path), is_working=True)), str(path), path, source)


def _at_commit(commit: str, path: str, name: str, folder: Path | None = None) -> Resolved:
    if (entry := git.find(commit, path, folder)) is None:
        raise NotFound(f"{commit[:10]} has no {quoted(path)}")
    if entry.is_folder:
        files = (
            (each, Original(data, mode))
            for each, data, mode in git.files_in(entry, name, folder)
            if not (is_litter(each) or holds_secrets(each))
        )
        return Resolved(freeze_originals(files, name), name)
    source = decode(git.content_of(entry, folder), name, MAX_DOCUMENT)
    return Resolved(freeze(parse_rubric(source, name)), name, source=source)
