"""Versions from a server or a hub. Each is used only if it freezes to the id that came with it."""

import re

from verdict.client.connection import path
from verdict.core.errors import InputError, NotFound, suggest
from verdict.core.text import quoted
from verdict.project.remote import Remote
from verdict.rubrics.versions import RubricVersion
from verdict.skills.versions import Version, WrongDocument, decode_version
from verdict.wire.environments import EnvironmentInfo, VersionInfo
from verdict.wire.hub import Card, require_portable


def read_environment(remote: Remote, name: str) -> EnvironmentInfo:
    return remote.server.get(remote.route("environments", name, "pointers"), EnvironmentInfo)


def running_version(remote: Remote, name: str, environment: str) -> str:
    pointers = read_environment(remote, environment).pointers
    if name not in pointers:
        raise NotFound(f"`{environment}` runs nothing called {quoted(name)}", hint=suggest(name, pointers))
    return pointers[name]


def fetch_version(remote: Remote, route: str, wanted: str) -> Version:
    info = remote.server.get(route, VersionInfo)
    return _verified(info.version_id, info.document or "", wanted)


def fetch_card(remote: Remote, reference: str) -> tuple[Version, Card]:
    found = re.fullmatch(r"([\w.-]+)/([a-z0-9-]+)(?:@(\w+))?", reference.removeprefix("hub:"))
    if not found:
        raise InputError(
            f"{quoted(reference)} is not a hub reference",
            hint="Write hub:owner/slug, or hub:owner/slug@rv_….",
        )
    owner, slug, wanted = found.groups()
    card = remote.server.get(
        path("hub", "cards", owner, slug), Card, public=True, version=None if wanted == "latest" else wanted
    )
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
