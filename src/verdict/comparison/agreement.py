"""How one run agrees with the labels, in detail."""

from collections import Counter
from collections.abc import Iterable

from msgspec import Struct, field

from verdict.comparison.details import show
from verdict.comparison.rows import PASS_FAIL, overall_reading
from verdict.comparison.runs import Agreement, Judged, LabelMeanings
from verdict.comparison.statistics import cohen_kappa
from verdict.rubrics.measures import Measure, YesNo
from verdict.rubrics.plan import Plan
from verdict.rubrics.readings import Reading, Value
from verdict.rubrics.schema import OVERALL

BINS = 5


class Bin(Struct):
    """The answers given with a probability from `low` to `high`, and how many of them were right."""

    low: float
    high: float
    of: int = 0
    agreed: int = 0
    mean_probability: float = 0.0


class Disagreement(Struct, gc=False):
    id: str
    criterion: str
    expected: str
    answer: str
    position: int


class CriterionCheck(Struct):
    agreed: int = 0
    of: int = 0
    undecided: int = 0
    """Labelled cases that failed, wait for a person or were not asked, and so are not in `of`."""
    kappa: float | None = None
    splits: dict[str, Agreement] = field(default_factory=dict)
    confusion: dict[str, dict[str, int]] = field(default_factory=dict)
    """By label, then by answer."""
    calibration: list[Bin] = field(default_factory=list)


class LabelCheck(Struct):
    criteria: dict[str, CriterionCheck]
    disagreements: list[Disagreement]

    def below(self, minimum: float) -> list[str]:
        """Undecided cases count against it here: a gate must not pass by seeing less."""
        totals = {name: (each.agreed, each.of + each.undecided) for name, each in self.criteria.items()}
        return [
            f"`{name}` agrees on {agreed:,} of {of:,}"
            for name, (agreed, of) in totals.items()
            if round(agreed / of, 9) < minimum
        ]


def check_labels(plan: Plan, results: Iterable[Judged]) -> LabelCheck:
    counters = [_Counter(item.id, item.measure) for item in plan.items]
    overall = _Counter(OVERALL, PASS_FAIL)
    found: list[Disagreement] = []
    for judged in results:
        for counter, reading in zip(counters, judged.verdict.readings, strict=True):
            found += counter.add(judged, reading, judged.case.expected.get(counter.name))
        if plan.can_fail:
            found += overall.add(judged, overall_reading(judged.verdict, by_grade=False), judged.case.passed)
    labelled = [counter for counter in (*counters, overall) if counter.check.of or counter.check.undecided]
    return LabelCheck({counter.name: counter.finish() for counter in labelled}, found)


class _Counter:
    def __init__(self, name: str, measure: Measure) -> None:
        self.name, self._measure = name, measure
        self._labels = LabelMeanings(measure)
        self.check = CriterionCheck()
        self._pairs: Counter[tuple[Value, Value]] = Counter()
        self._bins = [Bin(i / BINS, (i + 1) / BINS) for i in range(BINS)]

    def add(self, judged: Judged, reading: Reading, given: Value | None) -> list[Disagreement]:
        label, value, measure = self._labels[given], reading.value, self._measure
        if label is None or value is None:
            self.check.undecided += label is not None
            return []
        agrees = measure.agrees(value, label)
        self._pairs[measure.category(label), measure.category(label if agrees else value)] += 1
        tallies: list[Agreement | CriterionCheck | Bin] = [self.check]
        if judged.case.split:
            tallies.append(self.check.splits.setdefault(judged.case.split, Agreement()))
        if (odds := reading.probabilities) and not reading.by_human:
            p = (odds[0] if value else 1 - odds[0]) if isinstance(measure, YesNo) else max(odds)
            tallies.append(within := self._bins[min(BINS - 1, int(round(p * BINS, 9)))])
            within.mean_probability += (p - within.mean_probability) / (within.of + 1)
        for tally in tallies:
            tally.of += 1
            tally.agreed += agrees
        return (
            []
            if agrees
            else [
                Disagreement(
                    judged.case.shown_id,
                    self.name,
                    show(measure, label),
                    show(measure, value),
                    judged.position,
                )
            ]
        )

    def finish(self) -> CriterionCheck:
        check = self.check
        check.kappa = cohen_kappa(self._pairs)
        check.calibration = [each for each in self._bins if each.of]
        for (label, answer), cases in sorted(self._pairs.items()):
            check.confusion.setdefault(show(self._measure, label), {})[show(self._measure, answer)] = cases
        return check
