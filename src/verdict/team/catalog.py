"""Finding, fetching and publishing skills."""

from itertools import islice
from typing import NamedTuple

from verdict.client.server import Server
from verdict.project.references import Resolved, Resolver
from verdict.project.remote_versions import checked_version
from verdict.wire.hub import Publication
from verdict.wire.sweeps import NewSkillVersion, SkillInfo

MATCHES_SHOWN = 100


class Matches(NamedTuple):
    own: list[SkillInfo]
    public: list[Publication]


def search_skills(server: Server, words: str) -> Matches:
    return Matches(
        list(islice(server.skills.search(words), MATCHES_SHOWN)) if server.key else [],
        list(islice(server.hub.search(words, "skill"), MATCHES_SHOWN)),
    )


def fetch_skill(resolver: Resolver, reference: str) -> Resolved:
    """NAME, NAME@sv_…, or OWNER/NAME for a public one."""
    reference = reference.removeprefix("hub:")
    name, _, wanted = reference.partition("@")
    if "/" in name:
        return resolver.fetch(f"hub:{reference}")
    return from_catalog(resolver.remote.server, name, wanted)


def from_catalog(server: Server, name: str, wanted: str) -> Resolved:
    """Without `wanted`, its release, else its latest version."""
    wanted = wanted or server.skills.info(name).released_version_id or "latest"
    skill = Resolved(checked_version(server.skills.version(name, wanted), wanted), name).skill
    return Resolved(skill, name, server_name=skill.name)


def add_to_catalog(resolver: Resolver, resolved: Resolved, note: str | None) -> SkillInfo:
    skill, entry = resolved.skill, resolver.lock_entry(resolved)
    return resolver.remote.server.skills.publish(
        NewSkillVersion(skill.id, skill.document, entry.ancestor_id if entry else None, note)
    )
