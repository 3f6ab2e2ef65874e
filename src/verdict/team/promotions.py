"""Changing what an environment runs. Each change is planned first, and applies only to what its plan showed."""

from collections.abc import Mapping, Sequence

from msgspec import Struct

from verdict.client.projects import ServerEnvironment
from verdict.core.errors import GateFailed, InputError, suggest
from verdict.core.ids import random_id
from verdict.core.text import short
from verdict.project.references import Resolved, Resolver
from verdict.team.names import name_for, remember_name
from verdict.team.versions import upload
from verdict.wire.base import ApiError
from verdict.wire.environments import Move, MovePreview, PointerChange, Promotion, Rollback, Wish


class PromotionRequest(Struct, frozen=True):
    environment: str
    references: Sequence[str] = ()
    source: str | None = None
    """An environment to take the versions from. The references are then names."""
    name: str | None = None
    note: str | None = None
    override: bool = False


class PromotionPlan(Struct, frozen=True):
    request: PromotionRequest
    pointers: Mapping[str, str]
    at_hand: Mapping[str, Resolved]
    """The versions that this machine has, by their names on the server."""
    previews: list[MovePreview]

    @property
    def changes_something(self) -> bool:
        return any(each.from_ != each.to for each in self.previews)

    def require_admitted(self) -> None:
        refusal = next(filter(None, (each.refusal for each in self.previews)), None)
        if refusal and not self.request.override:
            raise GateFailed(
                f"`{self.request.environment}` is protected. {refusal}",
                hint="An admin can go ahead with --override --note WHY.",
            )


def plan_promotion(request: PromotionRequest, resolver: Resolver) -> PromotionPlan:
    if not request.source:
        return plan_for_versions(request, resolver, _promotable(resolver, request.references, request.name))
    pointers = _running_in(resolver.remote.project.environment(request.source), request.references)
    return _previewed(request, resolver, pointers, {})


def plan_for_versions(
    request: PromotionRequest, resolver: Resolver, at_hand: Mapping[str, Resolved]
) -> PromotionPlan:
    return _previewed(request, resolver, {name: each.version.id for name, each in at_hand.items()}, at_hand)


def promote(plan: PromotionPlan, resolver: Resolver) -> list[PointerChange]:
    request, changes = plan.request, []
    if plan.changes_something:
        moves = [Move(each.name, plan.pointers[each.name], each.from_) for each in plan.previews]
        promotion = Promotion(random_id("request"), moves, request.note, request.override)
        changes = resolver.remote.project.environment(request.environment).promote(promotion)
    for name, resolved in plan.at_hand.items():
        remember_name(resolver, resolved, name, rename=True)
    return changes


def roll_back(
    environment: ServerEnvironment, name: str, preview: MovePreview, note: str | None
) -> list[PointerChange]:
    return environment.roll_back(
        Rollback(random_id("request"), name, preview.from_, preview.undoes or 0, note)
    )


def _previewed(
    request: PromotionRequest,
    resolver: Resolver,
    pointers: dict[str, str],
    at_hand: Mapping[str, Resolved],
) -> PromotionPlan:
    """Uploads those of the versions `at_hand` that the server lacks."""
    environment = resolver.remote.project.environment(request.environment)
    waiting = {name: each for name, each in at_hand.items() if each.server_name is None}
    while True:
        try:
            return PromotionPlan(request, pointers, at_hand, environment.preview_promotion(Wish(pointers)))
        except ApiError as error:
            if error.code != "version_not_found" or (name := error.details.get("name")) not in waiting:
                raise
            upload(resolver, waiting.pop(name), name)


def _running_in(source: ServerEnvironment, names: Sequence[str]) -> dict[str, str]:
    pointers = source.info().pointers
    if unknown := [name for name in names if name not in pointers]:
        raise InputError(
            f"`{source.name}` runs nothing called `{unknown[0]}`", hint=suggest(unknown[0], pointers)
        )
    if not pointers:
        raise InputError(f"`{source.name}` runs nothing yet")
    return {name: pointers[name] for name in names or pointers}


def _promotable(resolver: Resolver, references: Sequence[str], name: str | None) -> dict[str, Resolved]:
    """By their names on the server. A file must still freeze to its locked version."""
    found: dict[str, Resolved] = {}
    for resolved in map(resolver.resolve, references):
        entry = resolver.lock_entry(resolved)
        if resolved.path and (entry is None or entry.version_id != resolved.version.id):
            state = (
                f"has changed since it was locked as {short(entry.version_id)}"
                if entry
                else "is not in verdict.lock"
            )
            raise GateFailed(
                f"{resolved.name} {state}", hint=f"Test it, then run: verdict push {resolved.name}"
            )
        if found.setdefault(key := name_for(resolver, resolved, name), resolved) is not resolved:
            raise InputError(
                f"{found[key].name} and {resolved.name} are both called `{key}` on the server",
                hint="Promote one.",
            )
    return found
