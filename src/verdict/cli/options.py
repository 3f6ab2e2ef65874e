"""Options that several commands share."""

import math
import sys
from collections.abc import Callable, Iterable
from functools import wraps
from pathlib import Path
from typing import Any, TypeVar

import click

from verdict.cases.columns import IGNORE
from verdict.cli.output import note, show, show_json
from verdict.core.errors import GateFailed, InputError
from verdict.core.text import one_line
from verdict.project.references import Resolver
from verdict.project.remote import Remote
from verdict.project.settings import Project

F = TypeVar("F", bound=Callable[..., Any])

PATH = click.Path(path_type=Path)
REFERENCE = click.Path(readable=False)
"""Any text. As a path, it completes to files in a shell."""


class NumberRange(click.FloatRange):
    """click's own takes `nan`, which no comparison then fails."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> float:
        if math.isnan(number := super().convert(value, param, ctx)):
            self.fail(f"{value!r} is not a number.", param, ctx)
        return float(number)


class Variadic(click.Command):
    """Lets an option whose metavar ends in `...` take several values: `-i a b` as well as `-i a -i b`."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        greedy = {flag for each in self.params if (each.metavar or "").endswith("...") for flag in each.opts}
        spread: list[str] = []
        flag = None
        for argument in args:
            if argument.startswith("-") and argument != "-":
                flag = argument if argument in greedy else None
            elif flag and spread[-1] != flag:
                spread.append(flag)
            spread.append(argument)
        return super().parse_args(ctx, spread)


def bundle(*options: Callable[[Any], Any]) -> Callable[[F], F]:
    def apply(command: F) -> F:
        for option in reversed(options):
            command = option(command)
        return command

    return apply


def _columns(_: click.Context, option: click.Parameter, given: tuple[str, ...]) -> dict[str, str | list[str]]:
    found: dict[str, str | list[str]] = {}
    ignored = []
    for pair in given:
        name, equals, path = pair.partition("=")
        if not (name and equals and path) or name in found:
            raise click.BadParameter(
                f"{pair!r} must be {option.metavar}, with each name but `ignore` given once"
            )
        if name.casefold() == IGNORE:
            ignored.append(path)
        else:
            found[name] = path
    return found | {IGNORE: ignored} if ignored else found


json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON document.")
CASES_HELP = "Cases: JSON Lines, JSON, YAML, CSV, TSV, xlsx or Parquet, also as .gz; or - for stdin."
rubric_option = click.option(
    "-r",
    "--rubric",
    required=True,
    type=REFERENCE,
    metavar="REF",
    help="A file, rv_…, a stored id, git:REF:path, NAME@latest or hub:owner/slug.",
)
dry_run_option = click.option(
    "--dry-run", is_flag=True, help="Print the calls and their estimated cost, and make none."
)

private_option = click.option(
    "--show-private", "shows_private", is_flag=True, help="Show the text of private cases in the terminal."
)
yes_option = click.option("-y", "--yes", is_flag=True, help="Do not ask.")
note_option = click.option("--note", "remark", help="Why.")
name_option = click.option(
    "--name", help="Its name on the server. By default the locked one, else its id, else its file's."
)
hub_option = click.option(
    "--hub", "--server", "hub", metavar="URL", help="The server, if not VERDICT_HUB_URL or verdict.yaml's."
)
project_option = click.option("--project", help="The project, if not VERDICT_PROJECT or verdict.yaml's.")
env_option = click.option("--env", help="Read a bare name as the version that this environment runs.")
report_options = bundle(
    click.option("--report", is_flag=True, help="Send the numbers, and no case, to the server."), name_option
)

model_options = bundle(
    click.option(
        "--model",
        metavar="SPEC",
        help="Use this for every decision judge: local, jev, clef, a provider or provider:model.",
    ),
    click.option("--mock", is_flag=True, help="Make the answers up, to try things out."),
)
table_options = bundle(
    click.option(
        "--column",
        "columns",
        multiple=True,
        callback=_columns,
        metavar="NAME=PATH",
        help="The field that holds `input`, `input.LABEL`, `id` or a criterion's labels; or one to `ignore`.",
    ),
    click.option("--records", metavar="PATH", help="The list of cases inside a JSON document."),
    click.option("--sheet", help="The workbook's sheet."),
    click.option("--encoding", help="The case file's encoding, if not UTF-8."),
)
asking_options = bundle(
    model_options,
    click.option("--rerun", is_flag=True, help="Reuse no stored answer."),
    click.option("--offline", is_flag=True, help="Use stored answers only."),
    click.option(
        "--max-calls", type=click.IntRange(0), metavar="N", help="Stop after N calls, keeping their answers."
    ),
    click.option(
        "--concurrency",
        type=click.IntRange(1, 1024),
        metavar="N",
        help="Calls in flight. By default it adapts.",
    ),
    env_option,
    hub_option,
    project_option,
)
judging_options = bundle(
    table_options,
    click.option(
        "--split", type=click.Choice(["development", "evaluation"]), help="Only the cases of this split."
    ),
    click.option(
        "--tag", "tags", multiple=True, help="Only the cases with this tag. Repeat for any of several."
    ),
    click.option("--limit", type=click.IntRange(1), metavar="N", help="Only the first N cases."),
    asking_options,
)


def project(owner_of: str | None = None) -> Project:
    """The current folder's project, or a file's own. It is closed when the command ends."""
    return click.get_current_context().with_resource(Project(owner_of=Path(owner_of) if owner_of else None))


def with_remote(*, in_project: bool = True) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Adds --hub and --project, and passes the command a `Remote` first."""

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        @wraps(command)
        def connected(hub: str | None, **parameters: Any) -> None:
            command(Remote(project(), hub, parameters.pop("project", None)), **parameters)

        return hub_option(project_option(connected) if in_project else connected)

    return decorate


def resolver(remote: Remote | None = None, environment: str | None = None) -> Resolver:
    return Resolver(remote or Remote(project()), environment, note)


def confirm(question: str, yes: bool, *, only_on_a_terminal: bool = False) -> None:
    if yes or (only_on_a_terminal and not sys.stdin.isatty()):
        return
    if not sys.stdin.isatty():
        raise InputError(
            "There is no terminal to ask on, so nothing was changed", hint="Add --yes to go ahead."
        )
    if not click.confirm(one_line(question), err=True):
        raise GateFailed("Declined, so nothing was changed")


def show_either(as_json: bool, document: object, lines: Iterable[str] | str) -> None:
    if as_json:
        show_json(document)
    else:
        show(lines)
