"""What every judge has in common."""

from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Sequence
from contextvars import ContextVar
from typing import Any, NamedTuple

import msgspec
from msgspec import Struct

from verdict.cases.inputs import Input, inputs_text
from verdict.rubrics.answers import Answer, Outcome, Question, Tokens

attempt_started: ContextVar[float] = ContextVar("attempt_started")
"""When this task's latest HTTP attempt began: waiting and retries are not a model's latency."""


class Material(NamedTuple):
    """The inputs of a case that one judge may see."""

    inputs: tuple[Input, ...]
    digest: str

    @property
    def text(self) -> str:
        return inputs_text(self.inputs)

    @property
    def state(self) -> Any:
        """Text, an object or an array: what a decision API takes."""
        if len(self.inputs) > 1:
            return [
                {"label": each.names[0], "content": each.content} if each.names else each.content
                for each in self.inputs
            ]
        only = self.inputs[0]
        return only.content if isinstance(only.content, dict | list) else only.as_text()


class Price(NamedTuple):
    """USD per million tokens."""

    input: float
    output: float
    cached: float

    def of(self, tokens: Tokens) -> float:
        fresh = tokens.input - tokens.cached
        return (fresh * self.input + tokens.cached * self.cached + tokens.output * self.output) / 1e6


class Reply(Struct, gc=False):
    outcomes: list[Outcome]
    """One per question, in order."""
    model: str | None = None
    """As the provider named it."""
    tokens: Tokens | None = None
    cost: float | None = None
    """USD, where the provider itself says."""
    may_pass: bool = False
    """Whether the call failed in a way that waiting could mend."""


class CallFailed(Exception):
    """This call gave no answer, though the next may. It becomes the case's error."""

    def __init__(self, reason: str, tokens: Tokens | None = None, *, may_pass: bool = False) -> None:
        super().__init__(reason)
        self.tokens, self.may_pass = tokens, may_pass


Asker = Callable[[Material], Awaitable[Reply]]


class Judge(ABC):
    name: str
    """`provider:model`, as asked for."""
    identity: str | None = None
    """A digest of its endpoint, model and options; None while its endpoint is not set."""
    independent = True
    """Whether an answer is the same whatever other questions travel with it."""
    max_questions = 1000
    is_model = True
    """False for rules, which cost nothing, and whose answers are not kept for reuse."""
    is_agent = False
    """Whether it produces what is judged, rather than judging."""
    is_remote = False
    """A remote model can change behind its name, so only a live call tells which one answers."""
    is_repeatable = False
    """Whether one question always gets one answer, so that another answer shows a change behind its name."""
    uses_default_endpoint = True
    typical_output_tokens = 0
    price_list: str | None = None
    """The provider's id in genai-prices."""
    price: Price | None = None
    """Given by the user, for a model that the list lacks."""

    @abstractmethod
    def prepare(self, questions: Sequence[Question]) -> Asker:
        """Do once what is the same for every case. Raises InputError for a question it cannot take."""

    async def start(self) -> str | None:
        """Get ready, or raise `Unavailable`. Returns the model's name where that needs no call."""
        return None

    def reads(self, question: Question) -> Any:
        """All of the question that can affect the answer."""
        return msgspec.to_builtins(question)

    def refusal(self, material: Material) -> str | None:
        """Why no answer about this material can be trusted, not even a stored one. Asked once it has started."""
        return None

    def contradicts(self, stored: Answer, live: Answer, model: str) -> bool:
        """Whether two answers to one question show that the judge has changed behind the name `model`."""
        return self.is_repeatable and stored.position != live.position

    def names_version(self, model: str) -> bool:
        return True
