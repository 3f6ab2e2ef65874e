"""Putting the server together, and running it."""

import socket
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path

import uvicorn
from litestar import Litestar, Router, get
from litestar.datastructures import State
from litestar.openapi import OpenAPIConfig
from litestar.openapi.plugins import JsonRenderPlugin
from litestar.openapi.spec import Components, SecurityScheme
from litestar.static_files import create_static_files_router

from verdict.core.errors import Unavailable
from verdict.server import errors
from verdict.server.accounts import keys, members
from verdict.server.accounts import pages as account_pages
from verdict.server.calls import Site
from verdict.server.database import Database
from verdict.server.environments import catalog, poll, promotions
from verdict.server.environments import pages as environment_pages
from verdict.server.hub import pages as hub_pages
from verdict.server.hub import publishing
from verdict.server.versions import projects, reports
from verdict.views import pages
from verdict.wire.base import API

_ROUTES = (keys, members, projects, reports, catalog, promotions, publishing)
_PAGES = (account_pages, environment_pages, hub_pages)


def open_site(database_url: str | None, data: Path) -> Site:
    if database_url is None:
        (data / "server.sqlite3").touch(0o600)
    site = Site(Database(database_url or f"sqlite:///{data / 'server.sqlite3'}"), data)
    site.database.migrate()
    return site


@get("/healthz", include_in_schema=False)
async def health() -> dict[str, str]:
    return {"status": "ok"}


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
            path=API,
            components=Components(security_schemes=schemes),  # type: ignore[arg-type]
            render_plugins=[JsonRenderPlugin()],
            use_handler_docstrings=True,
        ),
    )


def listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET, backlog=2048
        )
    except OSError as error:
        raise Unavailable(
            f"{host}:{port} cannot be used: {error.strerror}", hint="Choose another with --port."
        ) from None


def serve(site: Site, listener: socket.socket, ready: Callable[[], None]) -> None:
    config = uvicorn.Config(
        create_app(site), log_level="warning", access_log=False, timeout_graceful_shutdown=5
    )
    ready()
    uvicorn.Server(config).run([listener])
