"""Sending versions to a server, and writing out those that are pulled from one."""

from pathlib import Path

import msgspec

from verdict.cases.case import to_record
from verdict.cases.checking import CaseChecker
from verdict.cases.reading import collect_cases
from verdict.core.errors import InputError
from verdict.core.files import require_absent, write_text
from verdict.project.lock import Entry
from verdict.project.references import Resolved, Resolver
from verdict.project.versions import freeze_file, write_version
from verdict.rubrics.plan import Plan
from verdict.skills.bundle import Skill
from verdict.team.names import name_for, remember_name
from verdict.wire.credentials import require_no_credential, require_shareable
from verdict.wire.environments import Upload, VersionInfo


def push(resolver: Resolver, path: Path, name: str | None, note: str | None) -> VersionInfo:
    file = resolver.file(path)
    require_shareable(file.version, file.name)
    require_no_credential(note or "", "The note")
    freeze_file(resolver, file, note)
    info = upload(resolver, file, name_for(resolver, file, name))
    remember_name(resolver, file, info.name, rename=True)
    return info


def upload(resolver: Resolver, resolved: Resolved, name: str) -> VersionInfo:
    version, entry = resolved.version, resolver.lock_entry(resolved)
    require_shareable(version, resolved.name)
    body = Upload(
        name,
        version.id,
        version.document,
        entry.ancestor_id if entry else None,
        entry.note if entry else None,
    )
    return resolver.remote.project.upload(body)


def pull(
    resolver: Resolver,
    resolved: Resolved,
    to: Path | None,
    cases_to: Path | None = None,
    *,
    with_cases: bool = True,
) -> list[Path]:
    """Everything is checked before anything is written. Returns what was."""
    card, is_skill = resolved.card, isinstance(resolved.version, Skill)
    name = card.slug if card else resolved.server_name
    if name is None:
        raise InputError(
            f"{resolved.name} is not on a server",
            hint="Pull NAME --env ENV, NAME@latest, NAME@rv_… or hub:owner/slug.",
        )
    to = to or Path(name if is_skill else f"{name}.yaml")
    lines = None
    if card and card.cases and with_cases and not is_skill:
        cases_to = cases_to or to.with_suffix(".cases.jsonl")
        require_absent(cases_to)
        if cases_to.resolve() == to.resolve():
            raise InputError(f"The rubric and its cases cannot both go to {to}")
        dataset = collect_cases(msgspec.to_builtins(card.cases), CaseChecker([Plan(resolved.rubric)]))
        lines = msgspec.json.Encoder().encode_lines(
            [to_record(case) | {"visibility": "public"} for case in dataset]
        )
    written = [to]
    require_absent(to)
    if lines and cases_to:
        write_text(cases_to, lines.decode())
        written.append(cases_to)
    write_version(resolver, resolved, to, Entry(resolved.version.id, name=None if card else name))
    return written
