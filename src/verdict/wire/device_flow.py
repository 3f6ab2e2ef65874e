"""GitHub's device flow, for the command line and for the sign-in page."""

from typing import Any

import msgspec
from msgspec import Struct
from yarl import URL

from verdict.core.errors import InputError, Unavailable
from verdict.core.http import Connections, NoReply, Response, patiently
from verdict.wire.accounts import GitHubApp


class DeviceCode(Struct):
    device_code: str
    user_code: str
    verification_uri: str
    expires_in: float = 900
    interval: float = 5


async def ask_github(url: str, body: dict[str, str], **headers: str) -> tuple[int, dict[str, Any]]:
    connections = Connections(timeout=20)
    headers |= {"Accept": "application/json", "Content-Type": "application/json"}

    async def attempt() -> Response:
        reply = await connections.request("POST", URL(url), headers, msgspec.json.encode(body))
        if reply.status >= 500:
            raise NoReply(f"it answered HTTP {reply.status}")
        return reply

    try:
        reply = await patiently(attempt)
        return reply.status, msgspec.json.decode(reply.body, type=dict[str, Any])
    except (NoReply, ValueError) as error:
        raise Unavailable(f"GitHub cannot be used: {error}") from None
    finally:
        await connections.close()


async def request_code(app: GitHubApp) -> DeviceCode:
    _, reply = await ask_github(f"{app.url}/login/device/code", {"client_id": app.client_id})
    try:
        return msgspec.convert(reply, DeviceCode)
    except ValueError:
        hint = "The server's operator must enable the device flow in the OAuth app's settings."
        raise Unavailable(f"GitHub gave no sign-in code: {reply.get('error')}", hint=hint) from None


async def poll_token(app: GitHubApp, code: DeviceCode) -> str | None:
    """The token, or None while the user has yet to enter the code. May lengthen `code.interval`."""
    grant = "urn:ietf:params:oauth:grant-type:device_code"
    body = {"client_id": app.client_id, "device_code": code.device_code, "grant_type": grant}
    _, reply = await ask_github(f"{app.url}/login/oauth/access_token", body)
    if reply.get("error") == "slow_down":
        code.interval = reply.get("interval", code.interval + 5)
    elif reply.get("error") != "authorization_pending":
        if not reply.get("access_token"):
            raise InputError(f"GitHub did not sign you in: {reply.get('error')}", hint="Start again.")
        return str(reply["access_token"])
    return None
