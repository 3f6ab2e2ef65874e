"""`run`: a rubric on a set of cases."""

from collections.abc import Sequence

from msgspec import Struct, field

from verdict.core.errors import InputError
from verdict.engine.judging import Engine
from verdict.judges.overrides import overridden, repoints, require_repointed
from verdict.judges.pool import JudgeFactory, JudgePool, make_judge
from verdict.operations.options import Options
from verdict.project.cases import CaseSource
from verdict.project.drift import record_in_lock
from verdict.project.references import Reference, Resolved, Resolver
from verdict.project.settings import Project
from verdict.rubrics.plan import Plan
from verdict.rubrics.schema import Rubric
from verdict.runs.executor import Estimate, Executor
from verdict.runs.results import Results, scorer_for
from verdict.runs.runnable import Runnable
from verdict.runs.runner import Observer


class RunRequest(Struct, frozen=True):
    rubric: Reference
    cases: CaseSource
    options: Options = field(default_factory=Options)
    models: Sequence[str] | None = None
    """For one run on each."""
    updates_lock: bool = True

    def __post_init__(self) -> None:
        if self.models is not None and (self.options.override or not self.models):
            raise InputError(
                "--models takes a list such as local,jev, and goes with neither --model nor --mock"
            )


def run(
    request: RunRequest, project: Project, observer: Observer, judges: JudgeFactory = make_judge
) -> list[Results]:
    options = request.options
    resolver, resolved, executor, runnables = set_up(
        request.rubric, options, project, observer, judges, request.models
    )
    cases = options.loader(project, observer).load(request.cases, [each.plan for each in runnables])
    runs = executor.run(runnables, cases)
    for results in runs:
        results.total()
    if request.updates_lock:
        record_in_lock(resolver, resolved, runnables[0], runs[0].run)
    return runs


def estimate_run(
    request: RunRequest, project: Project, observer: Observer, judges: JudgeFactory = make_judge
) -> Estimate:
    options = request.options
    _, _, executor, runnables = set_up(
        request.rubric, options, project, observer, judges, request.models, dry_run=True
    )
    cases = options.loader(project, observer, dry_run=True).load(request.cases, [runnables[0].plan])
    return executor.estimate(runnables, cases)


def set_up(
    rubric: Reference,
    options: Options,
    project: Project,
    observer: Observer,
    judges: JudgeFactory,
    models: Sequence[str | None] | None = None,
    *,
    dry_run: bool = False,
) -> tuple[Resolver, Resolved, Executor, list[Runnable]]:
    """One rubric, ready to run on each of `models`, or else as the options say."""
    resolver = options.resolver(project, observer)
    resolved = resolver.resolve(rubric)
    executor = options.executor(project, observer, judges, dry_run=dry_run)
    runnables = [
        prepare_rubric(resolver, executor.pool, resolved, each) for each in models or [options.override]
    ]
    return resolver, resolved, executor, runnables


def prepare_rubric(
    resolver: Resolver, pool: JudgePool, resolved: Resolved, model: str | None, beside: Sequence[Rubric] = ()
) -> Runnable:
    """The model must re-point a judge of this rubric, or of one that it is compared with."""
    if model:
        require_repointed([resolved.rubric, *beside], model)
        model = model if repoints(resolved.rubric, model) else None
    scorer = scorer_for(resolver.project.store, Plan(overridden(resolved.rubric, model)))
    engine = Engine(scorer, pool)
    resolver.keep(resolved)
    return Runnable(resolved.version.id, resolved.name, model, scorer, engine, scorer.plan.key)
