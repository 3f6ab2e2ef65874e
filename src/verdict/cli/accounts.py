"""`login`, `logout`, `keys` and `member`."""

import sys
import time

import click

from verdict.cli import options as shared
from verdict.cli.output import note, say, show, show_json
from verdict.client.connection import Server, normal_url, path
from verdict.client.logins import Login, editing_logins
from verdict.core import loop
from verdict.core.errors import InputError
from verdict.core.text import is_prefix
from verdict.project.remote import Remote
from verdict.views.terminal_server import plain_table
from verdict.wire.accounts import GitHubSignIn, Identity, Key, Member, NewKey, NewMember, SignInOptions
from verdict.wire.base import SCOPES, Scope
from verdict.wire.device_flow import poll_token, request_code

_EVERYDAY = tuple(scope for scope in SCOPES if scope != "admin")


def _scopes(_: click.Context, __: click.Parameter, given: tuple[str, ...]) -> list[str]:
    scopes = [scope.strip() for each in given for scope in each.split(",")]
    if unknown := [scope for scope in scopes if scope not in SCOPES]:
        raise click.BadParameter(f"{unknown[0]!r} is not one of {', '.join(SCOPES)}")
    return scopes


@click.command()
@click.option("--with-key", is_flag=True, help="Read a key from stdin instead of signing in with GitHub.")
@click.option("--workspace", help="The team's workspace. By default your own.")
@click.option("--allow-http", is_flag=True, help="Accept plain http to a host other than this machine.")
@shared.with_remote(in_project=False)
def login(remote: Remote, with_key: bool, workspace: str | None, allow_http: bool) -> None:
    """Sign in to a server, and save the key for that server alone."""
    server = Server(remote.url, allow_http=allow_http)
    if with_key:
        key = click.prompt("Key", hide_input=True, err=True) if sys.stdin.isatty() else sys.stdin.readline()
        if not key.strip("\ufeff \r\n"):
            raise InputError("No key came on stdin", hint="verdict login --with-key < key.txt")
    else:
        key = server.post(
            "/auth/github", GitHubSignIn(_github_token(server), workspace), Key, public=True
        ).key
    server = Server(server.url, key.lstrip("\ufeff"), allow_http=allow_http)
    identity = server.get("/me", Identity)
    if workspace and workspace.lower() != identity.workspace:
        raise InputError(f"That key belongs to the workspace `{identity.workspace}`, not `{workspace}`")
    with editing_logins() as logins:
        logins.servers[server.url], logins.last = Login(server.key, allow_http), server.url
    say(f"Signed in to {server.url} as {identity.actor}, in the workspace {identity.workspace}")


def _github_token(server: Server) -> str:
    app = server.get("/auth/options", SignInOptions, public=True).github
    if app is None:
        raise InputError(
            f"{server.url} has no GitHub sign-in",
            hint="Ask an admin for a key, then: verdict login --with-key < key.txt",
        )
    code = loop.wait(request_code(app))
    note(f"Open {code.verification_uri} and enter the code {code.user_code}")
    deadline = time.monotonic() + code.expires_in
    while time.monotonic() < deadline:
        time.sleep(code.interval)
        if token := loop.wait(poll_token(app, code)):
            return token
    raise InputError("The code has expired", hint="Start again.")


@click.command()
@shared.with_remote(in_project=False)
def logout(remote: Remote) -> None:
    """Forget the saved key. To make it useless everywhere, revoke it."""
    with editing_logins() as logins:
        was_saved = logins.servers.pop(normal_url(remote.url), None)
    say(f"Forgot the key for {remote.url}" if was_saved else f"No key was saved for {remote.url}")


@click.group()
def keys() -> None:
    """Make, list and revoke keys. These need an admin."""


@keys.command("create", cls=shared.Variadic)
@click.option("--name", required=True, help="What history calls it.")
@click.option(
    "--scope",
    "scopes",
    multiple=True,
    required=True,
    callback=_scopes,
    metavar="SCOPE...",
    help=f"Any of: {', '.join(SCOPES)}.",
)
@click.option("--workspace", help="Another workspace, made if it is new. Only for the server's first admin.")
@shared.json_option
@shared.with_remote(in_project=False)
def create_key(remote: Remote, name: str, scopes: list[Scope], workspace: str | None, as_json: bool) -> None:
    """Make a key. It is shown only this once."""
    key = remote.server.post("/keys", NewKey(name, scopes, workspace), Key)
    if as_json:
        show_json(key)
    else:
        note(f"{key.id} in {key.workspace}, shown only this once:")
        say(key.key or "")


@keys.command("list")
@click.option("--workspace", help="Another workspace. Only for the server's first admin.")
@shared.json_option
@shared.with_remote(in_project=False)
def list_keys(remote: Remote, workspace: str | None, as_json: bool) -> None:
    """The workspace's keys."""
    found = list(remote.server.pages("/keys", Key, workspace=workspace))
    rows = (
        [key.id, key.name, " ".join(key.scopes), key.created_at[:10], key.revoked_at and "revoked"]
        for key in found
    )
    shared.show_either(as_json, {"keys": found}, plain_table(rows, "key", "name", "scopes", "made", ""))


@keys.command()
@click.argument("key_id", metavar="ID")
@shared.yes_option
@shared.with_remote(in_project=False)
def revoke(remote: Remote, key_id: str, yes: bool) -> None:
    """Revoke a key, by its id or its name, on every replica within a second."""
    live = [
        key.id
        for key in remote.server.pages("/keys", Key)
        if not key.revoked_at and (key.name == key_id or is_prefix(key_id, key.id))
    ]
    if len(live) > 1:
        raise InputError(f"That could be {' or '.join(live)}", hint="Give the id.")
    if live == [remote.server.get("/me", Identity).key_id]:
        shared.confirm("This is the key that you are using. Revoke it?", yes)
    remote.server.delete(path("keys", live[0] if live else key_id))
    say(f"Revoked {key_id}")


@click.group()
def member() -> None:
    """Add GitHub accounts to this workspace, or remove them. These need an admin."""


@member.command("add", cls=shared.Variadic)
@click.argument("github_login", metavar="LOGIN")
@click.option(
    "--scope",
    "scopes",
    multiple=True,
    default=_EVERYDAY,
    callback=_scopes,
    metavar="SCOPE...",
    help="By default all but admin.",
)
@shared.with_remote(in_project=False)
def add_member(remote: Remote, github_login: str, scopes: list[Scope]) -> None:
    """Add someone who has signed in to this server before."""
    added = remote.server.post("/members", NewMember(github_login, scopes), Member)
    say(
        f"Added {added.login}. They join with: verdict login --workspace {remote.server.get('/me', Identity).workspace}"
    )


@member.command("list")
@shared.with_remote(in_project=False)
def list_members(remote: Remote) -> None:
    """The workspace's members."""
    show(
        plain_table(
            (
                [each.login, each.github_id, " ".join(each.scopes)]
                for each in remote.server.pages("/members", Member)
            ),
            "login",
            "id",
            "scopes",
        )
    )


@member.command("remove")
@click.argument("github_login", metavar="LOGIN")
@shared.with_remote(in_project=False)
def remove_member(remote: Remote, github_login: str) -> None:
    """Remove someone, and revoke their keys here."""
    remote.server.delete(path("members", github_login))
    say(f"Removed {github_login}")
