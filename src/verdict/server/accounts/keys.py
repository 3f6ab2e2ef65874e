"""Keys, and the workspaces that they open."""

import logging
import secrets
from collections.abc import Iterable
from typing import Any

import sqlalchemy as sa

from verdict.core.ids import random_id, timestamp
from verdict.server.accounts.authentication import hashed
from verdict.server.accounts.tables import keys, workspaces
from verdict.server.calls import Call, Caller, Cursor, Row, Site, not_found
from verdict.server.routing import Routes
from verdict.wire.accounts import Identity, Key, NewKey
from verdict.wire.base import ApiError, Page

FIRST_WORKSPACE = "default"

api = Routes("Keys")


@api("GET /me")
def identify(call: Call) -> Identity:
    caller = call.caller
    return Identity(
        call.one(keys, "key", number=caller.key).id,
        caller.actor,
        caller.workspace,
        caller.owner,
        caller.listed_scopes,
    )


@api("POST /keys", "admin", status=201)
def create_key(call: Call, data: NewKey) -> Key:
    """Only the server's first admin may name another workspace, which is made if it is new."""
    workspace = _chosen(call, data.workspace)
    if not call.first(workspaces, name=workspace):
        call.insert(workspaces, name=workspace, may_use_models=True, created_at=timestamp())
    return issue_key(call, workspace, data.name, data.scopes, owner=workspace, account=call.caller.account)


@api("GET /keys", "admin")
def list_keys(call: Call, workspace: str | None = None, cursor: Cursor = None) -> Page[Key]:
    return call.page(sa.select(keys).filter_by(workspace=_chosen(call, workspace)), cursor, _described)


@api("DELETE /keys/{key_id}", "admin")
def revoke_key(call: Call, key_id: str) -> None:
    key = call.db.execute(sa.select(keys).filter_by(id=key_id)).first()
    if key is None or not (call.caller.is_operator or key.workspace == call.workspace):
        raise not_found("key", key_id)
    if key.is_operator and not call.caller.is_operator:
        raise ApiError(403, "forbidden", "Only the server's first admin may revoke that key")
    revoke(call, keys.c.number == key.number)


def revoke(call: Call, *conditions: Any) -> None:
    call.db.execute(
        keys.update().where(keys.c.revoked_at.is_(None), *conditions).values(revoked_at=timestamp())
    )
    call.after_commit.append(call.site.callers.clear)


def issue_key(
    call: Call, workspace: str, name: str, scopes: Iterable[str], secret: str | None = None, **more: Any
) -> Key:
    secret = secret or f"vk_{secrets.token_urlsafe(32)}"
    values = {"id": random_id("key"), "hash": hashed(secret), "scopes": " ".join(dict.fromkeys(scopes))}
    key = _described(
        call.insert(keys, workspace=workspace, name=name, created_at=timestamp(), **values, **more)
    )
    key.key = secret
    return key


def ensure_operator(site: Site, given: str | None) -> str | None:
    """Returns a new admin key if this is the first start and none was given.

    A `given` key that the server has never seen replaces the first admin's, which is how a lost one is recovered.
    """
    with site.call(Caller(FIRST_WORKSPACE, "", "", frozenset()), writes=True) as call:
        if not call.first(workspaces, name=FIRST_WORKSPACE):
            call.insert(workspaces, name=FIRST_WORKSPACE, may_use_models=True, created_at=timestamp())
        elif not given:
            return None
        elif known := call.db.execute(sa.select(keys).filter_by(hash=hashed(given))).first():
            if known.revoked_at:
                logging.getLogger("verdict").warning(
                    "VERDICT_ADMIN_KEY holds a revoked key. Set a new value to get an admin key."
                )
            return None
        revoke(call, keys.c.is_operator)
        key = issue_key(
            call, FIRST_WORKSPACE, "admin", ["admin"], given, owner=FIRST_WORKSPACE, is_operator=True
        )
    return None if given else key.key


def _chosen(call: Call, workspace: str | None) -> str:
    chosen = (workspace or call.workspace).lower()
    if chosen != call.workspace and not call.caller.is_operator:
        raise ApiError(403, "forbidden", "Only the server's first admin may name another workspace")
    return chosen


def _described(row: Row) -> Key:
    return Key(row.id, row.name, row.workspace, row.scopes.split(), row.created_at, row.revoked_at)
