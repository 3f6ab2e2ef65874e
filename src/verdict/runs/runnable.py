"""A version with its judges."""

from msgspec import Struct

from verdict.judges.base import Judge
from verdict.rubrics.plan import Plan
from verdict.rubrics.scoring import Scorer
from verdict.runs.runner import CaseEngine


class Runnable(Struct, frozen=True):
    """A version, ready to be run."""

    version_id: str
    name: str
    model_override: str | None
    scorer: Scorer
    engine: CaseEngine
    plan_key: str
    challenge_id: str | None = None

    @property
    def plan(self) -> Plan:
        return self.scorer.plan

    @property
    def models(self) -> list[Judge]:
        return [judge for judge in self.engine.judges if judge.is_model]

    @property
    def mock(self) -> bool:
        return self.model_override == "mock" or any(judge.name == "mock" for judge in self.models)
