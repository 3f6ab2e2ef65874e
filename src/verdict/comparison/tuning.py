"""Searching a rubric's thresholds over recorded answers, and checking each find on cases that it never saw.

Answers are counted into bins by fold, so a search costs one pass however many values it tries.
"""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import Literal

from msgspec import Struct

from verdict.cases.case import Case
from verdict.comparison.cells import Cell, Cells, label_counts
from verdict.comparison.rows import PASS_FAIL
from verdict.comparison.statistics import ALPHA
from verdict.comparison.trends import sure_gain
from verdict.rubrics.measures import Measure
from verdict.rubrics.metrics import AGREEMENT, BALANCED, LabelCounts, Metric

STEPS = 100
FOLDS = 5
MIN_LABELS = 10
"""To fit on, and again to hold out."""

_Counts = list[list[int]]
"""How many samples lie in each bin, for false and for true."""


class Knob(Struct):
    """One value of the policy. Each figure is [hits, out of] over the held-out cases."""

    criterion: str
    name: Literal["threshold", "minConfidence", "passThreshold"]
    current: float
    best: float
    method: Literal["split", "cross_validation"]
    before: tuple[int, int]
    after: tuple[int, int]
    p_value: float
    """That noise alone would show this gain."""
    series: tuple[str, ...]
    curve: list[tuple[float, ...]]
    """Over the cases fitted on: each value tried, then a share for each series."""
    improves: bool = False
    metric: str | None = None
    """What was searched for, where that is not agreement."""
    figures: tuple[float, float] | None = None
    """That metric over the held-out cases, before and after."""


class Samples:
    """Values on 0 to 1, each with a truth. Identical inputs count once, and so lie in one fold."""

    def __init__(self) -> None:
        self._seen: set[str] = set()
        self._evaluation: set[str] = set()
        self._rows: list[tuple[str, int, bool, bool]] = []

    def add(self, case: Case, value: float, truth: bool, right_now: bool) -> None:
        if case.split == "evaluation":
            self._evaluation.add(case.digest)
        if case.digest not in self._seen:
            self._seen.add(case.digest)
            self._rows.append(
                (case.digest, max(0, min(STEPS, math.floor(round(value * STEPS, 7)))), truth, right_now)
            )

    def __len__(self) -> int:
        return len(self._rows)

    @property
    def is_graded(self) -> bool:
        """False for a judge that only ever says 0 or 1."""
        return any(0 < step < STEPS for _, step, _, _ in self._rows)

    def rounds(
        self,
    ) -> tuple[
        Literal["split", "cross_validation"], _Counts, list[tuple[_Counts, list[tuple[int, bool, bool]]]]
    ]:
        """The counts that the final value is fitted on, and for each round those it fits on and the rows held out."""
        has_split = MIN_LABELS <= len(self._evaluation) <= len(self) - MIN_LABELS
        folds: list[list[tuple[int, bool, bool]]] = [[] for _ in range(2 if has_split else FOLDS)]
        for digest, *row in self._rows:
            folds[digest in self._evaluation if has_split else int(digest[:8], 16) % FOLDS].append(tuple(row))  # type: ignore[arg-type]
        counts = list(map(_binned, folds))
        if has_split:
            return "split", counts[0], [(counts[0], folds[1])]
        return (
            "cross_validation",
            _summed(counts),
            [(_summed(counts[:i] + counts[i + 1 :]), fold) for i, fold in enumerate(folds)],
        )


def tune_threshold(
    samples: Samples,
    criterion: str,
    name: Literal["threshold", "passThreshold"],
    current: float,
    scale: tuple[float, float],
    metric: Metric = AGREEMENT,
    measure: Measure = PASS_FAIL,
) -> Knob:
    """The cut with the best metric. `truth` is the label, and a value at the cut or over it reads as true."""
    low, high = scale
    method, everything, rounds = samples.rounds()

    now = (current - low) / (high - low) * STEPS

    def best_cut(counts: _Counts) -> int:
        noes, yeses = map(_below, counts)
        tables = [
            LabelCounts.of(
                [
                    ((False, False), no),
                    ((False, True), noes[-1] - no),
                    ((True, False), yes),
                    ((True, True), yeses[-1] - yes),
                ]
            )
            for no, yes in zip(noes, yeses, strict=True)
        ]
        # Left alone, recall would say yes to everything, and precision to almost nothing.
        floor = BALANCED.value(tables[max(1, min(STEPS - 1, round(now)))]) * (
            metric.name in ("recall", "precision")
        )
        return _peak(
            lambda cut: metric.value(tables[cut]) if BALANCED.value(tables[cut]) >= floor else -1,
            range(1, STEPS),
            now,
        )

    held_out: Cells = Counter(
        Cell(None, truth, truth == right_now, step >= cut, ((step >= cut) == truth) - right_now)
        for counts, rows in rounds
        for cut in [best_cut(counts)]
        for step, truth, right_now in rows
    )
    gain, sides = sure_gain(metric, measure, held_out), label_counts(held_out)
    # With mostly one label, always guessing it is a gain too. So the answers must also bear on the labels.
    p_value = max(gain, _association(_summed([_binned(rows) for _, rows in rounds])))
    noes, yeses = map(_below, everything)
    curve = [
        (
            round(low + (high - low) * cut / STEPS, 9),
            _share(noes[cut] + yeses[-1] - yeses[cut], noes[-1] + yeses[-1]),
            _share(yeses[-1] - yeses[cut], yeses[-1]),
            _share(noes[cut], noes[-1]),
        )
        for cut in range(1, STEPS)
    ]
    before, after = ((side.hits.total(), held_out.total()) for side in sides)
    series = ("agreement", "of those labelled yes", "of those labelled no")
    return Knob(
        criterion,
        name,
        current,
        curve[best_cut(everything) - 1][0],
        method,
        before,
        after,
        p_value,
        series,
        list(curve),
        metric=None if metric == AGREEMENT else metric.title(measure),
        figures=None if metric == AGREEMENT else (metric.value(sides[0]), metric.value(sides[1])),
    )


def tune_confidence(samples: Samples, criterion: str, current: float, min_coverage: float) -> Knob:
    """The most agreement among the cases kept, keeping at least `min_coverage`. `truth` is whether the answer is right."""
    method, everything, rounds = samples.rounds()

    def kept(counts: _Counts) -> list[tuple[int, int]]:
        wrong, right = map(_below, counts)
        return [
            (right[-1] - right[cut], right[-1] - right[cut] + wrong[-1] - wrong[cut]) for cut in range(STEPS)
        ]

    def best_cut(counts: _Counts) -> int:
        table = kept(counts)
        allowed = [
            cut for cut, (_, size) in enumerate(table) if round(size - min_coverage * table[0][1], 9) >= 0
        ]
        return max(allowed, key=lambda cut: (_share(*table[cut]), -cut))

    after = [
        truth
        for counts, rows in rounds
        for cut in [best_cut(counts)]
        for step, truth, _ in rows
        if step >= cut
    ]
    before = [truth for _, rows in rounds for _, truth, is_kept_now in rows if is_kept_now]
    is_gain = _share(sum(after), len(after)) > _share(sum(before), len(before))
    p_value = _association(_summed([_binned(rows) for _, rows in rounds])) if is_gain else 1.0
    table = kept(everything)
    curve = [
        (cut / STEPS, _share(right, size), _share(size, table[0][1]))
        for cut, (right, size) in enumerate(table)
        if size or cut < 2
    ]
    figures = (sum(before), len(before)), (sum(after), len(after))
    return Knob(
        criterion,
        "minConfidence",
        current,
        best_cut(everything) / STEPS,
        method,
        *figures,
        p_value,
        ("agreement", "coverage"),
        list(curve),
    )


def mark_gains(knobs: Sequence[Knob], tests: int) -> None:
    """The 5% is split across every value that is searched."""
    for knob in knobs:
        knob.improves = knob.p_value <= ALPHA / tests and knob.best != knob.current


def _binned(rows: Sequence[tuple[int, bool, bool]]) -> _Counts:
    counts = [[0] * (STEPS + 1), [0] * (STEPS + 1)]
    for step, truth, _ in rows:
        counts[truth][step] += 1
    return counts


def _summed(parts: Sequence[_Counts]) -> _Counts:
    return [list(map(sum, zip(*sides, strict=True))) for sides in zip(*parts, strict=True)]


def _below(bins: list[int]) -> list[int]:
    """At each cut, how many lie under it. The last is the total."""
    return list(accumulate(bins, initial=0))


def _share(part: int, whole: int) -> float:
    return round(part / whole, 6) if whole else 0.0


def _peak(merit: Callable[[int], float], cuts: range, near: float) -> int:
    """The middle of the best plateau, which is the safest; of several, the one nearest to the present value."""
    top = max(map(merit, cuts))
    low = high = min((cut for cut in cuts if merit(cut) == top), key=lambda cut: abs(cut - near))
    while low - 1 in cuts and merit(low - 1) == top:
        low -= 1
    while high + 1 in cuts and merit(high + 1) == top:
        high += 1
    return round(near) if low <= near <= high else (low + high) // 2


def _association(counts: _Counts) -> float:
    """The one-sided Mann-Whitney p that true samples have the higher values, corrected for ties."""
    falses, trues = counts
    under, m, n = _below(falses), sum(falses), sum(trues)
    wins = sum(size * (under[step] + falses[step] / 2) for step, size in enumerate(trues))
    ties = sum((a + b) ** 3 - (a + b) for a, b in zip(falses, trues, strict=True))
    variance = m * n / 12 * (m + n + 1 - ties / ((m + n) * (m + n - 1))) if m and n else 0
    return math.erfc((wins - m * n / 2 - 0.5) / math.sqrt(2 * variance)) / 2 if variance > 0 else 1.0
