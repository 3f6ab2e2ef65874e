"""The names under a criterion's `inputs`, against those that the cases really use."""

from collections.abc import Iterator, Sequence
from difflib import get_close_matches

from verdict.cases.case import Case
from verdict.core.errors import suggest
from verdict.core.text import quoted
from verdict.rubrics.judges import RuleJudge
from verdict.rubrics.schema import Criterion, Rubric, members

ROLES = ("task", "output", "expected")
"""What an evaluator can be shown. Any other name under its `inputs` is a case's tag."""


class InputNames:
    """A name that matches nothing would leave its criterion, and any gate on it, with nothing to judge."""

    def __init__(self, rubrics: Sequence[Rubric], *, are_evaluators: bool, only_warns: bool) -> None:
        self._are_evaluators, self._only_warns = are_evaluators, only_warns
        self._criteria = [(rubric, each) for rubric in rubrics for each in rubric.criteria]
        self._wanted = {name.casefold() for _, each in self._criteria for name in each.inputs}
        self._faults: dict[frozenset[str], list[str]] = {}
        self._seen = set(ROLES if are_evaluators else ())
        self._expected: set[str] = set()

    def faults(self, case: Case) -> list[str]:
        if self._are_evaluators:
            self._seen.update(map(str.casefold, case.tags))
            self._expected.update(case.expected)
        if self._are_evaluators or not self._wanted:
            return []
        names = frozenset(name.casefold() for each in case.inputs for name in each.names)
        if names not in self._faults:
            self._seen |= names
            self._faults[names] = list(self._gaps(names))[:1]
        return [] if self._only_warns else self._faults[names]

    def unmatched(self) -> Iterator[tuple[str, bool]]:
        """Once every case was seen: what matches nothing, and whether the rubric allows for that."""
        for rubric, criterion in self._criteria:
            for name in criterion.inputs:
                if name.casefold() not in self._seen:
                    yield (
                        f"`{criterion.id}` names {quoted(name)} under `inputs`, and no case has that. "
                        + suggest(name, sorted(self._seen)),
                        self._only_warns or _may_lack(rubric, criterion),
                    )
            judges = members(rubric.judges_of(criterion))
            is_match = any(isinstance(each, RuleJudge) and each.method == "match" for each in judges)
            if self._are_evaluators and is_match and criterion.id not in self._expected:
                yield (
                    f"`{criterion.id}` is a `match` rule, and no case has an expected value under that name. "
                    + suggest(criterion.id, sorted(self._expected)),
                    _may_lack(rubric, criterion),
                )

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
