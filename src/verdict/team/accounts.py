"""Signing in to a server, and finding keys."""

import time
from collections.abc import Callable

from verdict.client.logins import Login, editing_logins, normal_url
from verdict.client.server import Server
from verdict.core import loop
from verdict.core.errors import InputError
from verdict.core.text import is_prefix
from verdict.wire.accounts import GitHubSignIn, Identity
from verdict.wire.device_flow import poll_token, request_code


def key_from_github(server: Server, workspace: str | None, notify: Callable[[str], None]) -> str:
    app = server.accounts.sign_in_options().github
    if app is None:
        raise InputError(
            f"{server.url} has no GitHub sign-in",
            hint="Ask an admin for a key, then: verdict login --with-key < key.txt",
        )
    code = loop.wait(request_code(app))
    notify(f"Open {code.verification_uri} and enter the code {code.user_code}")
    deadline = time.monotonic() + code.expires_in
    while time.monotonic() < deadline:
        time.sleep(code.interval)
        if token := loop.wait(poll_token(app, code)):
            return server.accounts.sign_in_with_github(GitHubSignIn(token, workspace)).key or ""
    raise InputError("The code has expired", hint="Start again.")


def log_in(url: str, key: str, workspace: str | None, *, allow_http: bool) -> Identity:
    """Saves the key, once the server has taken it."""
    server = Server(url, key, allow_http=allow_http)
    identity = server.accounts.identity()
    if workspace and workspace.lower() != identity.workspace:
        raise InputError(f"That key belongs to the workspace `{identity.workspace}`, not `{workspace}`")
    with editing_logins() as logins:
        logins.servers[server.url], logins.last = Login(server.key, allow_http), server.url
    return identity


def log_out(url: str) -> bool:
    """Whether a key was saved."""
    with editing_logins() as logins:
        return logins.servers.pop(normal_url(url), None) is not None


def find_key(server: Server, reference: str) -> str | None:
    """The id of the live key that has this name, or an id that starts so."""
    live = [
        key.id
        for key in server.accounts.list_keys()
        if not key.revoked_at and (key.name == reference or is_prefix(reference, key.id))
    ]
    if len(live) > 1:
        raise InputError(f"That could be {' or '.join(live)}", hint="Give the id.")
    return live[0] if live else None
