"""What the judges behind an HTTP endpoint share."""

import re
from typing import Any, TypeVar

import msgspec

from verdict.core.ids import digest
from verdict.core.text import one_line
from verdict.judges.access import Access, Endpoint
from verdict.judges.base import CallFailed, Judge

T = TypeVar("T")

_encode = msgspec.json.Encoder().encode


class JsonPoster:
    """Posts JSON to one path of an endpoint."""

    def __init__(
        self, access: Access, endpoint: Endpoint, path: str, headers: dict[str, str] | None = None
    ) -> None:
        self._access, self.endpoint, self.path = access, endpoint, path
        self._headers = headers or {}
        self._post: Any = None

    def connect(self) -> None:
        """Raises Unavailable when the key or the address is missing."""
        self._headers |= self.endpoint.headers()
        if self._post is None:
            base, mark, query = (self.endpoint.base_url or "").partition("?")
            self._post = self._access.transport(f"{base.rstrip('/')}{self.path}{mark}{query}").post

    async def call(self, body: Any, decoder: "msgspec.json.Decoder[T]") -> T:
        if self._post is None:
            self.connect()
        content = await self._post(_encode(body), self._headers)
        try:
            return decoder.decode(content)
        except (ValueError, RecursionError) as error:
            raise CallFailed(f"unreadable reply: {one_line(str(error))}") from None


class RemoteJudge(Judge):
    is_remote = True

    def __init__(self, name: str, poster: JsonPoster, conditions: Any) -> None:
        self.name = name
        self.poster = poster
        endpoint = poster.endpoint
        self.uses_default_endpoint = endpoint.is_default
        self.identity = endpoint.base_url and digest([name, endpoint.base_url, conditions])

    async def start(self) -> None:
        self.poster.connect()

    def names_version(self, model: str) -> bool:
        return bool(re.search(r"\d", model)) and "latest" not in model and model != self.name
