"""Projects, versions and environments in the browser."""

from litestar import Response

from verdict.core.ids import random_id
from verdict.rubrics.versions import RubricVersion, render
from verdict.server.browsing import Pages, Visit, redirect
from verdict.server.environments import catalog, promotions
from verdict.server.versions import projects, reports, storage
from verdict.server.versions.tables import uploads
from verdict.skills.versions import changes_between, decode_version
from verdict.wire.environments import Promotion, Rollback, Wish

page = Pages()


@page("GET /")
def home(visit: Visit) -> Response[str]:
    may_read = visit.call.caller.may(*projects.READ.values())
    return visit.page(
        "projects", projects=projects.list_projects(visit.call, visit.cursor) if may_read else None
    )


@page("GET /projects/{project}")
def project(visit: Visit) -> Response[str]:
    call, name = visit.call, visit.path["project"]
    return visit.page(
        "project",
        project=name,
        names=projects.list_names(call, name, visit.cursor),
        environments=catalog.list_environments(call, name).items[::-1],
        history=catalog.read_history(call, name).items[:10],
    )


@page("GET /projects/{project}/history")
def history(visit: Visit) -> Response[str]:
    name = visit.path["project"]
    return visit.page(
        "history", project=name, history=catalog.read_history(visit.call, name, cursor=visit.cursor)
    )


@page("GET /projects/{project}/names/{name}")
def versions(visit: Visit) -> Response[str]:
    call, project, name = visit.call, visit.path["project"], visit.path["name"]
    listed, number = (
        projects.list_versions(call, project, name, visit.cursor),
        projects.find_project(call, project).number,
    )
    return visit.page(
        "versions",
        **visit.path,
        versions=listed,
        reports={
            each.version_id: reports.latest_report(call, number, each.version_id) for each in listed.items
        },
        environments=catalog.list_environments(call, project).items,
    )


@page("GET /projects/{project}/names/{name}/{version}")
def version(visit: Visit) -> Response[str]:
    call, project, name = visit.call, visit.path["project"], visit.path["name"]
    info = projects.read_version(call, project, name, visit.path["version"])
    content = decode_version(info.version_id, info.document or "")
    subject = storage.find_subject(call, projects.find_project(call, project).number, name)
    is_older = uploads.c.number < storage.find_upload(call, subject, info.version_id).number
    earlier = call.first(uploads, subject=subject.number, version_id=info.parent_id) or call.first(
        uploads, is_older, subject=subject.number
    )
    is_rubric = isinstance(content, RubricVersion)
    return visit.page(
        "version",
        project=project,
        name=name,
        info=info,
        files={f"{name}.yaml": render(content.rubric)}
        if isinstance(content, RubricVersion)
        else content.files,
        earlier=earlier and earlier.version_id,
        changes=changes_between(storage.version_of(call, earlier.version_id), content) if earlier else [],
        reports=reports.list_reports(call, project, info.version_id).items if is_rubric else [],
        environments=catalog.list_environments(call, project).items[::-1],
    )


@page("GET /projects/{project}/move")
def confirm_move(visit: Visit) -> Response[str]:
    call, project, query = visit.call, visit.path["project"], visit.query
    environment, name = query.get("environment", ""), query.get("name", "")
    if "to" in query:
        (preview,) = promotions.preview_promotion(
            call, project, environment, visit.request(Wish, pointers={name: query["to"]})
        )
    else:
        preview = promotions.preview_rollback(call, project, environment, name)
    return visit.page(
        "move", project=project, environment=environment, move=preview, request_id=random_id("request")
    )


@page("POST /projects/{project}/move")
def move(visit: Visit) -> Response[str]:
    call, project = visit.call, visit.path["project"]
    form = {
        key: visit.form.get(key) or None for key in ("name", "to", "expected", "undoes", "request_id", "note")
    }
    environment, shared = (
        visit.form.get("environment", ""),
        {key: form.pop(key) for key in ("request_id", "note")},
    )
    if undoes := form.pop("undoes"):
        del form["to"]
        promotions.roll_back(
            call, project, environment, visit.request(Rollback, **shared, **form, undoes=undoes)
        )
    else:
        promotions.promote(
            call,
            project,
            environment,
            visit.request(Promotion, **shared, moves=[form], override="override" in visit.form),
        )
    return redirect(f"/projects/{project}")
