"""A run's results as JSON Lines or CSV."""

import csv
from collections.abc import Iterable
from typing import Any, TextIO

import msgspec

from verdict.cases.case import inputs_text, to_record
from verdict.comparison.details import Said
from verdict.comparison.runs import Judged, Run
from verdict.core.text import printable, spell
from verdict.rubrics.evaluation import evaluation_of
from verdict.rubrics.measures import number
from verdict.rubrics.plan import Plan


def write_json_lines(run: Run, plan: Plan, results: Iterable[Judged], out: TextIO) -> None:
    """Each line is the case, so the export is itself a case file, with its verdict under `result`."""
    for _, case, verdict in results:
        result = evaluation_of(verdict, plan, run.version_id, run.models, run.mock)
        outputs = {"outputs": [each.text for each in verdict.outputs]} if run.challenge_id else {}
        out.write(msgspec.json.encode(to_record(case) | {"result": result} | outputs).decode() + "\n")


def write_csv(run: Run, plan: Plan, results: Iterable[Judged], out: TextIO) -> None:
    writer = csv.writer(out)
    per_item = [
        f"{column}.{item.id}" for item in plan.items for column in ("expected", "answer", "confidence")
    ]
    writer.writerow(
        [
            "id",
            "input",
            "split",
            "visibility",
            *per_item,
            *(f"result.{name}" for name in ("status", "score", "passed", "grade", "reasons", "mock")),
        ]
    )
    for _, case, verdict in results:
        row: list[Any] = [case.id, inputs_text(case.inputs), case.split, "private" * case.private]
        for item, reading in zip(plan.items, verdict.readings, strict=True):
            answer = Said(item.measure, reading).answer if isinstance(reading.value, bool) else reading.value
            row += [case.expected.get(item.id), answer, reading.confidence]
        row += [
            verdict.status,
            verdict.score,
            verdict.passed,
            verdict.grade,
            "; ".join(verdict.reasons),
            run.mock,
        ]
        writer.writerow(map(_cell, row))


def _cell(value: Any) -> str:
    if not isinstance(value, str):
        return "" if value is None else spell(value)
    if number(value) is not None:
        return value
    # A spreadsheet would run text that starts like a formula.
    return printable(
        f"'{value}" if value.lstrip().startswith(("=", "+", "-", "@")) or value.startswith("\t") else value
    )
