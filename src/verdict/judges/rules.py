"""`benchmark` judges: rules that give 0 to 1. None means that the case has nothing for the rule to judge."""

import math
import re
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any
from urllib.parse import urlsplit

import msgspec
from msgspec import Struct

from verdict.cases.inputs import Input, JsonInput
from verdict.core.errors import InputError
from verdict.core.text import quoted, spell
from verdict.judges.access import Access, Endpoint
from verdict.judges.base import Asker, CallFailed, Judge, Material, Reply
from verdict.judges.embedded_json import final_object
from verdict.judges.remote import JsonPoster, RemoteJudge
from verdict.judges.words import composed, count_words, terms
from verdict.rubrics.answers import Answer, Failure, Outcome, Question
from verdict.rubrics.formula import FormulaError, compile_formula
from verdict.rubrics.judges import RuleJudge
from verdict.rubrics.measures import fold, number
from verdict.rubrics.patterns import compile_pattern

REGEX_SECONDS = 1.0
_ABSENT = object()

_Inputs = tuple[Input, ...]


class Rule(Judge):
    name = identity = "rule"
    is_model = False
    max_questions = 1

    def __init__(self, spec: RuleJudge) -> None:
        self._spec = spec

    def prepare(self, questions: Sequence[Question]) -> Asker:
        async def ask(material: Material) -> Reply:
            return Reply([self._apply(questions[0].id, material.inputs)])

        return ask

    def _apply(self, criterion: str, inputs: _Inputs) -> Outcome:
        spec = self._spec
        try:
            if spec.method == "match":
                return _match(spec, inputs, criterion)
            score = _METHODS[spec.method](spec, inputs)
        except (CallFailed, FormulaError) as error:
            return Failure(str(error))
        return None if score is None else Answer(position=min(1.0, max(0.0, float(score))))


def _text(inputs: _Inputs) -> str:
    return composed("\n\n".join(each.as_text() for each in inputs))


def _size(text: str, unit: str) -> int:
    size = count_words(text) if unit == "words" else len(text if unit == "chars" else text.splitlines())
    if size is None:
        raise CallFailed("its script puts no spaces between words, so they cannot be counted; count `chars`")
    return size


def _regex(spec: RuleJudge, inputs: _Inputs) -> float:
    enough = math.ceil(1 / spec.per_match) if spec.per_match else 1
    found = 0
    try:
        for _ in compile_pattern(composed(spec.pattern or ""), spec.flags).finditer(
            _text(inputs), timeout=REGEX_SECONDS
        ):
            found += 1
            if found >= enough:
                break
    except (TimeoutError, MemoryError):
        raise CallFailed(f"the pattern took over {REGEX_SECONDS:g} s on this case; simplify it") from None
    score = min(1.0, found * (spec.per_match or 1))
    return 1 - score if spec.negate else score


def _keywords(spec: RuleJudge, inputs: _Inputs) -> float:
    compared: Callable[[str], str] = str if spec.case_sensitive else str.casefold
    text = compared(_text(inputs))
    hits = [compared(composed(keyword)) in text for keyword in spec.keywords]
    return {"ratio": sum(hits) / len(hits), "all": all(hits), "any": any(hits)}[spec.mode]


def _length(spec: RuleJudge, inputs: _Inputs) -> float:
    length = _size(_text(inputs), spec.unit)
    low, high = spec.min or 0, math.inf if spec.max is None else spec.max
    distance = max(low - length, length - high, 0)
    slack = spec.tolerance * (low if spec.max is None else high - low)
    return 1 - distance / slack if slack > 0 else distance == 0


def _at(data: Any, path: str) -> Any:
    for step in re.findall(r"[^.\[\]]+", path.removeprefix("$")):
        if isinstance(data, dict) and step in data:
            data = data[step]
        elif isinstance(data, list) and step.isdecimal() and int(step) < len(data):
            data = data[int(step)]
        else:
            return _ABSENT
    return data


def _found(inputs: _Inputs, path: str) -> Any:
    documents = (
        each.data if isinstance(each, JsonInput) else final_object(each.text)
        for each in inputs
        if isinstance(each, JsonInput) or "output" in each.names
    )
    values = (_at(document, path) for document in documents)
    return next((value for value in values if value is not _ABSENT), None)


def _jsonpath(spec: RuleJudge, inputs: _Inputs) -> float | None:
    value = _found(tuple(each for each in inputs if spec.input in (None, *each.names)), spec.path or "")
    if value is None:
        return None
    if spell(value) in spec.map:
        return spec.map[spell(value)]
    if spec.map or (amount := float(value) if isinstance(value, bool) else number(value)) is None:
        raise CallFailed(f"`{spec.path}` is {quoted(value)}, which has no score; add it to `map`")
    if spec.range:
        return (amount - spec.range[0]) / (spec.range[1] - spec.range[0])
    if not 0 <= amount <= 1:
        raise CallFailed(f"`{spec.path}` is {quoted(value)}, outside 0 to 1; give the rule a `range`")
    return amount


def _formula(spec: RuleJudge, inputs: _Inputs) -> float:
    formula = compile_formula(spec.expression or "")
    found = {name: _found(inputs, name) for name in formula.names}
    numbers = {
        name: float(value)
        for name, value in found.items()
        if isinstance(value, int | float) and abs(value) < 1e300
    }
    sizes = {unit: _size(_text(inputs), unit) for unit in formula.names & {"words", "chars", "lines"}}
    return formula(numbers | sizes | {"inputs": len(inputs)})


def _similarity(spec: RuleJudge, inputs: _Inputs) -> float:
    words, reference = (Counter(terms(text)) for text in (_text(inputs), spec.reference or ""))
    shared = sum(times * words[word] for word, times in reference.items())
    cosine = shared and shared / (math.hypot(*words.values()) * math.hypot(*reference.values()))
    return cosine if spec.threshold is None else round(cosine, 9) >= spec.threshold


def _match(spec: RuleJudge, inputs: _Inputs, criterion: str) -> Outcome:
    references = (
        each.content for each in inputs if "expected" in each.names and isinstance(each.content, dict)
    )
    expected = next(references, {}).get(criterion)
    output = next((each for each in inputs if "output" in each.names), None)
    if expected is None or output is None:
        return None
    given = output.as_text() if spec.path is None else _at(final_object(output.as_text()), spec.path)
    if given is _ABSENT:
        return Answer(position=0.0, text=f"the output has no JSON field `{spec.path}`")
    is_same = fold(given) == fold(expected) or (type(given) in (int, float) and given == number(expected))
    return Answer(position=float(is_same), text=None if is_same else f"the output gave {quoted(given)}")


_METHODS: dict[str, Callable[[RuleJudge, _Inputs], float | None]] = {
    "regex": _regex,
    "keywords": _keywords,
    "length": _length,
    "jsonpath": _jsonpath,
    "formula": _formula,
    "similarity": _similarity,
}


class _Scored(Struct):
    score: float
    rationale: str | None = None
    model: str | None = None


_SCORED = msgspec.json.Decoder(_Scored | float)


class HttpRule(RemoteJudge):
    """A team's own scorer: it is posted the inputs, and replies `{"score": 0 to 1}`."""

    is_repeatable = True
    max_questions = 1

    def __init__(self, spec: RuleJudge, access: Access) -> None:
        url = spec.url or ""
        if not all(
            f"{name}{value}".isprintable() and name.lower() != "host" for name, value in spec.headers.items()
        ):
            raise InputError("An `http` rule may not set Host, or a header with control characters")
        endpoint = Endpoint(access, "http", url, spec.api_key_env)
        poster = JsonPoster(access, endpoint, url.removeprefix(url.rstrip("/")), dict(spec.headers))
        super().__init__(f"http:{urlsplit(url).hostname}{urlsplit(url).path}", poster, spec.headers)

    def prepare(self, questions: Sequence[Question]) -> Asker:
        async def ask(material: Material) -> Reply:
            body = {"criterion": questions[0].id, "text": material.text, "inputs": material.inputs}
            reply = await self.poster.call(body, _SCORED)
            scored = _Scored(reply) if isinstance(reply, float) else reply
            if not 0 <= scored.score <= 1:
                raise CallFailed(f"unreadable reply: the score {scored.score} is outside 0 to 1")
            return Reply([Answer(position=scored.score, text=scored.rationale)], scored.model)

        return ask
