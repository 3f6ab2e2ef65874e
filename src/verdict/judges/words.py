"""The words of a text in any script."""

import re
from functools import cache
from typing import Any
from unicodedata import normalize

_BY_CHARACTER = r"\p{Han}\p{Hiragana}\p{Katakana}"
_UNSPACED = r"\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}"


def composed(text: str) -> str:
    """One spelling for each accented letter, whichever keyboard typed it."""
    return normalize("NFC", text)


def count_words(text: str) -> int | None:
    """Each Chinese or Japanese character is one, as in word processors. None where only a dictionary could tell."""
    if text.isascii():
        return len(text.split())
    if _pattern(f"[{_UNSPACED}]{{4}}").search(text):
        return None
    if not (by_character := _pattern(f"[{_BY_CHARACTER}]")).search(text):
        return len(text.split())
    rest, characters = by_character.subn(" ", text)
    return int(characters) + sum(any(map(str.isalnum, word)) for word in rest.split())


def terms(text: str) -> list[str]:
    """What two texts can have in common: words, or in a script without spaces each pair of letters."""
    folded = composed(text.casefold())
    if folded.isascii():
        return re.findall(r"\w+", folded)
    words = _pattern(rf"[{_BY_CHARACTER}]|[^\W{_BY_CHARACTER}{_UNSPACED}]+").findall(folded)
    return [*words, *_pattern(f"[{_UNSPACED}]{{2}}").findall(folded, overlapped=True)]


@cache
def _pattern(source: str) -> Any:
    # `re` knows no scripts, and ends a word at a vowel sign.
    import regex

    return regex.compile(source)
