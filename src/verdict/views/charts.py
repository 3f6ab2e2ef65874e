"""Geometry for the pages' SVG charts, and the word-level marks of an edit."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from verdict.comparison.details import SideAnswer
from verdict.comparison.runs import Run
from verdict.comparison.tuning import Knob
from verdict.core.text import rate, short

WIDTH, HEIGHT, LEFT, BOTTOM, MARGIN = 760, 230, 44, 26, 14
BARS_SHOWN = 4
_MAX_WORDS = 2000


class Point(NamedTuple):
    x: float
    y: float
    title: str


class Chart(NamedTuple):
    series: dict[str, list[Point]]
    x_ticks: list[Point]
    y_ticks: list[Point]


def line_chart(series: dict[str, list[Point]], x_ticks: Sequence[tuple[float, str]]) -> Chart:
    """From points with x and y in 0 to 1 to pixels. The y axis starts at the fifth below the lowest point."""
    floor = min(0.8, int(min(point.y for points in series.values() for point in points) * 5) / 5)

    def placed(x: float, y: float, title: str) -> Point:
        across = LEFT + 40 + x * (WIDTH - LEFT - 90)
        return Point(
            round(across, 1), round(MARGIN + (1 - y) / (1 - floor) * (HEIGHT - BOTTOM - MARGIN), 1), title
        )

    levels = [floor + (1 - floor) * step / 4 for step in range(5)]
    return Chart(
        {name: [placed(*point) for point in points] for name, points in series.items()},
        [placed(x, floor, title) for x, title in x_ticks],
        [placed(0, y, f"{y:.0%}") for y in levels],
    )


def agreement_chart(runs: Sequence[Run]) -> Chart | None:
    """`runs` are one per version, oldest first."""
    series: dict[str, list[Point]] = {}
    places = [i / (len(runs) - 1) if len(runs) > 1 else 0.5 for i in range(len(runs))]
    for x, run in zip(places, runs, strict=True):
        for name, each in run.agreement.items():
            if each.of and (name in series or len(series) < 6):
                series.setdefault(name, []).append(
                    Point(x, each.agreed / each.of, f"{name}, {run.name}: {rate(each.agreed, each.of)}")
                )
    return (
        line_chart(series, [(x, short(run.version_id)) for x, run in zip(places, runs, strict=True)])
        if series
        else None
    )


def trade_off_chart(knob: Knob) -> Chart:
    low, high = knob.curve[0][0], knob.curve[-1][0]
    series = {
        name: [
            Point((point[0] - low) / (high - low), point[at], f"at {point[0]:g}: {point[at]:.1%}")
            for point in knob.curve
        ]
        for at, name in enumerate(knob.series, 1)
    }
    return line_chart(
        series,
        [
            (
                step / 4,
                f"{low + (high - low) * step / 4:.2g}"
                if high <= 1
                else f"{low + (high - low) * step / 4:.0f}",
            )
            for step in range(5)
        ],
    )


def shown_options(sides: Sequence[SideAnswer | None], expected: str | None) -> list[str]:
    """The same few options for both sides, so that their bars line up."""
    likeliest: dict[str, float] = {}
    for side in filter(None, sides):
        for name, p in side.odds.items():
            likeliest[name] = max(likeliest.get(name, 0), p + (name in (expected, side.answer)))
    kept = sorted(likeliest, key=likeliest.__getitem__, reverse=True)[:BARS_SHOWN]
    return [name for name in likeliest if name in kept]


def marked_words(before: str, after: str) -> tuple[list[tuple[str, bool]], list[tuple[str, bool]]]:
    """Each side as runs of text, with whether the other side lacks that run."""
    old, new = (re.findall(r"\s+|\S+", text) for text in (before, after))
    if len(old) + len(new) > _MAX_WORDS or (matcher := SequenceMatcher(str.isspace, old, new)).ratio() < 0.45:
        return [(before, False)], [(after, False)]
    steps = matcher.get_opcodes()
    return (
        [("".join(old[start:end]), step != "equal") for step, start, end, _, _ in steps],
        [("".join(new[start:end]), step != "equal") for step, _, _, start, end in steps],
    )
