"""`tune` and `skill draft`: help with the next edit."""

from pathlib import Path

import click

from verdict.cli import options as shared
from verdict.core.text import count, one_line
from verdict.operations import tune as tuning
from verdict.operations.draft import DraftRequest, draft_skill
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
    run, found = tuning.tune(tuning.TuneRequest(run_id, min_coverage, to), shared.resolver())
    if found.written:
        closing = one_line(f"Wrote {to}. See what it changes: verdict diff {to} --base {run.run_id}")
    elif found.gains:
        closing = "Add --to FILE to write a fork with these values."
    else:
        closing = "No value is surely better on held-out cases, so there is no fork to write."
    shared.show_either(
        as_json,
        found,
        [*mock_lines(run), *(line for knob in found.knobs for line in knob_lines(knob)), closing],
    )


@click.command()
@click.argument("folder", metavar="DIR", type=shared.PATH)
@click.option("--run", "run_id", required=True, help="A run of this skill, from `verdict diff`.")
@click.option("--to", required=True, type=shared.PATH, help="The new folder.")
@click.option("--model", metavar="PROVIDER:NAME", help="The model that drafts. By default the challenge's.")
@shared.json_option
def draft(folder: Path, run_id: str, to: Path, model: str | None, as_json: bool) -> None:
    """Have a model propose one small edit from a run's failed development cases, as a fork."""
    drafted = draft_skill(DraftRequest(folder, run_id, to, model), shared.resolver())
    lines = [
        one_line(f"From {count(drafted.failures_shown, 'failed case')}: {drafted.rationale}", 2000),
        *change_lines(drafted.changes),
    ]
    shared.show_either(
        as_json,
        drafted,
        [*lines, one_line(f"Wrote {to}. Test it: verdict diff --base {folder} --head {to} --challenge FILE")],
    )
