"""Versions from a server or a hub. Each is used only if it freezes to the id that came with it."""

import re

from verdict.client.hub import Hub
from verdict.client.projects import ServerEnvironment
from verdict.core.errors import InputError, NotFound, suggest
from verdict.core.text import quoted
from verdict.rubrics.versions import RubricVersion
from verdict.skills.versions import Version, WrongDocument, decode_version
from verdict.wire.environments import VersionInfo
from verdict.wire.hub import Card, require_portable


def running_version(environment: ServerEnvironment, name: str) -> str:
    pointers = environment.info().pointers
    if name not in pointers:
        raise NotFound(
            f"`{environment.name}` runs nothing called {quoted(name)}", hint=suggest(name, pointers)
        )
    return pointers[name]


def checked_version(info: VersionInfo, wanted: str) -> Version:
    return _verified(info.version_id, info.document or "", wanted)


def fetch_card(hub: Hub, reference: str) -> tuple[Version, Card]:
    found = re.fullmatch(r"([\w.-]+)/([a-z0-9-]+)(?:@(\w+))?", reference.removeprefix("hub:"))
    if not found:
        raise InputError(
            f"{quoted(reference)} is not a hub reference",
            hint="Write hub:owner/slug, or hub:owner/slug@rv_….",
        )
    owner, slug, wanted = found.groups()
    card = hub.card(owner, slug, None if wanted == "latest" else wanted)
    # Files are named after these, so they are the user's words and not the hub's.
    card.owner, card.slug = owner, slug
    version = _verified(card.version_id, card.document, wanted or "latest")
    if isinstance(version, RubricVersion):
        require_portable(version.rubric)
    return version, card


def _verified(version_id: str, document: str, wanted: str) -> Version:
    if wanted != "latest" and not version_id.startswith(wanted):
        raise WrongDocument(f"The server sent {quoted(version_id)} when asked for {wanted}, so it is refused")
    return decode_version(version_id, document)
