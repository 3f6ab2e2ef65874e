"""Freezing, forking and verifying."""

from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from verdict.core.errors import InputError, NotFound
from verdict.core.files import require_absent, write_text
from verdict.core.text import short
from verdict.project.lock import Entry, Origin
from verdict.project.references import Resolved, Resolver, from_file
from verdict.rubrics.changes import Change
from verdict.rubrics.plan import Plan
from verdict.rubrics.schema import DEFAULT_THRESHOLD
from verdict.rubrics.versions import parse_rubric, render
from verdict.runs.stored_versions import VersionEntry
from verdict.skills.bundle import MAIN, Skill, write_files
from verdict.skills.versions import changes_between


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


def freeze_file(resolver: Resolver, file: Resolved, note: str | None = None) -> Frozen:
    assert file.path
    project = resolver.project
    version_id, key = file.version.id, project.relative(file.path)
    resolver.keep(file)
    if not isinstance(file.version, Skill) and file.rubric.id:
        project.store.versions.point(file.rubric.id, version_id)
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
        changes_between(parent.version, file.version) if parent else None,
    )


def fork(
    resolver: Resolver, parent: Resolved, to: Path, note: str | None = None, *, edited: Resolved | None = None
) -> None:
    """With `edited`, that is what gets written.

    A local parent's server name passes on, so that promoting the fork replaces it.
    """
    require_room_for_fork(parent, to)
    name = None if parent.card else server_name(resolver, parent)
    inherited = resolver.lock_entry(parent)
    entry = Entry(
        parent.version.id,
        parent.version.id,
        note=note,
        name=name,
        origin=inherited.origin if inherited else None,
    )
    write_version(resolver, edited or parent, to, entry)
    resolver.keep(parent)


def require_room_for_fork(parent: Resolved, to: Path) -> None:
    require_absent(to)
    if parent.path and to.resolve().is_relative_to(parent.path.resolve()):
        raise InputError(f"{to} is inside {parent.name}, and would change it", hint="Put the fork beside it.")


def write_version(resolver: Resolver, resolved: Resolved, to: Path, entry: Entry) -> None:
    """Write a new file or folder, and lock it."""
    if card := resolved.card:
        entry.origin = Origin(resolver.remote.server.url, f"hub:{card.ref}", card.license)
    with resolver.project.lock.editing() as lock:
        export(resolved, to)
        lock.put(resolver.project.relative(to), entry)
    resolver.keep(resolved)


def export(resolved: Resolved, to: Path) -> None:
    require_absent(to)
    if isinstance(resolved.version, Skill):
        write_files(resolved.version.copies(), to)
    else:
        write_text(to, file_text(resolved, to))


def file_text(resolved: Resolved, path: Path | None) -> str:
    """Its own text, comments and all, unless that is in another format than `path` calls for."""
    if isinstance(resolved.version, Skill):
        return str(resolved.version.files[MAIN])
    source, rubric = resolved.source, resolved.rubric
    wants_json = path is not None and path.suffix.lower() == ".json"
    if source is not None and source.lstrip().startswith("{") == wants_json:
        return source
    if resolved.card and Plan(rubric).items[0].question.kind == "yes_no":
        # A card must spell its threshold out, and so must a fork that is to be published.
        question = rubric.criteria[0]
        rubric = replace(
            rubric, criteria=(replace(question, threshold=question.threshold or DEFAULT_THRESHOLD),)
        )
    return render(rubric, path)


def server_name(resolver: Resolver, resolved: Resolved) -> str:
    """The name that it was given, else its file's."""
    locked = _locked_as(resolver, resolved)
    return (
        given_name(resolver, resolved)
        or Path(locked[0] if locked else resolved.name.rpartition(":")[2].partition("@")[0]).stem
    )


def given_name(resolver: Resolver, resolved: Resolved) -> str | None:
    """The name that it was fetched by, else the one in the lock, else the rubric's id or the skill's name."""
    if resolved.server_name or resolved.card:
        return resolved.card.slug if resolved.card else resolved.server_name
    if (locked := _locked_as(resolver, resolved)) and locked[1].name:
        return locked[1].name
    if isinstance(resolved.version, Skill):
        return resolved.version.name
    return parse_rubric(resolved.source, resolved.name).id if resolved.source else None


def _locked_as(resolver: Resolver, resolved: Resolved) -> tuple[str, Entry] | None:
    project = resolver.project
    for key, entry in project.lock.read().entries.items():
        # A fresh fork is locked to its parent's version too, but carries the same name.
        if (
            key == project.relative(resolved.path)
            if resolved.path
            else entry.version_id == resolved.version.id
        ):
            return key, entry
    return None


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
    keys = [project.relative(path.parent if path.name == MAIN else path) for path in paths] or list(entries)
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
