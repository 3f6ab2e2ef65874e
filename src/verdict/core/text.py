"""Small pieces of wording that every front shares."""

import re

# Controls and direction overrides: a terminal would obey them, and XML forbids most.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    """The text with each control character spelt out, except tabs and line ends."""
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


def one_line(text: str, width: int = 200) -> str:
    """The start of a text, safe to show on one line."""
    start = text.lstrip()[: width * 4]
    flat = printable(" ".join(start.split()))
    return flat if len(flat) <= width and len(start) < width * 4 else flat[: width - 1] + "…"


def quoted(value: object) -> str:
    return f"`{one_line(spell(value), 60)}`"


def spell(value: object) -> str:
    """A scalar as a person would type it: `true`, and `3` rather than `3.0`."""
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, float):
        return f"{value:.0f}" if value.is_integer() and abs(value) < 1e17 else f"{value:.15g}"
    return str(value)


def count(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def rate(part: int, whole: int) -> str:
    """A rate with its denominator."""
    return f"{part:,}/{whole:,} ({part / whole:.1%})" if whole else "0/0"


def short(identifier: str) -> str:
    """An id cut to a prefix that every command accepts."""
    prefix, _, digits = identifier.partition("_")
    return f"{prefix}_{digits[:8]}" if digits else identifier


def is_prefix(given: str, identifier: str) -> bool:
    """At least one digit is needed: an empty variable in a script must not name the only object there is."""
    return bool(given.partition("_")[2]) and identifier.startswith(given)
