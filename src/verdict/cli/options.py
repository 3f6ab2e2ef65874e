"""Options that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import click

from verdict.cli.output import Progress
from verdict.project.options import Options
from verdict.project.session import Session
from verdict.project.settings import Project

F = TypeVar("F", bound=Callable[..., Any])

PATH = click.Path(path_type=Path)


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


def pairs(_: click.Context, option: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    found = {}
    for pair in given:
        name, equals, value = pair.partition("=")
        if not (name and equals and value) or name in found:
            raise click.BadParameter(f"{pair!r} must be {option.metavar}, with each name given once")
        found[name] = value
    return found


json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON document.")
rubric_option = click.option(
    "-r", "--rubric", required=True, metavar="REF", help="A file, rv_…, a stored rubric id or git:REF:path."
)
dry_run_option = click.option(
    "--dry-run", is_flag=True, help="Print the calls and their estimated cost, and make none."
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
        callback=pairs,
        metavar="NAME=HEADER",
        help="The column that holds `input` or a criterion's labels.",
    ),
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


def project() -> Project:
    """The current folder's project, closed when the command ends."""
    return click.get_current_context().with_resource(Project())


def session(options: dict[str, Any]) -> Session:
    return Session(project(), cast(Options, options), Progress())
