"""Publishing, withdrawing, and reading what is public."""

from typing import Any

import msgspec
import sqlalchemy as sa

from verdict.core.ids import random_id, timestamp
from verdict.server.calls import Call, Cursor, Row, conflict, not_found
from verdict.server.hub.cards import preview_of
from verdict.server.hub.tables import publications
from verdict.server.routing import BUNDLE_BODY, Routes, public_limit
from verdict.wire.base import ApiError, Page
from verdict.wire.hub import Approved, Card, Draft, Preview, Publication

api = Routes("Hub")

# Without the card itself, which may be a whole skill.
_LISTED = sa.select(*(column for column in publications.c if column.name != "card"))


@api("POST /hub/previews", "publish", "write:skills", max_body=BUNDLE_BODY, writes=False)
def preview(call: Call, data: Draft) -> Preview:
    """Exactly what would become public. Nothing is stored."""
    return preview_of(call, data)


@api("POST /hub/publications", "publish", "write:skills", status=201, max_body=BUNDLE_BODY)
def publish(call: Call, data: Approved) -> Publication:
    shown = preview_of(call, data.draft)
    card = shown.card
    if shown.digest != data.digest:
        raise conflict("preview_changed", "This is not what the approved preview showed", "Preview it again.")
    for earlier in call.db.execute(_LISTED.filter_by(owner=card.owner, slug=card.slug)):
        if earlier.taken_down:
            raise ApiError(403, "taken_down", f"An admin took {card.owner}/{card.slug} down")
        if earlier.kind != card.kind:
            raise conflict(
                "name_taken", f"{card.owner}/{card.slug} is a {earlier.kind}", "Choose another slug."
            )
        if earlier.version_id == card.version_id and not earlier.withdrawn_at:
            if earlier.digest == shown.digest:
                return _info(earlier)
            raise conflict(
                "already_published",
                f"This version is public as {earlier.id}",
                "To change its card, withdraw that first.",
            )
    listed = {
        name: getattr(card, name)
        for name in ("kind", "owner", "slug", "version_id", "parent", "title", "description", "license")
    }
    words = f"{card.owner}/{card.slug} {card.title} {card.description}".casefold()
    body = msgspec.json.encode(card).decode()
    row = call.insert(
        publications,
        id=random_id("pub"),
        publisher=call.workspace,
        words=words,
        digest=shown.digest,
        published_at=timestamp(),
        card=body,
        **listed,
    )
    _mark_latest(call, row)
    return _info(row)


@api("GET /hub/publications", "publish", "write:skills")
def list_publications(call: Call, cursor: Cursor = None) -> Page[Publication]:
    """The workspace's own, withdrawn ones too."""
    return call.page(
        _LISTED.where(
            (publications.c.publisher == call.workspace) | (publications.c.owner == call.caller.owner)
        ),
        cursor,
        _info,
    )


@api("DELETE /hub/publications/{publication_id}", "publish", "write:skills")
def withdraw(call: Call, publication_id: str) -> None:
    """Its content is erased. The server's first admin may take anyone's down."""
    row = call.db.execute(_LISTED.filter_by(id=publication_id)).first()
    is_ours = row is not None and (row.publisher == call.workspace or row.owner == call.caller.owner)
    if row is None or not (is_ours or call.caller.is_operator):
        raise not_found("publication", publication_id)
    call.caller.require("publish" if row.kind == "rubric" else "write:skills")
    if not row.withdrawn_at:
        call.update(publications, row, withdrawn_at=timestamp(), taken_down=not is_ours, card="")
        _mark_latest(call, row)


@api("GET /hub/cards", public=public_limit)
def search(call: Call, q: str = "", kind: str | None = None, cursor: Cursor = None) -> Page[Publication]:
    """The latest version of each card and public skill that has every word of `q`."""
    has_words = [
        publications.c.words.contains(word, autoescape=True) for word in q.casefold()[:200].split()[:8]
    ]
    query = _LISTED.where(*has_words).filter_by(is_latest=True, **({"kind": kind} if kind else {}))
    return call.page(query, cursor, _info, size=30)


@api("GET /hub/cards/{owner}/{slug}", public=public_limit)
def read_card(call: Call, owner: str, slug: str, version: str | None = None) -> Card:
    """A withdrawn card answers 410."""
    is_version = [publications.c.version_id.startswith(version, autoescape=True)] if version else []
    rows = call.db.execute(
        _LISTED.where(*is_version).filter_by(owner=owner, slug=slug).order_by(publications.c.number.desc())
    ).all()
    live = [row for row in rows if not row.withdrawn_at]
    if not rows or (version and len(live) > 1):
        raise not_found("card", f"{owner}/{slug}" + (f"@{version}" if version else ""))
    if not live:
        raise ApiError(410, "withdrawn", f"{owner}/{slug} was withdrawn")
    return msgspec.json.decode(call.one(publications, "card", number=live[0].number).card, type=Card)


def related(call: Call, *conditions: Any, **equal: str) -> list[Publication]:
    return call.page(_LISTED.where(*conditions).filter_by(withdrawn_at=None, **equal), None, _info).items


def _mark_latest(call: Call, row: Row) -> None:
    same_card = publications.c.owner == row.owner, publications.c.slug == row.slug
    latest = call.db.scalar(
        sa.select(sa.func.max(publications.c.number)).where(*same_card, publications.c.withdrawn_at.is_(None))
    )
    call.db.execute(
        publications.update().where(*same_card).values(is_latest=publications.c.number == (latest or 0))
    )


def _info(row: Row) -> Publication:
    return Publication(
        row.id,
        row.kind,
        row.owner,
        row.slug,
        row.version_id,
        row.title,
        row.description,
        row.license,
        row.published_at,
        row.withdrawn_at,
    )
