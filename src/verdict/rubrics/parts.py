"""The four parts of a rubric. Each field is annotated with the one that it belongs to."""

from typing import Annotated, Literal, TypeAlias, TypeVar

import msgspec
from msgspec import Meta

T = TypeVar("T")

Part = Literal["wording", "policy", "model", "notes"]

Wording: TypeAlias = Annotated[T, Meta(extra={"part": "wording"})]
"""What judges read or rules compute: a change asks new questions."""
Policy: TypeAlias = Annotated[T, Meta(extra={"part": "policy"})]
"""How answers are read: a change costs no call."""
Model: TypeAlias = Annotated[T, Meta(extra={"part": "model"})]
"""Who answers: a change means other conditions."""
Notes: TypeAlias = Annotated[T, Meta(extra={"part": "notes"})]
"""For people: a change affects no result."""

Identifier = Annotated[str, Meta(pattern="^[A-Za-z_][A-Za-z0-9_-]{0,63}$")]
Fraction = Annotated[float, Meta(ge=0, le=1)]
Threshold = Annotated[float, Meta(gt=0, lt=1)]
Quantity = Annotated[float, Meta(ge=-1e12, le=1e12)]


class Section(msgspec.Struct, frozen=True, forbid_unknown_fields=True, rename="camel"):
    """A mapping in a file that people write."""
