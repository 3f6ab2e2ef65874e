"""What an environment runs, for a service: always at hand, refreshed in the background, kept through outages."""

import asyncio
import logging
import os
import threading
import time
from collections.abc import Mapping
from concurrent.futures import Future, wait
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple, TypeVar

import msgspec

from verdict.client.connection import Connection
from verdict.client.projects import ServerEnvironment
from verdict.core import loop
from verdict.core.errors import InputError, NotFound, Unavailable, VerdictError
from verdict.core.files import user_folder, write_text
from verdict.core.ids import digest
from verdict.rubrics.schema import Rubric
from verdict.rubrics.versions import RubricVersion, freeze, load_rubric
from verdict.skills.bundle import Skill
from verdict.skills.folders import read_folder
from verdict.skills.versions import Version, decode_version
from verdict.wire.environments import Running

V = TypeVar("V", RubricVersion, Skill)

Source = Literal["server", "stale", "fallback"]
Fallback = Rubric | Skill | str | os.PathLike[str]

FIRST_WAIT_SECONDS = 2.0

_log = logging.getLogger("verdict")


class CurrentRubric(NamedTuple):
    rubric: Rubric
    version_id: str
    source: Source


class CurrentSkill(NamedTuple):
    skill: Skill
    version_id: str
    source: Source

    @property
    def instructions(self) -> str:
        return self.skill.instructions


@dataclass(frozen=True)
class _Held:
    """Replaced whole and never changed, so a read needs no lock."""

    versions: Mapping[str, Version] = field(default_factory=dict)
    confirmed: frozenset[str] = frozenset()
    """The names that the last check vouched for."""
    etag: str = ""
    failure: str | None = "it has not answered yet"


class Environment:
    def __init__(
        self,
        server: Connection,
        project: str,
        name: str,
        refresh_seconds: float,
        fallback: Mapping[str, Fallback],
    ) -> None:
        self._url, self._name, self._refresh_seconds = server.url, name, refresh_seconds
        self._remote = ServerEnvironment(server, project, name)
        self._copy = (
            user_folder("cache") / "environments" / f"{digest([server.url, server.key, project, name])}.json"
        )
        self._fallbacks = {name: _frozen(given) for name, given in fallback.items()}
        self._frozen_fallbacks: dict[object, tuple[Fallback, Version]] = {}
        self._held = _Held()
        self._reset()

    def rubric(self, name: str, *, fallback: Fallback | None = None) -> CurrentRubric:
        """Only the first read can wait, for two seconds at most."""
        version, source = self._find(name, RubricVersion, fallback)
        return CurrentRubric(version.rubric, version.id, source)

    def skill(self, name: str, *, fallback: Fallback | None = None) -> CurrentSkill:
        skill, source = self._find(name, Skill, fallback)
        return CurrentSkill(skill, skill.id, source)

    async def rubric_async(self, name: str, *, fallback: Fallback | None = None) -> CurrentRubric:
        return (
            await asyncio.to_thread(self.rubric, name, fallback=fallback)
            if self._keep_fresh()
            else self.rubric(name, fallback=fallback)
        )

    async def skill_async(self, name: str, *, fallback: Fallback | None = None) -> CurrentSkill:
        return (
            await asyncio.to_thread(self.skill, name, fallback=fallback)
            if self._keep_fresh()
            else self.skill(name, fallback=fallback)
        )

    def _reset(self) -> None:
        """Also after a fork, whose child has neither the parent's thread nor its request."""
        self._starting = threading.Lock()
        self._due = 0.0
        self._first_deadline = 0.0 if self._held.versions else float("inf")
        self._check: Future[None] | None = None
        self._pid = os.getpid()

    def _keep_fresh(self) -> Future[None] | None:
        """Start a check if one is due. Returns the first check for as long as it is worth waiting for."""
        if self._pid != os.getpid():
            self._reset()
        now = time.monotonic()
        is_cold = now < self._first_deadline
        if (now >= self._due or (is_cold and self._check is None)) and self._starting.acquire(
            blocking=is_cold
        ):
            try:
                if now >= self._due and (self._check is None or self._check.done()):
                    self._first_deadline = min(self._first_deadline, now + FIRST_WAIT_SECONDS)
                    self._check = loop.submit(self._refresh())
                    self._due = now + self._refresh_seconds
            finally:
                self._starting.release()
        return self._check if time.monotonic() < self._first_deadline else None

    def _find(self, name: str, kind: type[V], fallback: Fallback | None) -> tuple[V, Source]:
        if first := self._keep_fresh():
            wait([first], self._first_deadline - time.monotonic())
        held = self._held
        version = held.versions.get(name)
        source: Source = "server" if name in held.confirmed else "stale"
        if version is None:
            version, source = (
                self._fallbacks.get(name) if fallback is None else self._freeze_once(fallback),
                "fallback",
            )
        if version is None and held.failure:
            raise Unavailable(
                f"`{name}` cannot be read from {self._url}: {held.failure}",
                hint="Give a `fallback` for such times.",
            )
        if not isinstance(version, kind):
            raise NotFound(
                f"`{self._name}` runs no {'skill' if kind is Skill else 'rubric'} called `{name}`",
                hint="Promote one, or give a `fallback`.",
            )
        return version, source

    def _freeze_once(self, fallback: Fallback) -> Version:
        key = id(fallback) if isinstance(fallback, Rubric | Skill) else os.fspath(fallback)
        if key not in self._frozen_fallbacks:
            self._frozen_fallbacks[key] = fallback, _frozen(fallback)
        return self._frozen_fallbacks[key][1]

    async def _refresh(self) -> None:
        try:
            if not (self._held.versions or self._held.etag):
                await asyncio.to_thread(self._load_copy)
            held = self._held
            if polled := await self._remote.poll(held.etag):
                await asyncio.to_thread(self._take, *polled)
            else:
                self._held = _Held(held.versions, frozenset(held.versions), held.etag, None)
        except (VerdictError, ValueError, RecursionError) as error:
            _log.warning("The environment %s could not be refreshed: %s", self._name, error)
            self._held = _Held(self._held.versions, etag=self._held.etag, failure=str(error))
        finally:
            self._first_deadline = 0.0

    def _take(self, body: bytes, etag: str) -> None:
        running = msgspec.json.decode(body, type=Running)
        versions, failure = self._verified(running)
        # A name whose document was refused keeps the version that it had.
        kept = {
            name: version for name, version in self._held.versions.items() if name in running.pointers
        } | versions
        if failure:
            _log.warning("%s", failure)
        else:
            with suppress(OSError):
                write_text(self._copy, body.decode(), mode=0o600)
        self._held = _Held(kept, frozenset(versions), "" if failure else etag, failure)

    def _load_copy(self) -> None:
        with suppress(OSError, ValueError):
            self._held = _Held(self._verified(msgspec.json.decode(self._copy.read_bytes(), type=Running))[0])

    def _verified(self, running: Running) -> tuple[dict[str, Version], str | None]:
        known = {version.id: version for version in self._held.versions.values()}
        versions, failure = {}, None
        for name, version_id in running.pointers.items():
            try:
                versions[name] = known.get(version_id) or decode_version(
                    version_id, running.documents.get(version_id, "")
                )
            except InputError as error:
                failure = error.message
        return versions, failure


def _frozen(given: Fallback) -> Version:
    if isinstance(given, Rubric | Skill):
        return freeze(given) if isinstance(given, Rubric) else given
    return read_folder(Path(given))[0] if Path(given).is_dir() else freeze(load_rubric(Path(given)))
