"""`release`."""

import os
from contextlib import nullcontext
from itertools import islice
from pathlib import Path
from typing import Any, Literal

import click
import msgspec

from verdict.cases.documents import parse_json
from verdict.cases.records import BadRecord
from verdict.cli import options as shared
from verdict.cli.output import note, say
from verdict.cli.promotions import apply_promotion
from verdict.cli.skills import from_catalog
from verdict.client.connection import path
from verdict.core.errors import InputError, VerdictError
from verdict.core.files import MB, read_text, replacing, require_absent, write_text
from verdict.core.text import one_line
from verdict.project.references import Resolved
from verdict.project.remote import Remote
from verdict.project.remote_versions import read_environment
from verdict.views.terminal_server import plain_table
from verdict.wire.environments import EnvironmentInfo
from verdict.wire.governance import DecisionRecord, NewApproval, NewRelease, Release, SigningKeys
from verdict.wire.lineage import verify_file
from verdict.wire.sweeps import SkillInfo

releasing_options = shared.bundle(
    click.option("--env", "environment", help="Also make this environment run the released version."),
    click.option("-o", "--to", type=shared.PATH, help="Write the signed package to this new file."),
    shared.note_option,
    shared.yes_option,
    shared.json_option,
    shared.with_remote(),
)


@click.group()
def release() -> None:
    """Sign the release of a skill, roll it back, and verify either without the server."""


@release.command()
@click.argument("given", metavar="DECISION", required=False)
@click.option("--decision", hidden=True)
@releasing_options
def create(remote: Remote, given: str | None, decision: str | None, **options: Any) -> None:
    """Release the candidate of a decision that is `promote`, or an approved `manual_review`."""
    if not (decision_id := given or decision):
        raise click.UsageError("Name the decision, which `verdict skill test` printed.")
    record = remote.server.get(path("governance", "decisions", decision_id), DecisionRecord)
    _release(
        remote,
        remote.server.get(path("skills", record.skill_id), SkillInfo),
        decision_id,
        "promote",
        **options,
    )


@release.command()
@click.argument("name", metavar="SKILL")
@click.option(
    "--decision", help="Restore this earlier decision's candidate. By default the running change is undone."
)
@releasing_options
def rollback(remote: Remote, name: str, decision: str | None, **options: Any) -> None:
    """Sign a release that goes back to an earlier version."""
    skill = remote.server.get(path("skills", name), SkillInfo)
    manifests = (
        each.package.manifest for each in remote.server.pages("/governance/releases", Release, skill=name)
    )
    running = (
        each["decision_id"]
        for each in manifests
        if (each["action"], each["version_id"]) == ("promote", skill.released_version_id)
    )
    if not (decision := decision or next(running, None)):
        raise InputError(f"`{skill.name}` runs no released change that could be undone")
    _release(remote, skill, decision, "rollback", **options)


def _release(
    remote: Remote,
    skill: SkillInfo,
    decision_id: str,
    action: Literal["promote", "rollback"],
    *,
    environment: str | None,
    to: Path | None,
    remark: str | None,
    yes: bool,
    as_json: bool,
) -> None:
    # What could fail afterwards is tried first, because a release cannot be taken back unsigned.
    require_absent(*filter(None, [to]))
    if environment:
        read_environment(remote, environment)
    shared.confirm(f"Sign this {action} of {skill.name}?", yes, only_on_a_terminal=True)
    with replacing(to) if to else nullcontext() as file:
        made = remote.server.post(
            "/governance/releases", NewRelease(decision_id, skill.release_id, action, remark), Release
        )
        if file:
            file.write(msgspec.json.format(msgspec.json.encode(made.package)).decode() + "\n")
    version_id = made.package.manifest["version_id"]
    shared.show_either(
        as_json, made, one_line(f"{made.release_id}: {skill.name} is released at {version_id}")
    )
    if environment:
        at_hand = {skill.name: Resolved(from_catalog(remote, skill.name, version_id).version, skill.name)}
        apply_promotion(
            shared.resolver(remote),
            environment,
            {skill.name: version_id},
            at_hand,
            remark or made.release_id,
            yes=True,
        )
    _name_stragglers(remote, skill.name, version_id)


def _name_stragglers(remote: Remote, name: str, version_id: str) -> None:
    try:
        environments = list(remote.server.pages(remote.route("environments"), EnvironmentInfo))
    except VerdictError:
        # A release needs no project, and its key need not read one.
        return
    for each in environments:
        if each.pointers.get(name, version_id) != version_id:
            note(f"`{each.name}` still runs {name}@{each.pointers[name]}.")


@release.command()
@click.argument("decision_id", metavar="DECISION")
@click.option("--note", "remark", required=True, help="Why it is acceptable. The release shows it.")
@shared.with_remote(in_project=False)
def approve(remote: Remote, decision_id: str, remark: str) -> None:
    """As an admin, accept a `manual_review`."""
    remote.server.post(
        path("governance", "decisions", decision_id, "approval"),
        NewApproval(remark),
        DecisionRecord,
        repeatable=True,
    )
    say(f"Approved. Next: verdict release create {decision_id}")


@release.command("list")
@click.argument("name", metavar="[SKILL]", required=False)
@shared.json_option
@shared.with_remote(in_project=False)
def list_releases(remote: Remote, name: str | None, as_json: bool) -> None:
    """The latest releases, newest first."""
    found = list(islice(remote.server.pages("/governance/releases", Release, skill=name), 200))
    keys = ("at", "release_id", "skill", "action", "version_id", "amendment_id", "actor")
    shared.show_either(
        as_json,
        {"releases": found},
        plain_table(([each.package.manifest[key] for key in keys] for each in found), *keys),
    )


@release.command()
@click.argument("amendment_id", metavar="AMENDMENT")
@click.option("-o", "--to", required=True, type=shared.PATH, help="The new file.")
@shared.with_remote(in_project=False)
def export(remote: Remote, amendment_id: str, to: Path) -> None:
    """Write an amendment's sealed lineage, from finding to release. It holds private cases."""
    require_absent(to)
    lineage = remote.server.get(path("governance", "amendments", amendment_id, "export"), msgspec.Raw)
    write_text(to, msgspec.json.format(bytes(lineage)).decode() + "\n", mode=0o600)
    say(f"Wrote {to}")


@release.command()
@shared.with_remote(in_project=False)
def keys(remote: Remote) -> None:
    """Print the server's public signing keys. Keep them apart from the packages that they check."""
    say(
        "\n".join(
            each.public_key for each in remote.server.get("/governance/keys", SigningKeys, public=True).keys
        )
    )


@release.command()
@click.argument("file", type=shared.PATH)
@click.option(
    "--key",
    "given",
    multiple=True,
    required=True,
    metavar="PUBLIC_KEY",
    help="A key that you trust, in base64, or a file of them.",
)
@shared.json_option
def verify(file: Path, given: tuple[str, ...], as_json: bool) -> None:
    """Check a package, a certificate or a lineage offline. For a lineage, the decision is worked out again."""
    trusted = [
        key
        for each in given
        for key in (read_text(Path(each), MB).split() if os.path.isfile(each) else [each])
    ]
    try:
        manifests = verify_file(parse_json(read_text(file, 1024 * MB)), trusted)
    except BadRecord as fault:
        raise InputError(f"{file}: {fault}") from None
    rows = (
        [
            "Verified:",
            each.get("action"),
            each.get("version_id") or each.get("amendment_id") or each.get("title"),
            f"by {each.get('actor')}",
            each.get("at"),
        ]
        for each in manifests
    )
    shared.show_either(as_json, {"verified": True, "manifests": manifests}, plain_table(rows))
