"""What a server calls a version."""

import msgspec

from verdict.core.errors import InputError
from verdict.core.text import quoted
from verdict.project.references import Resolved, Resolver
from verdict.project.versions import server_name
from verdict.wire.base import Name


def name_for(resolver: Resolver, resolved: Resolved, given: str | None) -> str:
    name = given or server_name(resolver, resolved)
    try:
        return str(msgspec.convert(name, Name))
    except ValueError:
        raise InputError(
            f"{quoted(name)} cannot be a name on the server",
            hint="Give --name: letters, digits, dots, hyphens, underscores.",
        ) from None


def remember_name(resolver: Resolver, resolved: Resolved, name: str, *, rename: bool) -> None:
    entry = resolver.lock_entry(resolved)
    if resolved.path and entry and entry.name != name and (rename or entry.name is None):
        with resolver.project.lock.editing() as lock:
            lock.entries[resolver.project.relative(resolved.path)].name = name
