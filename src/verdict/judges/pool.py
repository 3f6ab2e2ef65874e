"""The judges that a rubric's specs stand for."""

from collections.abc import Callable

from verdict.core.ids import digest
from verdict.judges.access import Access
from verdict.judges.base import Judge
from verdict.judges.decisions import DecisionApi
from verdict.judges.llm import ChatJudge
from verdict.judges.local import LocalJudge
from verdict.judges.mock import MockJudge
from verdict.judges.rules import HttpRule, Rule
from verdict.rubrics import judges as specs
from verdict.rubrics.canonical import fields_in

JudgeFactory = Callable[[specs.MachineJudgeSpec, Access], Judge]


def make_judge(spec: specs.MachineJudgeSpec, access: Access) -> Judge:
    if isinstance(spec, specs.RuleJudge):
        return HttpRule(spec, access) if spec.method == "http" else Rule(spec)
    if spec.provider == "mock":
        return MockJudge()
    if isinstance(spec, specs.LlmJudge):
        return ChatJudge(spec, access)
    return LocalJudge(spec) if spec.provider == "local" else DecisionApi(spec, access)


class JudgePool:
    """One judge per endpoint, model and options, however many criteria and rubrics name it."""

    def __init__(self, access: Access, make: JudgeFactory = make_judge) -> None:
        self.access, self._make = access, make
        self._judges: dict[str, Judge] = {}

    def judge(self, spec: specs.MachineJudgeSpec) -> Judge:
        parts = ("model", "wording") if isinstance(spec, specs.RuleJudge) else ("model",)
        conditions = fields_in(spec, *parts)
        conditions.pop("samples", None)
        key = digest(conditions)
        if key not in self._judges:
            self._judges[key] = self._make(spec, self.access)
        return self._judges[key]
