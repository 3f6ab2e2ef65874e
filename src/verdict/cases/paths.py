"""Finding a field in a record, by its name or a dotted path."""

import re
from collections.abc import Collection
from functools import lru_cache, reduce
from operator import getitem
from typing import Any

Place = tuple[str | int, ...]
"""The keys and list positions that lead to a value."""

_POSITION = re.compile(r"-?[0-9]{1,9}")


@lru_cache(maxsize=1024)
def field_key(name: str) -> str:
    """Fields' names ignore letter case, and take a space or a hyphen for an underscore."""
    return "_".join(name.casefold().replace("-", " ").split())


def locate(value: Any, path: str) -> Place | None:
    """A name that itself holds a dot wins over the path that it spells."""
    if (key := _key_in(value, path)) is not None:
        return (key,)
    first, dot, rest = path.partition(".")
    if dot and (key := _key_in(value, first)) is not None and (inner := locate(value[key], rest)):
        return (key, *inner)
    return None


def value_at(record: dict[str, Any], place: Place) -> Any:
    return reduce(getitem, place, record)  # type: ignore[arg-type]


def value_without(record: dict[str, Any], place: Place, holes: Collection[Place]) -> Any:
    """The value at `place`, less whatever of it lies at one of the `holes`."""
    value = value_at(record, place)
    if not any(len(hole) > len(place) and hole[: len(place)] == place for hole in holes):
        return value
    keys = [
        key for key in (value if isinstance(value, dict) else range(len(value))) if (*place, key) not in holes
    ]
    kept = {key: value_without(record, (*place, key), holes) for key in keys}
    return kept if isinstance(value, dict) else list(kept.values())


def dotted(place: Place) -> str:
    return ".".join(map(str, place))


def _key_in(value: Any, name: str) -> str | int | None:
    if isinstance(value, dict):
        return (
            name if name in value else next((key for key in value if field_key(key) == field_key(name)), None)
        )
    if isinstance(value, list) and _POSITION.fullmatch(name) and -len(value) <= int(name) < len(value):
        return int(name) % len(value)
    return None
