"""Two skills on a challenge, or two of their runs."""

from typing import Self

from msgspec import Struct
from msgspec.structs import replace

from verdict.comparison.details import Review
from verdict.comparison.runs import Usage
from verdict.comparison.skills import is_same_for_agent
from verdict.core.errors import InputError
from verdict.core.ids import digest
from verdict.engine.agents import Agent, CommandAgent, MockAgent, ModelAgent
from verdict.engine.rollout import NO_SKILL, RolloutEngine
from verdict.judges.access import Access
from verdict.judges.overrides import overridden
from verdict.judges.pool import JudgePool
from verdict.operations.diff.history import History, Past
from verdict.operations.diff.request import DiffRequest
from verdict.operations.diff.rounds import roll_out_until_sure
from verdict.operations.diff.runs import compare_skill_runs, record_pair, require_comparable
from verdict.operations.diff.yardstick import review_with_yardstick
from verdict.operations.rescore import require_relabellable
from verdict.project.cases import CaseLoader
from verdict.project.challenges import ChallengeOverrides, LoadedChallenge, challenge_path, load_challenge
from verdict.project.references import Resolved, Resolver
from verdict.runs.executor import Estimate, Executor
from verdict.runs.results import Results
from verdict.runs.runnable import Runnable
from verdict.skills.scoring import RolloutScorer
from verdict.skills.versions import skill_changes

Sides = tuple[Resolved | None, Resolved]
"""A base of None is no skill at all."""


class SkillDiff(Struct, frozen=True):
    request: DiffRequest
    resolver: Resolver
    loader: CaseLoader
    executor: Executor
    sides: Sides
    loaded: LoadedChallenge
    runnables: list[Runnable]
    past: Past[LoadedChallenge] | None

    @classmethod
    def prepare(
        cls,
        request: DiffRequest,
        sides: tuple[Resolved | Results | None, Resolved],
        resolver: Resolver,
        loader: CaseLoader,
        executor: Executor,
    ) -> Self:
        if request.cases is not None or request.labels is not None or isinstance(sides[0], Results):
            raise InputError(
                "A skill is compared with a skill, on its challenge's cases",
                hint="Leave out -d and --labels.",
            )
        _require_no_sampling(request)
        path, past = challenge_path(request.challenge, sides[1]), None
        overrides = ChallengeOverrides(
            request.options.model, request.command, request.judge, request.options.mock
        )
        if request.yardstick:
            past = History(loader, request.yardstick).challenge(path, overrides)
            loader = replace(loader, is_private=past.is_private)
        loaded, skills = load_challenge(loader, path, overrides), (sides[0], sides[1])
        runnables = _runnables(request, executor.pool, skills, loaded)
        return cls(request, resolver, loader, executor, skills, loaded, runnables, past)

    def estimate(self) -> Estimate:
        if self._has_nothing_to_run:
            return Estimate(usage=Usage())
        self.executor.observer.note(
            "This is the first round, with rollouts as calls. Cases that move are then repeated; if noisy, all are."
        )
        return self.executor.estimate(self.runnables, self.loader.keep(self.loaded.dataset))

    def review(self) -> Review:
        return review_with_yardstick(self.past, self._review, self._review_on)

    def _review(self) -> Review:
        challenge, runnables = self.loaded.challenge, self.runnables
        # The cases first: their claim keeps another command's `runs delete` off the versions until they have runs.
        cases = self.loader.keep(self.loaded.dataset)
        self.executor.store.versions.add(challenge.id, challenge.document, self.loaded.source.name)
        for side in filter(None, self.sides):
            self.resolver.keep(side)
        if self._has_nothing_to_run:
            base, head = self.executor.run(runnables, cases, pace=lambda _: ())
        else:
            base, head = roll_out_until_sure(self.executor, runnables, cases, challenge.conditions.repeats)
        review = compare_skill_runs(base, head)
        if not self.request.options.offline:
            review.diff.answers_from = None
        record_pair(review.diff, base, head, (base, head))
        return review

    def _review_on(self, earlier: LoadedChallenge) -> Review | None:
        base, head = self.sides
        # Two equal versions have nothing to hide.
        if base and base.version.id == head.version.id:
            return None
        runnables = _runnables(self.request, self.executor.pool, self.sides, earlier)
        return replace(self, loaded=earlier, runnables=runnables)._review()

    @property
    def _has_nothing_to_run(self) -> bool:
        """Whatever moved between two skills that their agent cannot tell apart would be noise."""
        old, new = self.sides[0].skill if self.sides[0] else None, self.sides[1].skill
        is_program = self.loaded.challenge.conditions.command and self.request.options.override != "mock"
        return is_same_for_agent(skill_changes(old, new)) and not (
            is_program and old and old.is_copied_unlike(new)
        )


class SkillRunsDiff(Struct, frozen=True):
    base: Results
    head: Results

    @classmethod
    def prepare(cls, request: DiffRequest, base: Results, head: Results) -> Self:
        if request.judge or request.command:
            raise InputError(
                "--judge and --command are for skills, and these are runs", hint="Diff the two skills."
            )
        request.require_cases(runs=2)
        _require_no_sampling(request)
        if request.labels is not None:
            require_relabellable(head)
        require_comparable(base.run.challenge_id, head.run.challenge_id)
        return cls(base, head)

    def estimate(self) -> Estimate:
        return Estimate(usage=Usage())

    def review(self) -> Review:
        review = compare_skill_runs(self.base, self.head)
        record_pair(review.diff, self.base, self.head, ())
        return review


def _runnables(
    request: DiffRequest, pool: JudgePool, sides: Sides, loaded: LoadedChallenge
) -> list[Runnable]:
    challenge, agent, runnables = loaded.challenge, _agent(request, pool.access, loaded), []
    override = "mock" if request.options.override == "mock" else request.judge
    scorer = RolloutScorer(overridden(challenge.evaluator, override))
    for side in sides:
        skill = side.skill if side else None
        engine = RolloutEngine(agent.with_skill(skill), skill, challenge.conditions.repeats, scorer, pool)
        if side:
            loaded.require_no_answers_in(side)
        version_id, name = (side.version.id, side.name) if side else (NO_SKILL, "no skill")
        plan_key = digest([challenge.id, version_id])
        runnables.append(Runnable(version_id, name, override, scorer, engine, plan_key, challenge.id))
    return runnables


def _agent(request: DiffRequest, access: Access, loaded: LoadedChallenge) -> Agent:
    conditions = loaded.challenge.conditions
    if request.options.override == "mock":
        return MockAgent()
    if conditions.command is None:
        return ModelAgent(conditions, access)
    if request.options.offline:
        raise InputError("A command's outputs are never stored, so --offline has nothing to read")
    return CommandAgent(conditions.command, loaded.folder, conditions.timeout, access)


def _require_no_sampling(request: DiffRequest) -> None:
    if request.confirm or request.stop_early:
        raise InputError(
            "--confirm and --stop-early are for rubrics",
            hint="A skill's cases are repeated as often as its noise needs.",
        )
