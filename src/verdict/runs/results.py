"""Reading stored runs: their recorded answers, scored afresh."""

import math
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass

from msgspec.structs import replace

from verdict.cases.dataset import decode_case
from verdict.cases.inputs import inputs_text
from verdict.comparison.privacy import WITHHELD
from verdict.comparison.runs import Judged, Run, Usage
from verdict.comparison.tally import tally
from verdict.core.errors import InputError
from verdict.core.ids import random_id, timestamp
from verdict.engine.rollout import NO_SKILL
from verdict.judges.overrides import overridden
from verdict.rubrics.answers import Outcome
from verdict.rubrics.evaluation import Evaluation, evaluation_of
from verdict.rubrics.plan import Plan
from verdict.rubrics.scoring import Scorer
from verdict.rubrics.versions import decode_rubric
from verdict.runs.case_set import CaseSet
from verdict.runs.runnable import Runnable
from verdict.runs.store import Store
from verdict.runs.stored_runs import StoredRun, decode_outcomes
from verdict.skills.bundle import Skill, decode_skill
from verdict.skills.challenge import Challenge, decode_challenge
from verdict.skills.scoring import RolloutScorer


@dataclass(frozen=True)
class Results:
    store: Store
    stored: StoredRun
    scorer: Scorer

    @property
    def run(self) -> Run:
        return self.stored.run

    @property
    def plan(self) -> Plan:
        return self.scorer.plan

    @property
    def cases(self) -> CaseSet:
        run = self.run
        return CaseSet(
            self.stored.dataset, run.dataset, run.dataset_path, run.selection, run.filtered, run.fields
        )

    @property
    def plan_key(self) -> str:
        return self.stored.plan_key

    def __iter__(self) -> Iterator[Judged]:
        """The cases come without their inputs."""
        verdict = self.scorer.verdict
        for position, facts, outcomes in self.store.runs.rows(self.stored):
            case = decode_case(facts)
            yield Judged(position, case, verdict(decode_outcomes(outcomes), case.digest))

    def at(self, position: int) -> Judged:
        """With the case's inputs."""
        case = self.store.cases.at(self.stored.dataset.number, position)
        return Judged(position, case, self.scorer.verdict(self.outcomes_at(position), case.digest))

    def text_at(self, position: int, *, shows_private: bool = False) -> str:
        case = self.store.cases.at(self.stored.dataset.number, position)
        return WITHHELD if case.private and not shows_private else inputs_text(case.inputs)

    def evaluation(self, judged: Judged) -> Evaluation:
        return evaluation_of(judged.verdict, self.plan, self.run.version_id, self.run.models, self.run.mock)

    def ranked(self) -> list[tuple[int | None, Judged]]:
        """Passes first, then by total. Equals share a rank, and an undecided case has none."""

        def merit(judged: Judged) -> tuple[bool, bool, float]:
            verdict = judged.verdict
            return (
                verdict.passed is not None,
                bool(verdict.passed),
                -math.inf if verdict.score is None else verdict.score,
            )

        ordered = sorted(self, key=merit, reverse=True)
        merits = list(map(merit, ordered))
        return [
            (merits.index(each) + 1 if each[0] else None, judged)
            for each, judged in zip(merits, ordered, strict=True)
        ]

    def outcomes_at(self, position: int) -> list[Outcome]:
        return self.store.runs.outcomes_at(self.stored.sheet, position)

    def with_inputs(self) -> Iterator[Judged]:
        cases = self.store.cases.with_inputs(self.stored.dataset.number)
        for position, _, verdict in self:
            yield Judged(position, next(case for at, case, _ in cases if at == position), verdict)

    def dated(self) -> "Results":
        """Notes on the run which of its models the store knows to be replaced."""
        self.run.coverage = replace(
            self.run.coverage, replaced_models=self.store.answers.replaced_models(self.run)
        )
        return self

    def recount(self) -> Run:
        """The run with its totals as of now: people may have answered since, and its model may be gone."""
        deque(tally(self.dated().run, self.plan, self), maxlen=0)
        return self.run

    def total(self) -> None:
        self.store.runs.save(self.recount())

    def derive(self, runnable: Runnable | None = None, cases: CaseSet | None = None) -> "Results":
        """A new run that reads these answers under another policy or other labels."""
        run = replace(
            self.run,
            run_id=random_id("run"),
            created_at=timestamp(),
            rescored_from=self.run.run_id,
            answered_at=self.run.answer_times,
            judge_calls=0,
            questions_asked=0,
            usage=Usage(),
            seconds=0.0,
        )
        if runnable:
            run.version_id, run.name = runnable.version_id, runnable.name
            run.model_override = runnable.model_override
        if cases:
            cases.describe(run)
        dataset = cases.stored if cases else self.stored.dataset
        stored = self.store.runs.add(run, dataset, self.plan_key, self.stored.sheet)
        return Results(self.store, stored, runnable.scorer if runnable else self.scorer)


def scorer_for(store: Store, plan: Plan) -> Scorer:
    return Scorer(plan, store.answers.by_people(plan))


def open_run(store: Store, reference: str, *, partial: bool = False) -> Results:
    stored = store.runs.get(reference)
    if not (stored.run.complete or partial):
        raise InputError(
            f"{stored.run.run_id} did not finish, and a partial run is never compared",
            hint="Repeat the command that made it: the answers it has are reused.",
        )
    return results_of(store, stored)


def results_of(store: Store, stored: StoredRun) -> Results:
    if stored.run.challenge_id:
        evaluator = challenge_of(store, stored.run).evaluator
        return Results(store, stored, RolloutScorer(overridden(evaluator, stored.run.model_override)))
    document, _ = store.versions.texts(stored.run.version_id)
    plan = Plan(overridden(decode_rubric(document).rubric, stored.run.model_override))
    return Results(store, stored, scorer_for(store, plan))


def challenge_of(store: Store, run: Run) -> Challenge:
    return decode_challenge(store.versions.texts(run.challenge_id or "")[0])


def skill_of(store: Store, run: Run) -> Skill | None:
    return None if run.version_id == NO_SKILL else decode_skill(store.versions.texts(run.version_id)[0])
