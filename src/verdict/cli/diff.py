"""`diff`."""

import sys
from inspect import signature
from typing import Any

import click

from verdict.cli import options as shared
from verdict.cli.output import TerminalObserver, show, show_json
from verdict.cli.runs import show_estimate
from verdict.comparison import gate
from verdict.operations import diff as operation
from verdict.operations.diff.request import DiffRequest
from verdict.operations.options import Options
from verdict.views.commands import diff_again
from verdict.views.markdown import diff_markdown
from verdict.views.terminal_diff import diff_lines


@click.command()
@click.argument("file", required=False, type=shared.REFERENCE)
@click.option(
    "--base",
    type=shared.REFERENCE,
    metavar="REF",
    help="The old side: a reference, a run, or `none` for no skill. By default the locked version.",
)
@click.option("--head", type=shared.REFERENCE, metavar="REF", help="The new side, if not FILE.")
@click.option("-d", "--data", "cases", type=shared.PATH, help=shared.CASES_HELP)
@click.option(
    "--labels", type=shared.PATH, help="Corrected labels. Recorded answers are read again, not asked again."
)
@click.option(
    "--fail-on", multiple=True, metavar="A,B", help=f"Exit 1 on any of: {', '.join(gate.CONDITIONS)}."
)
@click.option(
    "--accept",
    is_flag=True,
    help="Record these regressions, and what is unchecked, in verdict.lock, so that the gate passes them.",
)
@click.option(
    "--yardstick",
    metavar="COMMIT",
    help="Also compare on the cases or the challenge of that commit, where they guarded more.",
)
@click.option(
    "--confirm",
    type=click.IntRange(0, 100),
    default=0,
    metavar="N",
    help="Ask each flipped row N more times (3 or more), and pass over the flips that are noise.",
)
@click.option(
    "--stop-early",
    is_flag=True,
    help="Take cases in a seeded random order, and stop once the reading is certain.",
)
@click.option(
    "--challenge",
    type=shared.PATH,
    metavar="FILE",
    help="For skills: a challenge file. By default the head's evals/evals.json.",
)
@click.option(
    "--command", help="For skills: run them with this program. There, --model runs them with a model."
)
@click.option("--judge", metavar="SPEC", help="For skills: re-point the evaluator's decision judges.")
@shared.judging_options
@shared.report_options
@shared.dry_run_option
@click.option("--all", "everything", is_flag=True, help="Show every change and every case that moved.")
@shared.private_option
@click.option("--markdown", is_flag=True, help="Print Markdown.")
@click.option("--junit", type=shared.PATH, metavar="FILE", help="Also write JUnit XML.")
@click.option("--html", type=shared.PATH, metavar="FILE", help="Also write one self-contained page.")
@shared.json_option
def diff(**flags: Any) -> None:
    """Show what an edit fixed and broke, case by case.

    \b
      verdict diff rubric.yaml -d cases.jsonl            against its locked version
      verdict diff rubric.yaml --base git:main -d cases.jsonl
      verdict diff --base v1.yaml --head v2.yaml -d cases.csv --fail-on regressed
      verdict diff --base skills/a --head skills/b --challenge challenge.yaml
    """
    request = request_of(flags)
    project, observer = shared.project(flags["file"] or flags["head"]), TerminalObserver()
    if flags["dry_run"]:
        show_estimate(operation.estimate_diff(request, project, observer), flags["as_json"])
        return
    result = operation.diff(request, project, observer)
    review = result.review
    if flags["as_json"]:
        show_json(review.diff)
    elif flags["markdown"]:
        show(diff_markdown(review))
    else:
        show(
            diff_lines(
                review.revealing() if flags["shows_private"] else review, everything=flags["everything"]
            )
        )
    if flags["report"]:
        from verdict.team.reports import send_report

        send_report(request.options.resolver(project, observer), review.diff, flags["name"])
    result.enforce(diff_again(sys.argv[2:]))


def request_of(flags: dict[str, Any]) -> DiffRequest:
    """A flag has the name of its field, in the request or in its options."""
    if bool(flags["file"]) == bool(flags["head"]):
        raise click.UsageError("Name the new side once: as FILE, or with --head.")
    if flags["markdown"] and flags["as_json"]:
        raise click.UsageError("--markdown and --json both print to stdout; keep one.")
    if flags["report"] and flags["challenge"]:
        raise click.UsageError(
            "--report is for rubrics. A skill's evidence is a release: see `verdict skill test`."
        )
    if flags["junit"] and flags["junit"] == flags["html"]:
        raise click.UsageError("--junit and --html need a file each.")
    flags = flags | {"head": flags["file"] or flags["head"], "options": Options(**_fields_of(Options, flags))}
    return DiffRequest(**_fields_of(DiffRequest, flags))


def _fields_of(kind: type[DiffRequest | Options], flags: dict[str, Any]) -> dict[str, Any]:
    return {name: flags[name] for name in signature(kind).parameters if name in flags}
