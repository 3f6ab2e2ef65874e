"""The names under a criterion's `inputs`, against those that the cases really use."""

from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from enum import StrEnum
from itertools import chain

from verdict.cases.case import Case
from verdict.cases.inputs import Input, selectable_names
from verdict.core.errors import suggest
from verdict.core.text import quoted
from verdict.rubrics.judges import RuleJudge
from verdict.rubrics.schema import Criterion, Rubric, members


class Role(StrEnum):
    """What an evaluator can be shown of a rollout, in the order in which it is."""

    TASK = "task"
    """All that the agent was given: the next two together."""
    INPUT = "input"
    CONTEXT = "context"
    OUTPUT = "output"
    EXPECTED = "expected"

    @classmethod
    def of(cls, given: Input) -> "Role":
        return cls.CONTEXT if cls.CONTEXT in map(str.casefold, given.names) else cls.INPUT


ROLES = frozenset(Role)


class InputNames:
    """A name that matches nothing would leave its criterion, and any gate on it, with nothing to judge."""

    def __init__(self, rubrics: Sequence[Rubric], *, are_evaluators: bool, only_warns: bool) -> None:
        self._are_evaluators, self._only_warns = are_evaluators, only_warns
        self._criteria = [(rubric, each) for rubric in rubrics for each in rubric.criteria]
        self._wanted = {name.casefold() for _, each in self._criteria for name in each.inputs}
        self._faults: dict[frozenset[str], list[str]] = {}
        self._seen: set[str] = {Role.TASK, Role.OUTPUT} if are_evaluators else set()
        self._expected: set[str] = set()

    def faults(self, case: Case) -> list[str]:
        if self._are_evaluators:
            names = {name.casefold() for name in chain(case.tags, *(each.names for each in case.inputs))}
            self._seen.update(
                names - ROLES, map(Role.of, case.inputs), [Role.EXPECTED] if case.expected else ()
            )
            self._expected.update(case.expected)
        if self._are_evaluators or not self._wanted:
            return []
        given = frozenset(name.casefold() for each in case.inputs for name in selectable_names(each))
        if given not in self._faults:
            self._seen |= given
            self._faults[given] = list(self._gaps(given))[:1]
        return [] if self._only_warns else self._faults[given]

    def unmatched(self) -> Iterator[tuple[str, bool]]:
        """Once every case was seen: what matches nothing, and whether the rubric allows for that."""
        for rubric, criterion in self._criteria:
            for name in criterion.inputs:
                if name.casefold() not in self._seen:
                    yield (
                        f"`{criterion.id}` names {quoted(name)} under `inputs`, and no case has that. "
                        + suggest(name, sorted(self._seen)),
                        self._only_warns or self._may_be_unused(rubric, criterion, name, self._seen),
                    )
            judges = members(rubric.judges_of(criterion))
            is_match = any(isinstance(each, RuleJudge) and each.method == "match" for each in judges)
            if self._are_evaluators and is_match and criterion.id not in self._expected:
                yield (
                    f"`{criterion.id}` is a `match` rule, and no case has an expected value under that name. "
                    + suggest(criterion.id, sorted(self._expected)),
                    self._may_be_unused(rubric, criterion, criterion.id, self._expected),
                )

    def _may_be_unused(self, rubric: Rubric, criterion: Criterion, name: str, known: set[str]) -> bool:
        """An evaluator may be shared with other cases. But a gate that never judges is none, and a near miss is a typo."""
        is_gated = any(gate.criterion == criterion.id for gate in rubric.aggregation.gates)
        is_suspect = is_gated or get_close_matches(
            name.casefold(), known - self._wanted | ROLES - {name}, n=1, cutoff=0.8
        )
        return _may_lack(rubric, criterion) and not (self._are_evaluators and is_suspect)

    def _gaps(self, names: frozenset[str]) -> Iterator[str]:
        for rubric, criterion in self._criteria:
            absent = [name for name in criterion.inputs if name.casefold() not in names]
            for name in absent:
                if near := get_close_matches(name.casefold(), names - self._wanted, n=1, cutoff=0.8):
                    yield f"an input is named {quoted(near[0])}, and `{criterion.id}` needs {quoted(name)}; correct one"
            if 0 < len(absent) < len(criterion.inputs) and not _may_lack(rubric, criterion):
                yield (
                    f"`{criterion.id}` needs each of its inputs, and the case lacks {quoted(absent[0])}; "
                    "add it, if only as empty text, or make the criterion `optional`"
                )


def _may_lack(rubric: Rubric, criterion: Criterion) -> bool:
    return criterion.optional or rubric.aggregation.missing != "exclude"
