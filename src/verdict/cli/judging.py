"""`eval`, `compare` and `check`."""

import re
import sys
from functools import partial
from pathlib import Path
from typing import Any

import click
import msgspec

from verdict.cases.case import MAX_CASE
from verdict.cases.documents import parse_json
from verdict.cases.records import BadRecord
from verdict.cli import options as shared
from verdict.cli.output import TerminalObserver, show, show_json
from verdict.core.errors import InputError
from verdict.core.files import decode, read_text
from verdict.core.text import quoted
from verdict.operations import check as checking
from verdict.operations.judge import SubjectsRequest, judge_subjects
from verdict.operations.options import Options
from verdict.views.terminal_judging import check_lines, ranking_lines, verdict_lines

strict_option = click.option(
    "--strict", is_flag=True, help="Fail if the file, its questions or its model differ from verdict.lock."
)


@click.command("eval", cls=shared.Variadic)
@shared.rubric_option
@click.option(
    "-i",
    "--input",
    "inputs",
    multiple=True,
    required=True,
    metavar="INPUT...",
    help="A file, -, text:… or json:…, optionally after tag=.",
)
@shared.asking_options
@strict_option
@shared.json_option
def evaluate(rubric: str, inputs: tuple[str, ...], strict: bool, as_json: bool, **options: Any) -> None:
    """Judge one subject. Exits 1 when it does not pass.

    \b
      verdict eval -r reply.yaml -i task=ticket.txt output=reply.txt
      verdict eval -r intent.yaml -i "text:Get me a person"
    """
    record = {"id": "subject", "inputs": [_input(each) for each in inputs]}
    request = SubjectsRequest(rubric, [record], Options(**options), strict, is_single=True)
    outcome = judge_subjects(request, shared.project(), TerminalObserver())
    results = outcome.results
    judged, run = results.at(0), results.run
    if as_json:
        show_json(
            msgspec.to_builtins(results.evaluation(judged))
            | {"run_id": run.run_id, "judge_calls": run.judge_calls, "usage": run.usage}
        )
    else:
        show(verdict_lines(judged.verdict, results.plan, run))
    outcome.require_pass()


@click.command(cls=shared.Variadic)
@shared.rubric_option
@click.option(
    "-s",
    "--subject",
    "subjects",
    multiple=True,
    required=True,
    metavar="NAME=INPUT...",
    help="A subject. Repeat a name to give it more inputs.",
)
@shared.asking_options
@strict_option
@shared.json_option
def compare(rubric: str, subjects: tuple[str, ...], strict: bool, as_json: bool, **options: Any) -> None:
    """Rank subjects by one rubric: those that pass first, then by total."""
    inputs: dict[str, list[dict[str, Any]]] = {}
    for subject in subjects:
        name, equals, given = subject.partition("=")
        if not (name and equals):
            raise click.BadParameter(f"{subject!r} must be NAME=INPUT", param_hint="--subject")
        inputs.setdefault(name, []).append(_input(given))
    records = [{"id": name, "inputs": each} for name, each in inputs.items()]
    request = SubjectsRequest(rubric, records, Options(**options), strict)
    outcome = judge_subjects(request, shared.project(), TerminalObserver())
    results, ranked = outcome.results, outcome.results.ranked()
    if as_json:
        ranking = [
            {"rank": rank, "name": each.case.id} | msgspec.to_builtins(results.evaluation(each))
            for rank, each in ranked
        ]
        show_json({"run_id": results.run.run_id, "version_id": results.run.version_id, "ranking": ranking})
    else:
        show(
            ranking_lines(
                [(rank, each.case.id, each.verdict) for rank, each in ranked], results.plan, results.run
            )
        )
    outcome.require_ranking()


@click.command()
@shared.rubric_option
@click.option("-d", "--data", "-g", "--gold", "data", required=True, type=shared.PATH, help="Labelled cases.")
@click.option(
    "--min-agreement",
    type=shared.NumberRange(0, 1),
    metavar="0..1",
    help="Exit 1 if any criterion's agreement, or its own `metric`, is lower. Undecided cases count against it.",
)
@click.option(
    "--max-error", type=shared.NumberRange(0), metavar="X", help="Exit 1 if any scale's mean error is higher."
)
@click.option("--by", type=click.Choice(["tag"]), help="Also show the agreement for each tag.")
@shared.judging_options
@strict_option
@click.option("--all", "everything", is_flag=True, help="List every disagreement.")
@shared.private_option
@shared.json_option
def check(
    rubric: str,
    data: Path,
    min_agreement: float | None,
    max_error: float | None,
    by: str | None,
    strict: bool,
    everything: bool,
    shows_private: bool,
    as_json: bool,
    **options: Any,
) -> None:
    """How well a rubric agrees with your labels: intervals, precision, recall, confusion, and each miss."""
    request = checking.CheckRequest(
        rubric, data, Options(**options), min_agreement, max_error, by == "tag", strict
    )
    outcome = checking.check(request, shared.project(), TerminalObserver())
    results, found = outcome.results, outcome.found
    if as_json:
        show_json(msgspec.to_builtins(results.run) | msgspec.to_builtins(found))
    else:
        text_at = partial(results.text_at, shows_private=shows_private)
        show(check_lines(found, results.run, text_at, everything=everything))
    outcome.enforce()


def _input(given: str) -> dict[str, Any]:
    tagged = re.fullmatch(r"([\w-]+)=(.+)", given, re.DOTALL)
    tag, given = tagged.groups() if tagged and not Path(given[:255]).exists() else (None, given)
    kind, colon, content = given.partition(":")
    if not (colon and kind in ("text", "json")):
        if given != "-" and not Path(given[:255]).exists():
            raise InputError(
                f"No file is called {quoted(given)}", hint='To give the text itself, write "text:…".'
            )
        kind = "json" if given.lower().endswith(".json") else "text"
        content = (
            decode(sys.stdin.buffer.read(MAX_CASE + 1), "stdin", MAX_CASE)
            if given == "-"
            else read_text(Path(given), MAX_CASE)
        )
    try:
        return {"type": kind, "tags": tag} | (
            {"text": content} if kind == "text" else {"data": parse_json(content)}
        )
    except BadRecord as fault:
        raise InputError(f"{quoted(given)}: {fault}") from None
