"""`--junit` and `--html`."""

from verdict.comparison.details import Review
from verdict.core.files import write_text
from verdict.operations.diff.request import DiffRequest
from verdict.project.outputs import JUNIT_MARK, PAGE_MARK, require_room_for_report


def require_room(request: DiffRequest) -> None:
    for path, mark in ((request.junit, JUNIT_MARK), (request.html, PAGE_MARK)):
        if path:
            require_room_for_report(path, mark)


def write_reports(request: DiffRequest, review: Review) -> None:
    if request.junit:
        from verdict.views.junit import diff_junit

        write_text(request.junit, diff_junit(review))
    if request.html:
        from verdict.views.pages import diff_page

        write_text(request.html, diff_page(review))
