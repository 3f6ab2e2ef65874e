"""Lines for a terminal. Colour is added here and stripped by click where the output is not a terminal."""

import shutil
from collections.abc import Iterable, Iterator, Sequence

from click import style, unstyle

from verdict.core.text import one_line
from verdict.rubrics.changes import Change
from verdict.views import wording

Lines = Iterator[str]

_COLOURS = {
    **dict.fromkeys(("better", "fixed", "promote", "improved", "pass"), "green"),
    **dict.fromkeys(("worse", "regressed", "reject", "error", "fail", "below_threshold"), "red"),
    **dict.fromkeys(("missing", "asked_human", "near_boundary", "manual_review", "warning"), "yellow"),
    "changed": "cyan",
}


def width() -> int:
    return max(60, min(160, shutil.get_terminal_size((110, 40)).columns))


def tinted(text: str, meaning: str, *, bold: bool = False) -> str:
    return style(text, fg=_COLOURS.get(meaning), bold=bold or None) if text else text


def bold(text: str) -> str:
    return style(text, bold=True)


def dim(text: str) -> str:
    return style(text, dim=True) if text else text


def table(rows: Iterable[Sequence[str]], header: Sequence[str] = (), indent: str = "  ") -> Lines:
    """Aligned columns. The cells must already be printable."""
    listed = [list(map(dim, header)), *rows] if header else list(rows)
    columns = range(max(map(len, listed), default=0))
    # A row's last cell may run on, so it widens no column.
    widths = [
        max((len(unstyle(row[at])) for row in listed if at < len(row) - 1), default=0) for at in columns
    ]
    for row in listed:
        cells = (cell + " " * (size - len(unstyle(cell))) for cell, size in zip(row, widths, strict=False))
        yield (indent + "  ".join(cells)).rstrip()


def unchecked_lines(whys: Sequence[str], title: str = "Unchecked", meaning: str = "error") -> Lines:
    if whys:
        yield tinted(f"{title} ({len(whys):,})", meaning, bold=True)
        yield from (tinted(f"  {one_line(why, 400)}", meaning) for why in whys)


def more(hidden: int, how: str = "--all") -> Lines:
    if hidden > 0:
        yield dim(f"  … and {hidden:,} more ({how})")


def change_lines(changes: Sequence[Change], limit: int | None = None) -> Lines:
    for change in changes[:limit]:
        title = f"  {one_line(change.path)} {dim(f'({change.part})')}"
        room = width() - 6 if limit else 100_000
        before, after = wording.value(change.before, room), wording.value(change.after, room)
        if len(unstyle(title)) + len(before) + len(after) + 5 <= width():
            yield f"{title}  {before} → {after}"
        else:
            yield from (title, tinted(f"    - {before}", "regressed"), tinted(f"    + {after}", "fixed"))
    yield from more(len(changes) - len(changes[:limit]))
