"""Which server and project a folder talks to: the flag, else the environment, else verdict.yaml, else the last login."""

import os
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from verdict.core.errors import InputError
from verdict.project.settings import Project

if TYPE_CHECKING:
    from verdict.client.projects import ServerProject
    from verdict.client.server import Server


@dataclass
class Remote:
    local: Project
    hub: str | None = None
    given_project: str | None = None
    key: str | None = None

    @cached_property
    def url(self) -> str:
        from verdict.client.logins import read_logins

        url = (
            self.hub or os.environ.get("VERDICT_HUB_URL") or self.local.settings.server or read_logins().last
        )
        if not url:
            raise InputError(
                "No server is set",
                hint="Give --hub URL, set VERDICT_HUB_URL, or put `server:` in verdict.yaml.",
            )
        return url

    @cached_property
    def server(self) -> "Server":
        from verdict.client.server import Server

        return Server(self.url, self.key)

    @property
    def project_name(self) -> str:
        name = self.given_project or os.environ.get("VERDICT_PROJECT") or self.local.settings.project
        if not name:
            raise InputError(
                "No project is set",
                hint="Give --project NAME, set VERDICT_PROJECT, or put `project:` in verdict.yaml.",
            )
        return name

    @cached_property
    def project(self) -> "ServerProject":
        return self.server.project(self.project_name)
