"""`login`, `logout`, `keys` and `member`."""

import sys

import click

from verdict.cli import options as shared
from verdict.cli.output import note, say, show, show_json
from verdict.client.server import Server
from verdict.core.errors import InputError
from verdict.project.remote import Remote
from verdict.team.accounts import find_key, key_from_github, log_in, log_out
from verdict.views.terminal_server import plain_table
from verdict.wire.accounts import NewKey, NewMember
from verdict.wire.base import SCOPES, Scope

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
        key = key_from_github(server, workspace, note)
    identity = log_in(server.url, key.lstrip("\ufeff"), workspace, allow_http=allow_http)
    say(f"Signed in to {server.url} as {identity.actor}, in the workspace {identity.workspace}")


@click.command()
@shared.with_remote(in_project=False)
def logout(remote: Remote) -> None:
    """Forget the saved key. To make it useless everywhere, revoke it."""
    was_saved = log_out(remote.url)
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
    key = remote.server.accounts.create_key(NewKey(name, scopes, workspace))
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
    found = list(remote.server.accounts.list_keys(workspace))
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
    accounts, found = remote.server.accounts, find_key(remote.server, key_id)
    if found and found == accounts.identity().key_id:
        shared.confirm("This is the key that you are using. Revoke it?", yes)
    accounts.revoke_key(found or key_id)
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
    accounts = remote.server.accounts
    added = accounts.add_member(NewMember(github_login, scopes))
    say(f"Added {added.login}. They join with: verdict login --workspace {accounts.identity().workspace}")


@member.command("list")
@shared.with_remote(in_project=False)
def list_members(remote: Remote) -> None:
    """The workspace's members."""
    rows = (
        [each.login, each.github_id, " ".join(each.scopes)] for each in remote.server.accounts.list_members()
    )
    show(plain_table(rows, "login", "id", "scopes"))


@member.command("remove")
@click.argument("github_login", metavar="LOGIN")
@shared.with_remote(in_project=False)
def remove_member(remote: Remote, github_login: str) -> None:
    """Remove someone, and revoke their keys here."""
    remote.server.accounts.remove_member(github_login)
    say(f"Removed {github_login}")
