"""`publish`, `withdraw` and `hub`."""

from pathlib import Path
from typing import Any

import click

from verdict.cli import options as shared
from verdict.cli.accounts import login
from verdict.cli.output import TerminalObserver, say, show, show_json
from verdict.core.text import one_line
from verdict.operations.options import Options
from verdict.project.remote import Remote
from verdict.team.hub import CardRequest, draft_card, find_publication
from verdict.views.terminal_server import card_lines, plain_table
from verdict.wire.hub import Approved, Draft, Preview, Publication

preview_only = click.option("--dry-run", is_flag=True, help="Stop at the preview.")


@click.command(cls=shared.Variadic)
@click.argument("reference", type=shared.REFERENCE, metavar="RUBRIC")
@click.option("--slug", required=True, help="The card's name: lower-case letters, digits and hyphens.")
@click.option("--license", "licence", required=True, metavar="SPDX", help="Such as CC-BY-4.0.")
@click.option("--cases", "source", type=shared.PATH, help="The file that holds the named cases.")
@click.option(
    "--case", "case_ids", multiple=True, metavar="ID...", help="The cases to make public. No other is sent."
)
@click.option("--run", "run_ids", multiple=True, metavar="RUN...", help="Runs whose numbers the card shows.")
@shared.table_options
@shared.hub_option
@preview_only
@shared.yes_option
@shared.json_option
def publish(
    reference: str,
    slug: str,
    licence: str,
    source: Path | None,
    case_ids: tuple[str, ...],
    run_ids: tuple[str, ...],
    dry_run: bool,
    yes: bool,
    as_json: bool,
    **options: Any,
) -> None:
    """Publish a one-question rubric as a card on the hub, after a preview of all that would be public."""
    project, observer, given = shared.project(), TerminalObserver(), Options(**options)
    resolver, loader = given.resolver(project, observer), given.loader(project, observer)
    draft = draft_card(CardRequest(reference, slug, licence, source, case_ids, run_ids), resolver, loader)
    result = preview_and_publish(resolver.remote, draft, dry_run=dry_run, yes=yes, as_json=as_json)
    if as_json:
        show_json(result)


def preview_and_publish(
    remote: Remote, draft: Draft, *, dry_run: bool, yes: bool, as_json: bool
) -> Preview | Publication:
    preview = remote.server.hub.preview(draft)
    show(card_lines(preview.card), err=as_json)
    if dry_run:
        return preview
    shared.confirm("Publish this for anyone to read?", yes)
    published = remote.server.hub.publish(Approved(draft, preview.digest))
    page = remote.server.hub.page_of(published)
    show(one_line(f"\nPublished {published.publication_id}: {page}"), err=as_json)
    return published


@click.command()
@click.argument("publication_id", metavar="PUBLICATION")
@shared.yes_option
@shared.with_remote(in_project=False)
def withdraw(remote: Remote, publication_id: str, yes: bool) -> None:
    """Take a publication (pub_…) off the hub. Copies that were pulled stay with their holders."""
    publication_id = find_publication(remote.server.hub, publication_id)
    shared.confirm(f"Withdraw {publication_id}?", yes, only_on_a_terminal=True)
    remote.server.hub.withdraw(publication_id)
    say(f"Withdrew {publication_id}")


@click.group(commands=[login])
def hub() -> None:
    """Sign in to a hub, and list what you have published."""


@hub.command("list")
@shared.json_option
@shared.with_remote(in_project=False)
def list_publications(remote: Remote, as_json: bool) -> None:
    """Your workspace's publications."""
    found = list(remote.server.hub.publications())
    rows = (
        [each.publication_id, f"hub:{each.ref}", each.license, "withdrawn" if each.withdrawn_at else "public"]
        for each in found
    )
    shared.show_either(
        as_json, {"publications": found}, plain_table(rows, "publication", "reference", "licence", "")
    )
