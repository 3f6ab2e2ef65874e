"""The one way out to the network: no cookies, no redirects, and replies of bounded size."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from ipaddress import ip_address
from typing import NamedTuple, TypeVar
from urllib.request import getproxies, proxy_bypass

import aiohttp
from yarl import URL

from verdict.core.files import MB

T = TypeVar("T")

RETRY_DELAYS = (0.2, 0.8)


class NoReply(Exception):
    """The connection failed, broke or timed out, or a gateway answered in the server's place."""

    def __init__(self, reason: str, *, never_connected: bool = False, timed_out: bool = False) -> None:
        super().__init__(reason)
        self.never_connected, self.timed_out = never_connected, timed_out


class Response(NamedTuple):
    status: int
    headers: Mapping[str, str]
    body: bytes


async def patiently(
    attempt: Callable[[], Awaitable[T]],
    may_pass: Callable[[Exception], bool] = lambda error: isinstance(error, NoReply),
) -> T:
    """Tries again after a pause when `attempt` fails in a way that `may_pass`. It must be safe to repeat."""
    for delay in RETRY_DELAYS:
        try:
            return await attempt()
        except Exception as error:
            if not may_pass(error):
                raise
        await asyncio.sleep(delay)
    return await attempt()


def is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ip_address(host or "").is_loopback
    except ValueError:
        return False


class Connections:
    """Keeps its connections between requests. Use it from one event loop."""

    def __init__(self, timeout: float, max_reply: int = 16 * MB) -> None:
        self._timeout = timeout
        self._max_reply = max_reply
        self._session: aiohttp.ClientSession | None = None
        self._proxies: dict[str | None, str | None] = {}

    async def request(
        self, method: str, url: URL, headers: Mapping[str, str], body: bytes | None = None
    ) -> Response:
        session = self._session or self._open()
        try:
            async with session.request(
                method, url, data=body, headers=headers, allow_redirects=False, proxy=self._proxy(url)
            ) as response:
                content = b""
                while not response.content.at_eof():
                    content += await response.content.read(self._max_reply)
                    if len(content) > self._max_reply:
                        raise NoReply(f"the reply is larger than {self._max_reply // MB} MB")
                return Response(response.status, response.headers, content)
        except (aiohttp.ClientConnectorError, aiohttp.ConnectionTimeoutError) as error:
            raise NoReply(str(error), never_connected=True) from None
        except TimeoutError:
            raise NoReply(f"no reply within {self._timeout:g} s", timed_out=True) from None
        except aiohttp.ClientError as error:
            raise NoReply(f"the connection broke ({type(error).__name__})") from None

    async def close(self) -> None:
        if self._session:
            await self._session.close()
            self._session = None

    def _open(self) -> aiohttp.ClientSession:
        self._session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0),
            cookie_jar=aiohttp.DummyCookieJar(),
            timeout=aiohttp.ClientTimeout(total=self._timeout, sock_connect=10),
        )
        return self._session

    def _proxy(self, url: URL) -> str | None:
        # Once per host: aiohttp's `trust_env` would look it up on every call.
        host = url.raw_host
        if host not in self._proxies:
            is_direct = is_loopback(host) or proxy_bypass(host or "")
            self._proxies[host] = None if is_direct else getproxies().get(url.scheme)
        return self._proxies[host]
