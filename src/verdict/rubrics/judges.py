"""The schema of a rubric's judges."""

from typing import Annotated, Any, Literal, TypeAlias

from msgspec import Meta, field

from verdict.rubrics.parts import Fraction, Model, Notes, Policy, Quantity, Section, Wording

DecisionProvider = Literal[
    "typesafe", "cloudflare", "openrouter", "openai", "gemini", "systemone", "local", "mock"
]
Method = Literal["regex", "keywords", "length", "jsonpath", "formula", "similarity", "http", "match"]
Range = Annotated[tuple[Quantity, ...], Meta(min_length=2, max_length=2)]
VariableName = Annotated[str, Meta(pattern="^[A-Za-z_][A-Za-z0-9_]*$")]


class _Judge(Section, frozen=True, kw_only=True):
    id: Notes[str | None] = None


class _ModelJudge(_Judge, frozen=True, kw_only=True):
    model: Model[str | None] = None
    base_url: Model[str | None] = None
    api_key_env: Model[VariableName | None] = None
    options: Model[dict[str, Any]] = field(default_factory=dict)
    instructions: Wording[str | None] = None


class DecisionJudge(_ModelJudge, frozen=True, kw_only=True, tag="decision"):
    """A model that answers typed questions with probabilities."""

    provider: Model[DecisionProvider] = "typesafe"
    min_confidence: Policy[Fraction] = 0.0
    on_low_confidence: Policy[Literal["accept", "human", "error"]] = "accept"
    escalate_to: Policy[tuple[str, ...]] = ()


class LlmJudge(_ModelJudge, frozen=True, kw_only=True, tag="llm"):
    """A chat model that gives a structured answer with its rationale."""

    provider: Model[Literal["anthropic", "openai", "mock"]] = "anthropic"
    samples: Model[Annotated[int, Meta(ge=1, le=25)]] = 1
    effort: Model[str | None] = None


class RuleJudge(_Judge, frozen=True, kw_only=True, tag="benchmark"):
    """A rule that gives 0 to 1. Each method takes only its own keys."""

    method: Wording[Method]
    pattern: Wording[str | None] = None
    flags: Wording[Annotated[str, Meta(pattern="^[gimsux]*$")]] = ""
    per_match: Wording[Annotated[float, Meta(gt=0, le=1)] | None] = None
    negate: Wording[bool] = False
    keywords: Wording[tuple[Annotated[str, Meta(min_length=1)], ...]] = ()
    mode: Wording[Literal["ratio", "all", "any"]] = "ratio"
    case_sensitive: Wording[bool] = False
    unit: Wording[Literal["words", "chars", "lines"]] = "words"
    min: Wording[Quantity | None] = None
    max: Wording[Quantity | None] = None
    tolerance: Wording[Annotated[float, Meta(ge=0)]] = 0.5
    path: Wording[str | None] = None
    input: Wording[str | None] = None
    map: Wording[dict[str, Fraction]] = field(default_factory=dict)
    range: Wording[Range | None] = None
    expression: Wording[str | None] = None
    reference: Wording[str | None] = None
    threshold: Wording[Fraction | None] = None
    url: Model[str | None] = None
    headers: Model[dict[str, str]] = field(default_factory=dict)
    api_key_env: Model[VariableName | None] = None


RULE_KEYS: dict[Method, tuple[tuple[str, ...], tuple[str, ...]]] = {
    "regex": (("pattern",), ("flags", "perMatch", "negate")),
    "keywords": (("keywords",), ("mode", "caseSensitive")),
    "length": ((), ("unit", "min", "max", "tolerance")),
    "jsonpath": (("path",), ("input", "map", "range")),
    "formula": (("expression",), ()),
    "similarity": (("reference",), ("threshold",)),
    "http": (("url",), ("headers", "apiKeyEnv")),
    "match": ((), ("path",)),
}
"""The required and the optional keys of each method."""


class HumanJudge(_Judge, frozen=True, kw_only=True, tag="human"):
    """People, who answer with `verdict score`."""

    raters: Policy[tuple[str, ...]] = ()
    required: Policy[Annotated[int, Meta(ge=1)]] = 1
    instructions: Wording[str | None] = None


class PanelJudge(_Judge, frozen=True, kw_only=True, tag="panel"):
    """Several judges whose answers are combined."""

    judges: Model[Annotated[tuple["JudgeSpec", ...], Meta(min_length=1)]]
    combine: Policy[Literal["mean", "median", "min", "max", "majority"]] = "mean"


class RefJudge(_Judge, frozen=True, kw_only=True, tag="ref"):
    """A judge defined under `judges`."""

    ref: Model[str]


MachineJudgeSpec: TypeAlias = DecisionJudge | LlmJudge | RuleJudge
JudgeSpec: TypeAlias = DecisionJudge | LlmJudge | RuleJudge | HumanJudge | PanelJudge | RefJudge
