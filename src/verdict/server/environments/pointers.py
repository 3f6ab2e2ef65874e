"""The one way that a pointer moves: together with its line of history."""

from typing import Any

from verdict.core.ids import timestamp
from verdict.server.calls import Call, Row
from verdict.server.environments.tables import changes, environments, pointers
from verdict.server.versions.projects import find_project
from verdict.wire.environments import PointerChange


def find_environment(call: Call, project: str, name: str) -> Row:
    hint = "See them with `verdict env list`, or make it with `verdict env create`."
    return call.one(
        environments, "environment", hint=hint, project=find_project(call, project).number, name=name
    )


def current_version(call: Call, environment: Row, name: str) -> str | None:
    pointer = call.first(pointers, environment=environment.number, name=name)
    return pointer.version_id if pointer else None


def move_pointer(call: Call, environment: Row, name: str, to: str | None, **change: Any) -> PointerChange:
    pointer, at = call.first(pointers, environment=environment.number, name=name), timestamp()
    if pointer:
        call.delete(pointers, pointer)
    if to:
        call.insert(pointers, environment=environment.number, name=name, version_id=to, at=at)
    row = call.insert(
        changes,
        project=environment.project,
        environment=environment.number,
        environment_name=environment.name,
        name=name,
        from_id=pointer.version_id if pointer else None,
        to_id=to,
        actor=call.caller.actor,
        at=at,
        **change,
    )
    return change_info(row)


def change_info(row: Row) -> PointerChange:
    return PointerChange(
        row.environment_name,
        row.name,
        row.kind,
        row.from_id,
        row.to_id,
        row.actor,
        row.note,
        row.override,
        row.at,
    )
