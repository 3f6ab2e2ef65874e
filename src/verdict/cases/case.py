"""A case: what a judge is shown, and what the team says the answer is."""

import hashlib
from typing import Any, Literal

import msgspec
from msgspec import Struct, field

from verdict.core.files import MB
from verdict.core.ids import sha256
from verdict.core.text import spell
from verdict.rubrics.readings import Value

MAX_CASE = 10 * MB
MAX_CASE_FILE = 2048 * MB

Split = Literal["development", "evaluation"]

_encode = msgspec.json.Encoder().encode
_encode_sorted = msgspec.json.Encoder(order="sorted").encode


class Input(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True, gc=False):
    """A text or a JSON value. A `file` input has become its text by now."""

    type: Literal["text", "json"]
    text: str = ""
    data: Any = None
    label: str | None = None
    tags: tuple[str, ...] = ()

    @property
    def content(self) -> Any:
        return self.text if self.type == "text" else self.data

    @property
    def names(self) -> tuple[str, ...]:
        return (self.label, *self.tags) if self.label else self.tags

    def as_text(self) -> str:
        return self.text if self.type == "text" else _encode(self.data).decode()


class Case(Struct, omit_defaults=True, gc=False):
    id: str
    digest: str
    """Of the inputs alone: relabelling a case keeps its answers."""
    expected: dict[str, Value] = field(default_factory=dict)
    passed: bool | None = None
    """The overall label."""
    split: Split | None = None
    tags: tuple[str, ...] = ()
    private: bool = False
    extra: dict[str, Any] | None = None
    """Every other key, kept for exports."""
    inputs: tuple[Input, ...] = ()
    """Left empty where only ids and labels are needed."""

    @property
    def shown_id(self) -> str:
        """An id that was taken from a private case's `name` is part of its text."""
        if self.private and self.extra and self.id == spell(self.extra.get("name")).strip():
            return f"private-{sha256(f'{self.digest}{self.id}'.encode())[:8]}"
        return self.id


def digest_inputs(inputs: tuple[Input, ...]) -> str:
    # Not RFC 8785: this runs once per case, and the sorted form is thirty times as fast.
    rows = [(each.type, each.content, each.label, each.tags) for each in inputs]
    return hashlib.sha256(_encode_sorted(rows)).hexdigest()[:32]


def inputs_text(inputs: tuple[Input, ...]) -> str:
    """The inputs as one text, each under its label or first tag when there are several."""
    if len(inputs) == 1:
        return inputs[0].as_text()
    return "\n\n".join(
        f"{each.names[0]}:\n{each.as_text()}" if each.names else each.as_text() for each in inputs
    )


def to_record(case: Case) -> dict[str, Any]:
    """The case as a line of a case file."""
    first = case.inputs[0]
    is_short = (
        len(case.inputs) == 1 and not first.names and (first.type == "text" or isinstance(first.data, dict))
    )
    optional = {
        "expected": case.expected,
        "human": case.passed is not None and {"passed": case.passed},
        "split": case.split,
        "tags": case.tags,
        "visibility": case.private and "private",
    }
    return {
        "id": case.id,
        **({"input": first.content} if is_short else {"inputs": msgspec.to_builtins(case.inputs)}),
        **{key: value for key, value in optional.items() if value},
        **(case.extra or {}),
    }
