"""Sending versions and numbers to a server."""

import os
from collections.abc import Sequence
from pathlib import Path

import msgspec

from verdict.comparison.diff import Diff
from verdict.comparison.runs import Run
from verdict.core import git
from verdict.core.errors import GateFailed, InputError
from verdict.core.text import quoted, short
from verdict.project.references import Resolved, Resolver
from verdict.project.versions import freeze_file, given_name, server_name
from verdict.wire.base import ApiError, Name
from verdict.wire.credentials import require_no_credential, require_shareable
from verdict.wire.environments import MovePreview, Upload, VersionInfo, Wish
from verdict.wire.reports import (
    ComparisonNumbers,
    NewReport,
    Provenance,
    Report,
    comparison_numbers,
    run_numbers,
)


def push(resolver: Resolver, path: Path, name: str | None, note: str | None) -> VersionInfo:
    file = resolver.file(path)
    require_shareable(file.version, file.name)
    require_no_credential(note or "", "The note")
    freeze_file(resolver, file, note)
    info = upload(resolver, file, name_for(resolver, file, name))
    remember_name(resolver, file, info.name, rename=True)
    return info


def upload(resolver: Resolver, resolved: Resolved, name: str) -> VersionInfo:
    remote, version, entry = resolver.remote, resolved.version, resolver.lock_entry(resolved)
    require_shareable(version, resolved.name)
    body = Upload(
        name,
        version.id,
        version.document,
        entry.ancestor_id if entry else None,
        entry.note if entry else None,
    )
    return remote.server.post(remote.route("versions"), body, VersionInfo, repeatable=True)


def name_for(resolver: Resolver, resolved: Resolved, given: str | None) -> str:
    name = given or server_name(resolver, resolved)
    try:
        return str(msgspec.convert(name, Name))
    except ValueError:
        raise InputError(
            f"{quoted(name)} cannot be a name on the server",
            hint="Give --name: letters, digits, dots, hyphens, underscores.",
        ) from None


def promotable(resolver: Resolver, references: Sequence[str], name: str | None) -> dict[str, Resolved]:
    """By their names on the server. A file must still freeze to its locked version."""
    found: dict[str, Resolved] = {}
    for resolved in map(resolver.resolve, references):
        entry = resolver.lock_entry(resolved)
        if resolved.path and (entry is None or entry.version_id != resolved.version.id):
            state = (
                f"has changed since it was locked as {short(entry.version_id)}"
                if entry
                else "is not in verdict.lock"
            )
            raise GateFailed(
                f"{resolved.name} {state}", hint=f"Test it, then run: verdict push {resolved.name}"
            )
        if found.setdefault(key := name_for(resolver, resolved, name), resolved) is not resolved:
            raise InputError(
                f"{found[key].name} and {resolved.name} are both called `{key}` on the server",
                hint="Promote one.",
            )
    return found


def preview_promotion(
    resolver: Resolver, environment: str, pointers: dict[str, str], at_hand: dict[str, Resolved]
) -> list[MovePreview]:
    """Uploads those of the versions `at_hand` that the server lacks."""
    remote, waiting = (
        resolver.remote,
        {name: each for name, each in at_hand.items() if each.server_name is None},
    )
    while True:
        try:
            route = remote.route("environments", environment, "promotion-previews")
            return remote.server.post(route, Wish(pointers), list[MovePreview], repeatable=True)
        except ApiError as error:
            if error.code != "version_not_found" or (name := error.details.get("name")) not in waiting:
                raise
            upload(resolver, waiting.pop(name), name)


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
    remote, resolved = resolver.remote, resolver.of_run(run)
    body = NewReport(name_for(resolver, resolved, name), run_numbers(run), provenance(), comparison, is_base)
    try:
        remote.server.post(remote.route("reports"), body, Report, repeatable=True)
    except ApiError as error:
        if error.code != "version_not_found":
            raise
        require_shareable(resolved.version, resolved.name)
        body.document = resolved.version.document
        remote.server.post(remote.route("reports"), body, Report, repeatable=True)
    remember_name(resolver, resolved, body.name, rename=False)
    return body.name


def report_diff(resolver: Resolver, diff: Diff, name: str | None) -> str:
    """Both runs go under one name."""
    if diff.mock:
        raise InputError("A mock run is never reported")
    base, head = resolver.of_run(diff.base), resolver.of_run(diff.head)
    name = name_for(resolver, head, name or given_name(resolver, head) or given_name(resolver, base))
    report_run(resolver, diff.base, name, is_base=diff.base.version_id != diff.head.version_id)
    return report_run(resolver, diff.head, name, comparison_numbers(diff))


def provenance() -> Provenance:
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


def remember_name(resolver: Resolver, resolved: Resolved, name: str, *, rename: bool) -> None:
    entry = resolver.lock_entry(resolved)
    if resolved.path and entry and entry.name != name and (rename or entry.name is None):
        with resolver.project.lock.editing() as lock:
            lock.entries[resolver.project.relative(resolved.path)].name = name
