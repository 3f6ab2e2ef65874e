"""A challenge on this machine, ready to run skills."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from verdict.cases.checking import CaseChecker
from verdict.cases.dataset import Dataset
from verdict.core.errors import InputError
from verdict.core.ids import digest
from verdict.engine.agents import CommandAgent, MockAgent, ModelAgent
from verdict.engine.rollout import NO_SKILL, RolloutEngine
from verdict.judges.base import Judge
from verdict.judges.pool import overridden, require_repointed
from verdict.operations.session import Runnable, Session
from verdict.project.references import Resolved
from verdict.rubrics.judges import LlmJudge
from verdict.rubrics.plan import Plan
from verdict.skills.challenge import MODEL_PATTERN, Challenge, freeze_challenge
from verdict.skills.challenge_files import EVALS, ChallengeSource, read_challenge
from verdict.skills.scoring import RolloutScorer


@dataclass(frozen=True)
class LoadedChallenge:
    session: Session
    source: ChallengeSource
    folder: Path
    challenge: Challenge
    dataset: Dataset

    @classmethod
    def load(cls, session: Session, path: Path, *, past: Path | None = None) -> "LoadedChallenge":
        """Here `model` is the one that runs the skill, and `judge` re-points the evaluator's decision judges.

        `past` is the copy of an earlier commit that the file lies in.
        """
        options, source = session.options, read_challenge(path, is_working=not past)
        model, command, conditions = options.get("model"), options.get("command"), source.conditions
        if model and not re.fullmatch(MODEL_PATTERN, model):
            raise InputError(
                "For a skill, --model is the model that runs it: openai:NAME or anthropic:NAME",
                hint="To re-point the evaluator, use --judge.",
            )
        if model or command:
            conditions = conditions.on_model(model, command=command)
        elif options.get("mock") and not (conditions.model or conditions.command):
            conditions = replace(conditions, model="openai:mock")
        evaluator = source.evaluator
        if not source.has_judges and conditions.model and not options.get("judge"):
            provider, _, name = conditions.model.partition(":")
            evaluator = replace(
                evaluator,
                default_judge=LlmJudge(
                    provider="anthropic" if provider == "anthropic" else "openai", model=name
                ),
            )
        if (judge := options.get("judge")) and not past:
            require_repointed([evaluator], judge, "--judge")
        plans = [Plan(evaluator)]
        dataset = session.read(
            source.cases,
            CaseChecker(plans, labels_are_answers=True, named_by=() if past else plans),
            past=past,
        )
        dataset.name = dataset.name if isinstance(source.cases, Path) else EVALS
        dataset.files |= source.files
        return cls(
            session,
            source,
            Path() if command else path.parent,
            freeze_challenge(conditions, evaluator, dataset.digest),
            dataset,
        )

    def targets(self, sides: Sequence[Resolved | None]) -> list[Runnable]:
        """None is no skill at all."""
        session, challenge = self.session, self.challenge
        override = "mock" if session.model == "mock" else session.options.get("judge")
        scorer = RolloutScorer(overridden(challenge.evaluator, override))
        agent, targets = self._agent(), []
        for side in sides:
            engine = RolloutEngine(
                agent.with_skill(side.skill) if side and isinstance(agent, CommandAgent) else agent,
                side.skill if side else None,
                challenge.conditions.repeats,
                scorer,
                session.pool,
            )
            version_id, name = (side.version.id, side.name) if side else (NO_SKILL, "no skill")
            if side:
                self._require_no_answers_in(side)
            targets.append(
                Runnable(
                    version_id,
                    name,
                    override,
                    scorer,
                    engine,
                    digest([challenge.id, version_id]),
                    side,
                    challenge.id,
                    challenge.conditions.repeats,
                )
            )
        if not session.dry_run:
            # The claim keeps another command's `runs delete` from taking these versions before they have runs.
            session.project.store.claims.add(self.dataset.digest)
            session.project.store.versions.add(challenge.id, challenge.document, self.source.name)
            for side in filter(None, sides):
                session.resolver.keep(side)
        return targets

    def _require_no_answers_in(self, side: Resolved) -> None:
        cases, folder = self.source.cases, side.path and side.path.resolve()
        if not (isinstance(cases, Path) and folder and cases.resolve().is_relative_to(folder)):
            return
        if cases.resolve().relative_to(folder).as_posix() in side.skill.agent_files:
            raise InputError(
                f"{cases} is inside the skill, so the agent would read the expected values",
                hint="Move it to the skill's evals/ folder, or out of the skill.",
            )

    def _agent(self) -> Judge:
        conditions, access = self.challenge.conditions, self.session.pool.access
        if self.session.model == "mock":
            return MockAgent()
        if conditions.command is None:
            return ModelAgent(conditions, access)
        if self.session.options.get("offline"):
            raise InputError("A command's outputs are never stored, so --offline has nothing to read")
        return CommandAgent(
            conditions.command,
            self.folder,
            conditions.timeout,
            access,
        )


def challenge_path(given: str | os.PathLike[str] | None, head: Resolved) -> Path:
    if given:
        return Path(given)
    if head.path and (own := head.path / "evals" / EVALS).exists():
        return own
    raise InputError(
        f"{head.name} is a skill, which is compared on a challenge", hint="Name one with --challenge FILE."
    )
