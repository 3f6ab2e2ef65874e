"""Runs in the terminal."""

from collections.abc import Sequence

from verdict.comparison.runs import Run
from verdict.core.text import count, one_line, rate, short
from verdict.views import caveats, wording
from verdict.views.terminal import Lines, bold, dim, table, tinted, unchecked_lines


def run_lines(run: Run) -> Lines:
    if run.mock:
        yield tinted(wording.MOCK_WARNING, "warning", bold=True)
    yield f"{bold(run.run_id)}  {one_line(run.name)} ({short(run.version_id)})"
    yield dim(f"{caveats.cases(run, run.cases)} · {wording.models(run)}")
    yield from unchecked_lines([each.why for each in run.unchecked])
    if run.rescored_from and (age := caveats.age(min(run.answer_times.values(), default=None))):
        yield tinted(age, "warning")
    if not run.complete:
        yield tinted("This run did not finish. Repeat its command to resume it.", "warning")
    if run.errors:
        yield tinted(
            f"{run.errors:,} of {count(run.cases, 'case')} ended in an error. The first: {one_line(run.first_error or '')}",
            "error",
        )
    if run.needs_human:
        yield tinted(
            f"{run.needs_human:,} of {count(run.cases, 'case')} wait for a person: see `verdict tasks`.",
            "warning",
        )
    rows = [
        [
            name,
            f"{rate(each.agreed, each.of)} {'have full marks' if run.challenge_id else 'agree with the labels'}"
            if each.of
            else dim("no labelled case decided"),
        ]
        for name, each in run.agreement.items()
    ]
    if run.passed or run.failed:
        rows.append(["passed", rate(run.passed, run.passed + run.failed)])
    if run.by_human:
        rows.append(["by people", count(run.by_human, "answer")])
    rows += [
        [f"{name}, by people", f"{rate(each.agreed, each.of)} agree with the labels"]
        for name, each in run.people_agreement.items()
    ]
    if run.scored:
        rows.append(["mean total", wording.mean_total(run)])
    yield from ("", *table(rows), "")
    origin = f" · rescored from {short(run.rescored_from)}" if run.rescored_from else ""
    yield dim(f"{wording.spent(run.judge_calls, run.usage)} · {run.seconds:.1f} s{origin}")


def run_list_lines(runs: Sequence[Run]) -> Lines:
    rows = [
        [
            short(run.run_id),
            run.created_at[:16].replace("T", " "),
            one_line(run.name, 40),
            short(run.version_id),
            f"{run.cases:,}" if run.complete else "–",
            wording.agreement(run),
            ", ".join(wording.remarks(run)),
        ]
        for run in runs
    ]
    return table(rows, ["run", "when (UTC)", "of", "version", "cases", "agreement", ""], indent="")
