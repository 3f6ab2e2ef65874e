"""A run's results as JSON Lines or CSV. Either is itself a case file."""

import csv
from collections.abc import Iterable
from typing import Any, TextIO

import msgspec
from msgspec.structs import replace

from verdict.cases.case import Case, to_record
from verdict.cases.cells import EXACT_INPUTS, RESULT_PREFIXES, guarded
from verdict.cases.columns import PASSED, detail_for
from verdict.cases.inputs import TextInput, inputs_text
from verdict.cases.paths import field_key
from verdict.comparison.details import SideAnswer
from verdict.comparison.runs import Judged, Run
from verdict.core.text import printable, spell
from verdict.rubrics.evaluation import evaluation_of
from verdict.rubrics.plan import Plan

_RESULTS = ("status", "score", "passed", "grade", "reasons", "mock")
_READABLE = "result.inputs"
"""For a person to label by. Like every result, it is not read back."""


def write_json_lines(run: Run, plan: Plan, results: Iterable[Judged], out: TextIO) -> None:
    for _, case, verdict in results:
        result = evaluation_of(verdict, plan, run.version_id, run.models, run.mock)
        outputs = {"outputs": [each.text for each in verdict.outputs]} if run.challenge_id else {}
        record = to_record(replace(case, extra=_own_keys(case)) if case.extra else case)
        out.write(_json(record | {"result": result} | outputs) + "\n")


def write_csv(run: Run, plan: Plan, results: Iterable[Judged], out: TextIO, cases: Iterable[Case]) -> None:
    """`cases` are the same ones, for a first pass that finds their other keys."""
    columns = ["id", "input", "split", "visibility"]
    columns += [
        f"{column}.{item.id}" for item in plan.items for column in ("expected", "answer", "confidence")
    ]
    columns += [f"result.{name}" for name in _RESULTS] + ["tags", "human.passed", EXACT_INPUTS, _READABLE]
    header = dict.fromkeys(columns) | {name: None for case in cases for name in _details(case)}
    writer = csv.writer(out)
    writer.writerow(map(_cell, header))
    for _, case, verdict in results:
        row = _details(case) | _inputs(case)
        for item, reading in zip(plan.items, verdict.readings, strict=True):
            answer = (
                SideAnswer(item.measure, reading).answer if isinstance(reading.value, bool) else reading.value
            )
            row |= {f"answer.{item.id}": answer, f"confidence.{item.id}": reading.confidence}
        totals = (
            verdict.status,
            verdict.score,
            verdict.passed,
            verdict.grade,
            "; ".join(verdict.reasons),
            run.mock,
        )
        row |= {f"result.{name}": value for name, value in zip(_RESULTS, totals, strict=True)}
        writer.writerow(_cell(row.get(name)) for name in header)


def _own_keys(case: Case) -> dict[str, Any]:
    """Without an earlier export's result. A `result` of the user's own makes room."""
    extra = dict(case.extra or {})
    if (result := extra.pop("result", None)) is not None and not (
        isinstance(result, dict) and "version_id" in result
    ):
        extra["result (own)"] = result
    return extra


def _details(case: Case) -> dict[str, Any]:
    extra = _own_keys(case).items()
    tags_are_plain = not any(set(tag) & set(",;[") for tag in case.tags)
    return {
        **{_header(key): value for key, value in extra if not key.startswith(RESULT_PREFIXES)},
        **{f"expected.{name}": label for name, label in case.expected.items()},
        "id": case.id,
        "split": case.split,
        "visibility": "private" * case.private,
        "tags": ", ".join(case.tags) if tags_are_plain else list(case.tags),
        "human.passed": case.passed,
    }


def _header(key: str) -> str:
    """In a table, `passed` would be the case's label."""
    return f"{key} (own)" if detail_for(field_key(key)) == PASSED else key


def _inputs(case: Case) -> dict[str, Any]:
    first = case.inputs[0]
    if (
        len(case.inputs) == 1
        and isinstance(first, TextInput)
        and not first.names
        and printable(first.text) == first.text
    ):
        return {"input": first.text}
    return {EXACT_INPUTS: [each.as_record() for each in case.inputs], _READABLE: inputs_text(case.inputs)}


def _cell(value: Any) -> str:
    if isinstance(value, dict | list):
        return _json(value)
    return "" if value is None else printable(guarded(spell(value)))


def _json(value: Any) -> str:
    return msgspec.json.encode(value).decode()
