"""Projects, and what one holds: versions, reports and environments."""

from collections.abc import Iterator
from typing import NamedTuple

from verdict.client.connection import Connection, Endpoints, path
from verdict.wire.environments import (
    CaseFileRecord,
    EnvironmentInfo,
    MovePreview,
    NamedCaseFile,
    NewEnvironment,
    NewProject,
    PointerChange,
    ProjectInfo,
    Promotion,
    Removal,
    Rollback,
    Upload,
    VersionInfo,
    Wish,
)
from verdict.wire.reports import NewReport, Report


class Projects(Endpoints):
    def create(self, project: NewProject) -> ProjectInfo:
        return self._http.post("/projects", project, ProjectInfo)

    def all(self) -> Iterator[ProjectInfo]:
        return self._http.pages("/projects", ProjectInfo)

    def delete(self, name: str) -> None:
        self._http.delete(path("projects", name))


class ServerProject(Endpoints):
    def __init__(self, connection: Connection, name: str) -> None:
        super().__init__(connection)
        self.name, self._root = name, path("projects", name)

    def upload(self, upload: Upload) -> VersionInfo:
        return self._http.post(self._path("versions"), upload, VersionInfo, repeatable=True)

    def version(self, name: str, version: str) -> VersionInfo:
        return self._http.get(self._path("names", name, "versions", version), VersionInfo)

    def delete_version(self, name: str, version_id: str) -> None:
        self._http.delete(self._path("names", name, "versions", version_id))

    def report(self, report: NewReport) -> Report:
        return self._http.post(self._path("reports"), report, Report, repeatable=True)

    def history(self, environment: str | None, name: str | None) -> Iterator[PointerChange]:
        return self._http.pages(self._path("history"), PointerChange, environment=environment, name=name)

    def create_environment(self, environment: NewEnvironment) -> EnvironmentInfo:
        return self._http.post(self._path("environments"), environment, EnvironmentInfo)

    def environments(self) -> Iterator[EnvironmentInfo]:
        return self._http.pages(self._path("environments"), EnvironmentInfo)

    def environment(self, name: str) -> "ServerEnvironment":
        return ServerEnvironment(self._http, self.name, name)

    def _path(self, *parts: str) -> str:
        return self._root + path(*parts)


class Polled(NamedTuple):
    body: bytes
    """A `Running`, as it was sent."""
    etag: str


class ServerEnvironment(Endpoints):
    def __init__(self, connection: Connection, project: str, name: str) -> None:
        super().__init__(connection)
        self.name, self._root = name, path("projects", project, "environments", name)

    def info(self) -> EnvironmentInfo:
        return self._http.get(f"{self._root}/pointers", EnvironmentInfo)

    async def poll(self, etag: str) -> Polled | None:
        """One attempt. None when it still runs what `etag` stands for."""
        reply = await self._http.send("GET", self._root, etag=etag)
        return None if reply.status == 304 else Polled(reply.body, reply.headers.get("ETag", ""))

    def preview_promotion(self, wish: Wish) -> list[MovePreview]:
        return self._http.post(f"{self._root}/promotion-previews", wish, list[MovePreview], repeatable=True)

    def promote(self, promotion: Promotion) -> list[PointerChange]:
        return self._http.post(f"{self._root}/promotions", promotion, list[PointerChange], repeatable=True)

    def preview_rollback(self, name: str) -> MovePreview:
        return self._http.get(self._root + path("rollback-previews", name), MovePreview)

    def roll_back(self, rollback: Rollback) -> list[PointerChange]:
        return self._http.post(f"{self._root}/rollbacks", rollback, list[PointerChange], repeatable=True)

    def unset(self, removal: Removal) -> list[PointerChange]:
        return self._http.post(f"{self._root}/removals", removal, list[PointerChange], repeatable=True)

    def name_case_file(self, name: str, file: NamedCaseFile) -> CaseFileRecord:
        return self._http.post(self._root + path("case-files", name), file, CaseFileRecord, repeatable=True)

    def delete(self) -> None:
        self._http.delete(self._root)
