"""What every message shares."""

from typing import Annotated, Any, Generic, Literal, TypeVar, get_args

from msgspec import Meta, Struct

from verdict.core.errors import VerdictError

T = TypeVar("T")

API = "/api/v1"

Name = Annotated[str, Meta(pattern="^[A-Za-z0-9][A-Za-z0-9._-]*(?!\\n)$", max_length=100)]
VersionId = Annotated[str, Meta(pattern="^[rsc]v_[0-9a-f]{32}$", max_length=35)]
Id = Annotated[str, Meta(min_length=1, max_length=200)]
Note = Annotated[str, Meta(max_length=2000)]
Count = Annotated[int, Meta(ge=0, le=2**53 - 1)]

Scope = Literal[
    "read:rubrics",
    "write:rubrics",
    "promote",
    "report",
    "publish",
    "read:skills",
    "write:skills",
    "read:runs",
    "write:runs",
    "release",
    "admin",
]
SCOPES: tuple[Scope, ...] = get_args(Scope)


class RequestBody(Struct, forbid_unknown_fields=True, omit_defaults=True):
    """A body that a client sends. Replies are plain structs, so that a newer server may add to them."""


class Page(Struct, Generic[T]):
    items: list[T]
    next: int | None = None
    """Pass it as `cursor` for the next page."""


class ApiError(VerdictError):
    """A refusal, on either side of the wire."""

    def __init__(
        self, status: int, code: str, message: str, *, hint: str | None = None, **details: Any
    ) -> None:
        super().__init__(message, hint=hint)
        self.status, self.code, self.details = status, code, details
        is_gate = code in ("pointer_conflict", "evidence_required", "not_promotable", "release_conflict")
        self.exit_code = 1 if is_gate else 3 if status in (401, 403, 429) or status >= 500 else 2

    def body(self) -> dict[str, Any]:
        return {
            "error": {
                "code": self.code,
                "message": self.message,
                **({"hint": self.hint} if self.hint else {}),
                **self.details,
            }
        }
