"""`eval`, `compare`, `check` and `run --models` in the terminal."""

from collections.abc import Callable, Mapping, Sequence

from verdict.comparison.agreement import CriterionCheck, LabelCheck, Share
from verdict.comparison.details import SideAnswer
from verdict.comparison.runs import Agreement, Run
from verdict.core.text import count, one_line, rate, short, spell
from verdict.rubrics.plan import Plan
from verdict.rubrics.readings import Verdict
from verdict.views import caveats, wording
from verdict.views.terminal import Lines, bold, dim, more, table, tinted, unchecked_lines, width

TextAt = Callable[[int], str]
"""A case's text by its position."""

_LISTED = 20
_MATRIX_SIDE = 8


def outcome(verdict: Verdict, plan: Plan) -> str:
    if verdict.passed is None:
        word = {"error": "error", "needs_human": "waiting for a person"}.get(
            verdict.status, "nothing to total"
        )
    else:
        word = ("pass" if verdict.passed else "fail") if plan.can_fail else ""
    parts = (
        tinted(word, word, bold=True),
        verdict.score is not None and f"total {spell(verdict.score)}",
        verdict.grade and one_line(verdict.grade),
    )
    return " · ".join(part for part in parts if part)


def verdict_lines(verdict: Verdict, plan: Plan, run: Run) -> Lines:
    yield from mock_lines(run)
    yield outcome(verdict, plan) or bold("Judged")
    yield from table(
        [
            item.id,
            one_line(SideAnswer(item.measure, reading).summary),
            dim(one_line(reading.text or "") if reading.value is not None else ""),
        ]
        for item, reading in zip(plan.items, verdict.readings, strict=True)
    )
    if verdict.status == "decided":
        yield from (tinted(f"  {one_line(reason)}", "warning") for reason in verdict.reasons)
    yield footer(run)


def mock_lines(*runs: Run) -> Lines:
    if any(run.mock for run in runs):
        yield tinted(wording.MOCK_WARNING, "warning", bold=True)


def footer(run: Run) -> str:
    return dim(
        f"{short(run.version_id)} · {wording.models(run)} · {wording.spent(run.judge_calls, run.usage)}"
    )


def ranking_lines(ranked: Sequence[tuple[int | None, str, Verdict]], plan: Plan, run: Run) -> Lines:
    yield from mock_lines(run)
    rows = [
        [str(rank or "–"), bold(one_line(name, 40)), outcome(verdict, plan)]
        + [
            one_line(SideAnswer(item.measure, each).answer, 24)
            for item, each in zip(plan.items, verdict.readings, strict=True)
        ]
        for rank, name, verdict in ranked
    ]
    yield from table(rows, ["#", "subject", "", *plan.positions], indent="")
    yield footer(run)


def check_lines(check: LabelCheck, run: Run, text_at: TextAt, *, everything: bool) -> Lines:
    yield from mock_lines(run)
    yield f"{bold(one_line(run.name))} against the labels of {caveats.cases(run, run.cases)}"
    yield from unchecked_lines([each.why for each in run.unchecked])
    if run.errors or run.needs_human:
        yield tinted(
            f"{run.errors:,} of {run.cases:,} ended in an error, and {run.needs_human:,} wait for a person.",
            "error",
        )
    for name, each in check.criteria.items():
        yield from ("", f"{bold(name)}  {' · '.join(_figures(each))}")
        if each.undecided:
            yield tinted(f"  {count(each.undecided, 'more labelled case')} undecided", "warning")
        if each.by_people.of:
            yield f"  people answered {each.by_people.of:,} of those, {each.by_people.agreed:,} as labelled"
        groups = [*each.splits.items(), *((f"tag {tag}", share) for tag, share in each.tags.items())]
        yield from table([one_line(group, 40), _share(share)] for group, share in groups)
        yield from _by_label(each, everything)
        yield from _confusion(each)
        bins = [
            [f"{b.low:.1f} to {b.high:.1f}", f"{b.mean_probability:.1%}", rate(b.agreed, b.of)]
            for b in each.calibration
        ]
        yield from table(bins, ["probability", "mean", "right"] if bins else ())
    shown = check.disagreements[: None if everything else _LISTED]
    if shown:
        yield from ("", bold(f"Disagreements ({len(check.disagreements):,})"))
    for row in shown:
        yield _case_line(row.id, text_at(row.position))
        yield f"    {row.criterion}: {tinted(one_line(row.answer), 'fail')}, labelled {one_line(row.expected)}"
    yield from more(len(check.disagreements) - len(shown))
    yield from ("", footer(run))


def _share(share: Share) -> str:
    interval = share.interval and dim(" {:.1%} to {:.1%}".format(*share.interval))
    return f"{rate(share.agreed, share.of)}{interval or ''}"


def _figures(check: CriterionCheck) -> Lines:
    yield _share(Share(check.agreed, check.of, check.interval))
    named = {"kappa": check.kappa, "mean error": check.mean_error, "rank correlation": check.rank_correlation}
    if check.metric != "agreement":
        named[one_line(check.metric, 60)] = check.figure
    yield from (f"{name} {figure:.2f}" for name, figure in named.items() if figure is not None)


def _by_label(check: CriterionCheck, everything: bool) -> Lines:
    listed = list(check.labels.items())
    if len(listed) > _MATRIX_SIDE and not everything:
        listed.sort(
            key=lambda entry: entry[1].recall.agreed / entry[1].recall.of if entry[1].recall.of else 1
        )
        del listed[_MATRIX_SIDE:]
    rows = [[one_line(label, 36), _share(each.precision), _share(each.recall)] for label, each in listed]
    yield from table(rows, ["label", "precision, 95% interval", "recall, 95% interval"] if rows else ())
    yield from more(len(check.labels) - len(listed))


def _confusion(check: CriterionCheck) -> Lines:
    matrix = check.confusion
    names = list(dict.fromkeys([*matrix, *(answer for row in matrix.values() for answer in row)]))
    if len(names) > _MATRIX_SIDE:
        cells = [
            (cases, label, answer)
            for label, row in matrix.items()
            for answer, cases in row.items()
            if answer != label
        ]
        rows = [
            [one_line(label, 40), one_line(answer, 40), str(cases)]
            for cases, label, answer in sorted(cells, reverse=True)
        ]
        return table(rows[:_MATRIX_SIDE], ["labelled", "most often taken for", "cases"])
    room = max(4, (width() - 40) // max(1, len(names)) - 2)
    rows = [
        [one_line(label, 36), *(str(row.get(name, "·")) for name in names)] for label, row in matrix.items()
    ]
    return table(rows, ["label ↓ answer →", *(one_line(name, room) for name in names)])


def models_lines(
    runs: Sequence[Run], disagreements: Sequence[tuple[str, str, Mapping[str, str], int]], text_at: TextAt
) -> Lines:
    yield from mock_lines(*runs)
    agreements = {name: [run.agreement.get(name, Agreement()) for run in runs] for name in runs[0].agreement}
    rows = [
        ["errors", *(f"{run.errors:,} of {run.cases:,}" for run in runs)],
        *([name, *(rate(each.agreed, each.of) for each in row)] for name, row in agreements.items()),
        ["model", *map(wording.models, runs)],
        ["calls", *(f"{run.judge_calls:,}" for run in runs)],
        [
            "cost",
            *("no price known" if run.usage.cost is None else wording.money(run.usage.cost) for run in runs),
        ],
        ["run", *(short(run.run_id) for run in runs)],
    ]
    yield from table(rows, ["", *(one_line(run.model_override or "") for run in runs)], indent="")
    yield from ("", bold(f"The models disagree on {count(len(disagreements), 'answer')}"))
    for case_id, criterion, answers, position in disagreements[:_LISTED]:
        yield _case_line(case_id, text_at(position))
        said = ", ".join(f"{model} says {answer}" for model, answer in answers.items())
        yield f"    {criterion}: {one_line(said, 400)}"
    yield from more(len(disagreements) - _LISTED, "--json")


def _case_line(case_id: str, text: str) -> str:
    shown = one_line(case_id, 40)
    return f"  {dim(shown)}  {one_line(text, width() - len(shown) - 4)}"
