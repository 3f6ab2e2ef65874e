"""The figure by which a criterion's answers are held against its labels."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple, cast

from verdict.core.errors import suggest
from verdict.core.text import quoted
from verdict.rubrics.measures import Levels, Measure, YesNo, mean
from verdict.rubrics.readings import Value
from verdict.rubrics.schema import MetricName

OF_ONE_LABEL = ("recall", "precision", "f1")

Confusion = Iterable[tuple[tuple[Value | None, Value | None], int]]
"""Each label and answer, with its number of cases."""


class LabelCounts(NamedTuple):
    hits: Counter[Value | None]
    labelled: Counter[Value | None]
    answered: Counter[Value | None]

    @classmethod
    def of(cls, confusion: Confusion) -> "LabelCounts":
        counts = cls(Counter(), Counter(), Counter())
        for (label, answer), cases in confusion:
            counts.hits[label] += cases * (answer == label)
            counts.labelled[label] += cases
            counts.answered[answer] += cases
        return counts


class Metric(NamedTuple):
    name: MetricName = "agreement"
    label: Value | None = None
    """None for `f1` means the mean over all labels."""

    def title(self, measure: Measure) -> str:
        name = {"balanced": "balanced accuracy", "f1": "F1", "error": "mean error"}.get(self.name, self.name)
        return name if self.label is None else f"{name} of {measure.show(self.label)}"

    def value(self, counts: LabelCounts) -> float:
        """From 0 to 1, and 0 where nothing can be counted. For `error`, which is a distance, it is agreement."""
        hits, labelled, answered = counts
        if self.name in ("agreement", "error"):
            return hits.total() / max(1, labelled.total())
        wholes = {"precision": (answered, answered), "f1": (labelled, answered)}.get(
            self.name, (labelled, labelled)
        )
        labels = [self.label] if self.label is not None else [each for each in labelled if labelled[each]]
        return mean([2 * hits[each] / max(1, wholes[0][each] + wholes[1][each]) for each in labels] or [0])


AGREEMENT, BALANCED = Metric(), Metric("balanced")


def metric_of(given: MetricName | dict[str, str], measure: Measure) -> Metric:
    """Raises ValueError, with the fix."""
    if isinstance(given, dict):
        ((name, label),) = given.items()
        if name not in OF_ONE_LABEL:
            raise ValueError(f"{quoted(name)} takes no label. {suggest(name, OF_ONE_LABEL)}")
        if (value := measure.label(label)) is None:
            raise ValueError(
                f"{quoted(label)} is no answer to this question. {suggest(label, measure.labels)}"
            )
        return Metric(cast(MetricName, name), measure.category(value))
    if given == "error" and not isinstance(measure, Levels):
        raise ValueError("`error` is a distance, so it needs a numeric or ordinal scale")
    if given in OF_ONE_LABEL and isinstance(measure, YesNo):
        return Metric(given, True)
    if given in ("recall", "precision"):
        raise ValueError(f"say which label it is of, as in `metric: {{ {given}: LABEL }}`")
    return Metric(given)
