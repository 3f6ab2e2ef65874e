"""Sending a run's numbers to a server. Its cases, inputs and answers stay here."""

import os
from pathlib import Path

import msgspec

from verdict.comparison.diff import Diff
from verdict.comparison.runs import Run
from verdict.core import git
from verdict.core.errors import InputError
from verdict.project.references import Resolver
from verdict.project.versions import given_name
from verdict.team.names import name_for, remember_name
from verdict.wire.base import ApiError
from verdict.wire.credentials import require_shareable
from verdict.wire.reports import (
    ComparisonNumbers,
    NewReport,
    Provenance,
    comparison_numbers,
    run_numbers,
)


def send_report(resolver: Resolver, result: Run | Diff, name: str | None) -> None:
    """`--report`, which passes over a mock run rather than failing on it."""
    if result.mock:
        resolver.notify("A mock run is never reported.")
    elif isinstance(result, Diff):
        resolver.notify(f"Reported both runs and their comparison as {_report_diff(resolver, result, name)}.")
    else:
        resolver.notify(f"Reported {result.run_id} as {report_run(resolver, result, name)}.")


def report_run(
    resolver: Resolver,
    run: Run,
    name: str | None,
    comparison: ComparisonNumbers | None = None,
    *,
    is_base: bool = False,
) -> str:
    """Returns the name that it was reported under."""
    if run.mock or not run.complete:
        raise InputError(
            f"{run.run_id} is a {'mock' if run.mock else 'partial'} run, which is never reported"
        )
    if not run.version_id.startswith("rv_"):
        raise InputError(
            "Only a rubric's runs are reported",
            hint="A skill's evidence is a release: see `verdict skill test`.",
        )
    resolved = resolver.of_run(run)
    body = NewReport(name_for(resolver, resolved, name), run_numbers(run), _provenance(), comparison, is_base)
    try:
        resolver.remote.project.report(body)
    except ApiError as error:
        if error.code != "version_not_found":
            raise
        require_shareable(resolved.version, resolved.name)
        body.document = resolved.version.document
        resolver.remote.project.report(body)
    remember_name(resolver, resolved, body.name, rename=False)
    return body.name


def _report_diff(resolver: Resolver, diff: Diff, name: str | None) -> str:
    """Both runs go under one name."""
    base, head = resolver.of_run(diff.base), resolver.of_run(diff.head)
    name = name_for(resolver, head, name or given_name(resolver, head) or given_name(resolver, base))
    report_run(resolver, diff.base, name, is_base=diff.base.version_id != diff.head.version_id)
    return report_run(resolver, diff.head, name, comparison_numbers(diff))


def _provenance() -> Provenance:
    """On a pull request, the head commit and branch: GITHUB_SHA is a merge that exists only for the job."""
    environment, head = os.environ, {}
    if event := environment.get("GITHUB_EVENT_PATH"):
        head = msgspec.json.decode(Path(event).read_bytes()).get("pull_request", {}).get("head", {})
    run = [environment.get(f"GITHUB_{name}") for name in ("SERVER_URL", "REPOSITORY", "RUN_ID")]
    branch = (
        environment.get("GITHUB_HEAD_REF")
        or environment.get("GITHUB_REF_NAME")
        or git.git_line("branch", "--show-current")
    )
    return Provenance(
        commit=head.get("sha")
        or environment.get("GITHUB_SHA")
        or git.git_line("rev-parse", "--verify", "--quiet", "HEAD"),
        branch=branch[:255] if branch else None,
        ci_url="{}/{}/actions/runs/{}".format(*run) if all(run) else None,
    )
