"""`release`."""

import os
from itertools import islice
from pathlib import Path

import click

from verdict.cases.documents import parse_json
from verdict.cases.records import BadRecord
from verdict.cli import options as shared
from verdict.cli.output import note, say
from verdict.cli.promotions import confirm_promotion
from verdict.core.errors import InputError
from verdict.core.files import MB, read_text
from verdict.core.text import one_line
from verdict.project.remote import Remote
from verdict.team import releases
from verdict.team.releases import ReleaseRequest
from verdict.views.terminal_server import plain_table
from verdict.wire.governance import NewApproval
from verdict.wire.lineage import verify_file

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
def create(
    remote: Remote,
    given: str | None,
    decision: str | None,
    environment: str | None,
    to: Path | None,
    remark: str | None,
    yes: bool,
    as_json: bool,
) -> None:
    """Release the candidate of a decision that is `promote`, or an approved `manual_review`."""
    if not (decision_id := given or decision):
        raise click.UsageError("Name the decision, which `verdict skill test` printed.")
    _release(remote, ReleaseRequest("promote", decision_id, None, environment, to, remark), yes, as_json)


@release.command()
@click.argument("name", metavar="SKILL")
@click.option(
    "--decision", help="Restore this earlier decision's candidate. By default the running change is undone."
)
@releasing_options
def rollback(
    remote: Remote,
    name: str,
    decision: str | None,
    environment: str | None,
    to: Path | None,
    remark: str | None,
    yes: bool,
    as_json: bool,
) -> None:
    """Sign a release that goes back to an earlier version."""
    _release(remote, ReleaseRequest("rollback", decision, name, environment, to, remark), yes, as_json)


def _release(remote: Remote, request: ReleaseRequest, yes: bool, as_json: bool) -> None:
    plan = releases.plan_release(request, remote)
    name = plan.skill.name
    shared.confirm(f"Sign this {request.action} of {name}?", yes, only_on_a_terminal=True)
    made = releases.sign(plan, remote.server)
    version_id = made.package.manifest["version_id"]
    shared.show_either(as_json, made, one_line(f"{made.release_id}: {name} is released at {version_id}"))
    if request.environment:
        resolver = shared.resolver(remote)
        deployment = releases.plan_deployment(plan, made, request.environment, resolver)
        confirm_promotion(deployment, resolver, yes=True, as_json=as_json)
    for each in releases.running_another(remote, name, version_id):
        note(f"`{each.name}` still runs {name}@{each.pointers[name]}.")


@release.command()
@click.argument("decision_id", metavar="DECISION")
@click.option("--note", "remark", required=True, help="Why it is acceptable. The release shows it.")
@shared.with_remote(in_project=False)
def approve(remote: Remote, decision_id: str, remark: str) -> None:
    """As an admin, accept a `manual_review`."""
    remote.server.governance.approve(decision_id, NewApproval(remark))
    say(f"Approved. Next: verdict release create {decision_id}")


@release.command("list")
@click.argument("name", metavar="[SKILL]", required=False)
@shared.json_option
@shared.with_remote(in_project=False)
def list_releases(remote: Remote, name: str | None, as_json: bool) -> None:
    """The latest releases, newest first."""
    found = list(islice(remote.server.governance.releases(name), 200))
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
    releases.export_lineage(remote.server, amendment_id, to)
    say(f"Wrote {to}")


@release.command()
@shared.with_remote(in_project=False)
def keys(remote: Remote) -> None:
    """Print the server's public signing keys. Keep them apart from the packages that they check."""
    say("\n".join(each.public_key for each in remote.server.governance.signing_keys().keys))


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
