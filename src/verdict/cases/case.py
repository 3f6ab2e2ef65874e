"""A case: what a judge is shown, and what the team says the answer is."""

from typing import Any, Literal

from msgspec import Struct, field

from verdict.cases.inputs import Input, TextInput
from verdict.core.files import MB
from verdict.core.ids import sha256
from verdict.core.text import spell
from verdict.rubrics.readings import Value

MAX_CASE = 10 * MB
MAX_CASE_FILE = 2048 * MB

Split = Literal["development", "evaluation"]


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


def to_record(case: Case) -> dict[str, Any]:
    """The case as a line of a case file."""
    first = case.inputs[0]
    is_short = (
        len(case.inputs) == 1
        and not first.names
        and (isinstance(first, TextInput) or isinstance(first.content, dict))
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
        **({"input": first.content} if is_short else {"inputs": [each.as_record() for each in case.inputs]}),
        **{key: value for key, value in optional.items() if value},
        **(case.extra or {}),
    }
