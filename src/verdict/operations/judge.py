"""`eval` and `compare`: subjects that are given one by one, judged by a rubric that is held to its lock."""

from collections.abc import Mapping, Sequence
from typing import Any

from msgspec import Struct, field

from verdict.comparison.runs import require_answers
from verdict.core.errors import GateFailed, Unavailable
from verdict.judges.pool import JudgeFactory, make_judge
from verdict.operations.options import Options
from verdict.operations.run import set_up
from verdict.project.drift import Drift
from verdict.project.references import Reference
from verdict.project.settings import Project
from verdict.runs.results import Results
from verdict.runs.runner import Observer


class SubjectsRequest(Struct, frozen=True):
    rubric: Reference
    subjects: Sequence[Mapping[str, Any]]
    """As the records of a case file."""
    options: Options = field(default_factory=Options)
    strict: bool = False
    """Whether a difference from the lock fails, rather than warns."""
    is_single: bool = False
    """Whether it is one subject to pass or fail, rather than several to rank."""


class JudgedSubjects(Struct, frozen=True):
    results: Results
    drift: Drift

    def require_pass(self) -> None:
        run, verdict = self.results.run, self.results.at(0).verdict
        if run.errors and verdict.passed is None:
            raise Unavailable(f"The subject could not be judged: {run.first_error}")
        self.drift.after_judging(run)
        if not verdict.passed:
            raise GateFailed("; ".join(verdict.reasons) or "the total is under the pass threshold")

    def require_ranking(self) -> None:
        require_answers(self.results.run)
        self.drift.after_judging(self.results.run)


def judge_subjects(
    request: SubjectsRequest, project: Project, observer: Observer, judges: JudgeFactory = make_judge
) -> JudgedSubjects:
    options = request.options
    resolver, resolved, executor, (runnable,) = set_up(request.rubric, options, project, observer, judges)
    drift = Drift(resolver, resolved, runnable, strict=request.strict)
    drift.before_judging()
    cases = options.loader(project, observer).load(
        request.subjects, [runnable.plan], is_subject=request.is_single
    )
    (results,) = executor.run([runnable], cases)
    results.total()
    return JudgedSubjects(results, drift)
