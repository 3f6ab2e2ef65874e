"""A diff or a run as Markdown, safe to post: what users wrote appears only inside code spans."""

import re
from collections.abc import Iterable, Iterator, Sequence

from verdict.comparison.decision import Decision
from verdict.comparison.details import CaseDetail, Review
from verdict.comparison.diff import Diff
from verdict.comparison.runs import Run
from verdict.core.text import count, one_line, rate, short
from verdict.views import caveats, wording

COMMENT_LIMIT = 60_000
"""Bytes. GitHub takes 65,536 characters."""

_ICONS = {
    "better": "🟢",
    "worse": "🔴",
    "unclear": "⚪",
    "promote": "🟢",
    "reject": "🔴",
    "manual_review": "🟡",
    "warning": "🟡",
}
_CHANGES_SHOWN = 20
_CRITERIA_SHOWN = 60


def code(text: str, width: int = 200, *, exactly: bool = False) -> str:
    """`exactly` is for a command, which must still work when it is copied."""
    # The zero-width space also stops a mention or a tag wherever the span is not rendered as one.
    flat = one_line(text, width)
    flat = (flat if exactly else re.sub(r"([@<])(?=\S)", "\\1\u200b", flat)).replace("##[", "##\u200b[")
    fence = "`" * (1 + max(map(len, re.findall("`+", flat)), default=0))
    return f"{fence} {flat} {fence}" if "`" in flat or not flat else f"`{flat}`"


def diff_markdown(review: Review, remarks: Sequence[str] = (), limit: int = COMMENT_LIMIT) -> str:
    """The totals always, then the worst cases for as long as they fit. `remarks` are Markdown already."""
    diff = review.diff
    lines = [*_headline(diff, remarks), *_numbers(diff), *_changes(diff)]
    footer = f"\n<sub>{wording.spent(diff.judge_calls, diff.usage)} · {code(wording.models(diff.base, diff.head))}</sub>\n"
    earlier = []
    if review.earlier:
        earlier = [
            f"\n### By the base's yardstick: {wording.reading(review.earlier.diff)}",
            *_numbers(review.earlier.diff),
        ]
        earlier += _cases(review.earlier, (limit - _size([*lines, *earlier, footer])) // 2)
    return "\n".join([*lines, *_cases(review, limit - _size([*lines, *earlier, footer])), *earlier, footer])


def _size(lines: list[str]) -> int:
    return len("\n".join(lines).encode()) + 300


def _cases(review: Review, room: int) -> Iterator[str]:
    diff = review.diff
    notable = wording.worst_first(case for case in diff.cases if case.class_ != "kept")
    shown, section = 0, None
    for case in notable:
        block = "\n".join(_case(review.detail(case)))
        if case.class_ != section:
            block = (
                f"\n#### {wording.class_title(diff, case.class_)} ({diff.counts[case.class_]:,})\n\n{block}"
            )
        room -= len(block.encode()) + 1
        # Fixed and changed cases are good to sample, and tiring to scroll.
        if room < 0 or (case.class_ == "fixed" and shown - (len(notable) - diff.counts["fixed"]) >= 10):
            break
        yield block
        shown, section = shown + 1, case.class_
    if shown < len(notable):
        yield f"\n{count(len(notable) - shown, 'more case')} left out. `verdict diff --all` lists them."


def run_markdown(run: Run, title: str, remarks: Sequence[str] = ()) -> str:
    errors = run.errors and f"**{run.errors:,} of {count(run.cases, 'case')} ended in an error.**"
    lines = [f"### {title}", *_quotes([run.mock and wording.MOCK_WARNING, errors, *remarks])]
    lines += _listed("Unchecked", [each.why for each in run.unchecked])
    lines += ["", f"{code(run.name)} ({short(run.version_id)}) on {code(caveats.cases(run, run.cases))}", ""]
    rows = [f"| `{name}` | {rate(each.agreed, each.of)} |" for name, each in run.agreement.items() if each.of]
    if rows:
        lines += ["| Criterion | Agreement |", "| --- | --- |", *rows[:_CRITERIA_SHOWN]]
    return "\n".join(
        [
            *lines,
            "",
            f"<sub>{wording.spent(run.judge_calls, run.usage)} · {code(wording.models(run))}</sub>",
            "",
        ]
    )


def _quotes(remarks: Iterable[object]) -> list[str]:
    return [f"\n> {remark}" for remark in remarks if remark]


def _listed(title: str, whys: Sequence[str]) -> list[str]:
    items = [f"- {code(why.replace('`', ''), 400)}" for why in whys[:_CHANGES_SHOWN]]
    return [f"\n**{title} ({len(whys):,})**\n", *items] if whys else []


def _headline(diff: Diff, remarks: Sequence[str]) -> Iterator[str]:
    yield f"### {_ICONS[wording.tone(diff)]} {wording.kind(diff)}: {wording.reading(diff)}"
    edits = [
        ": ".join(filter(None, [f"⚠️ {what}", ", ".join(code(name, 60) for name in names)]))
        for what, names in (caveats.edits(diff.yardstick) if diff.yardstick else ())
    ]
    notes = [code(note, 400) for note in (*wording.structure(diff), *diff.notes)]
    if diff.head.filtered:
        notes.append(f"Only {code(caveats.cases(diff.head, len(diff.cases)))}.")
    yield from _quotes(
        [
            diff.mock and wording.MOCK_WARNING,
            *remarks,
            wording.undecided(diff),
            caveats.age(diff.answers_from),
            *edits,
            *notes,
        ]
    )
    yield from _listed("Unchecked", caveats.unchecked(diff))
    yield from _listed("Accepted in verdict.lock", caveats.accepted(diff))


def _numbers(diff: Diff) -> Iterator[str]:
    yield from _quotes(wording.remarks_on_method(diff))
    counts = [
        f"{number:,} {wording.CLASS_NAMES[name]}"
        for name, number in diff.counts.items()
        if number or name in ("fixed", "regressed")
    ]
    yield f"\n**{counts[0]} · {counts[1]}**{''.join(f' · {each}' for each in counts[2:])}, of {count(len(diff.cases), 'case')}"
    yield "\n" + " → ".join(f"{code(run.name)} ({short(run.version_id)})" for run in (diff.base, diff.head))
    yield from _decision(diff.decision) if diff.decision else _criteria(diff)


def _criteria(diff: Diff) -> Iterator[str]:
    yield "\n| Criterion | Before | After | Change (95% interval) | Reading |\n| --- | --- | --- | --- | --- |"
    worst = sorted(
        diff.criteria.items(), key=lambda entry: (entry[1].reading != "worse", -entry[1].regressed)
    )
    for name, each in worst[:_CRITERIA_SHOWN]:
        if each.of and diff.stopped_early:
            yield f"| `{name}` | | | {wording.moves(each)} | {each.reading} {wording.p_value(each.p_value)} |"
        elif each.of:
            reading = "; ".join(
                filter(None, [f"{each.reading}, {wording.p_value(each.p_value)}", wording.decided(each)])
            )
            change = f"{wording.points(each)} ({wording.interval(each)})"
            yield f"| `{name}` | {each.base_agreed:,}/{each.of:,} | {each.head_agreed:,}/{each.of:,} | {change} | {reading} |"
        else:
            yield f"| `{name}` | | | {count(each.changed, 'verdict')} changed | {wording.decided(each) or 'unlabelled'} |"
    if len(worst) > _CRITERIA_SHOWN:
        yield f"| and {len(worst) - _CRITERIA_SHOWN:,} more | | | | |"
    details = [f"- `{name}`: {code(text)}" for name, each in worst for text, _ in caveats.details(each)]
    yield from ["", *details[:_CRITERIA_SHOWN]] if details else ()
    if diff.shows_totals:
        yield f"\nMean total: {wording.mean_total(diff.base)} → {wording.mean_total(diff.head)}"


def _decision(decision: Decision) -> Iterator[str]:
    # What was unchecked may hold a provider's words.
    is_ours = decision.reasons[:1] != ["evidence_incomplete"]
    yield f"\n{decision.why if is_ours else code(decision.why.replace('`', ''), 600)}"
    yield "".join(f"\n- `{reason}`: {meaning}" for reason, meaning in wording.reasons(decision))
    yield "\n| | Baseline → candidate |\n| --- | --- |"
    yield from (f"| `{title}` | {value} |" for title, value in wording.figures(decision))


def _changes(diff: Diff) -> Iterator[str]:
    if diff.changes:
        yield f"\n<details><summary>What changed ({len(diff.changes):,})</summary>\n"
        for change in diff.changes[:_CHANGES_SHOWN]:
            before, after = (code(wording.whole(side)) for side in (change.before, change.after))
            yield f"- {code(change.path, 100)} ({change.part}): {before} → {after}"
        yield "\n</details>"


def _case(detail: CaseDetail) -> Iterator[str]:
    yield f"- {code(detail.case.id, 60)} {code(detail.text, 300)}"
    for title, outputs in zip(("before", "after"), detail.outputs or (), strict=False):
        for at, output in enumerate(outputs):
            yield f"  - {title}: {code(wording.output(output), 120 if at else 400)}"
    if detail.remark:
        yield f"  - {code(detail.remark)}"
    for each in detail.notable_rows[:10]:
        before, after = (code(side.summary, 120) if side else "none" for side in (each.base, each.head))
        remarks = [each.expected and f"expected {code(each.expected, 60)}", each.row.excused]
        yield ", ".join([f"  - {code(each.title, 120)}: {before} → {after}", *filter(None, remarks)])
