"""`diff`."""

from pathlib import Path
from typing import Any

import click

from verdict.cli import options as shared
from verdict.cli.output import note, show, show_json
from verdict.cli.runs import show_estimate
from verdict.comparison import gate
from verdict.core.errors import GateFailed
from verdict.core.text import count
from verdict.project import diffing
from verdict.project.session import require_answers
from verdict.views.terminal_diff import diff_lines


@click.command()
@click.argument("file", required=False)
@click.option(
    "--base", metavar="REF", help="The old side: a rubric reference or a run. By default the locked version."
)
@click.option("--head", metavar="REF", help="The new side, if not FILE.")
@click.option("-d", "--data", type=shared.PATH, help="Cases: .jsonl, .json, .yaml, .csv, .tsv or .xlsx.")
@click.option("--labels", type=shared.PATH, help="Corrected labels for recorded answers. No judge is called.")
@click.option(
    "--fail-on", multiple=True, metavar="A,B", help=f"Exit 1 on any of: {', '.join(gate.CONDITIONS)}."
)
@click.option(
    "--accept", is_flag=True, help="Record these regressions in verdict.lock, so that the gate passes them."
)
@shared.judging_options
@shared.dry_run_option
@click.option("--all", "everything", is_flag=True, help="Show every change and every case that moved.")
@shared.json_option
def diff(
    file: str | None,
    base: str | None,
    head: str | None,
    data: Path | None,
    labels: Path | None,
    fail_on: tuple[str, ...],
    accept: bool,
    dry_run: bool,
    everything: bool,
    as_json: bool,
    **options: Any,
) -> None:
    """Show what an edit fixed and broke, case by case.

    \b
      verdict diff rubric.yaml -d cases.jsonl            against its locked version
      verdict diff rubric.yaml --base git:main -d cases.jsonl
      verdict diff --base v1.yaml --head v2.yaml -d cases.csv --fail-on regressed
    """
    if bool(file) == bool(head):
        raise click.UsageError("Name the new side once: as FILE, or with --head.")
    conditions = gate.parse_conditions(fail_on)
    session = shared.session(options)
    differ = diffing.Differ.of(session, base, file or head or "", data, labels)
    if dry_run:
        show_estimate(differ.estimate(), as_json)
        return
    review = differ.review()
    result = review.diff
    if accept:
        accepted = diffing.accept(session.project, result)
        note(f"verdict.lock now accepts the regressions of {count(len(accepted.regressions), 'case')}.")
    if as_json:
        show_json(result)
    else:
        show(diff_lines(review, everything=everything))
    require_answers(result.base, result.head)
    diffing.require_pairs(result)
    if reasons := gate.tripped(result, conditions):
        hint = (
            "If the regressions are worth it, record them with --accept."
            if "regressed" in conditions and (result.counts["regressed"] or result.unguarded)
            else None
        )
        raise GateFailed("; ".join(reasons), hint=hint)
