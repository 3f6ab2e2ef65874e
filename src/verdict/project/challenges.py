"""A challenge file, with its cases, as the user's flags change it."""

import os
import re
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from verdict.cases.checking import CaseChecker
from verdict.cases.dataset import Dataset
from verdict.core.errors import InputError
from verdict.judges.overrides import require_repointed
from verdict.project.cases import CaseLoader
from verdict.project.references import Resolved
from verdict.rubrics.judges import LlmJudge
from verdict.rubrics.plan import Plan
from verdict.rubrics.schema import Rubric
from verdict.skills.challenge import MODEL_PATTERN, Challenge, Conditions, freeze_challenge
from verdict.skills.challenge_files import EVALS, ChallengeSource, read_challenge


class ChallengeOverrides(Struct, frozen=True):
    model: str | None = None
    command: str | None = None
    """Either runs the skill."""
    judge: str | None = None
    """Re-points the evaluator's decision judges."""
    mock: bool = False


class LoadedChallenge(Struct, frozen=True):
    source: ChallengeSource
    folder: Path
    """Where its command's files are."""
    challenge: Challenge
    dataset: Dataset

    def require_no_answers_in(self, side: Resolved) -> None:
        cases, folder = self.source.cases, side.path and side.path.resolve()
        if not (isinstance(cases, Path) and folder and cases.resolve().is_relative_to(folder)):
            return
        if cases.resolve().relative_to(folder).as_posix() in side.skill.agent_files:
            raise InputError(
                f"{cases} is inside the skill, so the agent would read the expected values",
                hint="Move it to the skill's evals/ folder, or out of the skill.",
            )


def load_challenge(
    loader: CaseLoader, path: Path, overrides: ChallengeOverrides, *, past: Path | None = None
) -> LoadedChallenge:
    """`past` is the copy of an earlier commit that the file lies in."""
    source = read_challenge(path, is_working=not past)
    conditions = _conditions(source.conditions, overrides)
    evaluator = source.evaluator if overrides.judge else _judged_by_its_model(source, conditions)
    if overrides.judge and not past:
        require_repointed([evaluator], overrides.judge, "--judge")
    plans = [Plan(evaluator)]
    checker = CaseChecker(plans, labels_are_answers=True, named_by=() if past else plans)
    dataset = loader.read(source.cases, checker, past=past)
    dataset.name = dataset.name if isinstance(source.cases, Path) else EVALS
    dataset.files |= source.files
    folder = Path() if overrides.command else path.parent
    return LoadedChallenge(source, folder, freeze_challenge(conditions, evaluator, dataset.digest), dataset)


def challenge_path(given: str | os.PathLike[str] | None, head: Resolved) -> Path:
    if given:
        return Path(given)
    if head.path and (own := head.path / "evals" / EVALS).exists():
        return own
    raise InputError(
        f"{head.name} is a skill, which is compared on a challenge", hint="Name one with --challenge FILE."
    )


def _conditions(own: Conditions, overrides: ChallengeOverrides) -> Conditions:
    if overrides.model and not re.fullmatch(MODEL_PATTERN, overrides.model):
        raise InputError(
            "For a skill, --model is the model that runs it: openai:NAME or anthropic:NAME",
            hint="To re-point the evaluator, use --judge.",
        )
    if overrides.model or overrides.command:
        return own.on_model(overrides.model, command=overrides.command)
    return replace(own, model="openai:mock") if overrides.mock and not (own.model or own.command) else own


def _judged_by_its_model(source: ChallengeSource, conditions: Conditions) -> Rubric:
    """An evaluator that names no judge gets the model that runs the skill."""
    if source.has_judges or not conditions.model:
        return source.evaluator
    provider, _, name = conditions.model.partition(":")
    judge = LlmJudge(provider="anthropic" if provider == "anthropic" else "openai", model=name)
    return replace(source.evaluator, default_judge=judge)
