"""What a reader must know besides the headline numbers, in the sentences that every view shares."""

from collections.abc import Iterator
from datetime import UTC, datetime

from verdict.comparison.diff import CriterionDiff, Diff, OptionShift, SplitDiff, Yardstick
from verdict.comparison.runs import Run
from verdict.core.text import count, one_line
from verdict.views.wording import p_value

_NAMED = 20


def unchecked(diff: Diff) -> list[str]:
    found = [each.why for each in diff.unchecked]
    earlier = (each.why for one in diff.comparisons[1:] for each in one.unchecked)
    return found + [f"by the base's yardstick, {why}" for why in earlier if why not in found]


def accepted(diff: Diff) -> list[str]:
    return list(dict.fromkeys(why for one in diff.comparisons for why in one.accepted))


def cases(run: Run, size: int) -> str:
    selection = f" ({one_line(run.selection or 'filtered')})" if run.filtered and not run.watched else ""
    fields = f", judging {one_line(', '.join(run.fields))}" if run.fields else ""
    return f"{count(size, 'case')} from {one_line(run.dataset)}{selection}{fields}"


def age(answered_at: str | None) -> str | None:
    if answered_at is None:
        return None
    days = (datetime.now(UTC) - datetime.fromisoformat(answered_at)).days
    oldest = f"{count(days, 'day')} old" if days > 0 else "less than a day old"
    return f"Stored answers were read again, with no call to vouch for them. The oldest is {oldest}."


def edits(yardstick: Yardstick) -> Iterator[tuple[str, list[str]]]:
    """What an edit did to the yardstick, each with the ids or paths concerned."""
    for verb, names in (("deletes", yardstick.removed), ("relabels or rewrites", yardstick.rewritten)):
        if names:
            yield (
                f"This change {verb} {count(len(names), 'case')}",
                names[:_NAMED] + ["…"] * (len(names) > _NAMED),
            )
    if paths := yardstick.evaluator_changes:
        yield "This change edits the evaluator", paths[:_NAMED] + ["…"] * (len(paths) > _NAMED)
    if yardstick.conditions_changed:
        yield "This change edits the challenge's settings or its program", []


def details(each: CriterionDiff) -> list[tuple[str, str]]:
    """The lines under a criterion, each with its tone."""
    lines = []
    if each.figures:
        lines.append((f"{each.metric} {_figures(each.figures)}, which is what the test is of", ""))
    for fall in each.fallen_labels:
        recall = f"{fall.base_right:,}/{fall.of:,} → {fall.head_right:,}/{fall.of:,}"
        lines.append((f"the recall of {fall.label} fell: {recall}, {p_value(fall.p_value)}", "worse"))
    if each.balance_fell:
        lines.append(("balanced accuracy fell, so no gain here counts", "worse"))
    if each.yes:
        lines.append((_precision_and_recall(each.yes), ""))
    lines += [(f"{name}: {_split(split)}", split.reading) for name, split in each.splits.items()]
    if each.by_people:
        people = each.by_people
        lines.append(
            (f"people answered {people.of:,} more, {people.agreed:,} as labelled; no figure counts those", "")
        )
    return [(one_line(text), tone) for text, tone in lines]


def _figures(sides: tuple[float, float]) -> str:
    return "{:.3g} → {:.3g}".format(*sides)


def _precision_and_recall(shift: OptionShift) -> str:
    precision = "{}/{} → {}/{}".format(*shift.base_precision, *shift.head_precision)
    recall = "{}/{} → {}/{}".format(*shift.base_recall, *shift.head_recall)
    return f"{shift.option}: precision {precision}, recall {recall}"


def _split(split: SplitDiff) -> str:
    agreement = f"{split.base_agreed:,}/{split.of:,} → {split.head_agreed:,}/{split.of:,}"
    figures = split.figures and f"({_figures(split.figures)})"
    return ", ".join(
        filter(None, [" ".join(filter(None, [agreement, figures])), p_value(split.p_value), split.reading])
    )
