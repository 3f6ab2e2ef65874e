"""`skill`, also installed as `vskill`, and `challenge`."""

from itertools import islice
from pathlib import Path
from typing import Any

import click
import msgspec

from verdict.cli import options as shared
from verdict.cli.hub import preview_and_publish, preview_only
from verdict.cli.improving import draft
from verdict.cli.output import TerminalObserver, note
from verdict.cli.promotions import show_pulled
from verdict.client.connection import path
from verdict.comparison.explaining import NOTHING_CHANGED
from verdict.comparison.gate import decision_reasons
from verdict.core.errors import GateFailed, Unavailable
from verdict.core.text import one_line
from verdict.project.references import Resolved
from verdict.project.remote import Remote
from verdict.project.remote_versions import fetch_version
from verdict.team import hub, skill_tests
from verdict.views.terminal import tinted
from verdict.views.terminal_diff import decision_lines
from verdict.views.terminal_server import plain_table
from verdict.wire.credentials import require_shareable
from verdict.wire.governance import Amendment, Comparison, NewTrial
from verdict.wire.hub import Publication
from verdict.wire.sweeps import ChallengeInfo, NewSkillVersion, SkillInfo

MATCHES_SHOWN = 100


def _outcomes(_: object, __: object, given: str) -> set[str]:
    if not (named := {each.strip() for each in given.split(",")} - {""}) <= {"reject", "manual_review"}:
        raise click.BadParameter("takes reject and manual_review")
    return named


fail_on_option = click.option(
    "--fail-on",
    default="",
    metavar="A,B",
    callback=_outcomes,
    help="Exit 1 on reject, manual_review or both.",
)


@click.group(commands=[draft])
def skill() -> None:
    """Search, pull and publish skills; test a change on a server; draft the next one."""


@skill.command()
@click.argument("words", nargs=-1)
@shared.json_option
@shared.with_remote(in_project=False)
def search(remote: Remote, words: tuple[str, ...], as_json: bool) -> None:
    """Your workspace's skills, and everyone's public ones."""
    server, query = remote.server, " ".join(words)
    own = islice(server.pages("/skills", SkillInfo, q=query) if server.key else (), MATCHES_SHOWN)
    public = islice(
        server.pages("/hub/cards", Publication, public=True, q=query, kind="skill"), MATCHES_SHOWN
    )
    found = [
        {
            "name": each.name,
            "public": False,
            "version_id": each.version_id,
            "description": each.description,
            "skill_id": each.skill_id,
        }
        for each in own
    ]
    found += [
        {
            "name": f"{each.owner}/{each.slug}",
            "public": True,
            "version_id": each.version_id,
            "description": each.description,
        }
        for each in public
    ]
    rows = (
        [each["name"], "public" if each["public"] else "private", one_line(str(each["description"]), 80)]
        for each in found
    )
    shared.show_either(as_json, {"skills": found}, plain_table(rows) if found else "No skill matches.")


@skill.command()
@click.argument("reference", metavar="SKILL")
@click.option("--to", type=shared.PATH, help="The new folder. By default, its name.")
@shared.json_option
@shared.with_remote(in_project=False)
def pull(remote: Remote, reference: str, to: Path | None, as_json: bool) -> None:
    """Write a skill to a folder, checking its id. Nothing in it is run.

    SKILL is NAME (its release, else its latest version), NAME@sv_…, or OWNER/NAME for a public one.
    """
    resolver = shared.resolver(remote)
    name, _, wanted = reference.removeprefix("hub:").partition("@")
    resolved = (
        resolver.fetch(f"hub:{reference.removeprefix('hub:')}")
        if "/" in name
        else from_catalog(remote, name, wanted)
    )
    show_pulled(resolved, hub.pull(resolver, resolved, to), as_json)


def from_catalog(remote: Remote, name: str, wanted: str) -> Resolved:
    wanted = wanted or remote.server.get(path("skills", name), SkillInfo).released_version_id or "latest"
    found = Resolved(fetch_version(remote, path("skills", name, "versions", wanted), wanted), name)
    return Resolved(found.skill, name, server_name=found.skill.name)


@skill.command()
@click.argument("folder", metavar="DIR", type=shared.PATH)
@click.option("--public", is_flag=True, help="Also list it on the hub, after a preview. Needs --license.")
@click.option("--license", "licence", metavar="SPDX", help="By default the `license` in SKILL.md.")
@shared.note_option
@preview_only
@shared.yes_option
@shared.json_option
@shared.with_remote(in_project=False)
def publish(
    remote: Remote,
    folder: Path,
    public: bool,
    licence: str | None,
    remark: str | None,
    dry_run: bool,
    yes: bool,
    as_json: bool,
) -> None:
    """Put a skill in your workspace's catalog. It stays private unless you add --public."""
    resolver = shared.resolver(remote)
    resolved = resolver.file(folder)
    version, entry, result = resolved.skill, resolver.lock_entry(resolved), {}
    require_shareable(version, resolved.name)
    if dry_run and not public:
        raise click.UsageError("--dry-run previews what --public would show.")
    if public:
        if not (licence := licence or version.license):
            raise click.UsageError("A public skill needs --license, or `license` in its SKILL.md.")
        card = hub.draft_of(resolver, resolved, version.name, licence)
        result = msgspec.to_builtins(
            preview_and_publish(remote, card, dry_run=dry_run, yes=yes, as_json=as_json)
        )
    if not dry_run:
        body = NewSkillVersion(version.id, version.document, entry.ancestor_id if entry else None, remark)
        result |= msgspec.to_builtins(remote.server.post("/skills", body, SkillInfo, repeatable=True))
    shared.show_either(as_json, result, "" if dry_run else f"{version.name}@{version.id} is in the catalog")


@skill.command()
@click.argument("folder", metavar="DIR", type=shared.PATH)
@click.option(
    "--challenge", "challenge_name", required=True, metavar="NAME", help="A challenge on the server."
)
@click.option("--finding", help="The finding that this change answers. Its saved case is run too.")
@click.option(
    "--base", metavar="sv_…", help="By default what is released, else the latest that was published."
)
@click.option("--parent", help="An earlier amendment, whose saved cases carry over.")
@click.option("--rationale", "--note", help="Why.")
@click.option("--model", help="Instead of the challenge's.")
@fail_on_option
@shared.json_option
@shared.with_remote(in_project=False)
def test(
    remote: Remote,
    folder: Path,
    challenge_name: str,
    finding: str | None,
    base: str | None,
    parent: str | None,
    rationale: str | None,
    model: str | None,
    fail_on: set[str],
    as_json: bool,
) -> None:
    """Register a comparison of DIR with its base on the server, wait for it, and get the decision."""
    server, candidate = remote.server, shared.resolver(remote).file(folder).skill
    server.get(path("challenges", challenge_name), ChallengeInfo)
    amendment = skill_tests.propose(remote, candidate, base, finding, parent, rationale)
    comparison = server.post(
        path("governance", "amendments", amendment.amendment_id, "trials"),
        NewTrial(challenge_name, model),
        Comparison,
    )
    note(f"Registered: {server.url}/comparisons/{comparison.comparison_id}")
    _show_decision(remote, comparison.comparison_id, fail_on, as_json)


@skill.command()
@click.argument("comparison_id", metavar="COMPARISON")
@fail_on_option
@shared.json_option
@shared.with_remote(in_project=False)
def decision(remote: Remote, comparison_id: str, fail_on: set[str], as_json: bool) -> None:
    """Wait for a comparison that `skill test` registered, and get its decision."""
    _show_decision(remote, comparison_id, fail_on, as_json)


def _show_decision(remote: Remote, comparison_id: str, failing: set[str], as_json: bool) -> None:
    record = skill_tests.await_decision(remote.server, comparison_id, TerminalObserver())
    amendment = remote.server.get(path("governance", "amendments", record.amendment_id), Amendment)
    if not record.result.figures.pairs and record.result.why != NOTHING_CHANGED:
        raise Unavailable("No case was scored on both sides", hint="Mend the cause above, and test again.")
    outcome = record.result.decision
    next_step = {"promote": "create", "manual_review": "approve --note WHY"}.get(outcome)
    lines = [
        f"{tinted(outcome, outcome, bold=True)}  {one_line(f'{record.decision_id} on {record.amendment_id}')}",
        "",
        *decision_lines(record.result),
    ]
    lines += ["", one_line(f"Next: verdict release {next_step} {record.decision_id}")] if next_step else []
    shared.show_either(
        as_json, msgspec.to_builtins(record) | {"candidate_version_id": amendment.candidate_version_id}, lines
    )
    if reasons := decision_reasons(record.result, failing):
        raise GateFailed("; ".join(reasons))


@click.group()
def challenge() -> None:
    """Keep challenges on a server, for hosted runs."""


@challenge.command()
@click.argument("file", type=shared.PATH)
@click.option("--name", help="By default the file's `name`.")
@click.option("--model", metavar="PROVIDER:NAME", help="Instead of the file's model or command.")
@shared.hub_option
@shared.json_option
def push(file: Path, name: str | None, as_json: bool, **options: Any) -> None:
    """Freeze a challenge on the server. Unlike a rubric's, its cases are uploaded, for your workspace alone."""
    info = skill_tests.push_challenge(shared.session(options), file, name)
    shared.show_either(
        as_json,
        info,
        one_line(f"Pushed {info.name}@{info.environment_version_id} with {info.case_count:,} cases"),
    )


@challenge.command("list")
@shared.json_option
@shared.with_remote(in_project=False)
def list_challenges(remote: Remote, as_json: bool) -> None:
    """The workspace's challenges."""
    found = list(remote.server.pages("/challenges", ChallengeInfo))
    rows = (
        [each.name, each.environment_version_id, each.case_count, each.conditions.model] for each in found
    )
    shared.show_either(
        as_json, {"challenges": found}, plain_table(rows, "challenge", "version", "cases", "model")
    )
