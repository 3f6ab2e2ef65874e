"""GitHub accounts: signing in, and belonging to a team's workspace."""

import base64
import os
import re

import sqlalchemy as sa

from verdict.core import loop
from verdict.core.ids import timestamp
from verdict.server.accounts.keys import issue_key, revoke
from verdict.server.accounts.tables import accounts, keys, members, workspaces
from verdict.server.calls import Call, Cursor, Row, not_found
from verdict.server.routing import Routes, public_limit, sign_in_limit
from verdict.wire.accounts import GitHubApp, GitHubSignIn, Key, Member, NewMember, SignInOptions
from verdict.wire.base import ApiError, Page
from verdict.wire.device_flow import ask_github

api = Routes("Accounts")


@api("GET /auth/options", public=public_limit)
def sign_in_options(call: Call) -> SignInOptions:
    return SignInOptions(github_app())


@api("POST /auth/github", status=201, public=sign_in_limit, writes=False)
def sign_in(call: Call, data: GitHubSignIn) -> Key:
    """Trade a GitHub token for a key. The token is checked and forgotten."""
    # GitHub is asked before the transaction starts, so that a slow reply holds up no writer.
    github_id, login = _github_user(data.access_token)
    with call.site.call(call.caller, writes=True) as writing:
        account = _account(writing, github_id, login)
        workspace = (data.workspace or account.home).lower()
        membership = writing.db.execute(
            sa.select(members).filter_by(workspace=workspace, account=account.number)
        ).first()
        if membership:
            return issue_key(
                writing,
                workspace,
                login,
                membership.scopes.split(),
                owner=account.home,
                account=account.number,
            )
    raise not_found("workspace", workspace, f"Ask one of its admins to run: verdict member add {login}")


@api("POST /members", "admin", status=201)
def add_member(call: Call, data: NewMember) -> Member:
    """Adding a member again changes their scopes, and they sign in again."""
    account = _by_login(call, data.login)
    _dismiss(call, account)
    call.insert(members, account=account.number, scopes=" ".join(data.scopes))
    return Member(account.login, account.github_id, list(data.scopes))


@api("GET /members", "admin")
def list_members(call: Call, cursor: Cursor = None) -> Page[Member]:
    query = call.rows(members).add_columns(accounts.c.login, accounts.c.github_id).join(accounts)
    return call.page(query, cursor, lambda row: Member(row.login, row.github_id, row.scopes.split()))


@api("DELETE /members/{login}", "admin")
def remove_member(call: Call, login: str) -> None:
    """Also revokes their keys here, and the keys that they made."""
    account = _by_login(call, login)
    if not _dismiss(call, account):
        raise not_found("member", login)


def github_app() -> GitHubApp | None:
    client_id = os.environ.get("VERDICT_GITHUB_CLIENT_ID")
    if not (client_id and os.environ.get("VERDICT_GITHUB_CLIENT_SECRET")):
        return None
    return GitHubApp(client_id, os.environ.get("VERDICT_GITHUB_URL", "https://github.com").rstrip("/"))


def required_app() -> GitHubApp:
    if (app := github_app()) is None:
        raise ApiError(
            404, "no_github_app", "This server has no GitHub sign-in", hint="Use `verdict login --with-key`."
        )
    return app


def _github_user(token: str) -> tuple[int, str]:
    """`GET /user` would accept any app's token, so this asks whether the token is our app's."""
    app = required_app()
    secret = base64.b64encode(
        f"{app.client_id}:{os.environ['VERDICT_GITHUB_CLIENT_SECRET']}".encode()
    ).decode()
    url = f"{os.environ.get('VERDICT_GITHUB_API_URL', 'https://api.github.com').rstrip('/')}/applications/{app.client_id}/token"
    status, reply = loop.wait(ask_github(url, {"access_token": token}, Authorization=f"Basic {secret}"))
    if status != 200 or (reply.get("app") or {}).get("client_id") != app.client_id or not reply.get("user"):
        raise ApiError(401, "unauthorized", "GitHub does not know that token as one of this server's app")
    return int(reply["user"]["id"]), str(reply["user"]["login"]).lower()


def _account(call: Call, github_id: int, login: str) -> Row:
    # A login can pass to another person, and then no longer names its earlier holder.
    passed_on = accounts.c.login == login, accounts.c.github_id != github_id
    call.db.execute(
        accounts.update().where(*passed_on).values(login="#" + sa.cast(accounts.c.github_id, sa.Text))
    )
    if account := call.first(accounts, github_id=github_id):
        return call.update(accounts, account, login=login)
    home = re.sub("[^a-z0-9-]", "-", login)
    while call.first(workspaces, name=home):
        home = f"{home}-{github_id}"
    call.insert(workspaces, name=home, may_use_models=False, created_at=timestamp())
    account = call.insert(accounts, github_id=github_id, login=login, home=home)
    call.insert(members, workspace=home, account=account.number, scopes="admin")
    return account


def _by_login(call: Call, login: str) -> Row:
    return call.one(
        accounts, "account", hint="They must sign in to this server once first.", login=login.lower()
    )


def _dismiss(call: Call, account: Row) -> bool:
    if account.home == call.workspace:
        raise ApiError(409, "own_workspace", f"This is {account.login}'s own workspace")
    if membership := call.first(members, account=account.number):
        call.delete(members, membership)
        revoke(call, keys.c.workspace == call.workspace, keys.c.account == account.number)
    return membership is not None
