"""Freezing, forking and verifying."""

from pathlib import Path

from msgspec import Struct

from verdict.core.errors import InputError, NotFound
from verdict.core.files import require_absent, write_text
from verdict.core.text import short
from verdict.project.lock import Entry
from verdict.project.references import Resolved, Resolver, from_bytes, from_file
from verdict.rubrics.changes import Change, list_changes
from verdict.rubrics.versions import render
from verdict.runs.stored_versions import VersionEntry


class Frozen(Struct):
    path: str
    version_id: str
    parent_id: str | None
    changes: list[Change] | None
    """From the parent; None when the parent cannot be found on this machine."""


class Verified(Struct):
    path: str
    locked: str
    current: str | None
    problem: str | None


def freeze_file(resolver: Resolver, path: Path, note: str | None = None) -> Frozen:
    project, file = resolver.project, from_file(path)
    version_id, key = file.version.id, project.relative(path)
    resolver.keep(file)
    with project.lock.editing() as lock:
        entry = lock.entries.get(key) or Entry(version_id)
        if entry.version_id != version_id:
            entry.previous_id = None if entry.parent_id else entry.version_id
            entry.note = entry.note if entry.parent_id else None
            entry.version_id, entry.questions, entry.models = version_id, {}, []
        entry.note = note or entry.note
        lock.put(key, entry)
    if entry.ancestor_id is None:
        return Frozen(key, version_id, None, [])
    parent = resolver.stored(entry.ancestor_id)
    project.store.versions.link(version_id, entry.ancestor_id, entry.note)
    return Frozen(
        key,
        version_id,
        entry.ancestor_id,
        list_changes(parent.version.rubric, file.version.rubric) if parent else None,
    )


def fork(resolver: Resolver, parent: Resolved, to: Path, note: str | None = None) -> None:
    require_absent(to)
    name = server_name(resolver, parent)
    write_text(to, file_text(parent, to))
    resolver.keep(parent)
    with resolver.project.lock.editing() as lock:
        lock.put(
            resolver.project.relative(to), Entry(parent.version.id, parent.version.id, note=note, name=name)
        )


def file_text(resolved: Resolved, path: Path | None) -> str:
    """Its own text, comments and all, unless that is in another format than `path` calls for."""
    source = resolved.source
    wants_json = path is not None and path.suffix.lower() == ".json"
    if source is not None and source.lstrip().startswith("{") == wants_json:
        return source
    return render(resolved.version.rubric, path)


def server_name(resolver: Resolver, resolved: Resolved) -> str | None:
    """The name in the lock, else the rubric's id, else its file's name."""
    entries = resolver.project.lock.read().entries
    if resolved.path:
        path, entry = resolved.path, resolver.lock_entry(resolved)
    else:
        # A fresh fork is locked to its parent's version too, but carries the same name.
        locked = (
            (Path(key), each) for key, each in entries.items() if each.version_id == resolved.version.id
        )
        path, entry = next(locked, (Path(resolved.name.rpartition(":")[2]), None))
    own_id = resolved.source and from_bytes(resolved.source.encode(), resolved.name).version.rubric.id
    return (entry and entry.name) or own_id or path.stem


def ancestry(resolver: Resolver, reference: str) -> list[VersionEntry]:
    found, versions = resolver.resolve(reference), resolver.project.store.versions
    resolver.keep(found)
    # A fresh clone knows a parent only from the lock.
    entry = resolver.lock_entry(found)
    if (
        entry
        and entry.version_id == found.version.id
        and entry.ancestor_id
        and resolver.stored(entry.ancestor_id)
    ):
        versions.link(entry.version_id, entry.ancestor_id, entry.note)
    return versions.ancestry(found.version.id)


def verify(resolver: Resolver, paths: list[Path]) -> list[Verified]:
    """Every locked file, or just `paths`."""
    project = resolver.project
    entries = project.lock.read().entries
    if not entries:
        raise NotFound("Nothing is locked yet", hint="Lock a rubric with `verdict version freeze FILE`.")
    keys = [project.relative(path) for path in paths] or list(entries)
    if unlocked := [key for key in keys if key not in entries]:
        raise NotFound(
            f"{unlocked[0]} is not in verdict.lock", hint=f"Lock it: verdict version freeze {unlocked[0]}"
        )
    return [_verified(project.root / key, key, entries[key].version_id) for key in keys]


def _verified(path: Path, key: str, locked: str) -> Verified:
    try:
        current = from_file(path).version.id
    except InputError as error:
        problem = (
            f"cannot be read: {error.message.splitlines()[0]}"
            if path.exists()
            else "is gone; remove it from verdict.lock"
        )
        return Verified(key, locked, None, problem)
    return Verified(
        key,
        locked,
        current,
        None if current == locked else f"is {short(current)}, and {short(locked)} is locked",
    )
