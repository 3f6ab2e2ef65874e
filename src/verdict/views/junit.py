"""A diff as JUnit XML: one test per case, failing where the case regressed."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from verdict.comparison.details import Review
from verdict.comparison.diff import CaseDiff
from verdict.core.text import one_line, printable
from verdict.views import caveats, wording


def diff_junit(review: Review) -> str:
    diff = review.diff
    name = one_line(diff.head.name) + " (mock)" * diff.mock
    root = Element("testsuites", name="verdict")
    suite = SubElement(root, "testsuite", name=name)
    for why in caveats.unchecked(diff):
        test = SubElement(suite, "testcase", classname=name, name=f"unchecked: {printable(why)}")
        SubElement(test, "failure", message=printable(why))
    _add_cases(suite, review, name)
    if review.earlier:
        _add_cases(suite, review.earlier, f"{name} (by the base's yardstick)")
    totals = {
        key: str(len(suite.findall(f"*/{tag}")))
        for key, tag in (("failures", "failure"), ("errors", "error"), ("skipped", "skipped"))
    }
    for element in (root, suite):
        element.attrib |= {"tests": str(len(suite)), **totals}
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, encoding="unicode")}\n'


def _add_cases(suite: Element, review: Review, name: str) -> None:
    for case in review.diff.cases:
        test = SubElement(suite, "testcase", classname=name, name=printable(case.id))
        if tag := _tag(case):
            detail = review.detail(case)
            rows = [
                f"{row.title}: {' → '.join(side.summary for side in (row.base, row.head) if side)}"
                for row in detail.notable_rows
            ]
            message = one_line(f"{wording.CLASS_NAMES[case.class_]}: {detail.remark or '; '.join(rows)}", 500)
            SubElement(test, tag, message=message).text = one_line(detail.text, 2000)


def _tag(case: CaseDiff) -> str | None:
    if case.class_ == "regressed":
        return (
            "failure"
            if any(row.class_ == "regressed" and not row.excused for row in case.rows.values())
            else None
        )
    return {"error": "error", "missing": "skipped", "asked_human": "skipped"}.get(case.class_)
