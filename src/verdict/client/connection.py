"""HTTP to a Verdict server: its address, its key, retries and refusals."""

import os
from collections.abc import Iterator
from functools import partial
from typing import Any, TypeVar
from urllib.parse import quote

import msgspec
from yarl import URL

from verdict.client.logins import normal_url, read_logins
from verdict.core import loop
from verdict.core.errors import InputError, Unavailable
from verdict.core.files import MB
from verdict.core.http import Connections, NoReply, Response, is_loopback, patiently
from verdict.core.text import quoted
from verdict.wire.base import API, ApiError, Page

T = TypeVar("T")


def path(*parts: str) -> str:
    """Each part stays one segment, whatever it holds."""
    if bad := [part for part in parts if part in ("", ".", "..") or "/" in part]:
        raise InputError(f"{quoted(bad[0])} is not a name")
    return "".join(f"/{quote(part, safe='')}" for part in parts)


class Connection:
    def __init__(
        self, url: str, key: str | None = None, *, allow_http: bool = False, timeout: float = 60
    ) -> None:
        """Without `key`, the environment's is used, else the one saved for this very server."""
        self.url = normal_url(url)
        saved = read_logins().servers.get(self.url)
        from_environment = os.environ.get("VERDICT_HUB_KEY") or os.environ.get("VERSALIST_API_KEY")
        self.key = (key or from_environment or (saved.key if saved else "")).strip()
        if not (self.key.isascii() and self.key.isprintable()):
            raise InputError("The server's key holds characters that no key has", hint="Copy it again.")
        allow_http = (
            allow_http or bool(saved and saved.allow_http) or os.environ.get("VERDICT_ALLOW_HTTP") == "1"
        )
        if self.url.startswith("http:") and not (allow_http or is_loopback(URL(self.url).host)):
            hint = "Use https. On a network that you trust, sign in with --allow-http or set VERDICT_ALLOW_HTTP=1."
            raise InputError(f"{self.url} is plain http, which anyone on the way can read", hint=hint)
        self._timeout = timeout

    def get(self, route: str, reply: type[T], *, public: bool = False, **query: Any) -> T:
        return self._call("GET", route, reply, query=query, public=public)

    def post(
        self, route: str, body: object, reply: type[T], *, repeatable: bool = False, public: bool = False
    ) -> T:
        """A `repeatable` request applies once however often it is sent, so a lost reply is retried."""
        return self._call("POST", route, reply, body=body, repeatable=repeatable, public=public)

    def delete(self, route: str) -> None:
        self._call("DELETE", route, type(None), repeatable=False)

    def pages(self, route: str, item: type[T], *, public: bool = False, **query: Any) -> Iterator[T]:
        cursor = None
        while True:
            page = self.get(route, Page[item], public=public, cursor=cursor, **query)  # type: ignore[valid-type]
            yield from page.items
            if (cursor := page.next) is None:
                return

    async def send(
        self, method: str, route: str, body: bytes | None = None, *, public: bool = False, etag: str = ""
    ) -> Response:
        """One attempt. Raises Unavailable without a reply, and ApiError for a refusal."""
        headers = {"Content-Type": "application/json"} | ({"If-None-Match": etag} if etag else {})
        if self.key and not public:
            headers["Authorization"] = f"Bearer {self.key}"
        connections = Connections(self._timeout, max_reply=256 * MB)
        try:
            reply = await connections.request(
                method, URL(f"{self.url}{API}{route}", encoded=True), headers, body
            )
        except NoReply as error:
            raise Unavailable(f"The server {self.url} cannot be reached: {error}") from None
        finally:
            await connections.close()
        if reply.status >= 300 and reply.status != 304:
            raise self._refusal(reply)
        return reply

    def _call(
        self,
        method: str,
        route: str,
        kind: type[T],
        *,
        body: object = None,
        query: dict[str, Any] | None = None,
        repeatable: bool = True,
        public: bool = False,
    ) -> T:
        given = {name: value for name, value in (query or {}).items() if value is not None}
        route += f"?{URL().with_query(given).raw_query_string}" if given else ""
        content = None if body is None else msgspec.json.encode(body)
        send = partial(self.send, method, route, content, public=public)
        try:
            reply = loop.wait(patiently(send, _may_pass) if repeatable else send())
            return msgspec.json.decode(reply.body or b"null", type=kind)
        except (ValueError, RecursionError) as error:
            raise Unavailable(f"{self.url} gave a reply that is not Verdict's: {error}") from None

    def _refusal(self, reply: Response) -> Exception:
        try:
            error = msgspec.json.decode(reply.body)["error"]
            return ApiError(reply.status, error.pop("code"), str(error.pop("message")), **error)
        except (ValueError, LookupError, TypeError, AttributeError):
            return Unavailable(
                f"The server {self.url} answered HTTP {reply.status}",
                hint="Check the URL, and any proxy before it.",
            )


def _may_pass(error: Exception) -> bool:
    return error.status >= 500 if isinstance(error, ApiError) else isinstance(error, Unavailable)


class Endpoints:
    """The methods of one subject."""

    def __init__(self, connection: Connection) -> None:
        self._http = connection
