"""The HTTP side of `watch`. It answers this machine's browser, and no other site's page."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from concurrent.futures import ThreadPoolExecutor

from aiohttp import web

from verdict.core import loop
from verdict.core.errors import NotFound, Unavailable, VerdictError
from verdict.project.settings import Project
from verdict.views import pages
from verdict.watch.pages import Pages

Handler = Callable[[web.Request], Awaitable[web.StreamResponse]]


def serve(project: Project, port: int, announce: Callable[[str], None]) -> None:
    async def listen() -> None:
        runner = web.AppRunner(_application(Pages(project)), access_log=None, shutdown_timeout=1)
        await runner.setup()
        try:
            await web.TCPSite(runner, "127.0.0.1", port).start()
        except OSError as error:
            raise Unavailable(
                f"Port {port} cannot be used: {error.strerror}", hint="Choose another with --port."
            ) from None
        announce(f"http://127.0.0.1:{runner.addresses[0][1]}")
        try:
            await asyncio.Event().wait()
        finally:
            await runner.cleanup()

    loop.wait(listen())


def _application(served: Pages) -> web.Application:
    # One thread, because the store has one connection.
    worker = ThreadPoolExecutor(1)

    async def call(action: Callable[..., str], *arguments: Mapping[str, str]) -> str:
        return await asyncio.get_running_loop().run_in_executor(worker, action, *arguments)

    def get(action: Callable[[Mapping[str, str]], str], kind: str = "text/html", **headers: str) -> Handler:
        async def handle(request: web.Request) -> web.Response:
            return web.Response(text=await call(action, request.query), content_type=kind, headers=headers)

        return handle

    def post(action: Callable[[Mapping[str, str], Mapping[str, str]], str]) -> Handler:
        async def handle(request: web.Request) -> web.Response:
            form = {key: str(value) for key, value in (await request.post()).items()}
            return web.Response(status=303, headers={"Location": await call(action, request.query, form)})

        return handle

    application = web.Application(middlewares=[_guard])
    download = {"Content-Disposition": 'attachment; filename="labels.jsonl"'}
    application.add_routes(
        [
            web.get("/", get(served.runs)),
            web.get("/compare", get(served.compare)),
            web.get("/tune", get(served.tune)),
            web.get("/state", get(lambda _: served.state(), "text/plain")),
            web.get("/labels.jsonl", get(served.corrected_cases, "application/jsonl", **download)),
            web.post("/answer", post(served.answer)),
            web.post("/label", post(served.correct)),
            web.static("/static", pages.STATIC),
        ]
    )
    return application


@web.middleware
async def _guard(request: web.Request, handler: Handler) -> web.StreamResponse:
    host = request.headers.get("Host", "")
    # Host stops DNS rebinding, and Origin stops another site's form. Any port, so that a tunnel works.
    is_local = host.rsplit(":", 1)[0] in ("127.0.0.1", "localhost")
    if not is_local or request.headers.get("Origin", f"http://{host}") != f"http://{host}":
        return web.Response(status=403, text="verdict watch answers only its own pages on this machine.")
    try:
        response = await handler(request)
    except VerdictError as error:
        page = pages.render("watch/message", message=error.message, hint=error.hint)
        response = web.Response(
            status=404 if isinstance(error, NotFound) else 400, text=page, content_type="text/html"
        )
    response.headers.update(pages.HEADERS)
    return response
