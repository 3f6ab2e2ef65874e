"""`verdict.run` and `verdict.diff`. Both also work where an event loop is running, as in a notebook."""

import logging
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Unpack

from verdict.comparison import gate
from verdict.comparison.diff import Diff
from verdict.comparison.runs import Run
from verdict.core import loop
from verdict.operations.diff.rubrics import Differ
from verdict.operations.options import Options
from verdict.operations.run import run_and_lock
from verdict.operations.session import CaseSource, Session, require_answers
from verdict.project.references import Reference
from verdict.project.settings import Project
from verdict.runs.runner import Observer


class _Logged(Observer):
    def note(self, message: str) -> None:
        logging.getLogger("verdict").warning("%s", message)


def run(rubric: Reference, cases: CaseSource, **options: Unpack[Options]) -> Run:
    """Judge cases, from a file or a list of mappings, and keep the run."""
    with Project() as project:
        session = Session(project, options, _Logged())
        result = run_and_lock(session, [session.target(session.resolver.resolve(rubric))], cases)[0].run
    require_answers(result)
    return result


def diff(
    base: Reference | None,
    head: Reference,
    cases: CaseSource | None = None,
    *,
    labels: CaseSource | None = None,
    challenge: str | os.PathLike[str] | None = None,
    confirm: int = 0,
    stop_early: bool = False,
    yardstick: str | None = None,
    fail_on: str | Iterable[str] = (),
    **options: Unpack[Options],
) -> Diff:
    """Compare two rubrics, runs or skills, case by case. A `base` of None is the head's locked version."""
    conditions = gate.parse_conditions(fail_on)
    if stop_early:
        gate.require_whole(conditions)
    with Project(owner_of=Path(head) if isinstance(head, str | os.PathLike) else None) as project:
        differ = Differ.of(
            Session(project, options, _Logged()), base, head, cases, labels, challenge, yardstick
        )
        result = differ.review(confirm=confirm, stop_early=stop_early).diff
    require_answers(result.base, result.head)
    gate.enforce(result, conditions)
    return result


async def run_async(rubric: Reference, cases: CaseSource, **options: Unpack[Options]) -> Run:
    return await loop.in_thread(lambda: run(rubric, cases, **options))


async def diff_async(
    base: Reference | None,
    head: Reference,
    cases: CaseSource | None = None,
    *,
    labels: CaseSource | None = None,
    challenge: str | os.PathLike[str] | None = None,
    confirm: int = 0,
    stop_early: bool = False,
    yardstick: str | None = None,
    fail_on: str | Iterable[str] = (),
    **options: Unpack[Options],
) -> Diff:
    return await loop.in_thread(
        lambda: diff(
            base,
            head,
            cases,
            labels=labels,
            challenge=challenge,
            confirm=confirm,
            stop_early=stop_early,
            yardstick=yardstick,
            fail_on=fail_on,
            **options,
        )
    )
