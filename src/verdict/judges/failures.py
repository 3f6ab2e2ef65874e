"""What an HTTP failure means: try again, give up on this case, or stop the run."""

import re
import time
from collections.abc import Mapping
from contextlib import suppress
from enum import Enum, auto
from typing import Any, NamedTuple

import msgspec

from verdict.core.text import one_line

_SPENT = re.compile(
    r"insufficient_quota|credit_balance_exhausted|spend_limit_(exceeded|reached)|usage_limit_exceeded"
    r"|quota_exceeded|^(3036|4006)$"
)
_SPENT_400 = re.compile(r"credit balance|(usage|spend) limits?", re.IGNORECASE)
_BAD_SETUP_400 = re.compile(
    r"api.key|model.not.found|(unknown|no such|invalid|not a valid) model|model .* does not exist",
    re.IGNORECASE,
)
_RETRY_DELAY = re.compile(rb'"retryDelay"\s*:\s*"(\d{1,9}(?:\.\d+)?)s"')
"""Google's APIs say it in the body, as a `RetryInfo`."""


class Remedy(Enum):
    SLOW_DOWN = auto()
    RETRY = auto()
    RETRY_ONCE = auto()
    """For a call that timed out, since each try takes so long."""
    SKIP_CASE = auto()
    STOP = auto()


class HttpFailure(NamedTuple):
    remedy: Remedy
    reason: str
    retry_after: float | None = None
    hint: str | None = None


def diagnose(status: int, headers: Mapping[str, str], body: bytes) -> HttpFailure:
    message, codes = _explanation(body)
    reason = f"HTTP {status}: {one_line(message, 300)}" if message else f"HTTP {status}"
    if status < 400:
        return HttpFailure(Remedy.STOP, reason, hint="Redirects are not followed. Use the final address.")
    if status == 402 or any(map(_SPENT.search, codes)) or (status == 400 and _SPENT_400.search(message)):
        return HttpFailure(
            Remedy.STOP, reason, hint="The quota or credit is spent. Top it up, then run again."
        )
    if status == 403 and "flagged" in message:
        return HttpFailure(Remedy.SKIP_CASE, reason)
    if status in (401, 403, 404, 405) or (
        status == 400 and _BAD_SETUP_400.search(" ".join([message, *codes]))
    ):
        return HttpFailure(Remedy.STOP, reason, hint="Check the key, the model's name and the base URL.")
    advice = headers.get("x-should-retry")
    if advice == "false" or not (advice == "true" or status in (408, 409, 429) or status >= 500):
        return HttpFailure(Remedy.SKIP_CASE, reason)
    return HttpFailure(
        Remedy.SLOW_DOWN if status in (429, 503, 529) else Remedy.RETRY, reason, _retry_after(headers, body)
    )


def failure_within(headers: Mapping[str, str], body: bytes) -> HttpFailure | None:
    """A gateway that has already sent its 200, as OpenRouter does, reports a later failure in the body."""
    try:
        reply = msgspec.json.decode(body, type=dict[str, Any])
        choice = (reply.get("choices") or [{}])[0]
        has_failed = choice.get("finish_reason") == "error" or choice.get("error")
    except (ValueError, RecursionError, AttributeError, LookupError, TypeError):
        return None
    has_answer = (
        any(reply.get(key) is not None for key in ("answers", "content", "result", "score")) or choice
    )
    if not (has_failed or (reply.get("error") and not has_answer)):
        return None
    error = choice.get("error") or reply.get("error") or "the model's provider failed"
    code = error.get("code") if isinstance(error, dict) else None
    status = code if type(code) is int and 400 <= code < 600 else 502
    return diagnose(status, headers, msgspec.json.encode({"error": error}))


def _explanation(body: bytes) -> tuple[str, list[str]]:
    """The message and the error codes, from wherever the provider puts them."""
    try:
        error: Any = msgspec.json.decode(body)
    except (ValueError, RecursionError):
        return body[:300].decode(errors="replace"), []
    codes: list[str] = []
    field = ""
    while isinstance(error, dict | list) and error:
        if isinstance(error, list):
            error = error[0]
            continue
        if isinstance(place := error.get("loc"), list):
            field = f"{'.'.join(map(str, place))}: "
        details = error["details"] if isinstance(error.get("details"), dict) else {}
        codes += [
            str(code) for code in (error.get("code"), error.get("type"), details.get("error_code")) if code
        ]
        error = next(
            (error[key] for key in ("error", "errors", "message", "detail", "msg") if error.get(key)), ""
        )
    return f"{field}{error or ' '.join(codes)}", codes


def _retry_after(headers: Mapping[str, str], body: bytes) -> float | None:
    with suppress(KeyError, ValueError):
        return max(0.0, float(headers["retry-after-ms"]) / 1000)
    with suppress(KeyError, ValueError):
        return max(0.0, float(headers["retry-after"]))
    with suppress(KeyError, ValueError):
        from email.utils import parsedate_to_datetime

        return max(0.0, parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time())
    return float(found[1]) if (found := _RETRY_DELAY.search(body)) else None
