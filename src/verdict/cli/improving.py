"""`tune` and `skill draft`: help with the next edit."""

from pathlib import Path

import click

from verdict.cli import options as shared
from verdict.core.errors import InputError
from verdict.core.files import require_absent
from verdict.core.text import count, one_line
from verdict.operations.draft import draft_skill
from verdict.operations.tune import tune_run, write_fork
from verdict.runs.results import open_run
from verdict.views.terminal import change_lines
from verdict.views.terminal_judging import mock_lines
from verdict.views.terminal_tuning import knob_lines


@click.command()
@click.argument("run_id", metavar="RUN")
@click.option("--to", type=shared.PATH, help="Write a fork with the better values, if there are any.")
@click.option(
    "--min-coverage",
    type=shared.NumberRange(0, 1, min_open=True),
    metavar="0..1",
    help="Also search minConfidence, keeping at least this share of cases from people.",
)
@shared.json_option
def tune(run_id: str, to: Path | None, min_coverage: float | None, as_json: bool) -> None:
    """Search thresholds over a run's answers, with no call, and check each find on held-out cases."""
    require_absent(*filter(None, [to]))
    resolver = shared.resolver()
    results = open_run(resolver.project.store, run_id)
    if to and (results.run.mock or results.run.model_override):
        raise InputError(
            f"{run_id} was not judged by the rubric's own models, so its best values would not be the rubric's",
            hint="Leave out --to.",
        )
    found = tune_run(results, min_coverage)
    closing = (
        "Add --to FILE to write a fork with these values."
        if found.gains
        else "No value is surely better on held-out cases, so there is no fork to write."
    )
    if to and found.gains:
        write_fork(resolver, results, found.gains, to)
        found.written, closing = (
            str(to),
            one_line(f"Wrote {to}. See what it changes: verdict diff {to} --base {results.run.run_id}"),
        )
    shared.show_either(
        as_json,
        found,
        [*mock_lines(results.run), *(line for knob in found.knobs for line in knob_lines(knob)), closing],
    )


@click.command()
@click.argument("folder", metavar="DIR", type=shared.PATH)
@click.option("--run", "run_id", required=True, help="A run of this skill, from `verdict diff`.")
@click.option("--to", required=True, type=shared.PATH, help="The new folder.")
@click.option("--model", metavar="PROVIDER:NAME", help="The model that drafts. By default the challenge's.")
@shared.json_option
def draft(folder: Path, run_id: str, to: Path, model: str | None, as_json: bool) -> None:
    """Have a model propose one small edit from a run's failed development cases, as a fork."""
    resolver = shared.resolver()
    drafted = draft_skill(
        resolver, resolver.file(folder), open_run(resolver.project.store, run_id), model, to
    )
    lines = [
        one_line(f"From {count(drafted.failures_shown, 'failed case')}: {drafted.rationale}", 2000),
        *change_lines(drafted.changes),
    ]
    shared.show_either(
        as_json,
        drafted,
        [*lines, one_line(f"Wrote {to}. Test it: verdict diff --base {folder} --head {to} --challenge FILE")],
    )
