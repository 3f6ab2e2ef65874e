"""How one run agrees with the labels, in detail."""

from collections import Counter
from collections.abc import Iterable, Iterator

from msgspec import Struct, field

from verdict.comparison.details import show
from verdict.comparison.rows import PASS_FAIL, is_judged, overall_reading
from verdict.comparison.runs import Agreement, Judged, LabelMeanings
from verdict.comparison.statistics import cohen_kappa, rank_correlation, wilson_interval
from verdict.rubrics.measures import Levels, Measure, YesNo
from verdict.rubrics.metrics import AGREEMENT, LabelCounts, Metric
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


class Share(Struct):
    agreed: int
    of: int
    interval: tuple[float, float] | None
    """Wilson's, at 95%."""

    @classmethod
    def counted(cls, agreed: int, of: int) -> "Share":
        return cls(agreed, of, wilson_interval(agreed, of) if of else None)


class LabelShares(Struct):
    precision: Share
    recall: Share


class CriterionCheck(Struct):
    agreed: int = 0
    of: int = 0
    undecided: int = 0
    """Labelled cases that failed, went to a person or were not asked, and so are not in `of`."""
    interval: tuple[float, float] | None = None
    kappa: float | None = None
    metric: str = "agreement"
    figure: float | None = None
    """That metric, with the undecided cases counted as wrong. None where people answer them all, or no case bears on it."""
    mean_error: float | None = None
    """In the scale's units, or for an ordinal scale in steps."""
    rank_correlation: float | None = None
    labels: dict[str, LabelShares] = field(default_factory=dict)
    splits: dict[str, Share] = field(default_factory=dict)
    tags: dict[str, Share] = field(default_factory=dict)
    by_people: Agreement = field(default_factory=Agreement)
    confusion: dict[str, dict[str, int]] = field(default_factory=dict)
    """By label, then by answer."""
    calibration: list[Bin] = field(default_factory=list)


class LabelCheck(Struct):
    criteria: dict[str, CriterionCheck]
    disagreements: list[Disagreement]

    def under(self, minimum: float) -> Iterator[str]:
        for name, each in self.criteria.items():
            if each.figure is not None and round(each.figure, 9) < minimum:
                agreement = f"agrees on {each.agreed:,} of {each.of + each.undecided:,}"
                yield f"`{name}` {agreement if each.metric == 'agreement' else f'has a {each.metric} of {each.figure:.1%}'}"

    def over(self, error: float) -> Iterator[str]:
        for name, each in self.criteria.items():
            if each.mean_error is not None and each.mean_error > error:
                yield f"`{name}` is off by {each.mean_error:.3g} on average"


def check_labels(plan: Plan, results: Iterable[Judged], *, by_tag: bool = False) -> LabelCheck:
    counters = [_Counter(item.id, item.measure, item.metric, by_tag) for item in plan.items]
    overall = _Counter(OVERALL, PASS_FAIL, AGREEMENT, by_tag)
    found: list[Disagreement] = []
    for judged in results:
        for counter, reading in zip(counters, judged.verdict.readings, strict=True):
            found += counter.add(judged, reading, judged.case.expected.get(counter.name))
        if plan.can_fail:
            found += overall.add(judged, overall_reading(judged.verdict, by_grade=False), judged.case.passed)
    labelled = [counter for counter in (*counters, overall) if counter.check.of or counter.check.undecided]
    return LabelCheck(
        {each.name: each.finish(is_for_people=plan.is_for_people(each.name)) for each in labelled}, found
    )


class _Counter:
    def __init__(self, name: str, measure: Measure, metric: Metric, by_tag: bool) -> None:
        self.name, self._measure, self._by_tag = name, measure, by_tag
        self._metric = AGREEMENT if metric.name == "error" else metric
        self._labels = LabelMeanings(measure)
        self.check = CriterionCheck()
        self._pairs: Counter[tuple[Value, Value]] = Counter()
        self._unanswered: Counter[Value | None] = Counter()
        self._ranks: Counter[tuple[float, float]] = Counter()
        self._groups: dict[tuple[str, str], Agreement] = {}
        self._bins = [Bin(i / BINS, (i + 1) / BINS) for i in range(BINS)]

    def add(self, judged: Judged, reading: Reading, given: Value | None) -> list[Disagreement]:
        label, value, measure, case = self._labels[given], reading.value, self._measure, judged.case
        if label is None:
            return []
        agrees = value is not None and measure.agrees(value, label)
        if value is None or not is_judged(reading):
            self.check.undecided += 1
            self._unanswered[measure.category(label)] += 1
            self.check.by_people.of += reading.by_human
            self.check.by_people.agreed += agrees
            return []
        self._pairs[measure.category(label), measure.category(label if agrees else value)] += 1
        if isinstance(measure, Levels):
            self._ranks[measure.rank(label), measure.rank(value)] += 1
        groups: list[tuple[str, str]] = [("split", case.split)] if case.split else []
        groups += [("tag", tag) for tag in dict.fromkeys(case.tags)] if self._by_tag else []
        tallies: list[Agreement | CriterionCheck | Bin] = [self.check]
        tallies += [self._groups.setdefault(group, Agreement()) for group in groups]
        if odds := reading.probabilities:
            p = (odds[0] if value else 1 - odds[0]) if isinstance(measure, YesNo) else max(odds)
            tallies.append(within := self._bins[min(BINS - 1, int(round(p * BINS, 9)))])
            within.mean_probability += (p - within.mean_probability) / (within.of + 1)
        for tally in tallies:
            tally.of += 1
            tally.agreed += agrees
        if agrees:
            return []
        return [
            Disagreement(
                case.shown_id, self.name, show(measure, label), show(measure, value), judged.position
            )
        ]

    def finish(self, *, is_for_people: bool) -> CriterionCheck:
        check, measure = self.check, self._measure
        hits, labelled, answered = LabelCounts.of(self._pairs.items())
        check.interval, check.kappa = Share.counted(check.agreed, check.of).interval, cohen_kappa(self._pairs)
        check.metric = self._metric.title(measure)
        label = self._metric.label
        if not is_for_people and (
            label is None
            or labelled[label]
            or answered[label] * (self._metric.name != "recall")
            or self._unanswered[label]
        ):
            check.figure = self._metric.value(LabelCounts(hits, labelled + self._unanswered, answered))
        if self._ranks:
            error = sum(abs(label - value) * cases for (label, value), cases in self._ranks.items())
            check.mean_error, check.rank_correlation = (
                round(error / check.of, 6),
                rank_correlation(self._ranks),
            )
        for (kind, name), each in sorted(self._groups.items()):
            (check.splits if kind == "split" else check.tags)[name] = Share.counted(each.agreed, each.of)
        check.calibration = [each for each in self._bins if each.of]
        for value in sorted({value for pair in self._pairs for value in pair}):
            precision, recall = (Share.counted(hits[value], whole[value]) for whole in (answered, labelled))
            check.labels[show(measure, value)] = LabelShares(precision, recall)
        for (label, answer), cases in sorted(self._pairs.items()):
            check.confusion.setdefault(show(measure, label), {})[show(measure, answer)] = cases
        return check
