"""The JSON in a model's reply, which may come fenced, or after reasoning that holds drafts."""

import json
import re
from typing import Any


def _unambiguous(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """A key that is given two values has none."""
    found = dict(pairs)
    return found | {key: None for key, value in pairs if found[key] != value}


_decoder = json.JSONDecoder(object_pairs_hook=_unambiguous)
_answer_decoder = json.JSONDecoder(object_pairs_hook=_unambiguous, strict=False)
"""A judge may break a line inside its rationale. An agent's output is held to strict JSON."""
_OPENING = re.compile(r'\{\s*["}]')
MAX_FALSE_STARTS = 100


def final_object(reply: str, *, as_answer: bool = False) -> dict[str, Any] | None:
    """The last JSON object outside any reasoning; None if there is none, or the last is broken.

    One in the middle of a sentence is being quoted, and does not count `as_answer`.
    """
    text = (
        reply
        if reply.lstrip().startswith("{") and "<think>" not in reply
        else reply.rpartition("</think>")[2]
    )
    if text.lstrip().startswith("<think>"):
        return None
    decoder = _answer_decoder if as_answer else _decoder
    found, start, at, false_starts = None, 0, 0, 0
    while (opening := _OPENING.search(text, at)) and false_starts < MAX_FALSE_STARTS:
        try:
            found, at = decoder.raw_decode(text, start := opening.start())
        except (ValueError, RecursionError) as error:
            found, at = None, max(opening.start() + 1, getattr(error, "pos", 0))
            false_starts += 1
    around = text[:start].rpartition("\n")[2].replace("```json", ""), text[at:].partition("\n")[0]
    return None if as_answer and all(any(map(str.isalpha, side)) for side in around) else found
