"""Keeping versions under a name: in a project, in the skill catalog, or among the challenges."""

import sqlalchemy as sa

from verdict.core.ids import random_id, timestamp
from verdict.server.calls import Call, Row, blaming, conflict, invalid, not_found
from verdict.server.versions.tables import subjects, uploads, versions
from verdict.skills.bundle import Skill
from verdict.skills.versions import Version, decode_version, kind_of
from verdict.wire.base import Page
from verdict.wire.credentials import require_shareable
from verdict.wire.environments import Subject, Upload, VersionInfo

CATALOG = -1
CHALLENGES = -2


def verified(version_id: str, document: str) -> Version:
    """The server trusts no id: it freezes every document again."""
    if kind_of(version_id) == "challenge":
        raise invalid("version_id", "must be a rubric's or a skill's")
    with blaming("document"):
        version = decode_version(version_id, document)
        require_shareable(version, "the upload")
    return version


def add_upload(call: Call, namespace: int, upload: Upload, *, is_aside: bool = False) -> Row:
    version = verified(upload.version_id, upload.document)
    description = version.description if isinstance(version, Skill) else version.rubric.name or ""
    return add_version(
        call,
        namespace,
        Upload(upload.name, version.id, version.document, upload.parent_id, upload.note),
        description,
        is_aside=is_aside,
    )


def add_version(
    call: Call, namespace: int, upload: Upload, description: str, *, is_aside: bool = False
) -> Row:
    """Makes it the subject's latest version, also when it was there before. Returns the subject."""
    kind, description = kind_of(upload.version_id), description.replace("\0", "")[:1024]
    subject = call.first(subjects, namespace=namespace, name=upload.name)
    if subject is None:
        subject = call.insert(
            subjects,
            id=random_id(kind),
            namespace=namespace,
            name=upload.name,
            kind=kind,
            description=description,
        )
    elif subject.kind != kind:
        raise conflict(
            "name_taken", f"`{upload.name}` is the name of a {subject.kind}", "Choose another with --name."
        )
    elif subject.description != description:
        subject = call.update(subjects, subject, description=description)
    keep_document(call, upload.version_id, upload.document)
    earlier = call.first(uploads, subject=subject.number, version_id=upload.version_id)
    if earlier and earlier == call.first(uploads, subject=subject.number, is_aside=False):
        return subject
    values = {
        "parent_id": upload.parent_id,
        "note": upload.note,
        "actor": call.caller.actor,
        "at": timestamp(),
    }
    if earlier:
        call.delete(uploads, earlier)
        values |= {"parent_id": earlier.parent_id, "note": upload.note or earlier.note}
    call.insert(uploads, subject=subject.number, version_id=upload.version_id, is_aside=is_aside, **values)
    return subject


def keep_document(call: Call, version_id: str, document: str) -> None:
    if not call.db.scalar(call.rows(versions, id=version_id).with_only_columns(versions.c.number)):
        call.insert(versions, id=version_id, document=document)


def drop_unused_documents(call: Call, version_ids: list[str]) -> None:
    is_used = sa.exists().where(uploads.c.workspace == call.workspace, uploads.c.version_id == versions.c.id)
    for start in range(0, len(version_ids), 500):
        is_listed = versions.c.id.in_(version_ids[start : start + 500])
        call.db.execute(versions.delete().where(versions.c.workspace == call.workspace, is_listed, ~is_used))


def find_subject(call: Call, namespace: int, name: str, what: str = "rubric or skill") -> Row:
    """By its name or its id."""
    found = call.first(subjects, namespace=namespace, name=name) or call.first(
        subjects, namespace=namespace, id=name
    )
    if found is None:
        raise not_found(what, name)
    return found


def has_upload(call: Call, subject: Row | None, version_id: str) -> bool:
    return bool(subject and call.first(uploads, subject=subject.number, version_id=version_id))


def find_upload(call: Call, subject: Row, reference: str) -> Row:
    """By `latest`, an id, or a prefix that only one id has."""
    if reference == "latest":
        found = [call.first(uploads, subject=subject.number, is_aside=False)]
    else:
        is_match = uploads.c.version_id.between(reference, reference + "z")
        found = list(call.db.execute(call.rows(uploads, is_match, subject=subject.number).limit(2)))
    if len(found) > 1:
        raise invalid("version", f"`{reference}` starts more than one id", "Give more of it.")
    if not found or found[0] is None:
        raise not_found("version", f"{subject.name}@{reference}")
    return found[0]


def document_of(call: Call, version_id: str) -> str:
    return str(call.one(versions, "version", id=version_id).document)


def version_of(call: Call, version_id: str) -> Version:
    return decode_version(version_id, document_of(call, version_id))


def list_uploads(call: Call, subject: Row, cursor: int | None) -> Page[VersionInfo]:
    return call.page(call.rows(uploads, subject=subject.number), cursor, lambda row: described(subject, row))


def described(subject: Row, upload: Row, document: str | None = None) -> VersionInfo:
    return VersionInfo(
        subject.name, upload.version_id, upload.parent_id, upload.note, upload.actor, upload.at, document
    )


def subject_info(row: Row) -> Subject:
    return Subject(row.id, row.name, row.kind, row.description)
