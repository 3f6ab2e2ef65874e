"""Projects and their versions."""

import sqlalchemy as sa

from verdict.core.ids import timestamp
from verdict.server.calls import Call, Cursor, Row, conflict
from verdict.server.environments.tables import environments, pointers
from verdict.server.routing import BUNDLE_BODY, Routes
from verdict.server.versions import storage
from verdict.server.versions.tables import projects, subjects, uploads
from verdict.skills.versions import kind_of
from verdict.wire.base import Page, Scope
from verdict.wire.environments import NewProject, ProjectInfo, Subject, Upload, VersionInfo

READ: dict[str, Scope] = {"rubric": "read:rubrics", "skill": "read:skills"}
WRITE: dict[str, Scope] = {"rubric": "write:rubrics", "skill": "write:skills"}

api = Routes("Versions")


def find_project(call: Call, name: str) -> Row:
    return call.one(
        projects,
        "project",
        hint="See them with `verdict project list`, or make it with `verdict project create`.",
        name=name,
    )


@api("POST /projects", *WRITE.values(), status=201)
def create_project(call: Call, data: NewProject) -> ProjectInfo:
    if call.first(projects, name=data.name):
        raise conflict("project_exists", f"The project `{data.name}` already exists")
    return _info(call.insert(projects, name=data.name, created_at=timestamp()))


@api("GET /projects", *READ.values())
def list_projects(call: Call, cursor: Cursor = None) -> Page[ProjectInfo]:
    return call.page(call.rows(projects), cursor, _info)


@api("DELETE /projects/{project}", "admin")
def delete_project(call: Call, project: str) -> None:
    """With its versions, reports and history. Refused while an environment runs anything."""
    row = find_project(call, project)
    if running := _running(call, row):
        raise conflict(
            "in_use", f"`{project}` is still running in {running}", "Delete its environments first."
        )
    is_ours = subjects.c.workspace == call.workspace, subjects.c.namespace == row.number
    version_ids = list(call.db.scalars(sa.select(uploads.c.version_id).join(subjects).where(*is_ours)))
    call.db.execute(subjects.delete().where(*is_ours))
    call.delete(projects, row)
    storage.drop_unused_documents(call, version_ids)


@api("POST /projects/{project}/versions", *WRITE.values(), status=201, max_body=BUNDLE_BODY, activity="push")
def upload_version(call: Call, project: str, data: Upload) -> VersionInfo:
    namespace = find_project(call, project).number
    call.caller.require(WRITE.get(kind_of(data.version_id), "admin"))
    subject = storage.add_upload(call, namespace, data)
    return storage.described(subject, storage.find_upload(call, subject, data.version_id))


@api("GET /projects/{project}/names", *READ.values())
def list_names(call: Call, project: str, cursor: Cursor = None) -> Page[Subject]:
    kinds = [kind for kind, scope in READ.items() if call.caller.may(scope)]
    query = call.rows(subjects, subjects.c.kind.in_(kinds), namespace=find_project(call, project).number)
    return call.page(query, cursor, storage.subject_info)


@api("GET /projects/{project}/names/{name}/versions", *READ.values())
def list_versions(call: Call, project: str, name: str, cursor: Cursor = None) -> Page[VersionInfo]:
    return storage.list_uploads(call, _subject(call, project, name, READ), cursor)


@api("GET /projects/{project}/names/{name}/versions/{version}", *READ.values())
def read_version(call: Call, project: str, name: str, version: str) -> VersionInfo:
    """`version` is `latest`, an id or a prefix of one."""
    subject = _subject(call, project, name, READ)
    upload = storage.find_upload(call, subject, version)
    return storage.described(subject, upload, storage.document_of(call, upload.version_id))


@api("DELETE /projects/{project}/names/{name}/versions/{version}", *WRITE.values())
def delete_version(call: Call, project: str, name: str, version: str) -> None:
    upload = storage.find_upload(call, _subject(call, project, name, WRITE), version)
    if running := _running(call, find_project(call, project), name=name, version_id=upload.version_id):
        raise conflict(
            "in_use",
            f"{upload.version_id} is running in {running}",
            "Promote another version there, or unset it.",
        )
    call.delete(uploads, upload)
    storage.drop_unused_documents(call, [upload.version_id])


def _subject(call: Call, project: str, name: str, scopes: dict[str, Scope]) -> Row:
    subject = storage.find_subject(call, find_project(call, project).number, name)
    call.caller.require(scopes[subject.kind])
    return subject


def _running(call: Call, project: Row, **pointer: str) -> str:
    matching = [pointers.c[column] == value for column, value in pointer.items()]
    query = (
        sa.select(environments.c.name)
        .join(pointers)
        .where(environments.c.project == project.number, *matching)
    )
    return ", ".join(call.db.scalars(query.distinct()))


def _info(row: Row) -> ProjectInfo:
    return ProjectInfo(row.name, row.created_at)
