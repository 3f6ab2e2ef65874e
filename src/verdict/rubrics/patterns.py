"""Regular expressions from rubrics, which may come from strangers."""

import math
import re
from functools import lru_cache
from typing import Any

MAX_REPEATS = 1_000_000


@lru_cache(maxsize=256)
def compile_pattern(pattern: str, flags: str) -> Any:
    """A pattern whose methods take a `timeout`. Raises ValueError."""
    import regex

    # The compiler unrolls the minimum of a counted repeat, and has no timeout. Only a group's can multiply.
    counts = [(group, int(count)) for group, count in re.findall(r"(\)?)\s*\{\s*([0-9]{1,18})", pattern)]
    nested = math.prod(count or 1 for group, count in counts if group)
    if nested * max((count or 1 for group, count in counts if not group), default=1) > MAX_REPEATS:
        raise ValueError(f"its counted repeats multiply to more than {MAX_REPEATS:,}; use + or *")
    letters = {"i": regex.IGNORECASE, "m": regex.MULTILINE, "s": regex.DOTALL, "x": regex.VERBOSE}
    try:
        return regex.compile(pattern, sum(flag for letter, flag in letters.items() if letter in flags))
    except (regex.error, RecursionError) as error:
        raise ValueError(f"not a valid regular expression: {error}") from None
