"""Signed releases of a skill."""

from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

from verdict.client.server import Server
from verdict.core.errors import InputError, VerdictError
from verdict.core.files import replacing, require_absent, write_text
from verdict.project.references import Resolved, Resolver
from verdict.project.remote import Remote
from verdict.team.catalog import from_catalog
from verdict.team.promotions import PromotionPlan, PromotionRequest, plan_for_versions
from verdict.wire.environments import EnvironmentInfo
from verdict.wire.governance import NewRelease, Release
from verdict.wire.sweeps import SkillInfo


class ReleaseRequest(Struct, frozen=True):
    action: Literal["promote", "rollback"]
    decision_id: str | None
    """For a rollback, None undoes the running change."""
    skill: str | None = None
    """By default the decision's."""
    environment: str | None = None
    to: Path | None = None
    note: str | None = None


class ReleasePlan(Struct, frozen=True):
    request: ReleaseRequest
    skill: SkillInfo
    decision_id: str


def plan_release(request: ReleaseRequest, remote: Remote) -> ReleasePlan:
    """What could fail afterwards is tried here, because a release cannot be taken back unsigned."""
    server, name = remote.server, request.skill
    if name is None:
        name = server.governance.decision(request.decision_id or "").skill_id
    skill = server.skills.info(name)
    decision_id = request.decision_id or _running_decision(server, skill)
    require_absent(*filter(None, [request.to]))
    if request.environment:
        remote.project.environment(request.environment).info()
    return ReleasePlan(request, skill, decision_id)


def sign(plan: ReleasePlan, server: Server) -> Release:
    request = plan.request
    with replacing(request.to) if request.to else nullcontext() as file:
        made = server.governance.release(
            NewRelease(plan.decision_id, plan.skill.release_id, request.action, request.note)
        )
        if file:
            file.write(msgspec.json.format(msgspec.json.encode(made.package)).decode() + "\n")
    return made


def plan_deployment(plan: ReleasePlan, made: Release, environment: str, resolver: Resolver) -> PromotionPlan:
    name = plan.skill.name
    released = from_catalog(resolver.remote.server, name, made.package.manifest["version_id"])
    request = PromotionRequest(environment, note=plan.request.note or made.release_id)
    return plan_for_versions(request, resolver, {name: Resolved(released.version, name)})


def running_another(remote: Remote, name: str, version_id: str) -> Iterator[EnvironmentInfo]:
    """The project's environments that run some other version of the skill."""
    try:
        environments = list(remote.project.environments())
    except VerdictError:
        # A release needs no project, and its key need not read one.
        return
    yield from (each for each in environments if each.pointers.get(name, version_id) != version_id)


def export_lineage(server: Server, amendment_id: str, to: Path) -> None:
    require_absent(to)
    write_text(to, msgspec.json.format(server.governance.lineage(amendment_id)).decode() + "\n", mode=0o600)


def _running_decision(server: Server, skill: SkillInfo) -> str:
    for release in server.governance.releases(skill.name):
        manifest = release.package.manifest
        if (manifest["action"], manifest["version_id"]) == ("promote", skill.released_version_id):
            return str(manifest["decision_id"])
    raise InputError(f"`{skill.name}` runs no released change that could be undone")
