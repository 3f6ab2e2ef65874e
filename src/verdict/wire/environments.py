"""Projects, versions, environments and their history."""

from typing import Annotated, Literal

from msgspec import Meta, Struct, field

from verdict.rubrics.changes import Change
from verdict.wire.base import Count, Id, Name, Note, RequestBody, VersionId
from verdict.wire.reports import CaseFile, Report


class NewProject(RequestBody):
    name: Name


class ProjectInfo(Struct):
    name: str
    created_at: str


class Upload(RequestBody):
    name: Name
    version_id: VersionId
    document: str
    """The canonical text. The server freezes it again."""
    parent_id: VersionId | None = None
    note: Note | None = None


class Subject(Struct):
    """A rubric, a skill or a challenge, under the name that its versions share."""

    id: str
    name: str
    kind: str
    description: str


class VersionInfo(Struct, omit_defaults=True):
    name: str
    version_id: str
    parent_id: str | None
    note: str | None
    actor: str
    at: str
    document: str | None = None


class NewEnvironment(RequestBody):
    name: Name
    protected: bool = False


class EnvironmentInfo(Struct):
    name: str
    protected: bool
    pointers: dict[str, str]
    """From each name to its version."""
    since: dict[str, str]


class Running(Struct):
    """What a service polls."""

    pointers: dict[str, str]
    documents: dict[str, str]
    """By version id."""


class Move(RequestBody):
    name: Name
    to: VersionId
    expected: VersionId | None
    """Where the pointer was when the user saw it; null if it was unset."""


class Wish(RequestBody):
    pointers: Annotated[dict[Name, VersionId], Meta(min_length=1, max_length=200)]


class MovePreview(Struct):
    name: str
    from_: str | None = field(name="from")
    to: str
    changes: list[Change]
    before: Report | None
    after: Report | None
    refusal: str | None = None
    """Why a protected environment would not take it."""
    undoes: int | None = None
    """For a rollback, the change that it takes back."""


class Promotion(RequestBody):
    request_id: Id
    """Sending the same one again applies nothing more."""
    moves: Annotated[list[Move], Meta(min_length=1, max_length=200)]
    note: Note | None = None
    override: bool = False


class Rollback(RequestBody):
    request_id: Id
    name: Name
    expected: VersionId | None
    undoes: Count
    note: Note | None = None


class Removal(RequestBody):
    request_id: Id
    name: Name
    expected: VersionId
    note: Note | None = None


class NamedCaseFile(RequestBody):
    case_file: CaseFile
    """Its path from the root of its project."""


class CaseFileRecord(Struct):
    """The file on which a protected environment needs the next version compared."""

    case_file: str
    labelled: dict[str, int]
    """By criterion, how many labelled cases it had."""
    actor: str
    at: str


class PointerChange(Struct):
    environment: str
    name: str
    kind: Literal["promote", "rollback", "unset"]
    from_: str | None = field(name="from")
    to: str | None
    actor: str
    note: str | None
    override: bool
    at: str
