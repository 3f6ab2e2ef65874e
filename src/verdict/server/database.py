"""The server's database, SQLite or PostgreSQL: transactions, and migration at start."""

import threading
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from verdict.core.errors import InputError, Unavailable

metadata = sa.MetaData(
    naming_convention={
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "fk": "fk_%(table_name)s_%(column_0_N_name)s",
        "pk": "pk_%(table_name)s",
    }
)


def table(name: str, *columns: Any) -> sa.Table:
    """Every table has `number`, which only grows: it orders rows and is the cursor of their pages."""
    number = sa.Column("number", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True)
    return sa.Table(name, metadata, number, *columns, sqlite_autoincrement=True)


def text(name: str, *, optional: bool = False, unique: bool = False) -> sa.Column[str]:
    """Documents and JSON are text too: a JSON column would reorder them."""
    return sa.Column(name, sa.Text, nullable=optional, unique=unique)


def flag(name: str) -> sa.Column[bool]:
    return sa.Column(name, sa.Boolean, nullable=False, default=False)


def integer(name: str, *, optional: bool = False) -> sa.Column[int]:
    return sa.Column(name, sa.BigInteger, nullable=optional)


def owned_by(name: str, parent: str) -> sa.Column[int]:
    return sa.Column(
        name, sa.BigInteger, sa.ForeignKey(f"{parent}.number", ondelete="CASCADE"), nullable=False
    )


class Database:
    def __init__(self, url: str) -> None:
        scheme, _, rest = url.partition("://")
        self.is_sqlite = scheme == "sqlite"
        if not self.is_sqlite and scheme not in ("postgres", "postgresql", "postgresql+psycopg"):
            raise InputError("The database must be postgresql://… or sqlite:///…")
        self.url = url if self.is_sqlite else f"postgresql+psycopg://{rest}"
        self.engine = self._new_engine()
        self._jobs_turn = threading.RLock()
        self._autocommit = self.jobs_engine(isolation_level="AUTOCOMMIT", pool_pre_ping=False)

    def jobs_engine(self, **options: Any) -> sa.Engine:
        """For the many short writes of jobs. SQLite makes a waiting writer sleep and poll; a lock hands over at once."""
        engine = self._new_engine(**options)
        if not self.is_sqlite:
            return engine

        @sa.event.listens_for(engine, "checkout")
        def take_turn(_: object, record: Any, __: object) -> None:
            record.record_info["has_turn"] = self._jobs_turn.acquire()

        @sa.event.listens_for(engine, "checkin")
        def end_turn(_: object, record: Any) -> None:
            # A connection that failed to open is checked in without having been checked out.
            if record.record_info.pop("has_turn", False):
                self._jobs_turn.release()

        return engine

    def _new_engine(self, **options: Any) -> sa.Engine:
        if not self.is_sqlite:
            options = {
                "pool_size": 8,
                "max_overflow": 0,
                "pool_pre_ping": True,
                "connect_args": {"connect_timeout": 5},
            } | options
            return sa.create_engine(self.url, hide_parameters=True, **options)
        engine = sa.create_engine(
            self.url,
            pool_size=20,
            max_overflow=60,
            hide_parameters=True,
            connect_args={"timeout": 30},
            **options,
        )

        @sa.event.listens_for(engine, "connect")
        def configure(connection: Any, _: object) -> None:
            for pragma in ("journal_mode = WAL", "foreign_keys = ON"):
                connection.execute(f"PRAGMA {pragma}")

        return engine

    @contextmanager
    def reading(self) -> Iterator[sa.Connection]:
        with self.engine.connect() as db:
            yield db

    @contextmanager
    def writing(self, turn: str | None) -> Iterator[sa.Connection]:
        """One transaction. Those with the same `turn` go one at a time, on any replica.

        A workspace's writes share a turn, so each rule can check and then write without a race.
        """
        with self.engine.begin() as db:
            if self.is_sqlite:
                db.exec_driver_sql("BEGIN IMMEDIATE")
            elif turn is not None:
                db.execute(sa.select(sa.func.pg_advisory_xact_lock(zlib.crc32(turn.encode()))))
            yield db

    @contextmanager
    def at_once(self) -> Iterator[sa.Connection]:
        """For a single statement, which needs no transaction of its own."""
        with self._autocommit.connect() as db:
            yield db

    def migrate(self) -> None:
        from alembic import command
        from alembic.config import Config
        from alembic.util import CommandError

        config = Config()
        config.set_main_option(
            "script_location", str(Path(__file__).with_name("migrations")).replace("%", "%%")
        )
        try:
            with self.writing("migrations") as db:
                config.attributes["connection"] = db
                command.upgrade(config, "head")
        except sa.exc.DatabaseError as error:
            raise Unavailable(f"The database cannot be used: {error.orig}") from None
        except CommandError:
            raise InputError(
                "The database was written by a newer Verdict", hint="Upgrade to open it."
            ) from None
