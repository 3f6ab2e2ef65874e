"""`diff`. Whether it is of rubrics or of skills is chosen here, once."""

import os
from pathlib import Path

from verdict.comparison.details import Review
from verdict.core.errors import InputError
from verdict.engine.rollout import NO_SKILL
from verdict.judges.pool import JudgeFactory, make_judge
from verdict.operations.diff.gate import DiffResult, accept, apply_acceptance, conditions_of
from verdict.operations.diff.report_files import require_room, write_reports
from verdict.operations.diff.request import DiffRequest
from verdict.operations.diff.rubrics import RubricDiff
from verdict.operations.diff.runs import compare_rubric_runs, compare_skill_runs, require_comparable
from verdict.operations.diff.skills import SkillDiff, SkillRunsDiff
from verdict.project.references import Reference, Resolved, Resolver
from verdict.project.settings import Project
from verdict.runs.executor import Estimate
from verdict.runs.results import Results, open_run
from verdict.runs.runner import Observer
from verdict.skills.bundle import Skill


def diff(
    request: DiffRequest, project: Project, observer: Observer, judges: JudgeFactory = make_judge
) -> DiffResult:
    require_room(request)
    conditions = conditions_of(request)
    request.require_enough_repeats()
    review = _prepare(request, project, observer, judges, dry_run=False).review()
    if request.accept:
        observer.note(f"verdict.lock now accepts {accept(project, review).summary}.")
    apply_acceptance(project, review)
    write_reports(request, review)
    return DiffResult(review, conditions)


def estimate_diff(
    request: DiffRequest, project: Project, observer: Observer, judges: JudgeFactory = make_judge
) -> Estimate:
    require_room(request)
    conditions_of(request)
    return _prepare(request, project, observer, judges, dry_run=True).estimate()


def compare_runs(project: Project, base: Results, head: Results) -> Review:
    """The diff of two runs, with nothing asked and nothing written."""
    require_comparable(base.run.challenge_id, head.run.challenge_id)
    compare = compare_skill_runs if head.run.challenge_id else compare_rubric_runs
    return apply_acceptance(project, compare(base, head))


def _prepare(
    request: DiffRequest, project: Project, observer: Observer, judges: JudgeFactory, *, dry_run: bool
) -> RubricDiff | SkillDiff | SkillRunsDiff:
    options, resolver = request.options, request.options.resolver(project, observer)
    base, head = _sides(resolver, request.base, request.head)
    if isinstance(base, Results) and isinstance(head, Results) and head.run.challenge_id:
        return SkillRunsDiff.prepare(request, base, head)
    loader = options.loader(project, observer, dry_run=dry_run)
    executor = options.executor(project, observer, judges, dry_run=dry_run)
    if isinstance(head, Resolved) and (request.challenge or isinstance(head.version, Skill)):
        return SkillDiff.prepare(request, (base, head), resolver, loader, executor)
    return RubricDiff.prepare(request, (base, head), resolver, loader, executor)


def _sides(
    resolver: Resolver, base: Reference | None, head: Reference
) -> tuple[Resolved | Results | None, Resolved | Results]:
    """A base of None comes back for `none`, which is no skill at all."""

    def side(reference: Reference, other: Reference | None) -> Resolved | Results:
        if isinstance(reference, str) and _is_run(reference):
            return open_run(resolver.project.store, reference)
        beside = Path(other) if isinstance(other, str | os.PathLike) and os.path.lexists(other) else None
        return resolver.resolve(reference, beside=beside)

    new = side(head, base)
    if base is not None:
        return None if base == NO_SKILL and not os.path.lexists(NO_SKILL) else side(base, head), new
    if isinstance(new, Results):
        raise InputError("A run has no locked version", hint="Name the other side with --base.")
    return resolver.locked(new), new


def _is_run(reference: str) -> bool:
    return (reference.startswith("run_") or reference == "latest") and not os.path.lexists(reference)
