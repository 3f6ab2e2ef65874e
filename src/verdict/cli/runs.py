"""`run`, `rescore` and `runs`."""

import sys
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import Any

import click
from msgspec.structs import astuple

from verdict.cli import options as shared
from verdict.cli.output import TerminalObserver, note, say, show, show_json
from verdict.comparison.runs import Run, Usage, require_answers
from verdict.core.files import MB
from verdict.core.text import count
from verdict.operations import rescore as rescoring
from verdict.operations import run as running
from verdict.operations.delete import delete_runs, old_runs
from verdict.operations.options import Options
from verdict.operations.side_by_side import side_by_side
from verdict.project.outputs import exporting
from verdict.runs.executor import Estimate
from verdict.runs.results import open_run
from verdict.views import wording
from verdict.views.terminal_judging import models_lines
from verdict.views.terminal_runs import run_lines, run_list_lines


@click.command()
@shared.rubric_option
@click.option("-d", "--data", required=True, type=shared.PATH, help=shared.CASES_HELP)
@click.option("--models", metavar="A,B", help="One run per model, side by side.")
@shared.judging_options
@shared.report_options
@shared.dry_run_option
@shared.private_option
@shared.json_option
def run(
    rubric: str,
    data: Path,
    models: str | None,
    report: bool,
    name: str | None,
    dry_run: bool,
    shows_private: bool,
    as_json: bool,
    **options: Any,
) -> None:
    """Judge a case file with a rubric, and keep the run.

    Answers that are already stored are reused, so repeating a command that was stopped resumes it.
    """
    names = list(dict.fromkeys(filter(None, map(str.strip, models.split(","))))) if models else None
    request = running.RunRequest(rubric, data, Options(**options), names)
    project, observer = shared.project(), TerminalObserver()
    if dry_run:
        show_estimate(running.estimate_run(request, project, observer), as_json)
        return
    results = running.run(request, project, observer)
    if not models:
        show_run(results[0].run, as_json)
    elif as_json:
        show_json(side_by_side(results))
    else:
        found, text_at = side_by_side(results), partial(results[0].text_at, shows_private=shows_private)
        show(models_lines(found.runs, list(map(astuple, found.disagreements)), text_at))
    require_answers(*(each.run for each in results))
    if report:
        from verdict.team.reports import send_report

        for each in results:
            send_report(request.options.resolver(project, observer), each.run, name)


@click.command()
@click.argument("run_id", metavar="RUN")
@click.option("-d", "--data", type=shared.PATH, help="The same cases with corrected labels.")
@click.option(
    "-r", "--rubric", type=shared.REFERENCE, metavar="REF", help="The same rubric with another policy."
)
@shared.table_options
@shared.json_option
def rescore(run_id: str, data: Path | None, rubric: str | None, as_json: bool, **options: Any) -> None:
    """Read a run's answers against corrected labels or another policy. No judge is called."""
    request = rescoring.RescoreRequest(run_id, rubric, data, Options(**options))
    show_run(rescoring.rescore(request, shared.project(), TerminalObserver()).run, as_json)


@click.group()
def runs() -> None:
    """List, show, export, delete and prune runs. RUN is an id, a unique prefix of one, or `latest`."""


@runs.command("list")
@click.option("--limit", type=click.IntRange(1), default=50, show_default=True, help="How many.")
@shared.json_option
def list_runs(limit: int, as_json: bool) -> None:
    """The newest runs."""
    found = [stored.run for stored in shared.project().store.runs.newest_first(limit)]
    if as_json:
        show_json({"runs": found})
    elif found:
        show(run_list_lines(found))
    else:
        note("No runs yet. Make one with `verdict run -r RUBRIC -d CASES`.")


@runs.command("show")
@click.argument("run_id", metavar="RUN")
@shared.json_option
def show_one(run_id: str, as_json: bool) -> None:
    """One run's totals."""
    show_run(open_run(shared.project().store, run_id, partial=True).recount(), as_json)


@runs.command()
@click.argument("run_id", metavar="RUN")
@click.option(
    "--format", "form", type=click.Choice(["jsonl", "csv"]), help="By default the file's suffix, else jsonl."
)
@click.option("-o", "--to", type=shared.PATH, help="Write this file instead of printing.")
def export(run_id: str, form: str | None, to: Path | None) -> None:
    """Every case with its answers."""
    from verdict.views.exports import write_csv, write_json_lines

    if to and to.suffix.lower() in (".tsv", ".xlsx", ".yaml", ".yml") and not form:
        raise click.UsageError(f"An export is JSON Lines or CSV. Name it {to.stem}.jsonl or {to.stem}.csv.")
    results = open_run(shared.project().store, run_id, partial=True)
    is_csv = form == "csv" or (form is None and to is not None and to.suffix.lower() == ".csv")
    with exporting(results.store, to) if to else nullcontext(sys.stdout) as out:
        if is_csv:
            write_csv(results.run, results.plan, results.with_inputs(), out, (each.case for each in results))
        else:
            write_json_lines(results.run, results.plan, results.with_inputs(), out)


@runs.command()
@click.argument("run_ids", metavar="RUN...", nargs=-1, required=True)
def delete(run_ids: tuple[str, ...]) -> None:
    """Delete runs, and every text that no other run holds. Judges' answers stay, and are not paid for again."""
    found = delete_runs(shared.project(), run_ids)
    say("\n".join(f"Deleted {run_id}" for run_id in found))


@runs.command()
@click.option(
    "--keep", type=click.IntRange(0), default=20, show_default=True, help="How many of the newest stay."
)
@click.option(
    "--older-than", type=click.IntRange(0), default=0, metavar="DAYS", help="Only runs of more than this age."
)
@shared.yes_option
def prune(keep: int, older_than: int, yes: bool) -> None:
    """Delete old runs, as `delete` does, and give the disk back."""
    project = shared.project()
    store, old = project.store, old_runs(project.store, keep, older_than)
    shared.confirm(f"Delete {count(len(old), 'run')}?", yes or not old, only_on_a_terminal=True)
    before = store.database.path.stat().st_size / MB
    project.delete_runs(old)
    after = store.database.path.stat().st_size / MB
    say(f"Deleted {count(len(old), 'run')}. The store went from {before:,.1f} MB to {after:,.1f} MB.")


def show_run(result: Run, as_json: bool) -> None:
    if as_json:
        show_json(result)
    else:
        show(run_lines(result))


def show_estimate(estimate: Estimate, as_json: bool) -> None:
    if as_json:
        show_json(estimate)
        return
    spent = wording.spent(estimate.judge_calls, estimate.usage or Usage())
    say(f"Would ask {count(estimate.questions_asked, 'question')}: {spent}")
    note(
        "Tokens are estimated from length. If nothing needs asking, one call per remote judge may still check its model."
    )
