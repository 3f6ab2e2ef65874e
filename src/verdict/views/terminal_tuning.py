"""A search's trade-off, plotted in the terminal."""

from verdict.comparison.tuning import Knob
from verdict.views import wording
from verdict.views.terminal import Lines, bold, dim, tinted

ROWS, COLUMNS = 9, 50
_MARKS = "●+o"


def knob_lines(knob: Knob) -> Lines:
    how = "the evaluation split" if knob.method == "split" else "five-fold cross-validation"
    title = bold(f"{knob.criterion}: {knob.name}")
    if knob.improves:
        yield f"{title} {knob.current:g} → {tinted(f'{knob.best:g}', 'better', bold=True)}"
    else:
        yield f"{title} stays at {knob.current:g}" + (
            f", since {knob.best:g} shows no sure gain" if knob.best != knob.current else ""
        )
    yield f"  {wording.held_out(knob)}, by {how}; {wording.p_value(knob.p_value)}"
    low, high = knob.curve[0][0], knob.curve[-1][0]
    columns = [knob.curve[round(at * (len(knob.curve) - 1) / (COLUMNS - 1))] for at in range(COLUMNS)]
    for row in reversed(range(ROWS)):
        marks = (
            next((_MARKS[i] for i, share in enumerate(point[1:]) if round(share * (ROWS - 1)) == row), " ")
            for point in columns
        )
        axis = f"{row / (ROWS - 1):.0%}" if row % 4 == 0 else ""
        yield f"  {dim(axis.rjust(4) + ' │')}{''.join(mark if mark in '● ' else dim(mark) for mark in marks)}".rstrip()
    ruler = ["─"] * COLUMNS
    for value, mark in ((knob.current, "┴"), (knob.best, "▲")):
        ruler[max(0, min(COLUMNS - 1, round((value - low) / (high - low) * (COLUMNS - 1))))] = mark
    yield f"       └{''.join(ruler)}"
    yield dim(f"        {f'{low:g}'.ljust(COLUMNS - 5)}{high:>5g}")
    yield dim(
        "  "
        + "  ".join(f"{mark} {name}" for mark, name in zip(_MARKS, knob.series, strict=False))
        + "  ┴ now  ▲ best"
    )
    yield ""
