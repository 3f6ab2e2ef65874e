"""A run's totals, and what it left unchecked."""

from collections import Counter
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from verdict.comparison.privacy import redacted_verdict
from verdict.comparison.runs import Agreement, Judged, LabelMeanings, Run
from verdict.comparison.unchecked import Guarded, list_unchecked
from verdict.rubrics.plan import Plan
from verdict.rubrics.readings import Verdict
from verdict.rubrics.schema import OVERALL


class _Rows:
    """One criterion's labelled rows."""

    __slots__ = ("errors", "judges", "people", "unanswered", "unlabelled_errors")

    def __init__(self) -> None:
        self.judges, self.people = Agreement(), Agreement()
        self.errors = self.unanswered = self.unlabelled_errors = 0

    def guarded(self, *, is_for_people: bool) -> Guarded:
        of = self.judges.of + self.people.of + self.unanswered
        return Guarded(of, self.errors if self.judges.of or is_for_people else of)


def tally(run: Run, plan: Plan, results: Iterable[Judged]) -> Iterator[Judged]:
    """Pass the results on, and put their totals on `run` once they have all gone by."""
    items = [(item, LabelMeanings(item.measure), item.measure.agrees, _Rows()) for item in plan.items]
    overall, idle_gates = _Rows(), Counter[str]()
    cases = errors = waiting = by_human = passed = failed = scored = 0
    total, first_error, is_skill = 0.0, None, bool(run.challenge_id)
    for judged in results:
        _, case, verdict = judged
        cases += 1
        if verdict.status == "error":
            errors += 1
            first_error = first_error or _first_error(redacted_verdict(verdict) if case.private else verdict)
        waiting += verdict.status == "needs_human"
        if verdict.score is not None:
            scored += 1
            total += verdict.score
        if verdict.passed is not None:
            passed += verdict.passed
            failed += not verdict.passed
        if verdict.idle_gates:
            idle_gates.update(set(verdict.idle_gates))
        if case.passed is not None:
            _add_overall(overall, verdict, case.passed)
        for (item, meanings, agrees, rows), reading in zip(items, verdict.readings, strict=True):
            by_human += reading.by_human
            if not is_skill and (given := case.expected.get(item.id)) is None:
                rows.unlabelled_errors += reading.status == "error"
                continue
            if reading.value is None:
                rows.unanswered += not is_skill or reading.status == "error"
                rows.errors += reading.status == "error"
            elif is_skill:
                rows.judges.of += reading.score is not None
                rows.judges.agreed += item.merit(reading) == 1
            else:
                agreement = rows.people if reading.by_human else rows.judges
                agreement.of += 1
                agreement.agreed += (label := meanings[given]) is not None and agrees(reading.value, label)
        yield judged
    run.cases, run.errors, run.needs_human, run.first_error = cases, errors, waiting, first_error
    run.by_human = by_human
    run.passed, run.failed = (passed, failed) if plan.can_fail else (0, 0)
    run.scored, run.mean_score = scored, round(total / scored, 6) if scored else None
    _conclude(
        run,
        plan,
        {item.id: rows for item, _, _, rows in items} | ({OVERALL: overall} if plan.can_fail else {}),
    )
    run.coverage.idle_gates = dict(idle_gates)
    run.unchecked = list_unchecked(run.coverage)


def _add_overall(rows: _Rows, verdict: Verdict, label: bool) -> None:
    if verdict.passed is None:
        rows.unanswered += 1
        rows.errors += verdict.status == "error"
    else:
        agreement = rows.people if verdict.by_human else rows.judges
        agreement.of += 1
        agreement.agreed += verdict.passed == label


def _conclude(run: Run, plan: Plan, found: dict[str, _Rows]) -> None:
    run.agreement = {name: rows.judges for name, rows in found.items() if name != OVERALL or rows.judges.of}
    run.people_agreement = {name: rows.people for name, rows in found.items() if rows.people.of}
    guarded = {name: rows.guarded(is_for_people=plan.is_for_people(name)) for name, rows in found.items()}
    run.coverage = replace(
        run.coverage,
        rows={name: rows for name, rows in guarded.items() if rows.of},
        unlabelled={
            name: Guarded(run.cases, rows.unlabelled_errors)
            for name, rows in found.items()
            if rows.unlabelled_errors
        },
    )


def _first_error(verdict: Verdict) -> str | None:
    failed = (reading.text for reading in verdict.readings if reading.status == "error")
    return next(failed, verdict.reasons[-1])
