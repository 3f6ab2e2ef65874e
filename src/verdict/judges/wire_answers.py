"""One answer of a decision API, checked before it may become a score."""

import math

import msgspec
from msgspec import Raw, Struct

from verdict.core.text import one_line, quoted, spell
from verdict.rubrics.answers import Answer, Failure, Question, certain

ROUNDING = 0.0101


class _Odds(Struct, gc=False):
    value: str | int | bool
    probability: float


class WireAnswer(Struct, gc=False):
    """The fields of every provider's answers."""

    type: str | None = None
    name: str | None = None
    noul: float | None = None
    probability: float | None = None
    choice: str | bool | None = None
    score: float | None = None
    confidence: float | None = None
    probabilities: dict[str, float] | list[_Odds] | None = None


_decode = msgspec.json.Decoder(WireAnswer).decode


def read_answer(question: Question, given: Raw | WireAnswer | None) -> Answer | Failure:
    if given is None:
        return Failure("unreadable reply: it has no answer to this question")
    try:
        wire = given if isinstance(given, WireAnswer) else _decode(given)
        if wire.type == "refusal":
            return Failure("the judge refused to answer")
        if question.kind == "yes_no":
            return Answer((_probability(wire.probability if wire.noul is None else wire.noul),))
        return _pick(question, wire)
    except ValueError as error:
        return Failure(f"unreadable reply: {one_line(str(error))}")


def _probability(value: float | None) -> float:
    if value is None:
        raise ValueError("it holds no probability")
    if not 0 <= value <= 1:
        raise ValueError(f"{value} is not a probability")
    return value


def _pick(question: Question, wire: WireAnswer) -> Answer:
    is_choice = question.kind == "choice"
    keys = (
        [option.name for option in question.options]
        if is_choice
        else list(map(str, range(len(question.options))))
    )
    confidence = None if wire.confidence is None else _probability(wire.confidence)
    if is_choice and wire.choice is not None and spell(wire.choice) not in keys:
        raise ValueError(f"{quoted(wire.choice)} is not an option")
    if wire.score is not None and not 0 <= wire.score <= len(keys) - 0.95:
        raise ValueError(f"the score {wire.score} is off the scale")
    if wire.probabilities:
        odds = _distribution(keys, wire.probabilities)
        # The likeliest option is what gets scored, so a reply that chose another cannot be read either way.
        if (
            is_choice
            and wire.choice is not None
            and odds[keys.index(spell(wire.choice))] < max(odds) - ROUNDING
        ):
            raise ValueError(f"it chose {quoted(wire.choice)}, and its probabilities favour another option")
        return Answer(odds, confidence)
    # OpenRouter may leave the probabilities out.
    if is_choice and wire.choice is not None:
        return Answer(certain(question, keys.index(spell(wire.choice))).probabilities, confidence)
    if not is_choice and wire.score is not None:
        return Answer(tuple(max(0.0, 1 - abs(wire.score - level)) for level in range(len(keys))), confidence)
    raise ValueError("it holds no answer of the kind asked for")


def _distribution(keys: list[str], given: dict[str, float] | list[_Odds]) -> tuple[float, ...]:
    by_key = given if isinstance(given, dict) else {spell(each.value): each.probability for each in given}
    odds = tuple([by_key.pop(key, 0.0) for key in keys])
    if by_key:
        raise ValueError(f"{quoted(next(iter(by_key)))} is not an option")
    _probability(min(odds))
    _probability(max(odds))
    # Each may have been rounded to two decimals.
    total = math.fsum(odds)
    if abs(total - 1) > min(0.9, 0.05 + 0.005 * len(odds)):
        raise ValueError(f"its probabilities sum to {total:.2f}")
    return odds
