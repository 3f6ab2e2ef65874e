"""What a protected environment asks of a version."""

import shlex
from collections.abc import Iterator
from typing import NamedTuple

import msgspec

from verdict.core.ids import timestamp
from verdict.server.calls import Call, Row
from verdict.server.environments.tables import changes, yardsticks
from verdict.server.governance.tables import releases
from verdict.server.versions.reports import reports_of
from verdict.skills.versions import kind_of
from verdict.wire.environments import CaseFileRecord
from verdict.wire.reports import Report

LEAST_SHARE = 0.95
"""Of the labelled cases that admitted the running version."""


class Admission(NamedTuple):
    refusal: str | None
    """Why the version may not run there, with the command that would mend that."""
    record: CaseFileRecord | None = None
    """What the version after it will be held to."""


def weigh_evidence(call: Call, environment: Row, name: str, version_id: str) -> Admission:
    if kind_of(version_id) == "skill":
        return Admission(_missing_release(call, version_id))
    if (running := last_version(call, environment, name)) is None:
        return _first_run(call, environment, name, version_id)
    record = record_for(call, environment, name, running)
    if running == version_id:
        return Admission(None, record)
    whole = list(filter(_counts, reports_of(call, environment.project, version_id, running)))
    latest = _latest_by_file(whole)
    command = f"verdict diff --base {name}@{running} --head {name}@{version_id} -d {{}} --report"
    for file, report in latest.items():
        if flaw := next(_flaws(report), None):
            return Admission(
                f"The latest comparison on {file} {flaw}. Run: {command.format(shlex.quote(file))}", record
            )
    # A report that did not look back cannot overturn one that did.
    for file, report in _latest_by_file([each for each in whole if _findings(each) is not None]).items():
        if _findings(report):
            again = f"{command.format(shlex.quote(file))} --yardstick COMMIT --accept"
            return Admission(
                f"It failed on {file} as an earlier commit had it. If that is meant, run: {again}", record
            )
    if not latest or (record and record.case_file not in latest):
        file = (
            f"on {record.case_file}, which admitted that" if record else "on a whole file of labelled cases"
        )
        again = command.format(shlex.quote(record.case_file) if record else "CASES")
        return Admission(
            f"It needs a comparison with what it runs {file}, and none was reported. Run: {again}", record
        )
    # With no record, a file that has shrunk since this pair was first compared on it is as thin.
    held_to = record or record_of(call, max(whole, key=_size))
    report = latest.get(held_to.case_file) or max(latest.values(), key=_size)
    if thin := next(_shortfalls(report, held_to), None):
        rename = f"verdict env cases {name} {shlex.quote(held_to.case_file)} --env {environment.name}"
        return Admission(f"{thin}. Restore them and report again, or have an admin run: {rename}", record)
    return Admission(None, record_of(call, report))


def last_version(call: Call, environment: Row, name: str) -> str | None:
    """By the environment's name, so that unsetting a rubric or remaking the environment forgets nothing."""
    last = call.first(
        changes,
        changes.c.to_id.is_not(None),
        project=environment.project,
        environment_name=environment.name,
        name=name,
    )
    return last.to_id if last else None


def record_for(call: Call, environment: Row, name: str, version_id: str) -> CaseFileRecord | None:
    row = call.first(
        yardsticks,
        project=environment.project,
        environment_name=environment.name,
        name=name,
        version_id=version_id,
    )
    return msgspec.json.decode(row.body, type=CaseFileRecord) if row else None


def keep_record(call: Call, environment: Row, name: str, version_id: str, record: CaseFileRecord) -> None:
    call.record(
        yardsticks,
        record,
        project=environment.project,
        environment_name=environment.name,
        name=name,
        version_id=version_id,
    )


def record_of(call: Call, report: Report) -> CaseFileRecord:
    return CaseFileRecord(report.run.case_file, _labelled(report), call.caller.actor, timestamp())


def _missing_release(call: Call, version_id: str) -> str | None:
    is_about_it = (releases.c.version_id == version_id) | (
        (releases.c.action == "rollback") & (releases.c.replaced_id == version_id)
    )
    if (release := call.first(releases, is_about_it)) and release.version_id == version_id:
        return None
    state = "was rolled back" if release else "has no release"
    return f"{version_id} {state}. Run: verdict skill test DIR --challenge NAME, then verdict release create DECISION"


def _first_run(call: Call, environment: Row, name: str, version_id: str) -> Admission:
    reported = reports_of(call, environment.project, version_id)
    runs = [msgspec.structs.replace(each, comparison=None) for each in reported if not each.run.filtered]
    latest = _latest_by_file(runs)
    command = f"verdict run -r {name}@{version_id} -d {{}} --report"
    for file, report in latest.items():
        if flaw := next(_flaws(report), None):
            return Admission(f"The latest run on {file} {flaw}. Run: {command.format(shlex.quote(file))}")
    if not latest:
        return Admission(
            f"No run of {version_id} on a whole case file was reported. Run: {command.format('CASES')}"
        )
    largest = max(latest.values(), key=_size)
    return Admission(None, record_of(call, largest) if _size(largest) else None)


def _latest_by_file(reports: list[Report]) -> dict[str, Report]:
    latest: dict[str, Report] = {}
    for report in reports:
        # Release 0.1 knew a file by its name alone.
        if (older := latest.get(report.run.dataset)) and older.run.coverage is None:
            del latest[report.run.dataset]
        latest[report.run.case_file] = report
    return latest


def _counts(report: Report) -> bool:
    """A comparison on some of a file's cases, or on a file without labels, neither admits nor blocks."""
    assert report.comparison
    runs = report.run, report.comparison.base
    is_labelled = any(run.coverage is None or run.coverage.rows for run in runs)
    return is_labelled and not any(run.filtered for run in runs)


def _findings(report: Report) -> int | None:
    return report.comparison.yardstick_findings if report.comparison else None


def _flaws(report: Report) -> Iterator[str]:
    run, comparison = report.run, report.comparison
    if (comparison or run).coverage is None:
        yield "was reported by an older Verdict, which did not say what was unchecked"
    yield from (f"left something unchecked: {each.why}" for each in report.unchecked)
    if run.errors == run.cases:
        yield "had only errors"
    if comparison is None:
        return
    if not (run.own_models and comparison.base.own_models):
        yield "was not on the rubric's own models"
    if comparison.counts.get("missing"):
        yield "had other cases on each side"
    if not (comparison.accepted or any(each.of for each in comparison.criteria.values())):
        yield "decided no labelled case on both sides"
    for name, each in comparison.criteria.items():
        if each.metric_fell is None and each.regressed > each.fixed:
            yield f"regressed more than it fixed on {name}"
        elif each.reading == "worse":
            yield f"is worse on {name}"
        elif each.metric_fell:
            yield f"lost on the metric of {name}, or paid for it with balanced accuracy"


def _labelled(report: Report) -> dict[str, int]:
    return {name: rows.of for name, rows in report.run.coverage.rows.items()} if report.run.coverage else {}


def _size(report: Report) -> int:
    return sum(_labelled(report).values())


def _shortfalls(report: Report, record: CaseFileRecord) -> Iterator[str]:
    """The base's labels count too, so that a criterion whose removal was accepted is not missed."""
    assert report.comparison
    base = report.comparison.base.coverage
    now = {name: rows.of for name, rows in base.rows.items()} if base else {}
    for name, before in record.labelled.items():
        if (labelled := max(now.get(name, 0), _labelled(report).get(name, 0))) < LEAST_SHARE * before:
            yield f"{record.case_file} had {before:,} cases labelled for {name}, and now has {labelled:,}"
