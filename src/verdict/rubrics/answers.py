"""What judges are asked and what they give back."""

from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

from msgspec import Struct

QUESTION_FORMAT = 1
"""Raised whenever the same rubric would put other words to a judge."""


class Option(NamedTuple):
    name: str
    description: str | None = None

    @property
    def text(self) -> str:
        return f"{self.name}: {self.description}" if self.description else self.name


class Question(Struct, frozen=True):
    id: str
    kind: Literal["yes_no", "choice", "level", "output"]
    text: str
    options: tuple[Option, ...]
    """No then yes; the choices as declared; or the levels from worst to best."""
    span: tuple[float, float] | None = None
    """The ends of a numeric scale, for judges that name a number rather than pick a level."""


class Answer(Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    """Stored by position: add fields only at the end."""

    probabilities: tuple[float, ...] = ()
    """P(yes) alone, or one per option. Empty when the judge gave a `position`."""
    confidence: float | None = None
    position: float | None = None
    """A point on the scale, from 0 for its bottom to 1 for its top."""
    text: str | None = None
    """A judge's rationale, or an agent's output."""
    cost: float | None = None
    seconds: float | None = None
    model: str | None = None
    cut_off: bool = False
    """These four are an agent's, from when the output was first produced."""


@dataclass(frozen=True, slots=True)
class Failure:
    """Why there is no answer. It is never stored for reuse, and never a score."""

    error: str


Outcome: TypeAlias = Answer | Failure | None
"""None: the case has nothing for this question to judge."""

HELD_BACK = Failure("not asked, because a check held the case back; run again")
"""Hidden while the check holds. Should a new policy or a person clear the case, it must not pass unjudged."""


def certain(question: Question, index: int, text: str | None = None) -> Answer:
    """The answer of a judge that names one option and no odds."""
    if question.kind == "yes_no":
        return Answer((float(index),), text=text)
    return Answer(tuple(float(i == index) for i in range(len(question.options))), text=text)
