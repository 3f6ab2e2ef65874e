"""The hot path: a fleet asking what an environment runs. Most polls are answered from memory."""

import asyncio
import time
from typing import NamedTuple

import msgspec
from anyio import to_thread
from litestar import Response, get
from litestar.openapi import ResponseSpec

from verdict.core.ids import digest
from verdict.server.calls import Caller, Site
from verdict.server.environments.catalog import read_pointers
from verdict.server.routing import AnyRequest, guard, require_no_nul
from verdict.server.versions.projects import READ
from verdict.server.versions.storage import document_of
from verdict.skills.versions import kind_of
from verdict.wire.environments import Running

FRESH_SECONDS = 0.25
"""How long another replica's promotion can go unseen. This replica's own is seen at once."""


class _Answer(NamedTuple):
    etag: str
    body: bytes


@get(
    "/projects/{project:str}/environments/{environment:str}",
    guards=[guard(*READ.values())],
    tags=["Environments"],
    operation_id="poll_environment",
    security=[{"bearer": list(READ.values())}, {"header": list(READ.values())}],
    responses={200: ResponseSpec(Running, generate_examples=False)},
)
async def poll(request: AnyRequest, project: str, environment: str) -> Response[bytes]:
    """The pointers with their documents, as far as the key may read them. Send the ETag back as If-None-Match."""
    site: Site = request.app.state.site
    caller: Caller = request.scope["user"]
    cache, key, now = (
        site.polls.setdefault(caller.workspace, {}),
        (project, environment, caller.scopes),
        time.monotonic(),
    )
    read_at, reading = cache.get(key, (0.0, None))
    if reading is None or (now - read_at > FRESH_SECONDS and reading.done()):
        require_no_nul(request)
        earlier = reading.result() if reading and not reading.exception() else None
        reading = asyncio.ensure_future(
            to_thread.run_sync(_read, site, caller, project, environment, earlier)
        )
        cache[key] = now, reading
    try:
        answer: _Answer = reading.result() if reading.done() else await asyncio.shield(reading)
    except Exception:
        cache.pop(key, None)
        raise
    headers = {"ETag": answer.etag, "Cache-Control": "private, no-cache"}
    if answer.etag in request.headers.get("if-none-match", ""):
        return Response(b"", status_code=304, headers=headers)
    return Response(answer.body, media_type="application/json", headers=headers)


def _read(site: Site, caller: Caller, project: str, environment: str, earlier: _Answer | None) -> _Answer:
    with site.call(caller, writes=False) as call:
        every = read_pointers(call, project, environment).pointers
        readable = {name: version for name, version in every.items() if caller.may(READ[kind_of(version)])}
        etag = f'"{digest(readable)}"'
        if earlier and earlier.etag == etag:
            return earlier
        documents = {version: document_of(call, version) for version in readable.values()}
    return _Answer(etag, msgspec.json.encode(Running(readable, documents)))
