"""`evaluate`: one subject, judged live, for a service. It keeps connections and stores nothing."""

import atexit
import os
from collections.abc import Coroutine, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from msgspec import Struct

from verdict.cases.case import Case
from verdict.cases.checking import CaseChecker
from verdict.cases.records import BadRecord, RecordReader
from verdict.core import loop
from verdict.core.errors import InputError, Unavailable
from verdict.engine.judging import Engine
from verdict.engine.requests import JudgeRequest
from verdict.judges.access import Access
from verdict.judges.base import Material
from verdict.judges.overrides import overridden, require_repointed
from verdict.judges.pool import JudgePool
from verdict.operations.judge import SubjectsRequest, judge_subjects
from verdict.operations.options import Options
from verdict.project.references import Reference, Resolver
from verdict.project.remote import Remote
from verdict.project.settings import Project
from verdict.rubrics.answers import Outcome
from verdict.rubrics.evaluation import Evaluation, evaluation_of
from verdict.rubrics.plan import Plan
from verdict.rubrics.scoring import Scorer
from verdict.runs.runner import Observer

Subject = str | Mapping[str, Any] | Sequence[Mapping[str, Any]]
"""A text, a JSON object, or a list of inputs in a case file's long form."""

MAX_EVALUATORS = 256

_evaluators: dict[object, "_Evaluator"] = {}
_pools: dict[tuple[str, ...], JudgePool] = {}


class EvaluateRequest(Struct, frozen=True):
    rubric: Reference
    subject: Subject
    model: str | None = None
    timeout: float | None = None


def evaluate(request: EvaluateRequest) -> Coroutine[Any, Any, Evaluation]:
    """Reads the rubric and the subject now. What it returns must run on `core.loop`."""
    evaluator = _evaluator(request.rubric, request.model)
    return evaluator.judge(evaluator.case(request.subject), request.timeout)


def evaluate_and_record(request: EvaluateRequest) -> Evaluation:
    options = Options(model=request.model, timeout=request.timeout)
    subjects = SubjectsRequest(request.rubric, [_record(request.subject)], options, is_single=True)
    with Project() as project:
        results = judge_subjects(subjects, project, Observer()).results
        return _unless_failed(results.evaluation(results.at(0)))


class _Evaluator:
    def __init__(self, reference: Reference, model: str | None) -> None:
        # Held so that its `id`, which is the cache's key, is not given to another rubric.
        self._reference = reference
        with Project() as project:
            resolved = Resolver(Remote(project)).resolve(reference)
            hosts = project.settings.allowed_hosts
        self._version_id = resolved.version.id
        if model:
            require_repointed([resolved.rubric], model)
        plan = Plan(overridden(resolved.rubric, model))
        self._checker = CaseChecker([plan])
        self._engine = Engine(Scorer(plan), _pools.setdefault(hosts, JudgePool(Access(hosts))))

    def case(self, subject: Subject) -> Case:
        try:
            case = RecordReader().case(_record(subject))
        except (BadRecord, TypeError, UnicodeEncodeError) as fault:
            raise InputError(f"The subject cannot be judged: {fault}") from None
        if faults := self._checker.faults(case):
            raise InputError(f"The subject cannot be judged: {faults[0]}")
        return case

    async def judge(self, case: Case, timeout: float | None) -> Evaluation:
        engine, models = self._engine, set()

        async def live(request: JudgeRequest, material: Material) -> Sequence[Outcome]:
            reply = await request.send(material)
            if request.judge.is_model:
                models.add(reply.model or request.judge.name)
            return reply.outcomes

        async with loop.deadline(timeout):
            # Each time, so that a key that was rotated is picked up.
            for judge in engine.judges:
                await judge.start()
            outcomes = await engine.judge(case, live)
        verdict = engine.scorer.verdict(outcomes, case.digest)
        return _unless_failed(
            evaluation_of(verdict, engine.plan, self._version_id, sorted(models), "mock" in models)
        )


def _evaluator(reference: Reference, model: str | None) -> _Evaluator:
    key = _identity(reference), model
    if (evaluator := _evaluators.get(key)) is None:
        if len(_evaluators) >= MAX_EVALUATORS:
            _evaluators.clear()
        evaluator = _evaluators[key] = _Evaluator(reference, model)
    return evaluator


def _identity(reference: Reference) -> object:
    if not isinstance(reference, str | os.PathLike):
        return id(reference)
    with suppress(OSError):
        file = Path(reference).stat()
        return file.st_dev, file.st_ino, file.st_mtime_ns, file.st_size
    # Any other name than a version's can come to mean another version.
    return reference if "rv_" in os.fspath(reference) else object()


def _record(subject: Subject) -> dict[str, Any]:
    if isinstance(subject, str):
        return {"input": subject}
    return {"input": dict(subject)} if isinstance(subject, Mapping) else {"inputs": list(subject)}


def _unless_failed(evaluation: Evaluation) -> Evaluation:
    if evaluation.status == "error":
        raise Unavailable(f"A judge failed: {'; '.join(evaluation.reasons)}")
    return evaluation


@atexit.register
def _close() -> None:
    for pool in _pools.values():
        if pool.access.transports:
            loop.submit(pool.access.close()).result(timeout=5)


def _forget() -> object:
    parents = dict(_evaluators), dict(_pools)
    _evaluators.clear()
    _pools.clear()
    return parents


loop.after_fork(_forget)
