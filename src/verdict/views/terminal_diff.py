"""A diff in the terminal: the reading first, then the edit, then the cases that it broke."""

from collections.abc import Iterable
from itertools import groupby, islice, zip_longest
from textwrap import wrap

from verdict.comparison.decision import Decision
from verdict.comparison.details import CaseDetail, Output, Review, RowDetail
from verdict.comparison.diff import CaseDiff, Diff
from verdict.core.text import count, one_line, printable, short
from verdict.views import caveats, wording
from verdict.views.terminal import Lines, bold, change_lines, dim, more, table, tinted, unchecked_lines, width

_SHOWN = {"regressed": 6, "error": 2, "missing": 2, "asked_human": 2, "changed": 3, "fixed": 2, "kept": 0}
_CHANGES_SHOWN = 2
_CRITERIA_SHOWN = 8
_OPTIONS_SHOWN = 3


def diff_lines(review: Review, *, everything: bool = False) -> Lines:
    diff = review.diff
    yield from _headline(diff)
    yield from _numbers(diff, everything)
    if diff.changes:
        yield from ("", bold(f"What changed ({len(diff.changes):,})"))
        yield from change_lines(diff.changes, None if everything else _CHANGES_SHOWN)
    yield from _cases(review, everything)
    yield from _options(diff, everything)
    if earlier := review.earlier:
        yield from ("", bold(f"By the base's yardstick: {wording.reading(earlier.diff)}"))
        yield from _numbers(earlier.diff, everything)
        yield from _cases(earlier, everything)
    yield ""
    spent = wording.spent(diff.judge_calls, diff.usage, "model call" if diff.decision else "judge call")
    yield dim(f"{spent} · {short(diff.base.run_id)} → {short(diff.head.run_id)}")


def _numbers(diff: Diff, everything: bool) -> Lines:
    yield ""
    yield from decision_lines(diff.decision) if diff.decision else _criteria(diff, everything)
    yield ""
    yield "  " + " · ".join(
        tinted(f"{number:,} {wording.CLASS_NAMES[name]}", name if number else "", bold=name == "regressed")
        for name, number in diff.counts.items()
        if number or name in ("fixed", "regressed")
    )
    yield from (
        f"  {line}" for remark in wording.remarks_on_method(diff) for line in wrap(remark, width() - 2)
    )


def _headline(diff: Diff) -> Lines:
    if diff.mock:
        yield tinted(wording.MOCK_WARNING, "warning", bold=True)
    yield f"{bold(wording.kind(diff) + ':')} {tinted(wording.reading(diff), wording.tone(diff), bold=True)}"
    yield dim(" → ".join(f"{one_line(run.name)} ({short(run.version_id)})" for run in (diff.base, diff.head)))
    yield dim(f"{caveats.cases(diff.head, len(diff.cases))} · {wording.models(diff.base, diff.head)}")
    yield from unchecked_lines(caveats.unchecked(diff))
    yield from unchecked_lines(caveats.accepted(diff), "Accepted in verdict.lock", "warning")
    edits = [
        ": ".join(filter(None, [what, ", ".join(names)]))
        for what, names in (caveats.edits(diff.yardstick) if diff.yardstick else ())
    ]
    for remark in filter(
        None,
        (
            wording.undecided(diff),
            caveats.age(diff.answers_from),
            *edits,
            *wording.structure(diff),
            *diff.notes,
        ),
    ):
        yield from (tinted(line, "warning") for line in wrap(printable(remark), width()))


def _criteria(diff: Diff, everything: bool) -> Lines:
    rows = []
    listed = list(diff.criteria.items())
    if len(listed) > _CRITERIA_SHOWN and not everything:
        listed.sort(
            key=lambda entry: (
                entry[1].reading != "worse",
                -entry[1].regressed,
                -entry[1].fixed - entry[1].changed,
            )
        )
        del listed[_CRITERIA_SHOWN:]
    for name, each in listed:
        if each.of and diff.stopped_early:
            rows.append(
                [
                    name,
                    bold(wording.moves(each)),
                    wording.p_value(each.p_value),
                    tinted(each.reading, each.reading),
                ]
            )
        elif each.of:
            agreement = f"{each.base_agreed:,}/{each.of:,} → {each.head_agreed:,}/{each.of:,}"
            figures = [wording.points(each), wording.interval(each), wording.p_value(each.p_value)]
            rows.append(
                [
                    name,
                    bold(agreement),
                    *figures,
                    f"{tinted(each.reading, each.reading)}  {dim(wording.decided(each))}",
                ]
            )
        else:
            rows.append(
                [
                    name,
                    dim(f"{wording.decided(each) or 'unlabelled'}; {count(each.changed, 'verdict')} changed"),
                ]
            )
    is_labelled = any(each.interval for each in diff.criteria.values())
    lines = table(rows, ["", "agreement", "change", "95% interval", "", ""] if is_labelled else ())
    yield from islice(lines, is_labelled)
    for line, (_, each) in zip(lines, listed, strict=True):
        yield line
        yield from (
            f"    {tinted(text, tone) if tone == 'worse' else dim(text)}"
            for text, tone in caveats.details(each)
        )
    yield from more(len(diff.criteria) - len(listed))
    if diff.shows_totals:
        yield f"  mean total: {wording.mean_total(diff.base)} → {wording.mean_total(diff.head)}"


def _cases(review: Review, everything: bool) -> Lines:
    notable = (case for case in review.diff.cases if case.class_ != "kept" or case.near_boundary)
    for name, group in groupby(wording.worst_first(notable), key=lambda case: case.class_):
        cases: list[CaseDiff] = list(group)
        shown = cases if everything else cases[: _SHOWN[name]]
        if shown:
            title = wording.class_title(review.diff, "near_boundary" if name == "kept" else name)
            yield from ("", tinted(f"{title} ({len(cases):,})", name, bold=True))
            for case in shown:
                yield from _case(review.detail(case), everything)
            yield from more(len(cases) - len(shown))


def _case(detail: CaseDetail, everything: bool) -> Lines:
    case_id = one_line(detail.case.id, 40)
    yield f"  {dim(case_id)}  {one_line(detail.text, 2000 if everything else width() - len(case_id) - 4)}"
    for at, outputs in enumerate(zip_longest(*detail.outputs or ())):
        yield from _side_by_side(outputs, None if everything else 1 if at else 3)
    if detail.remark:
        yield f"    {one_line(detail.remark)}"
    for each in detail.notable_rows[: None if everything else 3]:
        yield f"    {_row(each, detail.diff)}"


def _side_by_side(outputs: Iterable[Output | None], limit: int | None) -> Lines:
    room = (width() - 7) // 2
    columns = [
        wrap(one_line(wording.output(each), 4000), room, max_lines=limit, placeholder=" …") if each else []
        for each in outputs
    ]
    for left, right in zip_longest(*columns, fillvalue=""):
        yield f"    {left.ljust(room)} {dim('│')} {right}".rstrip()


def decision_lines(decision: Decision) -> Lines:
    if decision.why:
        yield from (
            *wrap(one_line(decision.why, 400), width(), initial_indent="  ", subsequent_indent="  "),
            "",
        )
    yield from table(
        [tinted(one_line(reason), decision.decision), meaning]
        for reason, meaning in wording.reasons(decision)
    )
    if decision.reasons:
        yield ""
    yield from table([dim(one_line(title)), value] for title, value in wording.figures(decision))


def _row(detail: RowDetail, case: CaseDiff) -> str:
    before, after = (one_line(side.summary, 120) if side else "none" for side in (detail.base, detail.head))
    is_obvious = detail.row.class_ in ("regressed", "fixed") and detail.row.expected in (
        detail.row.base,
        detail.row.head,
    )
    remarks = [
        detail.row.class_ != case.class_ and wording.CLASS_NAMES[detail.row.class_],
        detail.expected and not is_obvious and f"expected {one_line(detail.expected, 60)}",
        detail.row.excused,
    ]
    remark = ", ".join(each for each in remarks if each)
    return f"{one_line(detail.title, 120)}: {before} → {tinted(after, detail.row.class_)}{dim(f'  ({remark})') if remark else ''}"


def _options(diff: Diff, everything: bool) -> Lines:
    rows = [
        [
            one_line(f"{name}: {shift.option}", 50),
            "{}/{} → {}/{}".format(*shift.base_precision, *shift.head_precision),
            "{}/{} → {}/{}".format(*shift.base_recall, *shift.head_recall),
        ]
        for name, each in diff.criteria.items()
        for shift in each.options
    ]
    if rows:
        yield from ("", bold("Options that moved most"))
        yield from table(rows if everything else rows[:_OPTIONS_SHOWN], ["", "precision", "recall"])
