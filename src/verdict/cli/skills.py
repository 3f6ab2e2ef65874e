"""`skill`, also installed as `vskill`, and `challenge`."""

from pathlib import Path

import click
import msgspec

from verdict.cli import options as shared
from verdict.cli.hub import preview_and_publish, preview_only
from verdict.cli.improving import draft
from verdict.cli.output import TerminalObserver, note
from verdict.cli.promotions import show_pulled
from verdict.comparison.gate import decision_reasons
from verdict.core.errors import GateFailed
from verdict.core.text import one_line
from verdict.project.cases import CaseLoader
from verdict.project.remote import Remote
from verdict.team import catalog, skill_tests, versions
from verdict.team.hub import draft_of
from verdict.team.skill_tests import Decided, SkillTestRequest
from verdict.views.terminal import tinted
from verdict.views.terminal_diff import decision_lines
from verdict.views.terminal_server import plain_table
from verdict.wire.credentials import require_shareable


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
    own, public = catalog.search_skills(remote.server, " ".join(words))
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
    resolved = catalog.fetch_skill(resolver, reference)
    show_pulled(resolved, versions.pull(resolver, resolved, to), as_json)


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
    version, result = resolved.skill, {}
    require_shareable(version, resolved.name)
    if dry_run and not public:
        raise click.UsageError("--dry-run previews what --public would show.")
    if public:
        if not (licence := licence or version.license):
            raise click.UsageError("A public skill needs --license, or `license` in its SKILL.md.")
        card = draft_of(resolver, resolved, version.name, licence)
        result = msgspec.to_builtins(
            preview_and_publish(remote, card, dry_run=dry_run, yes=yes, as_json=as_json)
        )
    if not dry_run:
        result |= msgspec.to_builtins(catalog.add_to_catalog(resolver, resolved, remark))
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
    request = SkillTestRequest(folder, challenge_name, base, finding, parent, rationale, model)
    decided = skill_tests.run_skill_test(request, shared.resolver(remote), TerminalObserver())
    _show_decision(decided, fail_on, as_json)


@skill.command()
@click.argument("comparison_id", metavar="COMPARISON")
@fail_on_option
@shared.json_option
@shared.with_remote(in_project=False)
def decision(remote: Remote, comparison_id: str, fail_on: set[str], as_json: bool) -> None:
    """Wait for a comparison that `skill test` registered, and get its decision."""
    decided = skill_tests.await_decision(remote.server.governance, comparison_id, TerminalObserver())
    _show_decision(decided, fail_on, as_json)


def _show_decision(decided: Decided, failing: set[str], as_json: bool) -> None:
    record, amendment = decided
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
def push(file: Path, name: str | None, model: str | None, hub: str | None, as_json: bool) -> None:
    """Freeze a challenge on the server. Unlike a rubric's, its cases are uploaded, for your workspace alone."""
    remote = Remote(shared.project(), hub)
    info = skill_tests.push_challenge(remote, CaseLoader(remote.local, note), file, name, model)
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
    found = list(remote.server.challenges.all())
    rows = (
        [each.name, each.environment_version_id, each.case_count, each.conditions.model] for each in found
    )
    shared.show_either(
        as_json, {"challenges": found}, plain_table(rows, "challenge", "version", "cases", "model")
    )
