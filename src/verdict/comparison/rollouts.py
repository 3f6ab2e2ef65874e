"""Rollouts as a decision sees them: numbers, and nothing that an agent or a judge said."""

from collections import Counter
from collections.abc import Callable, Sequence

from msgspec import Struct, field

from verdict.rubrics.measures import mean
from verdict.rubrics.plan import Plan
from verdict.rubrics.readings import Verdict
from verdict.rubrics.schema import Criterion
from verdict.skills.challenge_files import is_statement

STATEMENTS = "statements"


class RolloutScore(Struct, gc=False):
    """One completed rollout, on 0 to 1."""

    score: float
    dimensions: dict[str, float] = field(default_factory=dict)
    passed: bool = True
    failed_gates: list[str] = field(default_factory=list)
    cost: float | None = None
    seconds: float = 0.0
    models: list[str] = field(default_factory=list)
    cut_off: bool = False

    @property
    def result(self) -> object:
        """Equal for two rollouts that were judged alike."""
        return self.score, self.dimensions, self.passed, self.failed_gates


class Pair(Struct, gc=False):
    """One case's rollouts on each side, in the order of their repeats. None is one that ended in an error."""

    case: str
    baseline: list[RolloutScore | None]
    candidate: list[RolloutScore | None]
    inputs: str = ""
    """Their digest."""

    @property
    def sides(self) -> tuple[list[RolloutScore | None], list[RolloutScore | None]]:
        return self.baseline, self.candidate


def pooled(rollouts: Sequence[RolloutScore]) -> RolloutScore:
    """One side of a case, as the mean of its rollouts."""
    if len(rollouts) == 1:
        return rollouts[0]
    names = sorted({name for each in rollouts for name in each.dimensions})
    gates = Counter(gate for each in rollouts for gate in each.failed_gates)
    costs = [each.cost for each in rollouts if each.cost is not None]
    return RolloutScore(
        round(mean([each.score for each in rollouts]), 9),
        {name: round(mean([each.dimensions.get(name, 0.0) for each in rollouts]), 9) for name in names},
        sum(each.passed for each in rollouts) * 2 > len(rollouts),
        sorted(gate for gate, times in gates.items() if times * 2 >= len(rollouts)),
        mean(costs) if len(costs) == len(rollouts) else None,
        mean([each.seconds for each in rollouts]),
        sorted({model for each in rollouts for model in each.models}),
    )


def dimension_of(criterion: Criterion) -> str:
    """Each statement of an evals.json belongs to a case or two, which is too few for a mean of its own."""
    return STATEMENTS if is_statement(criterion) else criterion.id


def scored(
    verdict: Verdict, plan: Plan, dimension: Callable[[Criterion], str] = dimension_of
) -> RolloutScore | None:
    """Of one rollout, or of the mean over several."""
    if verdict.status != "decided" or verdict.score is None:
        return None
    dimensions: dict[str, list[float]] = {}
    for item, reading in zip(plan.items, verdict.readings, strict=True):
        if reading.score is not None and isinstance(item.source, Criterion):
            dimensions.setdefault(dimension(item.source), []).append(item.measure.fraction(reading.score))
    costs = [output.cost for output in verdict.outputs if output.cost is not None]
    return RolloutScore(
        verdict.score,
        {name: round(mean(scores), 9) for name, scores in dimensions.items()},
        bool(verdict.passed),
        sorted(set(verdict.failed_gates)),
        mean(costs) if costs and len(costs) == len(verdict.outputs) else None,
        mean([output.seconds for output in verdict.outputs]),
        sorted({output.model for output in verdict.outputs if output.model}),
        any(output.cut_off for output in verdict.outputs),
    )


def scored_repeats(verdict: Verdict, plan: Plan) -> list[RolloutScore | None]:
    return [scored(each, plan) for each in verdict.repeats or (verdict,)]
