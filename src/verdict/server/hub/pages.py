"""The hub's public pages. They need no account and no script."""

from litestar import Response

from verdict.rubrics.plan import Plan
from verdict.rubrics.versions import render
from verdict.server.browsing import Pages, Visit
from verdict.server.hub import routes
from verdict.server.hub.tables import publications
from verdict.server.routing import public_limit
from verdict.skills.bundle import Skill
from verdict.skills.versions import decode_version

page = Pages()


@page("GET /hub", public=public_limit)
def hub(visit: Visit) -> Response[str]:
    words = visit.query.get("q", "")
    return visit.page("hub", q=words, found=routes.search(visit.call, words, None, visit.cursor))


@page("GET /hub/{owner}/{name}", public=public_limit)
def card(visit: Visit) -> Response[str]:
    call, owner = visit.call, visit.path["owner"]
    slug, _, version_id = visit.path["name"].partition("@")
    shown = routes.read_card(call, owner, slug, version_id or None)
    version = decode_version(shown.version_id, shown.document)
    return visit.page(
        "card",
        card=shown,
        item=None if isinstance(version, Skill) else Plan(version.rubric).items[0],
        files=version.files if isinstance(version, Skill) else {f"{slug}.yaml": render(version.rubric)},
        executables=version.executables if isinstance(version, Skill) else {},
        versions=routes.related(call, owner=owner, slug=slug),
        forks=routes.related(
            call, (publications.c.owner != owner) | (publications.c.slug != slug), parent=shown.ref
        ),
    )
