"""Making, listing and deleting environments, and reading their history."""

from verdict.core.ids import random_id
from verdict.server.calls import Call, Cursor, Row, conflict
from verdict.server.environments.pointers import change_info, find_environment, move_pointer
from verdict.server.environments.tables import changes, environments, pointers
from verdict.server.routing import Routes
from verdict.server.versions.projects import READ, find_project
from verdict.wire.base import Page
from verdict.wire.environments import EnvironmentInfo, NewEnvironment, PointerChange

api = Routes("Environments")


@api("POST /projects/{project}/environments", "promote", status=201)
def create_environment(call: Call, project: str, data: NewEnvironment) -> EnvironmentInfo:
    number = find_project(call, project).number
    if call.first(environments, project=number, name=data.name):
        raise conflict("environment_exists", f"The environment `{data.name}` already exists")
    return _info(call, call.insert(environments, project=number, name=data.name, protected=data.protected))


@api("GET /projects/{project}/environments", *READ.values(), "promote")
def list_environments(call: Call, project: str, cursor: Cursor = None) -> Page[EnvironmentInfo]:
    return call.page(
        call.rows(environments, project=find_project(call, project).number),
        cursor,
        lambda row: _info(call, row),
    )


@api("GET /projects/{project}/environments/{environment}/pointers", *READ.values(), "promote")
def read_pointers(call: Call, project: str, environment: str) -> EnvironmentInfo:
    return _info(call, find_environment(call, project, environment))


@api("DELETE /projects/{project}/environments/{environment}", "promote")
def delete_environment(call: Call, project: str, environment: str) -> None:
    """Its history stays. A protected one needs an admin."""
    row, request_id = find_environment(call, project, environment), random_id("request")
    if row.protected:
        call.caller.require("admin")
    for pointer in call.all(pointers, environment=row.number):
        move_pointer(
            call,
            row,
            pointer.name,
            None,
            kind="unset",
            request_id=request_id,
            note="The environment was deleted.",
        )
    call.delete(environments, row)


@api("GET /projects/{project}/history", *READ.values(), "promote")
def read_history(
    call: Call, project: str, environment: str | None = None, name: str | None = None, cursor: Cursor = None
) -> Page[PointerChange]:
    filters = {key: value for key, value in {"environment_name": environment, "name": name}.items() if value}
    number = find_project(call, project).number
    if environment and not call.first(changes, project=number, environment_name=environment):
        find_environment(call, project, environment)
    return call.page(call.rows(changes, project=number, **filters), cursor, change_info)


def _info(call: Call, environment: Row) -> EnvironmentInfo:
    rows = sorted(call.all(pointers, environment=environment.number), key=lambda row: row.name)
    return EnvironmentInfo(
        environment.name,
        environment.protected,
        {row.name: row.version_id for row in rows},
        {row.name: row.at for row in rows},
    )
