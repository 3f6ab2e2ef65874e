"""The Python front. Everything here also works where an event loop is running, as in a notebook."""

import logging
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypedDict, Unpack

from verdict.cases.case import Split
from verdict.comparison.diff import Diff
from verdict.comparison.runs import Run, require_answers
from verdict.core import loop
from verdict.core.errors import InputError, suggest
from verdict.operations import diff as diffs
from verdict.operations import evaluate as evaluations
from verdict.operations import run as runs
from verdict.operations.diff.request import DiffRequest
from verdict.operations.evaluate import EvaluateRequest, Subject
from verdict.operations.options import Options
from verdict.project.cases import CaseSource
from verdict.project.references import Reference
from verdict.project.remote import Remote
from verdict.project.settings import Project
from verdict.rubrics.evaluation import Evaluation
from verdict.runs.runner import Observer

if TYPE_CHECKING:
    from verdict.client.environment import Environment, Fallback

CHECK_TIMEOUT_SECONDS = 15


class Flags(TypedDict, total=False):
    """Each is the command line's flag of that name."""

    model: str | None
    mock: bool
    concurrency: int | None
    rerun: bool
    offline: bool
    max_calls: int | None
    env: str | None
    hub: str | None
    project: str | None
    split: Split | None
    tags: Sequence[str]
    limit: int | None
    columns: Mapping[str, str | Sequence[str]]
    records: str | None
    sheet: str | None
    encoding: str | None


def run(rubric: Reference, cases: CaseSource, **options: Unpack[Flags]) -> Run:
    """Judge cases, from a file or a list of mappings, and keep the run."""
    with Project() as project:
        (results,) = runs.run(runs.RunRequest(rubric, cases, _options(options, run)), project, _Logged())
    require_answers(results.run)
    return results.run


def diff(
    base: Reference | None,
    head: Reference,
    cases: CaseSource | None = None,
    *,
    labels: CaseSource | None = None,
    challenge: str | os.PathLike[str] | None = None,
    command: str | None = None,
    judge: str | None = None,
    confirm: int = 0,
    stop_early: bool = False,
    yardstick: str | None = None,
    fail_on: str | Iterable[str] = (),
    **options: Unpack[Flags],
) -> Diff:
    """Compare two rubrics, runs or skills, case by case. A `base` of None is the head's locked version."""
    request = DiffRequest(
        base=base,
        head=head,
        cases=cases,
        labels=labels,
        challenge=challenge,
        command=command,
        judge=judge,
        confirm=confirm,
        stop_early=stop_early,
        yardstick=yardstick,
        fail_on=fail_on,
        options=_options(options, diff),
    )
    with Project(owner_of=Path(head) if isinstance(head, str | os.PathLike) else None) as project:
        result = diffs.diff(request, project, _Logged())
    result.enforce()
    return result.review.diff


def evaluate(
    rubric: Reference,
    subject: Subject,
    *,
    model: str | None = None,
    timeout: float | None = None,
    record: bool = False,
) -> Evaluation:
    """Judge one subject. Raises `VerdictError` when a judge fails or `timeout` seconds pass.

    With `record`, the subject and its answers are kept as a run, where `verdict tasks` can find them.
    """
    request = EvaluateRequest(rubric, subject, model, timeout)
    if record:
        return evaluations.evaluate_and_record(request)
    return loop.submit(evaluations.evaluate(request)).result()


async def evaluate_async(
    rubric: Reference,
    subject: Subject,
    *,
    model: str | None = None,
    timeout: float | None = None,
    record: bool = False,
) -> Evaluation:
    request = EvaluateRequest(rubric, subject, model, timeout)
    if record:
        return await loop.in_thread(lambda: evaluations.evaluate_and_record(request))
    return await loop.delegate(evaluations.evaluate(request))


run_async = loop.as_async(run)
diff_async = loop.as_async(diff)


def environment(
    project: str | None = None,
    environment: str = "prod",
    *,
    server: str | None = None,
    key: str | None = None,
    refresh_seconds: float = 60,
    fallback: Mapping[str, "Fallback"] | None = None,
) -> "Environment":
    """A reader of what an environment runs. Make one, and share it between threads.

    `fallback` gives, by name, the rubric or skill to use when there is no other.
    """
    # Here, so that a program that never talks to a server loads no client.
    from verdict.client.connection import Connection
    from verdict.client.environment import Environment

    remote = Remote(Project(), server, project)
    connection = Connection(remote.url, key, timeout=CHECK_TIMEOUT_SECONDS)
    return Environment(connection, remote.project_name, environment, refresh_seconds, fallback or {})


class _Logged(Observer):
    def note(self, message: str) -> None:
        logging.getLogger("verdict").warning("%s", message)


def _options(flags: Flags, function: Callable[..., object]) -> Options:
    known = [*Flags.__annotations__, *(function.__kwdefaults__ or ())]
    if unknown := [name for name in flags if name not in known]:
        raise InputError(f"There is no option `{unknown[0]}`", hint=suggest(unknown[0], known))
    given: dict[str, Any] = {name: value for name, value in flags.items() if value is not None}
    return Options(**given)
