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
    """These four are an `Output`'s."""


class Tokens(Struct, gc=False):
    input: int = 0
    output: int = 0
    cached: int = 0
    """The part of `input` that was read from the provider's cache."""

    def add(self, more: "Tokens") -> None:
        self.input += more.input
        self.output += more.output
        self.cached += more.cached


class Output(Struct, frozen=True, gc=False):
    """What an agent produced for one case. It is stored as an answer, and so reused like one."""

    text: str
    seconds: float
    cost: float | None = None
    model: str | None = None
    cut_off: bool = False
    tokens: Tokens | None = None
    """Not stored."""

    @classmethod
    def of(cls, stored: Answer) -> "Output":
        return cls(stored.text or "", stored.seconds or 0.0, stored.cost, stored.model, stored.cut_off)

    def as_answer(self) -> Answer:
        return Answer(
            text=self.text, cost=self.cost, seconds=self.seconds, model=self.model, cut_off=self.cut_off
        )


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
