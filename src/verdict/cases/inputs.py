"""The parts of a case that a judge is shown. A new kind is a class here, and a member of `Input`."""

import hashlib
from collections.abc import Set
from typing import Any, ClassVar, TypeAlias

import msgspec
from msgspec import Struct

_encode = msgspec.json.Encoder().encode
_encode_sorted = msgspec.json.Encoder(order="sorted").encode


class _Part(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True, gc=False):
    label: str | None = None
    tags: tuple[str, ...] = ()

    @property
    def names(self) -> tuple[str, ...]:
        return (self.label, *self.tags) if self.label else self.tags

    def _names_record(self) -> dict[str, Any]:
        return {key: value for key, value in (("label", self.label), ("tags", list(self.tags))) if value}


class TextInput(_Part, frozen=True, tag="text"):
    """A `file` input has become one by now."""

    kind: ClassVar = "text"
    text: str = ""

    @property
    def content(self) -> str:
        return self.text

    def as_text(self) -> str:
        return self.text

    def as_record(self) -> dict[str, Any]:
        return {"type": "text", "text": self.text} | self._names_record()


class JsonInput(_Part, frozen=True, tag="json"):
    kind: ClassVar = "json"
    data: Any = None

    @property
    def content(self) -> Any:
        return self.data

    def as_text(self) -> str:
        return _encode(self.data).decode()

    def as_record(self) -> dict[str, Any]:
        return {"type": "json", "data": self.data} | self._names_record()


Input: TypeAlias = TextInput | JsonInput


def selectable_names(given: Input) -> tuple[str, ...]:
    """What a criterion can name under `inputs` to get it, or a part of it."""
    return given.names or (tuple(given.content) if isinstance(given.content, dict) else ())


def select(inputs: tuple[Input, ...], names: Set[str]) -> tuple[Input, ...] | None:
    """The inputs that have these names, and else the keys of an unnamed object. None unless each name is found."""
    chosen = [each for each in inputs if not names.isdisjoint(map(str.casefold, each.names))]
    missing = set(names) - {name.casefold() for each in chosen for name in each.names}
    for each in inputs if missing else ():
        members = each.content if isinstance(each.content, dict) and not each.names else {}
        for key, value in members.items():
            if key.casefold() in missing:
                missing.remove(key.casefold())
                chosen.append(
                    TextInput(value, label=key) if isinstance(value, str) else JsonInput(value, label=key)
                )
    return None if missing else tuple(chosen)


def digest_inputs(inputs: tuple[Input, ...]) -> str:
    # Not RFC 8785: this runs once per case, and the sorted form is thirty times as fast.
    rows = [(each.kind, each.content, each.label, each.tags) for each in inputs]
    return hashlib.sha256(_encode_sorted(rows)).hexdigest()[:32]


def inputs_text(inputs: tuple[Input, ...]) -> str:
    """The inputs as one text, each under its label or first tag when there are several."""
    if len(inputs) == 1:
        return inputs[0].as_text()
    return "\n\n".join(
        f"{each.names[0]}:\n{each.as_text()}" if each.names else each.as_text() for each in inputs
    )
