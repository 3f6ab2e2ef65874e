"""The parts of a case that a judge is shown. A new kind is a class here, and a member of `Input`."""

import hashlib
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


class TextInput(_Part, frozen=True, tag="text"):
    """A `file` input has become one by now."""

    kind: ClassVar = "text"
    text: str = ""

    @property
    def content(self) -> str:
        return self.text

    def as_text(self) -> str:
        return self.text


class JsonInput(_Part, frozen=True, tag="json"):
    kind: ClassVar = "json"
    data: Any = None

    @property
    def content(self) -> Any:
        return self.data

    def as_text(self) -> str:
        return _encode(self.data).decode()


Input: TypeAlias = TextInput | JsonInput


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
