"""The three kinds of question. Each reads answers, combines them, and understands labels."""

import math
import re
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from itertools import pairwise
from unicodedata import normalize

from verdict.core.text import spell
from verdict.rubrics.answers import Answer, Option
from verdict.rubrics.formula import round_half_up
from verdict.rubrics.readings import Reading, Value
from verdict.rubrics.schema import (
    DEFAULT_THRESHOLD,
    BinaryScale,
    Combination,
    Criterion,
    NumericScale,
    OrdinalScale,
    Scale,
)

MAX_EVEN_STEPS = 10
_YES_NO = {
    **dict.fromkeys(("true", "yes", "y", "pass", "1", "1.0"), True),
    **dict.fromkeys(("false", "no", "n", "fail", "0", "0.0"), False),
}
# A decimal comma, unless three digits follow: `1,000` could be either.
_DECIMAL = re.compile(r"[-+]?(\d+|\d*\.\d+|\d+\.|\d+,(?!\d{3}$)\d+)([eE][-+]?\d+)?")


def fold(label: Value) -> str:
    return normalize("NFC", spell(label).strip().casefold())


def yes_or_no(label: Value) -> bool | None:
    return _YES_NO.get(fold(label))


def number(label: Value) -> float | None:
    text = fold(label).replace("−", "-")
    return float(text.replace(",", ".")) if _DECIMAL.fullmatch(text) else None


def mean(values: Sequence[float]) -> float:
    return math.fsum(values) / len(values)


def median(values: Sequence[float]) -> float:
    ordered = sorted(values)
    return mean(ordered[(len(ordered) - 1) // 2 : len(ordered) // 2 + 1])


_POOLS: dict[Combination, Callable[[Sequence[float]], float]] = {
    "mean": mean,
    "median": median,
    "trimmed_mean": lambda values: mean(sorted(values)[1:-1] or values),
    "min": min,
    "max": max,
}


class Measure(ABC):
    options: tuple[Option, ...]
    low = 0.0
    high = 1.0
    step = 1.0
    is_numeric = False
    shape: Hashable
    """Equal for two measures whose values can be compared."""

    @abstractmethod
    def read(self, answer: Answer) -> Reading: ...

    @abstractmethod
    def combine(self, readings: Sequence[Reading], how: Combination) -> Reading: ...

    @abstractmethod
    def label(self, raw: Value) -> Value | None:
        """The value that a label stands for, or None if this measure cannot express it."""

    @abstractmethod
    def answer(self, value: Value) -> Answer:
        """The answer that reads as `value`."""

    @property
    def labels(self) -> list[str]:
        return [option.name for option in self.options]

    def agrees(self, value: Value, label: Value) -> bool:
        return value == label

    def distance(self, value: Value, label: Value) -> float:
        """In steps of the scale. Where there is no scale, every wrong answer is one step off."""
        return float(value != label)

    def steps_off(self, value: Value, label: Value) -> int:
        """The distance in whole steps, which is 0 exactly when the two agree."""
        return math.ceil(round(self.distance(value, label) - 0.5, 9))

    def category(self, value: Value) -> Value:
        """The value at the grain at which two verdicts count as the same."""
        return value

    def show(self, value: Value) -> str:
        return spell(value)

    def odds(self, reading: Reading) -> dict[str, float]:
        return {option.name: p for option, p in zip(self.options, reading.probabilities, strict=False)}

    def fraction(self, score: float) -> float:
        return (score - self.low) / (self.high - self.low) if self.high > self.low else 1.0


class YesNo(Measure):
    shape = "yes_no"

    def __init__(self, no: Option, yes: Option, threshold: float) -> None:
        self.options = (no, yes)
        self.threshold = threshold
        self._labels = _YES_NO | {fold(no.name): False, fold(yes.name): True}

    def read(self, answer: Answer) -> Reading:
        odds = answer.probabilities or (answer.position or 0.0,)
        gap = round(odds[0] - self.threshold, 9)
        if gap >= 0:
            return Reading("decided", True, 1.0, abs(gap), gap / (1 - self.threshold), odds, answer.text)
        return Reading("decided", False, 0.0, -gap, -gap / self.threshold, odds, answer.text)

    def combine(self, readings: Sequence[Reading], how: Combination) -> Reading:
        if how == "majority":
            # The median of the winning side reads as that side under any threshold. A tie goes to the mean.
            ayes = sum(reading.value is True for reading in readings) * 2
            if ayes == len(readings):
                return self.combine(readings, "mean")
            return self.combine([r for r in readings if r.value is (ayes > len(readings))], "median")
        return self.read(Answer((_POOLS[how]([reading.probabilities[0] for reading in readings]),)))

    def label(self, raw: Value) -> Value | None:
        return raw if isinstance(raw, bool) else self._labels.get(fold(raw))

    def answer(self, value: Value) -> Answer:
        return Answer((float(value),))

    def show(self, value: Value) -> str:
        return self.options[bool(value)].name

    def odds(self, reading: Reading) -> dict[str, float]:
        odds = [share for p in reading.probabilities for share in (round(1 - p, 9), p)]
        return dict(zip(self.labels, odds, strict=False))


class Choice(Measure):
    shape = "choice"

    def __init__(self, choices: dict[str, str | None], values: dict[str, float]) -> None:
        self.options = tuple(Option(name, description) for name, description in choices.items())
        self._names = list(choices)
        self._scores = [values.get(name) for name in choices]
        self._labels = {fold(name): name for name in reversed(choices)} | {name: name for name in choices}
        if values:
            self.low, self.high = min(values.values()), max(values.values())

    def read(self, answer: Answer) -> Reading:
        odds = answer.probabilities
        *_, second, top = sorted(odds)
        best = odds.index(top)
        confidence = top if answer.confidence is None else answer.confidence
        return Reading(
            "decided",
            self._names[best],
            self._scores[best],
            round(top - second, 9),
            confidence,
            odds,
            answer.text,
        )

    def combine(self, readings: Sequence[Reading], how: Combination) -> Reading:
        if how in ("min", "max"):
            ranked = sorted(readings, key=lambda r: (r.score or 0, self._names.index(str(r.value))))
            return self.read(Answer(ranked[0 if how == "min" else -1].probabilities))
        if how == "majority":
            votes = Counter(reading.value for reading in readings)
            odds = [votes[name] / len(readings) for name in self._names]
        else:
            odds = [_POOLS[how](column) for column in zip(*(r.probabilities for r in readings), strict=True)]
        total = sum(odds)
        if not total:
            return self.combine(readings, "mean")
        return self.read(Answer(tuple(round(p / total, 9) for p in odds)))

    def label(self, raw: Value) -> Value | None:
        found = self._labels.get(spell(raw).strip()) or self._labels.get(fold(raw))
        if found is None and isinstance(raw, bool):
            return self._labels.get("yes" if raw else "no")
        return found

    def answer(self, value: Value) -> Answer:
        return Answer(tuple(float(name == value) for name in self._names))


class Levels(Measure):
    """A numeric scale. The score is the probability-weighted value of its levels."""

    is_numeric = True

    def __init__(self, criterion: Criterion, scale: NumericScale) -> None:
        self.low, self.high = scale.min, scale.max
        span = self.high - self.low
        self.step = scale.step or (1.0 if span >= 2 else span / 10)
        self.shape = ("numeric", scale.min, scale.max, self.step)
        self._snaps = scale.step is not None
        anchors = {float(number(key) or 0): text for key, text in criterion.anchors.items()}
        if len(anchors) < 2:
            count = max(2, min(MAX_EVEN_STEPS, round(span / self.step) + 1))
            even = [round(self.low + span * i / (count - 1), 9) for i in range(count)]
            for anchor in anchors:
                even[min(range(count), key=lambda i: abs(even[i] - anchor))] = anchor
            points = even
        else:
            points = sorted(anchors)
        self._set_levels(
            criterion, [(p, Option(f"{p:.4g}" if p % 1 else spell(p), anchors.get(p))) for p in points]
        )

    def _set_levels(self, criterion: Criterion, implied: list[tuple[float, Option]]) -> None:
        declared = sorted(criterion.levels or (), key=lambda level: level.value)
        levels = [
            (lv.value, Option(lv.label or spell(lv.value), lv.description)) for lv in declared
        ] or implied
        self.points = tuple(point for point, _ in levels)
        self.options = tuple(option for _, option in levels)
        self._named = {fold(level.label): level.value for level in declared if level.label}

    def read(self, answer: Answer) -> Reading:
        odds, confidence = answer.probabilities, answer.confidence
        if odds:
            weighted = sum(map(float.__mul__, self.points, odds)) / sum(odds)
            confidence = max(odds) if confidence is None else confidence
        else:
            weighted = self.low + (answer.position or 0.0) * (self.high - self.low)
        value, score, margin = self._settle(round(weighted, 9))
        return Reading("decided", value, score, round(margin, 9), confidence, odds, answer.text)

    def _settle(self, weighted: float) -> tuple[Value, float, float]:
        """The value, the score, and the distance in steps from rounding the other way."""
        nearest = self._snap(weighted)
        score = nearest if self._snaps else weighted
        return score, score, max(0.0, 0.5 - abs(weighted - nearest) / self.step)

    def _snap(self, value: float) -> float:
        return min(self.high, round(self.low + round_half_up((value - self.low) / self.step) * self.step, 9))

    def combine(self, readings: Sequence[Reading], how: Combination) -> Reading:
        scores = [reading.score or 0.0 for reading in readings]
        if how == "majority":
            votes = Counter(map(self._snap, scores))
            most = max(votes.values())
            pooled = min(score for score, count in votes.items() if count == most)
        else:
            pooled = _POOLS[how](scores)
        reading = self.read(Answer(position=self.fraction(pooled)))
        if all(r.probabilities for r in readings):
            reading.probabilities = tuple(map(mean, zip(*(r.probabilities for r in readings), strict=True)))
            reading.confidence = max(reading.probabilities)
        return reading

    @property
    def labels(self) -> list[str]:
        return [f"a number from {spell(self.low)} to {spell(self.high)}", *self._named]

    def label(self, raw: Value) -> Value | None:
        found = self._named.get(fold(raw), number(raw))
        if found is None and fold(raw).endswith("%") and self.high in (1, 100):
            found = (share := number(fold(raw)[:-1])) and round(share * self.high / 100, 9)
        return found if found is not None and self.low <= found <= self.high else None

    def answer(self, value: Value) -> Answer:
        return Answer(position=self.fraction(float(value)))

    def agrees(self, value: Value, label: Value) -> bool:
        return round(abs(float(value) - float(label)) - self.step / 2, 9) <= 0

    def distance(self, value: Value, label: Value) -> float:
        return abs(float(value) - float(label)) / self.step

    def rank(self, value: Value) -> float:
        return float(value)

    def category(self, value: Value) -> Value:
        return self._snap(float(value))

    def show(self, value: Value) -> str:
        return spell(round(float(value), 3))


class Ordinal(Levels):
    """Named levels. The value is the label nearest to the weighted score."""

    is_numeric = False

    def __init__(self, criterion: Criterion, scale: OrdinalScale) -> None:
        self._worth = dict(zip(scale.labels, scale.points, strict=True))
        self._label_at = dict(zip(scale.points, scale.labels, strict=True))
        self._ranks = {fold(label): rank for rank, label in enumerate(scale.labels)}
        self._gaps = list(pairwise(scale.points))
        self.low, self.high = scale.points[0], scale.points[-1]
        self.shape = ("ordinal", tuple(map(fold, scale.labels)), scale.points)
        self._named = {}
        anchors = {self.label(key): text for key, text in criterion.anchors.items()}
        asked = [name for name in scale.labels if name in anchors or len(anchors) < 2]
        self._set_levels(criterion, [(self._worth[name], Option(name, anchors.get(name))) for name in asked])

    def _settle(self, weighted: float) -> tuple[Value, float, float]:
        below, above = next((gap for gap in self._gaps if weighted <= gap[1]), self._gaps[-1])
        share = round((weighted - below) / (above - below), 9)
        score = above if share >= 0.5 else below
        return self._label_at[score], score, abs(share - 0.5)

    def _snap(self, value: float) -> float:
        return self._settle(value)[1]

    @property
    def labels(self) -> list[str]:
        return list(self._worth)

    def label(self, raw: Value) -> Value | None:
        text = fold(raw)
        named = next((name for name in self._worth if fold(name) == text), None)
        point = self._named.get(text, number(raw))
        return named or (None if point is None else self._label_at.get(point))

    def answer(self, value: Value) -> Answer:
        return Answer(position=self.fraction(self._worth[str(value)]))

    def distance(self, value: Value, label: Value) -> float:
        return abs(self.rank(value) - self.rank(label))

    def rank(self, value: Value) -> float:
        return self._ranks[fold(value)]

    agrees = Measure.agrees
    category = Measure.category
    show = Measure.show


def measure_of(criterion: Criterion, scale: Scale) -> Measure:
    if criterion.choices:
        return Choice(criterion.choices, criterion.values)
    if isinstance(scale, BinaryScale):
        names = YesNo(Option(scale.labels[0]), Option(scale.labels[1]), DEFAULT_THRESHOLD)
        sides = {names.label(key): text for key, text in criterion.anchors.items()}
        no, yes = (Option(name, sides.get(bool(i))) for i, name in enumerate(scale.labels))
        return YesNo(no, yes, criterion.threshold or DEFAULT_THRESHOLD)
    return Ordinal(criterion, scale) if isinstance(scale, OrdinalScale) else Levels(criterion, scale)
