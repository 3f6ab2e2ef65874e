"""The numbers that a skill's decision rests on, and that are shown with it."""

from collections.abc import Iterable, Sequence

from msgspec import Struct, field

from verdict.comparison.rollouts import RolloutScore
from verdict.comparison.statistics import ALPHA, mean_interval, sign_test
from verdict.rubrics.measures import mean, median


class Figures(Struct):
    """Each tuple is the baseline's and the candidate's, over the scored pairs. Stored as JSON."""

    pairs: int
    of: int
    better: int = 0
    worse: int = 0
    p_value: float = 1.0
    """One-sided, for a gain: over the cases for a steady agent, and otherwise over the rollouts."""
    interval: tuple[float, float] | None = None
    """95%, for the change in the mean."""
    mean: tuple[float, float] = (0.0, 0.0)
    lowest: tuple[float, float] = (0.0, 0.0)
    failed: tuple[int, int] = (0, 0)
    dimensions: dict[str, tuple[float, float]] = field(default_factory=dict)
    cost: tuple[float, float] | None = None
    judge_cost: float | None = None
    latency: tuple[float, float] = (0.0, 0.0)
    hidden_loss: float | None = None
    """The largest fall in the mean, on further cases of the same kind, that these do not rule out."""
    steady: bool | None = None
    """Whether every case that moved did so every time. None under policy 1.0.0, as are the next three."""
    rollouts: tuple[int, int] | None = None
    errors: tuple[int, int] | None = None
    cut_off: tuple[int, int] | None = None


def figures_of(both: Sequence[tuple[RolloutScore, RolloutScore]], of: int) -> Figures:
    """Each case comes as the mean of its rollouts on each side."""
    figures = Figures(len(both), of)
    if not both:
        return figures
    gains = [round(new.score - old.score, 9) for old, new in both]
    figures.better, figures.worse = sum(gain > 0 for gain in gains), sum(gain < 0 for gain in gains)
    # Rounded, so that the last digits of another machine's arithmetic cannot change a digest.
    figures.p_value = round(sign_test(figures.better, figures.worse), 9)
    figures.interval = (interval := mean_interval(gains)) and (
        round(max(-1.0, interval[0]), 6),
        round(min(1.0, interval[1]), 6),
    )
    figures.mean = _means((old.score, new.score) for old, new in both)
    figures.hidden_loss = _hidden_loss(figures)
    figures.lowest = min(old.score for old, _ in both), min(new.score for _, new in both)
    figures.failed = sum(not old.passed for old, _ in both), sum(not new.passed for _, new in both)
    figures.latency = median([old.seconds for old, _ in both]), median([new.seconds for _, new in both])
    dimensions: dict[str, list[tuple[float, float]]] = {}
    for old, new in both:
        for name, score in old.dimensions.items():
            # A dimension that the candidate never reached counts as lost.
            dimensions.setdefault(name, []).append((score, new.dimensions.get(name, 0.0)))
    figures.dimensions = {name: _means(scores) for name, scores in sorted(dimensions.items())}
    costs = [(old.cost, new.cost) for old, new in both if old.cost is not None and new.cost is not None]
    figures.cost = _means(costs) if len(costs) == len(both) else None
    return figures


def _hidden_loss(figures: Figures) -> float:
    """Cases that all moved alike give a narrow interval, and could yet have missed a kind of case that breaks."""
    before, after = figures.mean
    missed = 1 - ALPHA ** (1 / figures.pairs)
    lowest = min(figures.interval[0] if figures.interval else -1.0, after * (1 - missed) - before)
    # A case without a score on one side may have lost everything.
    unscored = figures.of - figures.pairs
    return round(max(0.0, (figures.pairs * min(before, -lowest) + unscored) / figures.of), 6)


def _means(pairs: Iterable[tuple[float, float]]) -> tuple[float, float]:
    before, after = zip(*pairs, strict=True)
    return round(mean(before), 12), round(mean(after), 12)
