"""From the criteria's scores to a case's total."""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

from verdict.rubrics.formula import compile_formula
from verdict.rubrics.measures import Measure, mean, median
from verdict.rubrics.readings import Reading
from verdict.rubrics.schema import Criterion, Rubric


class Term(NamedTuple):
    """A criterion, and where its reading is among a case's."""

    position: int
    criterion: Criterion
    measure: Measure


def is_totalled(criterion: Criterion) -> bool:
    return criterion.weight > 0 and (not criterion.choices or bool(criterion.values))


def formula_variables(rubric: Rubric) -> set[str]:
    names: set[str] = set()
    for criterion in rubric.criteria:
        name = _variable(criterion.id)
        names |= {f"{name}_w", f"{name}_present"}
        if not criterion.choices or criterion.values:
            names |= {name, f"{name}_n"}
        for option in map(_variable, criterion.choices or ()):
            names |= {f"{name}_{option}", f"{name}_p_{option}"}
    return names


class Totaller:
    def __init__(self, rubric: Rubric, criteria: Sequence[Term]) -> None:
        policy = rubric.aggregation
        self._method = policy.method
        self._range = (0.0, 100.0) if policy.normalize is True else policy.normalize or None
        self._formula = compile_formula(policy.formula) if policy.formula else None
        self._criteria = criteria
        self._counts_as_zero = policy.missing == "zero"
        self._totalled = [scored for scored in criteria if is_totalled(scored.criterion)]
        self._full_weight = sum(scored.criterion.weight for scored in self._totalled)

    def score(self, scored: Term, reading: Reading) -> float | None:
        """The score that counts, which for a criterion with nothing to judge depends on `missing`."""
        if reading.status == "skipped" and self._counts_as_zero and not scored.criterion.optional:
            return scored.measure.low
        return reading.score

    def total(self, readings: Sequence[Reading]) -> float | None:
        """Raises FormulaError when the formula has no value for this case."""
        if self._formula:
            total = min(1.0, max(0.0, self._formula(self._variables(readings))))
        else:
            scores, weights = [], []
            for scored in self._totalled:
                position, criterion, measure = scored
                score = readings[position].score
                if score is not None or (score := self.score(scored, readings[position])) is not None:
                    scores.append(measure.fraction(score) if self._range else score)
                    weights.append(criterion.weight)
            if not scores:
                return None
            total = self._pool(scores, weights)
        if self._range:
            total = self._range[0] + total * (self._range[1] - self._range[0])
        return round(total, 9)

    def _pool(self, scores: list[float], weights: list[float]) -> float:
        match self._method:
            case "weighted_mean":
                return sum(map(float.__mul__, weights, scores)) / sum(weights)
            case "weighted_sum":
                return sum(map(float.__mul__, weights, scores)) / (self._full_weight if self._range else 1)
            case "geometric_mean":
                if min(scores) <= 0:
                    return 0.0
                return math.exp(sum(map(float.__mul__, weights, map(math.log, scores))) / sum(weights))
            case "median":
                return median(scores)
            case "min":
                return min(scores)
            case "max":
                return max(scores)
        return mean(scores)

    def _variables(self, readings: Sequence[Reading]) -> dict[str, float]:
        variables = {}
        for position, criterion, measure in self._criteria:
            name, reading = _variable(criterion.id), readings[position]
            odds = measure.odds(reading)
            for option in criterion.choices or ():
                variables[f"{name}_{_variable(option)}"] = float(reading.value == option)
                variables[f"{name}_p_{_variable(option)}"] = odds.get(option, 0.0)
            variables[f"{name}_w"] = criterion.weight
            variables[f"{name}_present"] = float(reading.status == "decided")
            variables[f"{name}_n"] = 0.0 if reading.score is None else measure.fraction(reading.score)
        # Last, so that a criterion's own id wins over a name derived from another's.
        return variables | {
            _variable(c.id): readings[position].score or 0.0 for position, c, _ in self._criteria
        }


def _variable(name: str) -> str:
    return name if name.isidentifier() else re.sub(r"\W", "_", name)
