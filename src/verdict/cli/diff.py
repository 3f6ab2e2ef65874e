"""`diff`."""

import shlex
import sys
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import click

from verdict.cli import options as shared
from verdict.cli.output import show, show_json
from verdict.cli.runs import send_report, show_estimate
from verdict.comparison import gate
from verdict.comparison.details import Review
from verdict.comparison.diff import Diff
from verdict.core.files import write_text
from verdict.operations.diff import rubrics
from verdict.operations.session import Session, require_answers
from verdict.project.outputs import JUNIT_MARK, PAGE_MARK, require_room_for_report
from verdict.views.markdown import diff_markdown
from verdict.views.terminal_diff import diff_lines

# A command that resolves a failed gate needs none of these.
_LEFT_OPTIONS = ("--fail-on", "--junit", "--html")
_LEFT_FLAGS = (
    "--json",
    "--markdown",
    "--report",
    "--stop-early",
    "--accept",
    "--offline",
    "--rerun",
    "--debug",
)


class DiffFlags(NamedTuple):
    """The flags that are not options of judging."""

    file: str | None
    base: str | None
    head: str | None
    data: Path | None
    labels: Path | None
    challenge: Path | None
    fail_on: tuple[str, ...]
    accept: bool
    yardstick: str | None
    confirm: int
    stop_early: bool
    report: bool
    name: str | None
    dry_run: bool
    everything: bool
    shows_private: bool
    markdown: bool
    junit: Path | None
    html: Path | None
    as_json: bool

    @classmethod
    def take(cls, parameters: dict[str, Any]) -> "DiffFlags":
        flags = cls(*(parameters.pop(name) for name in cls._fields))
        if bool(flags.file) == bool(flags.head):
            raise click.UsageError("Name the new side once: as FILE, or with --head.")
        if flags.markdown and flags.as_json:
            raise click.UsageError("--markdown and --json both print to stdout; keep one.")
        if flags.report and flags.challenge:
            raise click.UsageError(
                "--report is for rubrics. A skill's evidence is a release: see `verdict skill test`."
            )
        if flags.junit and flags.junit == flags.html:
            raise click.UsageError("--junit and --html need a file each.")
        for path, mark in ((flags.junit, JUNIT_MARK), (flags.html, PAGE_MARK)):
            if path:
                require_room_for_report(path, mark)
        conditions = gate.parse_conditions(flags.fail_on)
        if flags.stop_early:
            gate.require_whole([*conditions, *["regressed"] * flags.accept])
        return flags._replace(fail_on=tuple(conditions))


@click.command()
@click.argument("file", required=False, type=shared.REFERENCE)
@click.option(
    "--base",
    type=shared.REFERENCE,
    metavar="REF",
    help="The old side: a reference, a run, or `none` for no skill. By default the locked version.",
)
@click.option("--head", type=shared.REFERENCE, metavar="REF", help="The new side, if not FILE.")
@click.option("-d", "--data", type=shared.PATH, help="Cases: .jsonl, .json, .yaml, .csv, .tsv or .xlsx.")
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
def diff(**parameters: Any) -> None:
    """Show what an edit fixed and broke, case by case.

    \b
      verdict diff rubric.yaml -d cases.jsonl            against its locked version
      verdict diff rubric.yaml --base git:main -d cases.jsonl
      verdict diff --base v1.yaml --head v2.yaml -d cases.csv --fail-on regressed
      verdict diff --base skills/a --head skills/b --challenge challenge.yaml
    """
    flags = DiffFlags.take(parameters)
    session = shared.session(parameters, dry_run=flags.dry_run, owner_of=flags.file or flags.head)
    if flags.dry_run:
        show_estimate(_differ(session, flags).estimate(), flags.as_json)
        return
    review = make_review(session, flags)
    if flags.as_json:
        show_json(review.diff)
    elif flags.markdown:
        show(diff_markdown(review))
    else:
        show(diff_lines(review.revealing() if flags.shows_private else review, everything=flags.everything))
    if flags.report:
        send_report(session, review.diff, flags.name)
    enforce(review.diff, flags.fail_on, sys.argv[2:])


def make_review(session: Session, flags: DiffFlags) -> Review:
    review = _differ(session, flags).review(
        confirm=flags.confirm, stop_early=flags.stop_early, accepts=flags.accept
    )
    if flags.junit:
        from verdict.views.junit import diff_junit

        write_text(flags.junit, diff_junit(review))
    if flags.html:
        from verdict.views.pages import diff_page

        write_text(flags.html, diff_page(review))
    return review


def enforce(result: Diff, conditions: tuple[str, ...], arguments: Sequence[str]) -> None:
    """`arguments` are the diff's own, from which the command that resolves a failure is made."""
    require_answers(result.base, result.head)
    kept = [
        word
        for before, word in pairwise(["", *arguments])
        if before not in _LEFT_OPTIONS and word.partition("=")[0] not in (*_LEFT_OPTIONS, *_LEFT_FLAGS)
    ]
    gate.enforce(result, conditions, shlex.join(["verdict", "diff", *kept]))


def _differ(session: Session, flags: DiffFlags) -> rubrics.Differ:
    return rubrics.Differ.of(
        session,
        flags.base,
        flags.file or flags.head or "",
        flags.data,
        flags.labels,
        flags.challenge,
        flags.yardstick,
    )
