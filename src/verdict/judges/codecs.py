"""Each decision provider's request and reply."""

from collections.abc import Mapping, Sequence
from typing import Any
from urllib.parse import quote

import msgspec
from msgspec import Raw, Struct, field

from verdict.core.errors import Unavailable
from verdict.judges.access import NO_KEY_HINT
from verdict.judges.base import CallFailed, Material, Reply
from verdict.judges.wire_answers import WireAnswer, read_answer
from verdict.rubrics.answers import Outcome, Question, Tokens

_TYPES = {"yes_no": "noul", "choice": "choice", "level": "score"}


class _Details(Struct):
    cached_tokens: int | None = None


class _Usage(Struct):
    input_tokens: int | None = None
    output_tokens: int | None = None
    total_input_tokens: int | None = None
    total_output_tokens: int | None = None
    input_tokens_details: _Details | None = None
    cost: float | None = None


class _Envelope(Struct):
    model: str | None = None
    usage: _Usage | None = None

    def reply(self, outcomes: list[Outcome]) -> Reply:
        usage = self.usage
        if usage is None:
            return Reply(outcomes, self.model)
        tokens = Tokens(
            usage.input_tokens or usage.total_input_tokens or 0,
            usage.output_tokens or usage.total_output_tokens or 0,
            (usage.input_tokens_details and usage.input_tokens_details.cached_tokens) or 0,
        )
        return Reply(outcomes, self.model, tokens, usage.cost)


class _Keyed(_Envelope):
    # Raw, so that one unreadable answer does not cost the others.
    answers: dict[str, Raw] = field(default_factory=dict)
    prompt_feedback: dict[str, Any] | None = None


class _Wrapped(Struct):
    result: _Keyed | None = None
    errors: list[Any] = field(default_factory=list)


class _Listed(_Envelope):
    answers: list[WireAnswer] = field(default_factory=list)


def _sides(question: Question) -> dict[str, str]:
    """What no and yes mean, where the rubric says more than `no` and `yes`."""
    return {
        side: option.description if option.description and option.name == plain else option.text
        for side, plain, option in zip(("false", "true"), ("no", "yes"), question.options, strict=True)
        if option.text != plain
    }


class SystemOne:
    """The shape that TypeSafe defined, and that most others follow."""

    default_model = "jev-latest"
    price_list: str | None = None
    independent = False
    resolves_aliases = True
    max_questions = 1000
    max_levels = 10
    evidence_key = "state"
    decoder: "msgspec.json.Decoder[Any]" = msgspec.json.Decoder(_Keyed)

    def path(self, model: str, environment: Mapping[str, str]) -> str:
        return "/systemone"

    def cuts_at(self, model: str) -> int | None:
        """The context size in tokens, for a provider that cuts a longer input without saying so."""
        return None

    def material(self, material: Material) -> Any:
        return material.state

    def questions(self, questions: Sequence[Question]) -> Any:
        return {
            question.id: {"type": _TYPES[question.kind], "instructions": question.text}
            | ({"criteria": criteria} if (criteria := self.criteria(question)) else {})
            for question in questions
        }

    def criteria(self, question: Question) -> Any:
        if question.kind == "yes_no":
            return _sides(question)
        return (
            dict(question.options) if question.kind == "choice" else [each.text for each in question.options]
        )

    def reply(self, body: Any, questions: Sequence[Question]) -> Reply:
        keyed: _Keyed = body
        return keyed.reply([read_answer(question, keyed.answers.get(question.id)) for question in questions])


class TypeSafe(SystemOne):
    price_list = "typesafe"
    independent = True

    def path(self, model: str, environment: Mapping[str, str]) -> str:
        return "/v1/systemone"


class OpenRouter(SystemOne):
    default_model = "typesafe/jev-1.13"
    price_list = "openrouter"
    max_questions = 200

    def path(self, model: str, environment: Mapping[str, str]) -> str:
        return "/api/alpha/decisions"


class Cloudflare(SystemOne):
    default_model = "clef"
    price_list = "cloudflare"
    resolves_aliases = False
    max_questions = 64
    decoder = msgspec.json.Decoder(_Wrapped)

    def path(self, model: str, environment: Mapping[str, str]) -> str:
        account = environment.get("CLOUDFLARE_ACCOUNT_ID", "").strip()
        if not account:
            raise Unavailable("The cloudflare judge needs CLOUDFLARE_ACCOUNT_ID", hint=NO_KEY_HINT)
        return f"/accounts/{quote(account, safe='')}/ai/run/@cf/cloudflare/{quote(model, safe='')}"

    def cuts_at(self, model: str) -> int:
        return 24_576 if "flash" in model else 65_536

    def reply(self, body: Any, questions: Sequence[Question]) -> Reply:
        if body.result is None:
            raise CallFailed(f"the reply holds no result: {str(body.errors)[:200]}")
        return super().reply(body.result, questions)


class Gemini(SystemOne):
    default_model = "gemini-decision-1"
    price_list = "google"
    independent = True
    resolves_aliases = False
    max_levels = 255
    evidence_key = "input"

    def path(self, model: str, environment: Mapping[str, str]) -> str:
        return "/v1beta/decisions"

    def material(self, material: Material) -> Any:
        return material.text

    def criteria(self, question: Question) -> Any:
        if question.kind == "yes_no":
            return {f"{side}_description": text for side, text in _sides(question).items()}
        if question.kind == "choice":
            return {name: description or name for name, description in question.options}
        return super().criteria(question)

    def reply(self, body: Any, questions: Sequence[Question]) -> Reply:
        if reason := (body.prompt_feedback or {}).get("block_reason"):
            raise CallFailed(f"the judge refused: {reason}")
        return super().reply(body, questions)


class OpenAI(SystemOne):
    default_model = "gpt-6-luna"
    price_list = "openai-decisions"
    resolves_aliases = False
    max_questions = 400
    evidence_key = "input"
    decoder = msgspec.json.Decoder(_Listed)

    def path(self, model: str, environment: Mapping[str, str]) -> str:
        return "/decisions"

    def material(self, material: Material) -> Any:
        return material.text

    def questions(self, questions: Sequence[Question]) -> Any:
        return [{"name": each.id, "instructions": each.text} | self._typed(each) for each in questions]

    def _typed(self, question: Question) -> dict[str, Any]:
        if question.kind == "yes_no":
            # A predicate has no field for its two sides.
            meanings = [f"{side.title()} means: {text}" for side, text in _sides(question).items()]
            return {"type": "predicate", "instructions": "\n\n".join([question.text, *meanings])}
        key, name_key = ("choices", "value") if question.kind == "choice" else ("levels", "label")
        options = [
            {name_key: name} | ({"description": text} if text else {}) for name, text in question.options
        ]
        return {"type": _TYPES[question.kind], key: options}

    def reply(self, body: Any, questions: Sequence[Question]) -> Reply:
        listed: _Listed = body
        pairs = list(zip(questions, listed.answers, strict=False))
        if len(listed.answers) != len(questions) or any(a.name not in (None, q.id) for q, a in pairs):
            raise CallFailed("unreadable reply: its answers are not those of the questions asked")
        return listed.reply([read_answer(question, answer) for question, answer in pairs])


CODECS: dict[str, SystemOne] = {
    "systemone": SystemOne(),
    "typesafe": TypeSafe(),
    "openrouter": OpenRouter(),
    "cloudflare": Cloudflare(),
    "gemini": Gemini(),
    "openai": OpenAI(),
}
