"""`verdict.environment`."""

from collections.abc import Mapping

from verdict.client.connection import Connection
from verdict.client.environment import Environment, Fallback
from verdict.project.remote import Remote
from verdict.project.settings import Project

CHECK_TIMEOUT_SECONDS = 15


def environment(
    project: str | None = None,
    environment: str = "prod",
    *,
    server: str | None = None,
    key: str | None = None,
    refresh_seconds: float = 60,
    fallback: Mapping[str, Fallback] | None = None,
) -> Environment:
    """A reader of what an environment runs. Make one, and share it between threads.

    `fallback` gives, by name, the rubric or skill to use when there is no other.
    """
    remote = Remote(Project(), server, project)
    connection = Connection(remote.url, key, timeout=CHECK_TIMEOUT_SECONDS)
    return Environment(connection, remote.project_name, environment, refresh_seconds, fallback or {})
