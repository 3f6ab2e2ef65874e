"""Promoting, rolling back and unsetting. Each names the state that the user saw, and applies whole or not at all."""

from collections.abc import Mapping

import sqlalchemy as sa

from verdict.core.ids import timestamp
from verdict.core.text import quoted
from verdict.server.calls import Call, Row, conflict, invalid, not_found
from verdict.server.environments.admission import (
    Admission,
    keep_record,
    last_version,
    weigh_evidence,
)
from verdict.server.environments.pointers import change_info, current_version, find_environment, move_pointer
from verdict.server.environments.tables import changes
from verdict.server.routing import Routes
from verdict.server.versions.reports import latest_report
from verdict.server.versions.storage import has_upload, version_of
from verdict.server.versions.tables import subjects
from verdict.skills.versions import changes_between
from verdict.wire.environments import (
    CaseFileRecord,
    MovePreview,
    NamedCaseFile,
    PointerChange,
    Promotion,
    Removal,
    Rollback,
    Wish,
)

HERE = "/projects/{project}/environments/{environment}"

api = Routes("Promotions")


@api(f"POST {HERE}/promotion-previews", "promote", writes=False)
def preview_promotion(call: Call, project: str, environment: str, data: Wish) -> list[MovePreview]:
    row = find_environment(call, project, environment)
    previews = []
    for name, to in data.pointers.items():
        _require_uploaded(call, row, name, to)
        previews.append(preview := _preview(call, row, name, to))
        if row.protected and preview.from_ != to:
            preview.refusal = weigh_evidence(call, row, name, to).refusal
    return previews


@api(f"POST {HERE}/promotions", "promote", activity="promotion")
def promote(call: Call, project: str, environment: str, data: Promotion) -> list[PointerChange]:
    """409 `pointer_conflict` says where the pointers are now."""
    row = find_environment(call, project, environment)
    if len({move.name for move in data.moves}) < len(data.moves):
        raise invalid("moves", "a name is given twice")
    moves = [move for move in data.moves if move.to != move.expected]
    if applied := _already_applied(
        call, row, data.request_id, {move.name: move.expected for move in moves}, {m.to for m in moves}
    ):
        return applied
    _require_unmoved(call, row, {move.name: move.expected for move in data.moves})
    if data.override:
        call.caller.require("admin")
        if not (data.note or "").strip():
            raise invalid("note", "an override needs one", "Say why with --note.")
    made = []
    for move in moves:
        _require_uploaded(call, row, move.name, move.to)
        refusal, record = weigh_evidence(call, row, move.name, move.to) if row.protected else Admission(None)
        if refusal and not data.override:
            raise conflict(
                "evidence_required",
                f"`{environment}` is protected. {refusal}",
                "An admin can go ahead with --override --note WHY.",
            )
        if record:
            keep_record(call, row, move.name, move.to, record)
        made.append(
            move_pointer(
                call,
                row,
                move.name,
                move.to,
                kind="promote",
                request_id=data.request_id,
                note=data.note,
                override=bool(refusal),
            )
        )
    return made


@api(f"GET {HERE}/rollback-previews/{{name}}", "promote")
def preview_rollback(call: Call, project: str, environment: str, name: str) -> MovePreview:
    row = find_environment(call, project, environment)
    undone = _latest_standing(call, row, name)
    preview = _preview(call, row, name, undone.from_id)
    preview.undoes = undone.number
    return preview


@api(f"POST {HERE}/rollbacks", "promote")
def roll_back(call: Call, project: str, environment: str, data: Rollback) -> list[PointerChange]:
    """Undoes the latest change that is not yet undone. A protected environment always allows it."""
    row = find_environment(call, project, environment)
    if applied := _already_applied(call, row, data.request_id, {data.name: data.expected}):
        return applied
    _require_unmoved(call, row, {data.name: data.expected})
    undone = _latest_standing(call, row, data.name)
    if undone.number != data.undoes:
        raise conflict(
            "pointer_conflict",
            f"The history of `{data.name}` has moved on, so nothing was applied",
            pointers={data.name: data.expected},
        )
    return [
        move_pointer(
            call,
            row,
            data.name,
            undone.from_id,
            kind="rollback",
            request_id=data.request_id,
            note=data.note,
            undoes=undone.number,
        )
    ]


@api(f"POST {HERE}/removals", "promote")
def unset(call: Call, project: str, environment: str, data: Removal) -> list[PointerChange]:
    """A protected environment needs an admin."""
    row = find_environment(call, project, environment)
    if row.protected:
        call.caller.require("admin")
    if applied := _already_applied(call, row, data.request_id, {data.name: data.expected}):
        return applied
    _require_unmoved(call, row, {data.name: data.expected})
    return [
        move_pointer(call, row, data.name, None, kind="unset", request_id=data.request_id, note=data.note)
    ]


@api(f"POST {HERE}/case-files/{{name}}", "admin")
def name_case_file(
    call: Call, project: str, environment: str, name: str, data: NamedCaseFile
) -> CaseFileRecord:
    """Names the file on which a protected environment needs the next version compared, whatever its size was."""
    row = find_environment(call, project, environment)
    if not row.protected or (running := last_version(call, row, name)) is None:
        raise conflict(
            "no_evidence_needed", f"`{environment}` is not protected, or has never run {quoted(name)}"
        )
    keep_record(
        call, row, name, running, record := CaseFileRecord(data.case_file, {}, call.caller.actor, timestamp())
    )
    return record


def _preview(call: Call, environment: Row, name: str, to: str) -> MovePreview:
    current, project = current_version(call, environment, name), environment.project
    if current is None:
        return MovePreview(name, None, to, [], None, latest_report(call, project, to))
    after = latest_report(call, project, to, base_version_id=current) or latest_report(call, project, to)
    edits = changes_between(version_of(call, current), version_of(call, to))
    return MovePreview(name, current, to, edits, latest_report(call, project, current), after)


def _already_applied(
    call: Call,
    environment: Row,
    request_id: str,
    expected: Mapping[str, str | None],
    targets: set[str] | None = None,
) -> list[PointerChange]:
    rows = call.all(changes, environment=environment.number, request_id=request_id)
    is_same = {row.name: row.from_id for row in rows} == expected and targets in (
        None,
        {row.to_id for row in rows},
    )
    if rows and not is_same:
        raise conflict("request_reused", "That request_id was used for another change")
    return list(map(change_info, rows))


def _require_unmoved(call: Call, environment: Row, expected: Mapping[str, str | None]) -> None:
    now = {name: current_version(call, environment, name) for name in expected}
    if moved := [
        f"`{name}` is now {f'at {at}' if at else 'unset'}" for name, at in now.items() if at != expected[name]
    ]:
        message = f"Someone else changed `{environment.name}`, so nothing was applied: {', '.join(moved)}"
        raise conflict("pointer_conflict", message, "Look at the new state, then try again.", pointers=now)


def _is_uploaded(call: Call, environment: Row, name: str, version_id: str) -> bool:
    return has_upload(call, call.first(subjects, namespace=environment.project, name=name), version_id)


def _require_uploaded(call: Call, environment: Row, name: str, version_id: str) -> None:
    if not _is_uploaded(call, environment, name, version_id):
        error = not_found("version", f"{name}@{version_id}", "Upload it with `verdict push`.")
        error.details["name"] = name
        raise error


def _latest_standing(call: Call, environment: Row, name: str) -> Row:
    later = changes.alias()
    is_standing = changes.c.kind != "rollback", ~sa.exists().where(later.c.undoes == changes.c.number)
    change = call.first(changes, *is_standing, environment=environment.number, name=name)
    if change is None or change.from_id is None:
        raise conflict(
            "nothing_to_roll_back",
            f"`{environment.name}` ran no version of `{name}` just before this one",
            "Promote the version that you want, or stop running it with `verdict env unset`.",
        )
    if not _is_uploaded(call, environment, name, change.from_id):
        raise conflict(
            "version_deleted",
            f"The version to go back to, {change.from_id}, was deleted",
            "Push it again, or promote another.",
        )
    return change
