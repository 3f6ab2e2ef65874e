"""What waits for a person, and their answers."""

from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from verdict.comparison.runs import Judged
from verdict.core.errors import InputError, NotFound, suggest
from verdict.core.ids import sha256
from verdict.core.text import is_prefix, quoted
from verdict.rubrics.judges import DecisionJudge, HumanJudge
from verdict.rubrics.plan import Item
from verdict.rubrics.scoring import BEHIND_A_CHECK
from verdict.runs.results import Results, open_run, results_of
from verdict.runs.store import Store


class Task(NamedTuple):
    results: Results
    judged: Judged
    item: Item

    @property
    def id(self) -> str:
        """The same in every run that puts this question to these inputs."""
        return f"task_{sha256(f'{self.item.task_key}{self.judged.case.digest}'.encode())[:12]}"

    @property
    def raters(self) -> list[str]:
        """Who may answer; anyone when empty."""
        lists = [
            each.raters if isinstance(each, HumanJudge) else each.judge.escalate_to  # type: ignore[union-attr]
            for each in self.item.raters()
            if isinstance(each, HumanJudge)
            or (isinstance(each.judge, DecisionJudge) and each.judge.on_low_confidence == "human")
        ]
        return sorted({name for names in lists for name in names}) if all(lists) else []

    @property
    def instructions(self) -> str:
        return "\n\n".join([self.item.question.text, *self.item.instructions])


def find_tasks(store: Store, run_id: str | None = None, *, answered_too: bool = False) -> Iterator[Task]:
    """Of one run, or of every run that waits; the newest first."""
    seen = set()
    for results in [open_run(store, run_id)] if run_id else _runs_with_people(store, answered_too):
        for judged in results:
            for item, reading in zip(results.plan.items, judged.verdict.readings, strict=True):
                is_open = reading.status == "needs_human" and reading.text != BEHIND_A_CHECK
                if (is_open or (answered_too and reading.by_human)) and (
                    task := Task(results, judged, item)
                ).id not in seen:
                    seen.add(task.id)
                    yield task


def find_task(store: Store, prefix: str) -> Task:
    matches = [task for task in find_tasks(store, answered_too=True) if is_prefix(prefix, task.id)]
    if len(matches) != 1:
        raise NotFound(
            f"{quoted(prefix)} names {'several tasks' if matches else 'no task'}",
            hint="See them with `verdict tasks`.",
        )
    return matches[0]


def tasks_of_case(head: Results, judged: Judged, base: Results, criterion: str) -> list[Task]:
    """In both runs where both wait: the same case is being asked about."""
    partner = next((each for each in base if each.case.id == judged.case.id), None)
    tasks = [
        Task(results, each, results.plan.items[at])
        for results, each in ((head, judged), (base, partner))
        if each
        and (at := results.plan.positions.get(criterion)) is not None
        and each.verdict.readings[at].status == "needs_human"
    ]
    return list({task.id: task for task in tasks}.values())


def answer_task(task: Task, given: str, rater: str, note: str | None = None) -> None:
    measure, store = task.item.measure, task.results.store
    value = measure.label(given)
    if value is None:
        raise InputError(
            f"{quoted(given)} is no answer to `{task.item.id}`", hint=suggest(given, measure.labels)
        )
    if not rater or (task.raters and rater not in task.raters):
        raise InputError(
            f"{quoted(rater)} may not answer this task",
            hint=f"Say who answers: {', '.join(task.raters) or 'any name'}.",
        )
    store.answers.add_human(
        task.item.task_key, task.judged.case.digest, rater, replace(measure.answer(value), text=note)
    )
    for results in _runs_with_people(store, answered_too=True):
        if any(item.task_key == task.item.task_key for item in results.plan.items):
            results.total()


def _runs_with_people(store: Store, answered_too: bool) -> Iterator[Results]:
    for stored in store.runs.newest_first():
        if stored.run.complete and (stored.run.needs_human or (answered_too and stored.run.by_human)):
            yield results_of(store, stored)
