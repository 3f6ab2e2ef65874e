"""What each page of `watch` shows, and what its forms do."""

import getpass
import math
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

import msgspec

from verdict.cases.case import to_record
from verdict.cases.inputs import inputs_text
from verdict.comparison.details import Review
from verdict.comparison.diff import CaseDiff
from verdict.comparison.runs import Judged
from verdict.core.errors import NotFound
from verdict.operations.diff import compare_runs
from verdict.operations.diff.runs import partner_of
from verdict.operations.labels import correct_label, corrected_cases
from verdict.operations.tasks import answer_task, tasks_of_case
from verdict.operations.tune import TuneRequest, tune
from verdict.project.references import Resolver
from verdict.project.remote import Remote
from verdict.project.settings import Project
from verdict.rubrics.measures import number
from verdict.runs.results import Results, open_run
from verdict.views import charts, pages, wording

Query = Mapping[str, str]

CASES_PER_PAGE = 25
RUNS_PER_PAGE = 50
VERSIONS_CHARTED = 8


class _Compared(NamedTuple):
    review: Review
    sides: tuple[Results, Results]
    by_filter: dict[str, list[CaseDiff]]
    """Worst first. The empty name has them all."""


class Pages:
    def __init__(self, project: Project) -> None:
        self._project, self._store = project, project.store
        self._compared = lru_cache(maxsize=2)(self._compare)
        self._matching = lru_cache(maxsize=8)(self._search)

    def state(self) -> str:
        """Changes whenever a run starts, ends or is deleted."""
        return self._store.runs.fingerprint()

    def runs(self, query: Query) -> str:
        page = _number(query.get("page", ""), 1)
        listed = [
            each.run for each in self._store.runs.newest_first(RUNS_PER_PAGE + 1, (page - 1) * RUNS_PER_PAGE)
        ]
        real = [
            run
            for run in listed
            if run.complete and not run.mock and any(a.of for a in run.agreement.values())
        ]
        per_version = {
            run.version_id: run for run in reversed(real) if run.dataset_digest == real[0].dataset_digest
        }
        return pages.render(
            "watch/runs",
            runs=listed[:RUNS_PER_PAGE],
            chart=charts.agreement_chart(list(per_version.values())[-VERSIONS_CHARTED:]),
            charted=real[0] if real else None,
            page=page,
            has_more=len(listed) > RUNS_PER_PAGE,
            follow=("/state", self.state()),
        )

    def compare(self, query: Query) -> str:
        choices = [each.run for each in self._store.runs.newest_first(RUNS_PER_PAGE) if each.run.complete]
        follow = None if query.get("head") else ("/state", self.state())
        if not (query.get("head") or choices):
            return pages.render(
                "watch/message",
                message="No runs yet",
                hint="Run `verdict diff`, and it shows here.",
                follow=follow,
            )
        head = self._store.runs.get(query.get("head") or choices[0].run_id)
        base = self._store.runs.get(query["base"]) if query.get("base") else partner_of(self._store, head)
        lock = self._project.lock.path
        edition = self._store.answers.human_count(), lock.exists() and lock.stat().st_mtime_ns
        review, sides, by_filter = self._compared(base.run.run_id, head.run.run_id, edition)
        cases, words = by_filter.get(query.get("class", ""), []), query.get("q", "").strip().casefold()
        if words:
            old, new = (self._matching(side.stored.dataset.number, words) for side in sides)
            cases = [case for case in cases if case.positions[1] in new or case.positions[0] in old]
        last = max(1, math.ceil(len(cases) / CASES_PER_PAGE))
        page = min(last, _number(query.get("page", ""), 1))
        kept = {key: query.get(key, "") for key in ("class", "q", "page")}
        return pages.render(
            "watch/compare",
            diff=review.diff,
            details=[
                review.detail(case) for case in cases[(page - 1) * CASES_PER_PAGE : page * CASES_PER_PAGE]
            ],
            query={"base": base.run.run_id, "head": head.run.run_id, **kept},
            page=page,
            pages=last,
            choices=choices,
            corrections=self._store.cases.corrections(head.dataset.number),
            can_fail=any(plan.can_fail for plan in review.plans),
            rater=getpass.getuser(),
            follow=follow,
        )

    def tune(self, query: Query) -> str:
        coverage = number(query.get("coverage", ""))
        request = TuneRequest(
            query.get("run") or "latest", coverage if coverage and 0 < coverage <= 1 else None
        )
        run, tuning = tune(request, Resolver(Remote(self._project)))
        return pages.render("watch/tune", run=run, tuning=tuning, coverage=query.get("coverage", ""))

    def answer(self, query: Query, form: Query) -> str:
        head, judged = self._case(query, form)
        base = open_run(self._store, query.get("base", ""))
        for task in tasks_of_case(head, judged, base, form.get("criterion", "")):
            answer_task(task, form.get("value", ""), form.get("rater", "").strip())
        return f"{pages.link('/compare', dict(query))}#case-{judged.position}"

    def correct(self, query: Query, form: Query) -> str:
        head, judged = self._case(query, form)
        correct_label(head, judged.case, form.get("criterion", ""), form.get("value", ""))
        return f"{pages.link('/compare', dict(query))}#case-{judged.position}"

    def corrected_cases(self, query: Query) -> str:
        cases = corrected_cases(self._store, query.get("head", ""))
        return msgspec.json.Encoder().encode_lines(map(to_record, cases)).decode()

    def _case(self, query: Query, form: Query) -> tuple[Results, Judged]:
        results, position = open_run(self._store, query.get("head", "")), _number(form.get("position", ""), 0)
        if str(position) != form.get("position") or position >= results.stored.dataset.size:
            raise NotFound("That run has no such case")
        return results, results.at(position)

    def _compare(self, base_id: str, head_id: str, edition: object) -> _Compared:
        """`edition` is there for the cache: people's answers and accepted regressions change a diff."""
        sides = open_run(self._store, base_id), open_run(self._store, head_id)
        review = compare_runs(self._project, *sides).revealing()
        by_filter = {"": wording.worst_first(review.diff.cases)}
        for case in by_filter[""]:
            by_filter.setdefault(case.class_, []).append(case)
        by_filter["near_boundary"] = [case for case in by_filter[""] if case.near_boundary]
        return _Compared(review, sides, by_filter)

    def _search(self, dataset: int, words: str) -> set[int]:
        cases = self._store.cases.with_inputs(dataset)
        return {at for at, case, _ in cases if words in f"{case.id}\n{inputs_text(case.inputs)}".casefold()}


def _number(text: str, least: int) -> int:
    return max(least, int(text)) if text.isdecimal() and len(text) < 10 else least
