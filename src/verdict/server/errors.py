"""Every failure as one shape of JSON, or as a page."""

import logging
from http import HTTPStatus

import sqlalchemy as sa
from litestar import Response
from litestar.exceptions import HTTPException, SerializationException

from verdict.core.errors import InputError, Unavailable
from verdict.server.routing import AnyRequest
from verdict.views import pages
from verdict.wire.base import API, ApiError


def respond(request: AnyRequest, exception: Exception) -> Response[object]:
    error = _as_refusal(exception)
    headers = dict(getattr(exception, "headers", None) or {})
    if error.status in (429, 503):
        headers["Retry-After"] = headers.get("RateLimit-Reset", "1")
    if request.scope["path"].startswith(API):
        return Response(error.body(), status_code=error.status, headers=headers)
    page = pages.render(
        "server/message", message=error.message, hint=error.hint, caller=request.scope.get("user"), csrf=None
    )
    return Response(page, status_code=error.status, media_type="text/html", headers=headers | pages.HEADERS)


def _as_refusal(exception: Exception) -> ApiError:
    if isinstance(exception, ApiError):
        return exception
    if isinstance(exception, InputError):
        return ApiError(422, "invalid_request", exception.message, hint=exception.hint)
    if isinstance(exception, Unavailable):
        return ApiError(503, "unavailable", exception.message, hint=exception.hint)
    if isinstance(exception, HTTPException) and exception.status_code < 500:
        status = exception.status_code
        faults = exception.extra if isinstance(exception.extra, list) else []
        if faults and faults[0]["message"] == "'data'":
            return ApiError(status, "invalid_request", "The request needs a JSON body")
        if faults:
            message = "; ".join(f"{fault.get('key', 'body')}: {fault['message']}" for fault in faults)
            return ApiError(status, "invalid_request", message, field=faults[0].get("key"))
        return ApiError(
            status, "invalid_request" if status == 400 else HTTPStatus(status).name.lower(), exception.detail
        )
    if isinstance(exception, RecursionError | UnicodeError | SerializationException):
        return ApiError(400, "invalid_request", "The body is not UTF-8 JSON, or is nested too deeply")
    if isinstance(exception, sa.exc.IntegrityError):
        return ApiError(
            409, "conflict", "Another request made the same thing at the same moment", hint="Try again."
        )
    if isinstance(exception, sa.exc.OperationalError | sa.exc.InterfaceError | sa.exc.TimeoutError):
        logging.getLogger("verdict").error(
            "The database cannot be used: %s", getattr(exception, "orig", exception)
        )
        return ApiError(
            503, "unavailable", "The server's database cannot be used just now", hint="Try again."
        )
    logging.getLogger("verdict").error("A request failed", exc_info=exception)
    return ApiError(500, "internal", "The server failed", hint="Its log says why.")
