"""What a protected environment asks of a version."""

from verdict.server.calls import Call, Row
from verdict.server.environments.tables import changes
from verdict.server.governance.tables import releases
from verdict.server.versions.reports import latest_report
from verdict.skills.versions import kind_of
from verdict.wire.reports import ComparisonNumbers, RunNumbers


def missing_evidence(call: Call, environment: Row, name: str, version_id: str) -> str | None:
    """Why the version may not run there, with the command that would mend that."""
    if kind_of(version_id) == "skill":
        is_about_it = (releases.c.version_id == version_id) | (
            (releases.c.action == "rollback") & (releases.c.replaced_id == version_id)
        )
        if (release := call.first(releases, is_about_it)) and release.version_id == version_id:
            return None
        state = "was rolled back" if release else "has no release"
        return f"{version_id} {state}. Run: verdict skill test DIR --challenge NAME, then verdict release create DECISION"
    # By the environment's name, so that unsetting a rubric or remaking the environment forgets nothing.
    last = call.first(
        changes,
        changes.c.to_id.is_not(None),
        project=environment.project,
        environment_name=environment.name,
        name=name,
    )
    if last is None:
        if latest_report(call, environment.project, version_id):
            return None
        return (
            f"No run of {version_id} was reported. Run: verdict run -r {name}@{version_id} -d CASES --report"
        )
    if last.to_id == version_id:
        return None
    report = latest_report(call, environment.project, version_id, base_version_id=last.to_id)
    flaw = _flaw(report.run, report.comparison) if report and report.comparison else "none was reported"
    command = f"verdict diff --base {name}@{last.to_id} --head {name}@{version_id} -d CASES --report"
    return flaw and f"It needs a sound comparison with what it runs, and {flaw}. Run: {command}"


def _flaw(head: RunNumbers, comparison: ComparisonNumbers) -> str | None:
    runs, counts = (comparison.base, head), comparison.counts
    worse = [name for name, each in comparison.criteria.items() if each.regressed > each.fixed]
    labelled = (name for name, each in comparison.base.agreement.items() if each.of)
    lost = comparison.unguarded or [
        name for name in labelled if name in comparison.criteria and not comparison.criteria[name].of
    ]
    flaws = {
        "was on only some of the cases": any(run.filtered for run in runs) or counts.get("missing"),
        "had no labels": not any(each.of for each in comparison.criteria.values()),
        "had errors": any(run.errors for run in runs),
        "was not on the rubric's own models": not all(run.own_models for run in runs),
        f"regressed more than it fixed on {', '.join(worse)}": worse,
        f"dropped, or never decided, the labelled {', '.join(lost)}": lost,
    }
    return next((f"the latest {flaw}" for flaw, found in flaws.items() if found), None)
