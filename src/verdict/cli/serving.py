"""`serve`."""

import os
from importlib.util import find_spec
from pathlib import Path

import click

from verdict.cli import options as shared
from verdict.cli.output import say
from verdict.core.errors import InputError
from verdict.runs.database import private_folder

database_option = click.option(
    "--database",
    envvar="VERDICT_DATABASE",
    metavar="URL",
    show_envvar=True,
    help="postgresql://…. By default, SQLite in the data folder.",
)


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option(
    "--port", type=click.IntRange(0, 65535), default=8787, show_default=True, help="0 takes a free one."
)
@database_option
def serve(host: str, port: int, database: str | None) -> None:
    """Run the team server. Its first start prints an admin key, unless VERDICT_ADMIN_KEY gives one."""
    data = _data_folder()
    from verdict.server import app
    from verdict.server.accounts.keys import ensure_operator

    # The port first: a key that was printed by a start that then failed is easily lost.
    listener = app.listen(host, port)
    site = app.open_site(database, data)
    if key := ensure_operator(site, os.environ.get("VERDICT_ADMIN_KEY", "").strip()):
        say(f"Admin key, shown only this once: {key}")
    url = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
    app.serve(site, listener, lambda: say(f"Serving at {url}"))


def _data_folder() -> Path:
    if not all(map(find_spec, ("litestar", "dbos"))):
        raise InputError(
            "The server needs packages that are not installed",
            hint='In a clone of Verdict: pip install ".[server]"',
        )
    return private_folder(shared.project().data)
