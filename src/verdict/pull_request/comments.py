"""One pull-request comment per subject, updated in place."""

import os
import re
from collections.abc import Callable
from typing import Any

import msgspec
from yarl import URL

from verdict.core import loop
from verdict.core.errors import Unavailable
from verdict.core.http import Connections, NoReply, Response, patiently
from verdict.core.ids import digest

MAX_PAGES = 100


def comment_on(
    event: dict[str, Any], token: str, subject: object, markdown: str, notify: Callable[[str], None]
) -> None:
    """A comment that cannot be posted never fails the job."""
    number = event.get("pull_request", {}).get("number") or event.get("number")
    if not (number and token):
        notify("No comment: this is no pull request, or there is no token. The job's summary has the result.")
        return
    comments = _Comments(os.environ["GITHUB_API_URL"], os.environ["GITHUB_REPOSITORY"], number, token)
    try:
        loop.wait(comments.put(subject, markdown))
    except Unavailable as error:
        notify(f"The comment was not posted. {error} The job's summary has the result.")


class _Comments:
    def __init__(self, api: str, repository: str, number: int, token: str) -> None:
        self._api = URL(api)
        self._issues = self._api / "repos" / repository / "issues"
        self._number = number
        self._headers = {
            "Authorization": f"Bearer {token}",
            "Accept": "application/vnd.github+json",
            "Content-Type": "application/json",
        }
        self._connections = Connections(timeout=30)

    async def put(self, subject: object, markdown: str) -> None:
        """Raises Unavailable, as it does for a read-only token."""
        marker = f"<!-- verdict:{digest(subject)} -->"
        body = {"body": f"{marker}\n{markdown}"}

        async def attempt() -> None:
            # Each attempt looks again, since a comment whose reply was lost may have been made.
            if (ours := await self._find(marker)) is None:
                await self._request("POST", self._issues / str(self._number) / "comments", body)
            else:
                await self._request("PATCH", self._issues / "comments" / str(ours), body)

        try:
            await patiently(attempt)
        except NoReply as error:
            raise Unavailable(f"GitHub cannot be reached: {error}.") from None
        except (ValueError, LookupError, TypeError):
            raise Unavailable("GitHub's reply cannot be read") from None
        finally:
            await self._connections.close()

    async def _find(self, marker: str) -> int | None:
        url = (self._issues / str(self._number) / "comments").with_query(per_page=100)
        for _ in range(MAX_PAGES):
            reply = await self._request("GET", url)
            for comment in msgspec.json.decode(reply.body):
                # A person who quotes or copies our comment has the marker too.
                if (comment.get("body") or "").startswith(marker) and await self._is_us(
                    comment.get("user") or {}
                ):
                    return int(comment["id"])
            following = re.search(r'<([^>]+)>;\s*rel="next"', reply.headers.get("Link", ""))
            if not following or URL(following[1]).origin() != self._api.origin():
                break
            url = URL(following[1])
        return None

    async def _is_us(self, author: dict[str, Any]) -> bool:
        if author.get("login") == "github-actions[bot]":
            return True
        try:
            return bool(
                msgspec.json.decode((await self._request("GET", self._api / "user")).body)["login"]
                == author.get("login")
            )
        except Unavailable:
            # An app's token cannot ask who it is.
            return author.get("type") == "Bot"

    async def _request(self, method: str, url: URL, body: object = None) -> Response:
        reply = await self._connections.request(
            method, url, self._headers, msgspec.json.encode(body) if body else None
        )
        if reply.status >= 500:
            raise NoReply(f"it answered HTTP {reply.status}")
        if reply.status >= 300:
            hint = "The token is read-only, as on a fork's pull request, or lacks `pull-requests: write`."
            raise Unavailable(
                f"GitHub answered HTTP {reply.status}.", hint=hint if reply.status in (403, 404) else None
            )
        return reply
