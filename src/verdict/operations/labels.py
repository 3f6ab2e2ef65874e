"""Correcting a run's labels by hand, and getting its cases with the corrections."""

from collections.abc import Iterator

from verdict.cases.case import Case
from verdict.comparison.rows import PASS_FAIL
from verdict.core.errors import InputError, suggest
from verdict.core.text import quoted
from verdict.rubrics.schema import OVERALL
from verdict.runs.results import Results
from verdict.runs.store import Store


def correct_label(results: Results, case: Case, criterion: str, label: str) -> None:
    measure = ({item.id: item.measure for item in results.plan.items} | {OVERALL: PASS_FAIL}).get(criterion)
    if measure is None or measure.label(label) is None:
        raise InputError(
            f"{quoted(label)} is no answer to {quoted(criterion)}",
            hint=suggest(label, measure.labels) if measure else None,
        )
    results.store.cases.correct(case.digest, criterion, label)


def corrected_cases(store: Store, run: str) -> Iterator[Case]:
    dataset = store.runs.get(run).dataset.number
    by_case: dict[str, dict[str, str]] = {}
    for (digest, name), label in store.cases.corrections(dataset).items():
        by_case.setdefault(digest, {})[name] = label
    for _, case, _ in store.cases.with_inputs(dataset):
        case.expected.update(by_case.get(case.digest, {}))
        if overall := case.expected.pop(OVERALL, None):
            case.passed = bool(PASS_FAIL.label(overall))
        yield case
