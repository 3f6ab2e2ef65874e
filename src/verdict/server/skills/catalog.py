"""A workspace's skills. They are private; making one public is the hub's business."""

import sqlalchemy as sa

from verdict.server.calls import Call, Cursor, Row, invalid
from verdict.server.governance.tables import releases
from verdict.server.routing import BUNDLE_BODY, Routes
from verdict.server.versions import storage
from verdict.server.versions.tables import subjects
from verdict.skills.bundle import Skill
from verdict.wire.base import Page
from verdict.wire.environments import Upload, VersionInfo
from verdict.wire.sweeps import NewSkillVersion, SkillInfo

api = Routes("Skills")


def find_skill(call: Call, skill: str) -> Row:
    """By its name or its id."""
    return storage.find_subject(call, storage.CATALOG, skill, "skill")


@api("POST /skills", "write:skills", status=201, max_body=BUNDLE_BODY)
def publish_skill(call: Call, data: NewSkillVersion) -> SkillInfo:
    """It goes under the name in its SKILL.md. Nothing in it is ever run."""
    skill = storage.verified(data.version_id, data.document)
    if not isinstance(skill, Skill):
        raise invalid("version_id", "must be a skill's")
    upload = Upload(skill.name, skill.id, skill.document, data.parent_id, data.note)
    return skill_info(call, storage.add_version(call, storage.CATALOG, upload, skill.description))


@api("GET /skills", "read:skills")
def list_skills(call: Call, q: str = "", cursor: Cursor = None) -> Page[SkillInfo]:
    words = sa.func.lower(subjects.c.name + " " + subjects.c.description)
    has_words = [words.contains(word, autoescape=True) for word in q.lower()[:200].split()[:8]]
    return call.page(
        call.rows(subjects, *has_words, namespace=storage.CATALOG), cursor, lambda row: skill_info(call, row)
    )


@api("GET /skills/{skill}", "read:skills", "write:runs", "release")
def read_skill(call: Call, skill: str) -> SkillInfo:
    return skill_info(call, find_skill(call, skill))


@api("GET /skills/{skill}/versions", "read:skills")
def list_skill_versions(call: Call, skill: str, cursor: Cursor = None) -> Page[VersionInfo]:
    return storage.list_uploads(call, find_skill(call, skill), cursor)


@api("GET /skills/{skill}/versions/{version}", "read:skills")
def read_skill_version(call: Call, skill: str, version: str) -> VersionInfo:
    """`latest` passes over the candidates of amendments."""
    subject = find_skill(call, skill)
    upload = storage.find_upload(call, subject, version)
    return storage.described(subject, upload, storage.document_of(call, upload.version_id))


def skill_info(call: Call, subject: Row) -> SkillInfo:
    latest, release = storage.find_upload(call, subject, "latest"), call.first(releases, skill_id=subject.id)
    released = (release.version_id, release.id) if release else (None, None)
    return SkillInfo(subject.id, subject.name, subject.description, latest.version_id, *released)
