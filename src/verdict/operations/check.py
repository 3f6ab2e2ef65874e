"""`check`: how well a rubric agrees with the team's labels."""

from msgspec import Struct, field

from verdict.comparison.agreement import LabelCheck, check_labels
from verdict.comparison.gate import enforce_bounds
from verdict.comparison.runs import require_answers
from verdict.core.errors import InputError
from verdict.judges.pool import JudgeFactory, make_judge
from verdict.operations.options import Options
from verdict.operations.run import set_up
from verdict.project.cases import CaseSource
from verdict.project.drift import Drift
from verdict.project.references import Reference
from verdict.project.settings import Project
from verdict.rubrics.measures import Levels
from verdict.runs.results import Results
from verdict.runs.runner import Observer


class CheckRequest(Struct, frozen=True):
    rubric: Reference
    cases: CaseSource
    options: Options = field(default_factory=Options)
    min_agreement: float | None = None
    max_error: float | None = None
    by_tag: bool = False
    strict: bool = False


class CheckResult(Struct, frozen=True):
    request: CheckRequest
    results: Results
    found: LabelCheck
    drift: Drift

    def enforce(self) -> None:
        run, bounds = self.results.run, (self.request.min_agreement, self.request.max_error)
        require_answers(run)
        self.drift.after_judging(run)
        if bounds != (None, None):
            enforce_bounds(self.found, run, *bounds)


def check(
    request: CheckRequest, project: Project, observer: Observer, judges: JudgeFactory = make_judge
) -> CheckResult:
    options = request.options
    resolver, resolved, executor, (runnable,) = set_up(request.rubric, options, project, observer, judges)
    has_scale = any(isinstance(item.measure, Levels) for item in runnable.plan.items)
    if request.max_error is not None and not has_scale:
        raise InputError("--max-error needs a numeric or ordinal criterion", hint="Use --min-agreement.")
    drift = Drift(resolver, resolved, runnable, strict=request.strict)
    drift.before_judging()
    cases = options.loader(project, observer).load(request.cases, [runnable.plan], needs_labels=True)
    (results,) = executor.run([runnable], cases)
    results.total()
    return CheckResult(request, results, check_labels(results.plan, results, by_tag=request.by_tag), drift)
