"""Declaring a route: its scopes, its size limit and its transaction, in one place.

A route is a plain function of a `Call`. The pages call the same functions, and meet the same scope check.
"""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

from litestar import HttpMethod, Request
from litestar.connection import ASGIConnection
from litestar.handlers import HTTPRouteHandler
from litestar.middleware.rate_limit import RateLimitConfig

from verdict.core.files import MB
from verdict.server.accounts.authentication import authenticate
from verdict.server.calls import ANYONE, Call, number_setting
from verdict.server.learning.progress import Activity, complete
from verdict.wire.base import ApiError, Scope

P = ParamSpec("P")
R = TypeVar("R")
Rule = Callable[Concatenate[Call, P], R]
AnyRequest = Request[Any, Any, Any]

SMALL_BODY = 256 * 1024
RUBRIC_BODY = 8 * MB
BUNDLE_BODY = 110 * MB


def rate_limit(variable: str, per_minute: int) -> Any:
    """For each address, on each replica."""
    config = RateLimitConfig(("minute", number_setting(variable, per_minute)), store=variable)
    return config.middleware


def public_limit() -> Any:
    return rate_limit("VERDICT_PUBLIC_RATE", 600)


def sign_in_limit() -> Any:
    return rate_limit("VERDICT_SIGN_IN_RATE", 30)


class Routes:
    def __init__(self, tag: str) -> None:
        self._tag = tag
        self.handlers: list[HTTPRouteHandler] = []

    def __call__(
        self,
        route: str,
        *scopes: Scope,
        status: int = 200,
        max_body: int = SMALL_BODY,
        public: Callable[[], Any] | None = None,
        writes: bool | None = None,
        activity: Activity | None = None,
    ) -> Callable[[Rule[P, R]], Rule[P, R]]:
        """`route` is a method and a path. Any one of `scopes` will do; a `public` route names its rate limit."""
        method, path = route.split()

        def declare(rule: Rule[P, R]) -> Rule[P, R]:
            def handle(request: AnyRequest, **arguments: Any) -> R:
                caller = ANYONE if public else request.scope["user"]
                with request.app.state.site.call(
                    caller, writes=method != "GET" if writes is None else writes
                ) as call:
                    return checked(call, **arguments)  # type: ignore[call-arg]

            self.handlers.append(
                HTTPRouteHandler(
                    path.replace("}", ":str}"),
                    http_method=HttpMethod(method),
                    status_code=204 if method == "DELETE" else status,
                    sync_to_thread=True,
                    guards=[] if public else [guard(*scopes)],
                    middleware=[public()] if public else [],
                    before_request=_refuse_nul,
                    request_max_body_size=max_body,
                    tags=[self._tag],
                    operation_id=rule.__name__,
                    description=f"{inspect.getdoc(rule) or ''}\n\nScope: {' or '.join(scopes) or 'none'}.".strip(),
                    security=[{}] if public else [{"bearer": list(scopes)}, {"header": list(scopes)}],
                )(_signed_like(rule, handle))
            )

            @wraps(rule)
            def checked(call: Call, /, *arguments: P.args, **named: P.kwargs) -> R:
                call.caller.require(*scopes)
                result = rule(call, *arguments, **named)
                if activity:
                    complete(call, activity)
                return result

            return checked

        return declare


def guard(*scopes: Scope) -> Any:
    """It runs before the body is read."""

    async def check(connection: ASGIConnection[Any, Any, Any, Any], _: object) -> None:
        headers = connection.headers
        scheme, _, key = headers.get("authorization", "").partition(" ")
        key = key.strip() if scheme.lower() == "bearer" else headers.get("x-api-key", "")
        caller = connection.scope["user"] = await authenticate(connection.app.state.site, key)
        caller.require(*scopes)

    return check


def require_no_nul(request: AnyRequest, body: bytes = b"") -> None:
    """PostgreSQL cannot store or compare it."""
    in_address = "\0" in request.scope["path"] or b"%00" in request.scope["query_string"]
    if in_address or (b"\\u0000" in body and b"\\u0000" in body.replace(b"\\\\", b"")):
        raise ApiError(400, "invalid_request", "The request holds a NUL character")


async def _refuse_nul(request: AnyRequest) -> None:
    require_no_nul(request, await request.body() if request.method == "POST" else b"")


def _signed_like(rule: Callable[..., Any], handle: Callable[..., Any]) -> Callable[..., Any]:
    """Litestar reads a handler's parameters to parse the request and to describe it."""
    signature = inspect.signature(rule)
    call, *rest = signature.parameters.values()
    parameters = [call.replace(name="request", annotation=AnyRequest), *rest]
    handle.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]
    handle.__annotations__ = {each.name: each.annotation for each in parameters} | {
        "return": signature.return_annotation
    }
    handle.__name__ = rule.__name__
    return handle
