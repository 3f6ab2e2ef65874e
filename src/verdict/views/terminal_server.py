"""What a server says, in the terminal."""

from collections.abc import Iterable

from verdict.core.text import count, one_line, printable, short, spell
from verdict.rubrics.versions import render
from verdict.skills.bundle import Skill, as_bytes
from verdict.skills.versions import decode_version
from verdict.views import wording
from verdict.views.terminal import Lines, bold, change_lines, dim, table, tinted
from verdict.wire.environments import MovePreview, PointerChange
from verdict.wire.hub import Card


def plain_table(rows: Iterable[Iterable[object]], *header: str) -> Lines:
    """Every cell is made printable, since it comes from another machine."""
    return table(
        [[one_line("" if cell is None else str(cell)) for cell in row] for row in rows], header, indent=""
    )


def move_lines(move: MovePreview) -> Lines:
    if move.from_ == move.to:
        yield one_line(f"{move.name}: already at {move.to}")
        return
    yield bold(one_line(f"{move.name}: {move.from_ or '(unset)'} → {move.to}"))
    yield from change_lines(move.changes, 12)
    if move.before:
        yield f"  {dim('now: ')} {one_line(wording.reported(move.before), 400)}"
    if move.after:
        yield f"  {dim('next:')} {one_line(wording.reported(move.after), 400)}"
    elif move.to.startswith("rv_"):
        yield tinted("  warning: nobody has reported a run of this version.", "warning")


def history_lines(changes: Iterable[PointerChange]) -> Lines:
    rows = (
        [
            each.at[:19],
            each.environment,
            each.name,
            each.kind + " (override)" * each.override,
            f"{short(each.from_ or '(unset)')} → {short(each.to or '(unset)')}",
            each.actor,
            each.note,
        ]
        for each in changes
    )
    return plain_table(rows, "when (UTC)", "environment", "name", "change", "from → to", "who", "why")


def card_lines(card: Card) -> Lines:
    """All of it, uncut: this is what the user agrees to make public."""
    version = decode_version(card.version_id, card.document)
    yield bold(one_line(f"This would be public as hub:{card.ref}, under {card.license}"))
    if card.parent:
        yield one_line(f"Forked from hub:{card.parent}")
    for name, content in (
        version.files if isinstance(version, Skill) else {"The rubric": render(version.rubric)}
    ).items():
        yield from ("", bold(name))
        yield (
            _indented(content)
            if isinstance(content, str)
            else f"  ({count(len(as_bytes(content)), 'byte')}, not text)"
        )
    if card.cases:
        yield from ("", bold(count(len(card.cases), "public case")))
    for case in card.cases:
        yield one_line(f"{case.id}: {', '.join(map(spell, case.expected.values())) or 'unlabelled'}")
        yield from (
            _indented(wording.whole(each.data if each.text is None else each.text)) for each in case.inputs
        )
    if card.numbers:
        yield from (
            "",
            bold("Numbers"),
            *(f"  {one_line(wording.card_numbers(each), 400)}" for each in card.numbers),
        )


def _indented(text: str) -> str:
    return "\n".join(f"  {line}" for line in printable(text).splitlines())
