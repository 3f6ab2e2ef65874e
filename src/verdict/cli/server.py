"""`serve` and `worker`."""

import os
import socket
import time
from importlib.util import find_spec
from typing import TYPE_CHECKING

import click

from verdict.cli import options as shared
from verdict.cli.output import say
from verdict.core.errors import InputError, Unavailable
from verdict.core.loop import SIGNAL_CHECK_SECONDS
from verdict.runs.database import private_folder

if TYPE_CHECKING:
    from verdict.server.calls import Site

database_option = click.option(
    "--database",
    envvar="VERDICT_DATABASE",
    metavar="URL",
    show_envvar=True,
    help="postgresql://…. By default, SQLite in the data folder.",
)


concurrency_option = click.option(
    "--concurrency",
    type=click.IntRange(1, 1024),
    default=32,
    show_default=True,
    help="Rollouts at once, for each worker. The last to start sets it for all.",
)


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option(
    "--port", type=click.IntRange(0, 65535), default=8787, show_default=True, help="0 takes a free one."
)
@database_option
@click.option(
    "--no-worker",
    is_flag=True,
    help="Leave rollouts to `verdict worker`, so that this process needs no model key.",
)
@concurrency_option
def serve(host: str, port: int, database: str | None, no_worker: bool, concurrency: int) -> None:
    """Run the team server. Its first start prints an admin key, unless VERDICT_ADMIN_KEY gives one."""
    # The port first: a key that was printed by a start that then failed is easily lost.
    listener, site = _listen(host, port), _open_site(database, shared_with_workers=no_worker)
    from verdict.server import app
    from verdict.server.accounts.keys import ensure_operator
    from verdict.server.governance.signer import load_signing_key
    from verdict.server.sweeps.jobs import running_jobs

    site.signing_key = load_signing_key(site.database, site.data)
    url = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
    with running_jobs(site, 0 if no_worker else concurrency):
        if key := ensure_operator(site, os.environ.get("VERDICT_ADMIN_KEY", "").strip()):
            say(f"Admin key, shown only this once: {key}")
        app.serve(site, listener, lambda: say(f"Serving at {url}"))


@click.command()
@database_option
@concurrency_option
def worker(database: str | None, concurrency: int) -> None:
    """Run a PostgreSQL server's rollouts. Start as many as you like; the model keys go in their environment."""
    site = _open_site(database, shared_with_workers=True)
    from verdict.server.sweeps.jobs import running_jobs

    with running_jobs(site, concurrency):
        say("Waiting for rollouts")
        while True:
            time.sleep(SIGNAL_CHECK_SECONDS)


def _listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET, backlog=2048
        )
    except OSError as error:
        raise Unavailable(
            f"{host}:{port} cannot be used: {error.strerror}", hint="Choose another with --port."
        ) from None


def _open_site(url: str | None, *, shared_with_workers: bool) -> "Site":
    if not all(map(find_spec, ("litestar", "dbos"))):
        raise InputError(
            "The server needs packages that are not installed",
            hint='In a clone of Verdict: pip install ".[server]"',
        )
    if shared_with_workers and not (url or "").startswith("postgres"):
        raise InputError(
            "Separate workers need PostgreSQL",
            hint="Give --database. On SQLite, `verdict serve` runs the rollouts itself.",
        )
    from verdict.server.calls import Site
    from verdict.server.database import Database

    data = private_folder(shared.project().data)
    if not url:
        (data / "server.sqlite3").touch(0o600)
    site = Site(Database(url or f"sqlite:///{data / 'server.sqlite3'}"), data)
    site.database.migrate()
    return site
