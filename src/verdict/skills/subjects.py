"""What an evaluator is shown of a rollout: exactly what each criterion names under `inputs`."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from verdict.cases.case import Case
from verdict.cases.input_names import ROLES, Role
from verdict.cases.inputs import Input, JsonInput, TextInput, inputs_text
from verdict.rubrics.judges import MachineJudgeSpec, RuleJudge

# Some chat templates open the block themselves, so that the output only closes it.
_REASONING = re.compile(
    r"\s*+<think>.*?(?:</think>\s*|\Z)|(?!.*<think>).*?^</think>\s*", re.DOTALL | re.MULTILINE
)


def answer_in(output: str) -> str:
    """Without the reasoning that comes before it."""
    found = _REASONING.match(output) if "think>" in output else None
    return output[found.end() :] if found else output


def is_match(judge: MachineJudgeSpec) -> bool:
    return isinstance(judge, RuleJudge) and judge.method == "match"


def names_seen(judge: MachineJudgeSpec, named: tuple[str, ...]) -> tuple[str, ...]:
    if is_match(judge):
        return (
            Role.OUTPUT.value,
            Role.EXPECTED.value,
            *(name for name in named if name.casefold() not in ROLES),
        )
    return named or tuple(role.value for role in _by_default(judge))


class Attempt(NamedTuple):
    case: Case
    output: str
    scopes: Collection[str]
    """The tags and labels that the evaluator's questions name."""

    def shown_to(self, judge: MachineJudgeSpec, named: Collection[str]) -> tuple[Input, ...]:
        """A name is a role, an input's label, or a case's tag. With any of the last two, one must match this case."""
        roles = {Role(name) for name in named if name in ROLES}
        others = set(named) - roles
        labelled = [each for each in self.case.inputs if not others.isdisjoint(map(str.casefold, each.names))]
        if others and not labelled and others.isdisjoint(map(str.casefold, self.case.tags)):
            return ()
        shown = roles if roles or labelled else _by_default(judge)
        return (*labelled, *(each for role in Role if role in shown for each in self._inputs(role)))

    def _inputs(self, role: Role) -> Iterator[Input]:
        case = self.case
        if role in (Role.TASK, Role.OUTPUT):
            # No judge is sent these tags, but its stored answers are found by a digest that covers them.
            tags = (tag for tag in case.tags if tag.casefold() in self.scopes)
            text = inputs_text(case.inputs) if role is Role.TASK else answer_in(self.output)
            yield TextInput(text, tags=(role.value, *tags))
        elif role is Role.EXPECTED:
            yield from [JsonInput(case.expected, tags=(role.value,))] if case.expected else ()
        elif part := tuple(each for each in case.inputs if Role.of(each) is role):
            yield TextInput(inputs_text(part), tags=(role.value,))


def _by_default(judge: MachineJudgeSpec) -> tuple[Role, ...]:
    # A length or a pattern is meant of the output, and would be met by the task.
    is_rule = isinstance(judge, RuleJudge) and judge.method != "http"
    return (Role.OUTPUT,) if is_rule else (Role.TASK, Role.OUTPUT)
