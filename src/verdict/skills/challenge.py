"""A challenge: cases, an evaluator, limits and a decision policy, frozen into one version."""

from dataclasses import dataclass
from typing import Annotated, Any

import msgspec
from msgspec import UNSET, Meta, Struct, UnsetType

from verdict.core.errors import InputError, InvalidFile
from verdict.core.ids import canonical, content_id
from verdict.rubrics.canonical import plain
from verdict.rubrics.judges import DecisionJudge, HumanJudge
from verdict.rubrics.parts import Fraction, Section
from verdict.rubrics.schema import Rubric
from verdict.rubrics.totals import is_totalled
from verdict.rubrics.validation import written_judges
from verdict.rubrics.versions import decode_rubric, freeze

MODEL_PATTERN = "^(openai|anthropic):\\S{1,200}$"

Amount = Annotated[float, Meta(ge=0, le=1e6)]
Seed = Annotated[int, Meta(ge=0, le=2**31 - 1)]
TokenLimit = Annotated[int, Meta(ge=1, le=1_000_000)]


class DecisionPolicy(Section, frozen=True):
    """The figures of evaluation-decision-policy-v1. Scores are on 0 to 1, and increases are shares."""

    tolerance: Fraction = 0.01
    min_pairs: Annotated[int, Meta(ge=1, le=10**9)] = 5
    min_improvement: Fraction = 0.02
    max_cost_increase: Amount | UnsetType | None = UNSET
    """Unset, it is 0.5 for a model and None for a command. None waives both cost reasons."""
    max_latency_increase: Amount | None = 0.5


class Prices(Section, frozen=True):
    """USD per million tokens."""

    input: Amount
    output: Amount


class Conditions(Section, frozen=True):
    """All that a rollout runs under, but for the skill and the case."""

    model: Annotated[str, Meta(pattern=MODEL_PATTERN)] | None = None
    command: Annotated[str, Meta(min_length=1)] | None = None
    seed: Seed = 0
    max_tokens: TokenLimit = 1024
    effort: Annotated[str, Meta(pattern="^[a-z]{1,20}$")] | None = None
    repeats: Annotated[int, Meta(ge=1, le=100)] = 1
    timeout: Annotated[float, Meta(gt=0, le=86_400)] = 120.0
    """Seconds, for a command."""
    prices: Prices | None = None
    decision: DecisionPolicy = DecisionPolicy()

    def on_model(self, model: str | None, **others: Any) -> "Conditions":
        """A challenge's prices are those of its own model, and of no other."""
        prices = self.prices if model == self.model else None
        return msgspec.structs.replace(self, model=model, prices=prices, **others)


class _Document(Struct, forbid_unknown_fields=True):
    conditions: Conditions
    evaluator: str
    cases: str


@dataclass(frozen=True)
class Challenge:
    id: str
    document: str
    conditions: Conditions
    evaluator: Rubric

    @property
    def policy(self) -> DecisionPolicy:
        """With every figure settled."""
        policy = self.conditions.decision
        if policy.max_cost_increase is UNSET:
            return msgspec.structs.replace(policy, max_cost_increase=None if self.conditions.command else 0.5)
        return policy


def freeze_challenge(conditions: Conditions, evaluator: Rubric, cases_digest: str) -> Challenge:
    if bool(conditions.model) == bool(conditions.command):
        hint = "Give `model: openai:NAME` or `model: anthropic:NAME` (--model), or `command:` (--command)."
        raise InputError("A challenge needs a model or a command, and not both", hint=hint)
    for _, judge in written_judges(evaluator):
        if isinstance(judge, HumanJudge) or (
            isinstance(judge, DecisionJudge) and judge.on_low_confidence == "human"
        ):
            raise InputError("An evaluator cannot wait for a person", hint="Use rules or model judges.")
    if evaluator.aggregation.method != "formula" and not any(map(is_totalled, evaluator.criteria)):
        raise InputError(
            "The evaluator gives no total", hint="Give a criterion a weight, or a choice its `values`."
        )
    document = canonical(
        {"conditions": plain(conditions), "evaluator": freeze(evaluator).document, "cases": cases_digest}
    ).decode()
    return Challenge(content_id("cv", document), document, conditions, evaluator)


def decode_challenge(document: str) -> Challenge:
    try:
        content = msgspec.json.decode(document, type=_Document)
    except ValueError as error:
        raise InvalidFile.at("the challenge", None, str(error)) from None
    return freeze_challenge(
        content.conditions, decode_rubric(content.evaluator, "the evaluator").rubric, content.cases
    )
