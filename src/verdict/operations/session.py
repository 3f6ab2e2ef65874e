"""One command's judging: its cases, its judges, and the runs that come of them."""

import os
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from verdict.cases.case import Case
from verdict.cases.checking import CaseChecker
from verdict.cases.dataset import ALL, Dataset, FileOptions, Selection, collect_cases, is_table, read_cases
from verdict.comparison.runs import Run, Usage
from verdict.core import loop
from verdict.core.errors import InputError, Unavailable, suggest
from verdict.core.ids import random_id, timestamp
from verdict.engine.judging import Engine
from verdict.engine.meter import price_of
from verdict.judges.access import Access
from verdict.judges.base import Judge
from verdict.judges.pool import JudgePool, overridden, repoints, require_repointed
from verdict.operations.options import Options
from verdict.project.outputs import mark_judged
from verdict.project.references import Resolved, Resolver
from verdict.project.remote import Remote
from verdict.project.settings import Project
from verdict.rubrics.plan import Plan
from verdict.rubrics.schema import Rubric
from verdict.rubrics.scoring import Scorer
from verdict.runs.journal import RunDeleted
from verdict.runs.results import Results, scorer_for
from verdict.runs.reuse import Spending
from verdict.runs.runner import Batch, CaseEngine, Job, Observer, Runner
from verdict.runs.stored_cases import StoredDataset

CaseSource = str | os.PathLike[str] | Iterable[Mapping[str, Any]]


@dataclass(frozen=True)
class Runnable:
    """A version, ready to be run."""

    version_id: str
    name: str
    model_override: str | None
    scorer: Scorer
    engine: CaseEngine
    plan_key: str
    resolved: Resolved | None = None
    challenge_id: str | None = None
    repeats: int = 1

    @property
    def plan(self) -> Plan:
        return self.scorer.plan

    @property
    def models(self) -> list[Judge]:
        return [judge for judge in self.engine.judges if judge.is_model]

    @property
    def mock(self) -> bool:
        return self.model_override == "mock" or any(judge.name == "mock" for judge in self.models)


class CaseSet(NamedTuple):
    stored: StoredDataset
    name: str
    path: str | None
    selection: str | None
    filtered: bool
    labelled: frozenset[str] = frozenset()
    """The criteria that have labels, where the cases were just read."""
    unstored: Dataset | None = None
    """The cases of a dry run, which leaves no text behind."""

    def describe(self, run: Run) -> None:
        run.dataset, run.dataset_digest, run.dataset_path = self.name, self.stored.digest, self.path
        run.filtered, run.selection = self.filtered, self.selection


class Estimate(Struct):
    """What a command would ask, if the models that answered last still do."""

    judge_calls: int = 0
    questions_asked: int = 0
    usage: Usage | None = None
    dry_run: bool = True


class Session:
    def __init__(
        self,
        project: Project,
        options: Options,
        observer: Observer | None = None,
        *,
        timeout: float | None = None,
        dry_run: bool = False,
    ) -> None:
        _check(options)
        self.project, self.options, self._timeout = project, options, timeout
        self.observer = observer or Observer()
        self.resolver = Resolver(
            Remote(project, options.get("hub"), options.get("project")),
            options.get("env"),
            self.observer.note,
        )
        self.dry_run = dry_run
        self.is_private: Callable[[Case], bool] | None = None
        """Marks cases as private that their own file does not."""
        self._calls = 0
        self.model = "mock" if options.get("mock") else options.get("model")
        self.pool = JudgePool(Access(project.settings.allowed_hosts, options.get("concurrency")))

    @property
    def selection(self) -> Selection:
        tags = self.options.get("tags", ())
        return Selection(
            self.options.get("split"),
            (tags,) if isinstance(tags, str) else tuple(tags),
            self.options.get("limit"),
        )

    def quietly(self) -> "Session":
        """For a look at files that will be read again."""
        return Session(self.project, self.options)

    def can_ask(self, target: Runnable) -> bool:
        """Whether every key and address that its judges need is set."""
        try:
            for judge in target.models:
                if judge.is_remote:
                    loop.wait(judge.start())
        except Unavailable:
            return False
        return True

    def target(
        self, resolved: Resolved, model: str | None = None, *, beside: Sequence[Rubric] = ()
    ) -> Runnable:
        """The model must re-point a judge of this rubric, or of one that it is compared with."""
        if model := model or self.model:
            require_repointed([resolved.rubric, *beside], model)
            model = model if repoints(resolved.rubric, model) else None
        scorer = scorer_for(self.project.store, Plan(overridden(resolved.rubric, model)))
        engine = Engine(scorer, self.pool)
        self.resolver.keep(resolved)
        return Runnable(resolved.version.id, resolved.name, model, scorer, engine, scorer.plan.key, resolved)

    def read(
        self,
        source: CaseSource,
        checker: CaseChecker,
        *,
        select: bool = True,
        past: Path | None = None,
    ) -> Dataset:
        """`past` is the copy of an earlier commit that the file lies in."""
        options, selection = self.options, self.selection if select else ALL
        checker.is_private = self.is_private
        if isinstance(source, str | os.PathLike):
            project = self.project.as_in(past) if past else self.project
            saved = project.file_options(Path(source))
            # --column is for the cases, which may be a table while their corrected labels are not.
            columns = options.get("columns", {}) if select or is_table(Path(source)) else {}
            given = FileOptions(
                saved.columns | dict(columns),
                options.get("sheet") or saved.sheet,
                options.get("encoding") or saved.encoding,
            )
            dataset = read_cases(
                Path(source), checker, project.outer_root, given, selection, is_working=not past
            )
            dataset.path = project.known_as(Path(source))
        else:
            dataset = collect_cases(source, checker, selection)
        for warning in () if past else dataset.warnings:
            self.observer.note(warning)
        return dataset

    def cases(
        self,
        source: CaseSource,
        plans: Sequence[Plan],
        *,
        needs_labels: bool = False,
        is_subject: bool = False,
    ) -> CaseSet:
        """Only the last plan's names must match: an edit may be what mends the base's."""
        checker = CaseChecker(plans, named_by=plans[-1:], is_subject=is_subject)
        dataset = self.read(source, checker)
        if needs_labels and not checker.labelled:
            hint = "Add `expected` to the cases; in a table, name the label column with --column CRITERION=HEADER."
            raise InputError(f"{dataset.name} has no label for any criterion", hint=hint)
        return self.keep(dataset)._replace(labelled=frozenset(checker.labelled))

    def keep(self, dataset: Dataset) -> CaseSet:
        about = dataset.name, dataset.path, dataset.selection, dataset.selection is not None
        if self.dry_run:
            return CaseSet(
                StoredDataset(0, dataset.digest, dataset.inputs_digest, dataset.size),
                *about,
                unstored=dataset,
            )
        self.project.store.claims.add(dataset.digest)
        if dataset.file:
            mark_judged(self.project.store, dataset.file)
        return CaseSet(self.project.store.cases.add(dataset), *about)

    def judge(
        self,
        targets: Sequence[Runnable],
        cases: CaseSet,
        *,
        trust_stored: bool = False,
        recorded: Results | None = None,
        pace: Callable[[list[Job]], Iterable[Sequence[int]]] | None = None,
    ) -> list[Results]:
        """One run per target, not yet totalled. With `recorded`, only that run's gaps are asked.

        `pace` gives the positions to judge, batch by batch; by default they all are.
        """
        store = self.project.store
        known = recorded.outcomes_at if recorded else None
        runs = [
            store.runs.add(self._new_run(target, cases), cases.stored, target.plan_key) for target in targets
        ]
        jobs = [Job(target.engine, run.sheet, known) for target, run in zip(targets, runs, strict=True)]
        started = time.perf_counter()
        try:
            self.drive(jobs, cases, trust_stored=trust_stored, positions=pace(jobs) if pace else None)
        except RunDeleted:
            self.project.delete_runs([each.run.run_id for each in runs])
            raise
        finally:
            for stored, job in zip(runs, jobs, strict=True):
                self._account(
                    stored.run, job, recorded.run if recorded else None, time.perf_counter() - started
                )
                store.runs.save(stored.run)
        for stored in runs:
            # In memory only: the store learns it together with the totals.
            stored.run.complete = True
        return [Results(store, run, target.scorer) for run, target in zip(runs, targets, strict=True)]

    def estimate(
        self,
        targets: Sequence[Runnable],
        cases: CaseSet,
        *,
        trust_stored: bool = False,
        recorded: Results | None = None,
    ) -> Estimate:
        known = recorded.outcomes_at if recorded else None
        jobs = [Job(target.engine, None, known) for target in targets]
        self.drive(jobs, cases, trust_stored=trust_stored)
        meters = [job.account.meter for job in jobs]
        usage = sum((meter.usage() for meter in meters), Usage())
        return Estimate(sum(meter.calls for meter in meters), sum(meter.questions for meter in meters), usage)

    def drive(
        self,
        jobs: Sequence[Job],
        cases: CaseSet,
        *,
        trust_stored: bool = False,
        positions: Iterable[Sequence[int]] | None = None,
    ) -> None:
        options, store, access = self.options, self.project.store, self.pool.access
        budget = options.get("max_calls")
        spending = Spending(
            options.get("rerun", False),
            options.get("offline", False),
            self.dry_run,
            None if budget is None else budget - self._calls,
        )
        number = cases.stored.number
        batches: Iterable[Batch] = (
            [cases.unstored.numbered if cases.unstored else partial(store.cases.with_inputs, number)]
            if positions is None
            else (partial(store.cases.some, number, each) for each in positions)
        )

        requests = (request for job in jobs for request in job.engine.requests if request.judge.is_remote)
        paid = (
            {key for request in requests for key in request.answer_keys} if spending.shares_answers else set()
        )

        async def work() -> None:
            try:
                runner = Runner(store, access, spending, self.observer)
                async with (
                    loop.deadline(self._timeout),
                    store.claims.turn(cases.stored.digest, paid, self.observer.note),
                ):
                    await runner.run(jobs, batches, cases.stored.size, trust_stored=trust_stored)
            finally:
                self._calls += sum(job.account.meter.calls + job.account.commands for job in jobs)
                await access.close()

        loop.wait(work())

    def derive(
        self, recorded: Results, target: Runnable | None = None, cases: CaseSet | None = None
    ) -> Results:
        """A new run that reads `recorded`'s answers under another policy or other labels."""
        run = replace(
            recorded.run,
            run_id=random_id("run"),
            created_at=timestamp(),
            rescored_from=recorded.run.run_id,
            answered_at=recorded.run.answer_times,
            judge_calls=0,
            questions_asked=0,
            usage=Usage(),
            seconds=0.0,
        )
        if target:
            run.version_id, run.name, run.model_override = (
                target.version_id,
                target.name,
                target.model_override,
            )
        if cases:
            cases.describe(run)
        store, dataset = self.project.store, cases.stored if cases else recorded.stored.dataset
        stored = store.runs.add(run, dataset, recorded.stored.plan_key, recorded.stored.sheet)
        return Results(store, stored, target.scorer if target else recorded.scorer)

    def _new_run(self, target: Runnable, cases: CaseSet) -> Run:
        run = Run(
            run_id=random_id("run"),
            version_id=target.version_id,
            name=target.name,
            created_at=timestamp(),
            mock=target.mock,
            model_override=target.model_override,
            challenge_id=target.challenge_id,
            endpoints={judge.name: judge.identity or "" for judge in target.models},
        )
        cases.describe(run)
        return run

    def _account(self, run: Run, job: Job, recorded: Run | None, seconds: float) -> None:
        meter, models = job.account.meter, job.account.models
        run.judge_calls, run.questions_asked, run.seconds = meter.calls, meter.questions, round(seconds, 3)
        run.usage = meter.usage()
        if run.challenge_id:
            is_priced = all(
                price_of(judge, model) for judge, model in models if judge.is_remote and not judge.is_agent
            )
            run.judge_cost = meter.usage(with_agents=False).cost if is_priced else None
        run.models = sorted({model for _, model in models})
        run.models_verified = all(judge.names_version(model) for judge, model in models)
        run.answered_at = {name: timestamp(at) for name, at in job.account.oldest.items()}
        if recorded:
            run.answered_at |= recorded.answer_times
            if recorded.models and not set(run.models) <= set(recorded.models):
                self.observer.note(
                    f"The recorded answers are {', '.join(recorded.models)}'s, and the new ones {', '.join(run.models)}'s."
                )
            run.rescored_from = recorded.run_id
            run.models = sorted({*run.models, *recorded.models})
            run.models_verified &= recorded.models_verified


def cases_of(results: Results) -> CaseSet:
    run = results.run
    return CaseSet(results.stored.dataset, run.dataset, run.dataset_path, run.selection, run.filtered)


def require_answers(*runs: Run) -> None:
    for run in runs:
        if 0 < run.errors == run.cases:
            raise Unavailable(
                f"Every case ({run.cases:,}) ended in an error with {run.name}. The first: {run.first_error}"
            )


def _check(options: Options) -> None:
    known = Options.__annotations__
    if unknown := [name for name in options if name not in known]:
        raise InputError(f"There is no option `{unknown[0]}`", hint=suggest(unknown[0], known))
    for one, other in (("rerun", "offline"), ("mock", "model")):
        if options.get(one) and options.get(other):
            raise InputError(f"--{one} and --{other} cannot be used together", hint="Keep one.")
    for name, least in (("concurrency", 1), ("limit", 1), ("max_calls", 0)):
        if (value := options.get(name)) is not None and not (isinstance(value, int) and value >= least):
            raise InputError(f"`{name}` must be a whole number, at least {least}")
