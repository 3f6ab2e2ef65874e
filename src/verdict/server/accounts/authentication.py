"""From a key or a browser's session to a caller. Both are stored only as hashes."""

import time
from typing import Any

import sqlalchemy as sa
from anyio import to_thread

from verdict.core.ids import sha256
from verdict.server.accounts.tables import keys, sessions
from verdict.server.calls import Caller, Site
from verdict.wire.base import ApiError

TRUST_SECONDS = 0.5
"""How long a replica goes on accepting a key that another replica has revoked."""


def hashed(secret: str) -> str:
    return sha256(secret.encode(errors="replace"))


async def authenticate(site: Site, key: str) -> Caller:
    digest, now = hashed(key), time.monotonic()
    checked_at, caller = site.callers.get(digest, (0.0, None))
    if caller is None or now - checked_at > TRUST_SECONDS:
        caller = await to_thread.run_sync(key_caller, site, key) if key else None
        if caller is None:
            hint = "Sign in with `verdict login`, or set VERDICT_HUB_KEY."
            raise ApiError(401, "unauthorized", "The key is missing, wrong or revoked", hint=hint)
        site.callers[digest] = now, caller
    return caller


def key_caller(site: Site, key: str) -> Caller | None:
    return _caller(site, sa.select(keys).where(keys.c.hash == hashed(key)))


def session_caller(site: Site, session: str) -> Caller | None:
    is_live = sessions.c.hash == hashed(session), sessions.c.expires > int(time.time())
    return _caller(site, sa.select(keys).join(sessions).where(*is_live))


def _caller(site: Site, query: sa.Select[Any]) -> Caller | None:
    with site.database.reading() as db:
        key = db.execute(query.where(keys.c.revoked_at.is_(None))).first()
    if key is None:
        return None
    return Caller(
        key.workspace,
        key.name,
        key.owner,
        frozenset(key.scopes.split()),
        key.number,
        key.account,
        key.is_operator,
    )
