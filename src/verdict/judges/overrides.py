"""`--model` and `--mock`: pointing a rubric's judges at another model."""

from collections.abc import Iterable
from typing import get_args

from msgspec.structs import replace

from verdict.core.errors import InputError, suggest
from verdict.core.text import quoted
from verdict.rubrics import judges as specs
from verdict.rubrics.schema import Check, Criterion, Rubric, members

_ALIASES = {"jev": "typesafe", "clef": "cloudflare:clef", "clef-flash": "cloudflare:clef-flash"}


def overridden(rubric: Rubric, model: str | None) -> Rubric:
    """The rubric as `--model` makes it. `mock` also stands in for every other judge that would be called."""
    if not model:
        return rubric
    provider, name = _parse_model(model)
    mock = provider == "mock"

    def repoint(judge: specs.JudgeSpec) -> specs.JudgeSpec:
        if isinstance(judge, specs.DecisionJudge) or (mock and isinstance(judge, specs.LlmJudge)):
            if judge.provider == provider:
                return replace(judge, model=name)
            return replace(judge, provider=provider, model=name, base_url=None, api_key_env=None, options={})
        if mock and isinstance(judge, specs.RuleJudge) and judge.method == "http":
            return specs.DecisionJudge(provider="mock")
        return judge

    return rubric.with_judges(repoint)


def repoints(rubric: Rubric, model: str) -> bool:
    """Whether the model would answer any of the rubric's questions."""
    items: list[Check | Criterion] = [*rubric.checks, *rubric.criteria]
    judges = (judge for item in items for judge in members(rubric.judges_of(item)))
    return _parse_model(model)[0] == "mock" or any(isinstance(judge, specs.DecisionJudge) for judge in judges)


def require_repointed(rubrics: Iterable[Rubric], model: str, flag: str = "--model") -> None:
    if not any(repoints(rubric, model) for rubric in rubrics):
        raise InputError(
            f"{flag} {model} would answer nothing: it re-points decision judges, and the rubric has none",
            hint="To try another chat model, fork the rubric and edit its judge's `model`.",
        )


def _parse_model(spec: str) -> tuple[str, str | None]:
    provider, _, model = _ALIASES.get(spec, spec).partition(":")
    providers = get_args(specs.DecisionProvider)
    if provider not in providers:
        hint = f"{suggest(provider, [*providers, *_ALIASES])} To name a model, write provider:model."
        raise InputError(f"--model does not know {quoted(spec)}", hint=hint)
    return provider, model or None
