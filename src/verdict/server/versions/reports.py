"""The numbers of runs and comparisons, kept beside their versions."""

import msgspec

from verdict.core.ids import timestamp
from verdict.server.calls import Call, Cursor, Row, invalid, not_found
from verdict.server.routing import RUBRIC_BODY, Routes
from verdict.server.versions import storage
from verdict.server.versions.projects import find_project
from verdict.server.versions.tables import reports, subjects
from verdict.skills.versions import kind_of
from verdict.wire.base import Page
from verdict.wire.environments import Upload
from verdict.wire.reports import NewReport, Report

api = Routes("Reports")


@api("POST /projects/{project}/reports", "report", status=201, max_body=RUBRIC_BODY)
def add_report(call: Call, project: str, data: NewReport) -> Report:
    """Reporting the same run again changes nothing."""
    number, run = find_project(call, project).number, data.run
    if kind_of(run.version_id) != "rubric":
        raise invalid("run.version_id", "only a rubric's runs are reported")
    subject = call.first(subjects, namespace=number, name=data.name)
    if not storage.has_upload(call, subject, run.version_id):
        if data.document is None:
            raise not_found("version", f"{data.name}@{run.version_id}")
        parent_id = data.comparison.base.version_id if data.comparison else None
        storage.add_upload(
            call,
            number,
            Upload(data.name, run.version_id, data.document, parent_id),
            is_aside=data.is_base and subject is not None,
        )
    base = data.comparison.base if data.comparison else None
    identity = {"project": number, "run_id": run.run_id, "base_run_id": base.run_id if base else ""}
    if earlier := call.first(reports, **identity):
        return _decoded(earlier)
    report = Report(run, data.comparison, data.provenance, call.caller.actor, timestamp())
    call.record(
        reports,
        report,
        **identity,
        version_id=run.version_id,
        base_version_id=base.version_id if base else "",
    )
    return report


@api("GET /projects/{project}/versions/{version_id}/reports", "read:rubrics")
def list_reports(call: Call, project: str, version_id: str, cursor: Cursor = None) -> Page[Report]:
    return call.page(
        call.rows(reports, project=find_project(call, project).number, version_id=version_id),
        cursor,
        _decoded,
    )


def latest_report(call: Call, project: int, version_id: str, **more: str) -> Report | None:
    row = call.first(reports, project=project, version_id=version_id, **more)
    return _decoded(row) if row else None


def reports_of(call: Call, project: int, version_id: str, base_version_id: str | None = None) -> list[Report]:
    """The oldest first."""
    against = {"base_version_id": base_version_id} if base_version_id else {}
    return list(map(_decoded, call.all(reports, project=project, version_id=version_id, **against)))


def _decoded(row: Row) -> Report:
    return msgspec.json.decode(row.body, type=Report)
