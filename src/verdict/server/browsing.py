"""Declaring a page: its session, its CSRF check and its transaction."""

import hmac
import secrets
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar
from urllib.parse import parse_qsl

import msgspec
from anyio import to_thread
from litestar import HttpMethod, Response
from litestar.handlers import HTTPRouteHandler

from verdict.core.ids import sha256
from verdict.server.accounts.authentication import session_caller
from verdict.server.calls import ANYONE, Call, Site
from verdict.server.routing import RUBRIC_BODY, AnyRequest, require_no_nul
from verdict.views import pages
from verdict.wire.base import ApiError

T = TypeVar("T")

COOKIE = "verdict_session"


@dataclass
class Visit:
    call: Call
    path: Mapping[str, str]
    query: Mapping[str, str]
    form: Mapping[str, str]
    base_url: str
    session: str
    """Before sign-in, a random value that only anchors the CSRF token."""

    @property
    def cursor(self) -> int | None:
        given = self.query.get("cursor", "")
        return int(given) if given.isdecimal() and len(given) < 16 else None

    def page(self, template: str, **values: Any) -> Response[str]:
        caller = self.call.caller if self.call.caller.workspace else None
        html = pages.render(
            f"server/{template}", caller=caller, csrf=_csrf(self.session), base_url=self.base_url, **values
        )
        return Response(html, media_type="text/html")

    def request(self, kind: type[T], **values: Any) -> T:
        """A form's values as an API request, with the same checks."""
        try:
            return msgspec.convert(values, kind, strict=False)
        except msgspec.ValidationError as error:
            raise ApiError(400, "invalid_request", str(error)) from None


def redirect(path: str) -> Response[str]:
    return Response("", status_code=303, headers={"Location": path})


def download(content: object, name: str) -> Response[str]:
    text = msgspec.json.format(msgspec.json.encode(content)).decode()
    return Response(
        text, media_type="application/json", headers={"Content-Disposition": f'attachment; filename="{name}"'}
    )


View = Callable[[Visit], Response[str]]


class Pages:
    def __init__(self) -> None:
        self.handlers: list[HTTPRouteHandler] = []

    def __call__(
        self, route: str, *, public: Callable[[], Any] | None = None, writes: bool | None = None
    ) -> Callable[[View], View]:
        method, path = route.split()

        def declare(view: View) -> View:
            async def handle(request: AnyRequest) -> Response[str]:
                form = await _checked_form(request) if method == "POST" else {}
                require_no_nul(request)
                is_write = method == "POST" if writes is None else writes
                return await to_thread.run_sync(_visit, view, request, form, public is not None, is_write)

            self.handlers.append(
                HTTPRouteHandler(
                    path.replace("}", ":str}"),
                    http_method=HttpMethod(method),
                    status_code=200,
                    middleware=[public()] if public else [],
                    request_max_body_size=4096 if public else RUBRIC_BODY,
                    include_in_schema=False,
                )(handle)
            )
            return view

        return declare


def _visit(
    view: View, request: AnyRequest, form: dict[str, str], is_public: bool, writes: bool
) -> Response[str]:
    site: Site = request.app.state.site
    cookie = request.cookies.get(COOKIE, "")
    caller = session_caller(site, cookie) if cookie else None
    if caller is None and not is_public:
        return redirect("/signin")
    request.scope["user"] = caller
    base_url = str(request.base_url).rstrip("/")
    with site.call(caller or ANYONE, writes=writes) as call:
        visit = Visit(call, request.path_params, dict(request.query_params), form, base_url, cookie)
        response = view(visit)
    if visit.session != cookie:
        response.set_cookie(
            COOKIE, visit.session, httponly=True, samesite="lax", secure=base_url.startswith("https")
        )
    response.headers["Cache-Control"] = "no-store"
    return response


def new_session() -> str:
    return secrets.token_urlsafe(32)


async def _checked_form(request: AnyRequest) -> dict[str, str]:
    fields = parse_qsl((await request.body()).decode(errors="replace"), keep_blank_values=True)
    # A browser sends a text area's lines with CRLF.
    form = {name: value.replace("\r\n", "\n").replace("\0", "") for name, value in fields}
    cookie = request.cookies.get(COOKIE)
    if not cookie or not hmac.compare_digest(form.get("csrf", "").encode(), _csrf(cookie).encode()):
        raise ApiError(
            403,
            "csrf",
            "This form has expired, or came from another site",
            hint="Reload the page and try again.",
        )
    return form


def _csrf(session: str) -> str:
    return sha256(f"csrf {session}".encode(errors="replace"))
