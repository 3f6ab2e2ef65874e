"""The JSON in a model's reply, which may come fenced, or after reasoning that holds drafts."""

import json
import re
from typing import Any

_decoder = json.JSONDecoder()
_OPENING = re.compile(r'\{\s*["}]')
MAX_FALSE_STARTS = 100


def final_object(reply: str) -> dict[str, Any] | None:
    """The last JSON object outside any reasoning; None if there is none, or the last is broken."""
    text = (
        reply
        if reply.lstrip().startswith("{") and "<think>" not in reply
        else reply.rpartition("</think>")[2]
    )
    if text.lstrip().startswith("<think>"):
        return None
    found, at, false_starts = None, 0, 0
    while (opening := _OPENING.search(text, at)) and false_starts < MAX_FALSE_STARTS:
        try:
            found, at = _decoder.raw_decode(text, opening.start())
        except (ValueError, RecursionError) as error:
            found, at = None, max(opening.start() + 1, getattr(error, "pos", 0))
            false_starts += 1
    return found
