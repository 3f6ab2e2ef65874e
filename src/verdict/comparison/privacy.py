"""A private case as views get it. Whatever a judge, an agent or a provider said of it may quote it, and goes too."""

import re

from msgspec.structs import replace

from verdict.cases.case import Case
from verdict.cases.inputs import TextInput
from verdict.rubrics.readings import Reading, Verdict

WITHHELD = "(private)"


def redacted_case(case: Case, shown_id: str) -> Case:
    return Case(shown_id, case.digest, split=case.split, private=True, inputs=(TextInput(WITHHELD),))


def redacted_verdict(verdict: Verdict) -> Verdict:
    return replace(
        verdict,
        readings=list(map(_redacted_reading, verdict.readings)),
        reasons=tuple(map(redacted_error, verdict.reasons)) if verdict.status == "error" else verdict.reasons,
        outputs=tuple(replace(each, text=WITHHELD) for each in verdict.outputs),
        repeats=tuple(map(redacted_verdict, verdict.repeats)),
    )


def redacted_error(error: str) -> str:
    """An HTTP status is worth keeping, and so are our own words before it."""
    found = re.match(r"(The judge at \S+ [\w ]+: )?HTTP \d{3}", error)
    return f"{found[0]} {WITHHELD}" if found else WITHHELD


def _redacted_reading(reading: Reading) -> Reading:
    if reading.text is None or reading.status in ("needs_human", "skipped"):
        return reading
    return replace(reading, text=redacted_error(reading.text) if reading.status == "error" else None)
