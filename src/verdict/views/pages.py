"""Rendering pages. `watch`, `--html` and the server share these templates and one style sheet."""

from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from verdict.comparison.details import CaseDetail, Review
from verdict.core import text
from verdict.views import caveats, charts, wording

STATIC = Path(__file__).with_name("static")
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; connect-src 'self';"
        " form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
}
CASES_IN_A_FILE = 1000


@cache
def _templates() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.globals.update(
        wording=wording, caveats=caveats, charts=charts, count=text.count, rate=text.rate, link=link
    )
    environment.filters.update(
        short=text.short, one_line=text.one_line, spell=text.spell, excerpt=_excerpt, when=_when
    )
    return environment


def render(template: str, **values: Any) -> str:
    return _templates().get_template(f"{template}.html").render(values)


def link(path: str, query: dict[str, Any], **changes: Any) -> str:
    kept = {key: value for key, value in (query | changes).items() if value}
    return f"{path}?{urlencode(kept)}" if kept else path


def diff_page(review: Review) -> str:
    """One file that needs nothing else."""
    styles = (STATIC / "verdict.css").read_text(encoding="utf-8")
    sections = [(each.diff, *_notable(each)) for each in (review, review.earlier) if each]
    return render("diff_file", diff=review.diff, sections=sections, styles=styles)


def _notable(review: Review) -> tuple[list[CaseDetail], int]:
    """The worst cases, and how many more there are."""
    notable = wording.worst_first(
        case for case in review.diff.cases if case.class_ != "kept" or case.near_boundary
    )
    return [review.detail(case) for case in notable[:CASES_IN_A_FILE]], max(0, len(notable) - CASES_IN_A_FILE)


def _excerpt(content: str, limit: int = 4000) -> str:
    rest = len(content) - limit
    return text.printable(content[:limit]) + (f"… ({rest:,} more characters)" if rest > 0 else "")


def _when(timestamp: str) -> str:
    return f"{timestamp[:10]} {timestamp[11:16]} UTC"
