"""One request's context: who calls, and its transaction."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, TypeVar

import msgspec
import sqlalchemy as sa
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from litestar.params import Parameter

from verdict.core.errors import InputError
from verdict.core.text import quoted
from verdict.server.database import Database
from verdict.wire.base import SCOPES, ApiError, Page, Scope

T = TypeVar("T")

Row = sa.Row[Any]
Cursor = Annotated[int | None, Parameter(ge=0, le=2**53, description="`next` of the page before.")]
PAGE_SIZE = 100


def number_setting(variable: str, default: int) -> int:
    given = os.environ.get(variable) or str(default)
    if not given.isdecimal():
        raise InputError(f"{variable} is {quoted(given)}", hint="Give a whole number.")
    return int(given)


@dataclass
class Site:
    """What one server process holds."""

    database: Database
    data: Path
    signing_key: Ed25519PrivateKey = field(init=False)
    enqueue: Callable[["Call", Sequence[tuple[str, int]]], None] = field(init=False)
    """Queues rollouts, each with its sweep's number, in the call's transaction."""
    callers: dict[str, tuple[float, "Caller"]] = field(default_factory=dict)
    polls: dict[str, dict[Any, Any]] = field(default_factory=dict)
    """Short-lived caches: of keys by their hash, and of environments by workspace."""

    @contextmanager
    def call(self, caller: "Caller", *, writes: bool) -> Iterator["Call"]:
        with ExitStack() as stack:
            transaction = self.database.writing(caller.workspace) if writes else self.database.reading()
            call = Call(self, caller, lambda: stack.enter_context(transaction))
            yield call
        if writes:
            self.polls.pop(caller.workspace, None)
        for action in call.after_commit:
            action()


@dataclass(frozen=True)
class Caller:
    workspace: str
    actor: str
    owner: str
    scopes: frozenset[str]
    key: int = 0
    account: int | None = None
    is_operator: bool = False
    """The server's first admin."""

    def may(self, *scopes: str) -> bool:
        return "admin" in self.scopes or not self.scopes.isdisjoint(scopes)

    def require(self, *scopes: Scope) -> None:
        """Any one of them."""
        if scopes and not self.may(*scopes):
            raise ApiError(
                403, "missing_scope", f"This needs a key with the scope {' or '.join(scopes)}", scopes=scopes
            )

    @property
    def listed_scopes(self) -> list[str]:
        return [scope for scope in SCOPES if scope in self.scopes]


ANYONE = Caller("", "", "", frozenset())


@dataclass
class Call:
    site: Site
    caller: Caller
    connect: Callable[[], sa.Connection]
    after_commit: list[Callable[[], object]] = field(default_factory=list)

    @cached_property
    def db(self) -> sa.Connection:
        """Taken on first use, so that work done before it holds neither a connection nor the workspace's turn."""
        return self.connect()

    @property
    def workspace(self) -> str:
        return self.caller.workspace

    def rows(self, table: sa.Table, *conditions: Any, **equal: Any) -> sa.Select[Any]:
        """A query. A table that has a workspace is only ever read within the caller's."""
        if "workspace" in table.c:
            equal["workspace"] = self.workspace
        return sa.select(table).where(*conditions).filter_by(**equal)

    def first(self, table: sa.Table, *conditions: Any, **equal: Any) -> Row | None:
        """The newest match."""
        return self.db.execute(
            self.rows(table, *conditions, **equal).order_by(table.c.number.desc()).limit(1)
        ).first()

    def all(self, table: sa.Table, *conditions: Any, **equal: Any) -> Sequence[Row]:
        return self.db.execute(self.rows(table, *conditions, **equal).order_by(table.c.number)).all()

    def one(self, table: sa.Table, what: str, *, hint: str | None = None, **equal: Any) -> Row:
        """Another workspace's object is simply not found. The last condition names it in the message."""
        if (row := self.first(table, **equal)) is None:
            raise not_found(what, list(equal.values())[-1], hint)
        return row

    def insert(self, table: sa.Table, **values: Any) -> Row:
        if "workspace" in table.c:
            values.setdefault("workspace", self.workspace)
        return self.db.execute(table.insert().returning(table), values).one()

    def record(self, table: sa.Table, body: object, **columns: Any) -> Row:
        return self.insert(table, body=msgspec.json.encode(body).decode(), **columns)

    def recorded(self, table: sa.Table, kind: type[T], **equal: Any) -> T:
        return msgspec.json.decode(self.one(table, table.name.removesuffix("s"), **equal).body, type=kind)

    def update(self, table: sa.Table, row: Row, **values: Any) -> Row:
        return self.db.execute(
            table.update().where(table.c.number == row.number).returning(table), values
        ).one()

    def delete(self, table: sa.Table, row: Row) -> None:
        self.db.execute(table.delete().where(table.c.number == row.number))

    def page(
        self, query: sa.Select[Any], cursor: int | None, convert: Callable[[Row], T], size: int = PAGE_SIZE
    ) -> Page[T]:
        """Newest first. The cursor is a row's number, so a late page costs no more than the first."""
        number = query.selected_columns.number
        query = query if cursor is None else query.where(number < cursor)
        rows = self.db.execute(query.order_by(number.desc()).limit(size + 1)).all()
        return Page(
            [convert(row) for row in rows[:size]], rows[size - 1].number if len(rows) > size else None
        )


def not_found(what: str, name: object, hint: str | None = None) -> ApiError:
    return ApiError(
        404, f"{what.replace(' ', '_')}_not_found", f"There is no {what} {quoted(name)}", hint=hint
    )


def conflict(code: str, message: str, hint: str | None = None, **details: Any) -> ApiError:
    return ApiError(409, code, message, hint=hint, **details)


def invalid(field: str, message: str, hint: str | None = None) -> ApiError:
    return ApiError(422, "invalid_field", f"{field}: {message}", hint=hint, field=field)


@contextmanager
def blaming(field: str) -> Iterator[None]:
    """Turn a fault that the domain finds into a refusal that names the field."""
    try:
        yield
    except InputError as error:
        raise invalid(field, error.message, error.hint) from None
