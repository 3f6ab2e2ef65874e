"""Putting the server together, and running it."""

import socket
from collections.abc import Callable
from importlib.metadata import version
from typing import Any

import uvicorn
from litestar import Litestar, Router, get
from litestar.datastructures import State
from litestar.openapi import OpenAPIConfig
from litestar.openapi.plugins import JsonRenderPlugin
from litestar.openapi.spec import Components, SecurityScheme
from litestar.static_files import create_static_files_router

from verdict.server import errors
from verdict.server.accounts import keys, members
from verdict.server.accounts import pages as account_pages
from verdict.server.calls import Site
from verdict.server.environments import catalog, poll, promotions
from verdict.server.environments import pages as environment_pages
from verdict.server.governance import amendments, comparisons, decisions, findings, releases
from verdict.server.governance import pages as governance_pages
from verdict.server.hub import pages as hub_pages
from verdict.server.hub import routes as hub
from verdict.server.learning import tracks
from verdict.server.routing import AnyRequest
from verdict.server.skills import catalog as skills
from verdict.server.sweeps import challenges, rollouts, sweeps
from verdict.server.sweeps import pages as sweep_pages
from verdict.server.versions import projects, reports
from verdict.views import pages
from verdict.wire.base import API

_ROUTES = (
    keys,
    members,
    projects,
    reports,
    catalog,
    promotions,
    hub,
    skills,
    challenges,
    sweeps,
    rollouts,
    findings,
    amendments,
    comparisons,
    decisions,
    releases,
    tracks,
)
_PAGES = (account_pages, environment_pages, hub_pages, sweep_pages, governance_pages, tracks)


@get("/healthz", include_in_schema=False)
async def health() -> dict[str, str]:
    return {"status": "ok"}


@get("/openapi.json", include_in_schema=False, sync_to_thread=True, cache=True)
def describe(request: AnyRequest) -> dict[str, Any]:
    # Litestar's own route for this would answer every unknown path beside it with HTML.
    return request.app.openapi_schema.to_schema()


def create_app(site: Site) -> Litestar:
    schemes = {
        "bearer": SecurityScheme("http", scheme="bearer"),
        "header": SecurityScheme("apiKey", name="x-api-key", security_scheme_in="header"),
    }
    return Litestar(
        [
            health,
            Router(
                API,
                route_handlers=[
                    poll.poll,
                    describe,
                    *(handler for module in _ROUTES for handler in module.api.handlers),
                ],
            ),
            Router(
                "/",
                route_handlers=[handler for module in _PAGES for handler in module.page.handlers],
                response_headers=pages.HEADERS,
            ),
            create_static_files_router("/static", [pages.STATIC]),
        ],
        state=State({"site": site}),
        exception_handlers={Exception: errors.respond},
        logging_config=None,
        openapi_config=OpenAPIConfig(
            "Verdict",
            version("verdict-loop"),
            components=Components(security_schemes=schemes),  # type: ignore[arg-type]
            render_plugins=[JsonRenderPlugin()],
            use_handler_docstrings=True,
        ),
    )


def serve(site: Site, listener: socket.socket, ready: Callable[[], None]) -> None:
    config = uvicorn.Config(
        create_app(site), log_level="warning", access_log=False, timeout_graceful_shutdown=5
    )
    ready()
    uvicorn.Server(config).run([listener])
