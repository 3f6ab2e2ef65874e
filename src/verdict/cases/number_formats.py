"""A number as a spreadsheet's format shows it, where that is part of what it means: `007`, `15%`, `555-0100`."""

import re
from decimal import Decimal

_DECIMALS = re.compile(r"#*(0*)(?:\.(0*)#*)?(\\? ?%)?")
_TEMPLATE = re.compile(r'(?:0|[-+()\s]|\\.|"[^"]*")+')
_PIECE = re.compile(r'0|\\.|"[^"]*"|.')


def as_shown(number: float, code: str) -> str | None:
    """None for any other format. Digits that the format rounds away are kept."""
    if found := _DECIMALS.fullmatch(code):
        whole, decimals, percent = (part or "" for part in found.groups())
        exact = (Decimal(f"{abs(number):.15g}") * (100 if percent else 1)).normalize()
        before, _, after = f"{exact:f}".partition(".")
        digits = f"{before.zfill(len(whole))}.{after.ljust(len(decimals), '0')}".removesuffix(".")
        return "-" * (number < 0) + digits + "%" * bool(percent)
    if number >= 0 and number % 1 == 0 and _TEMPLATE.fullmatch(code):
        return _filled(_PIECE.findall(code), f"{number:.0f}")
    return None


def _filled(pieces: list[str], digits: str) -> str | None:
    """Each `0` takes a digit, and the first also any that are left over."""
    places = pieces.count("0")
    if not places:
        return None
    digits = digits.zfill(places)
    spare = len(digits) - places + 1
    parts = iter([digits[:spare], *digits[spare:]])
    return "".join(next(parts) if each == "0" else each.removeprefix("\\").strip('"') for each in pieces)
