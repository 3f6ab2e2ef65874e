"""Publications: a rubric's card, or a public skill."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, field

from verdict.core.document import spell_location
from verdict.core.errors import InputError
from verdict.rubrics.canonical import fields_in
from verdict.rubrics.schema import Rubric
from verdict.rubrics.validation import written_judges
from verdict.wire.base import Id, RequestBody, VersionId
from verdict.wire.reports import RunNumbers

Slug = Annotated[str, Meta(pattern="^[a-z0-9]+(-[a-z0-9]+)*(?!\\n)$", max_length=64)]

_NOT_ON_A_CARD = ("baseUrl", "url", "headers", "apiKeyEnv")


class PublicInput(RequestBody):
    type: Literal["text", "json"]
    text: str | None = None
    data: Any = None
    label: Id | None = None
    tags: list[Id] = field(default_factory=list)


class PublicCase(RequestBody):
    id: Id
    inputs: Annotated[list[PublicInput], Meta(min_length=1, max_length=32)]
    expected: dict[str, bool | str | float] = field(default_factory=dict)


class PublicRun(RequestBody):
    numbers: RunNumbers
    all_cases_public: bool


class Draft(RequestBody):
    slug: Slug
    license: Id
    version_id: VersionId
    document: str
    parent_id: VersionId | None = None
    parent_ref: Id | None = None
    """`owner/slug` of the publication that it was forked from."""
    cases: Annotated[list[PublicCase], Meta(max_length=500)] = field(default_factory=list)
    runs: Annotated[list[PublicRun], Meta(max_length=20)] = field(default_factory=list)


class CardNumbers(Struct):
    models: list[str]
    cases: int
    errors: int
    agreed: int
    of: int
    all_cases_public: bool


class Card(Struct):
    """Exactly what is, or would be, public."""

    kind: Literal["rubric", "skill"]
    owner: str
    slug: str
    license: str
    title: str
    description: str
    version_id: str
    document: str
    parent: str | None
    """The reference of the publication that it was forked from."""
    cases: list[PublicCase]
    numbers: list[CardNumbers]

    @property
    def ref(self) -> str:
        return f"{self.owner}/{self.slug}@{self.version_id}"


class Preview(Struct):
    card: Card
    digest: str


class Approved(RequestBody):
    draft: Draft
    digest: Id
    """Of the preview that the user saw."""


class Publication(Struct):
    publication_id: str
    kind: str
    owner: str
    slug: str
    version_id: str
    title: str
    description: str
    license: str
    published_at: str
    withdrawn_at: str | None

    @property
    def ref(self) -> str:
        return f"{self.owner}/{self.slug}@{self.version_id}"


def require_portable(rubric: Rubric) -> None:
    """A stranger will run a card, so it may not say where cases go or which key goes with them."""
    for at, judge in written_judges(rubric):
        if key := next((key for key in fields_in(judge) if key in _NOT_ON_A_CARD), None):
            raise InputError(
                f"A card cannot carry `{spell_location((*at, key))}`", hint="Its author must remove that key."
            )
