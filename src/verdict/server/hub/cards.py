"""From a draft to what would be public. The preview and the publication both come from `preview_of`."""

import msgspec
from packaging.licenses import InvalidLicenseExpression, canonicalize_license_expression

from verdict.cases.checking import CaseChecker
from verdict.cases.reading import collect_cases
from verdict.core.ids import sha256
from verdict.core.text import quoted
from verdict.rubrics.plan import Plan
from verdict.rubrics.schema import Rubric
from verdict.server.calls import Call, blaming, invalid
from verdict.server.hub.tables import publications
from verdict.server.versions.storage import verified
from verdict.skills.bundle import Skill
from verdict.wire.credentials import require_no_credential
from verdict.wire.hub import Card, CardNumbers, Draft, Preview, require_portable
from verdict.wire.reports import Agreed


def preview_of(call: Call, draft: Draft) -> Preview:
    version = verified(draft.version_id, draft.document)
    if isinstance(version, Skill):
        call.caller.require("write:skills")
        if draft.cases or draft.runs:
            raise invalid("cases", "a public skill has none; put them in its evals/ folder")
        title, description, numbers = version.name, version.description, []
    else:
        call.caller.require("publish")
        rubric = version.rubric
        _require_one_question(rubric, draft)
        question = rubric.criteria[0]
        title = rubric.name or question.name or question.id
        description, numbers = rubric.description or question.name or "", _numbers(draft, question.id)
    card = Card(
        kind="skill" if isinstance(version, Skill) else "rubric",
        owner=call.caller.owner,
        slug=draft.slug,
        license=_spdx(draft.license),
        title=title.replace("\0", "")[:200],
        description=description.replace("\0", "")[:1024],
        version_id=version.id,
        document=version.document,
        parent=_parent(call, draft),
        cases=draft.cases,
        numbers=numbers,
    )
    return Preview(card, sha256(msgspec.json.encode(card)))


def _require_one_question(rubric: Rubric, draft: Draft) -> None:
    if len(rubric.criteria) + len(rubric.checks) != 1:
        raise invalid(
            "document", "a card asks one question", "Publish a rubric with one criterion and no checks."
        )
    with blaming("document"):
        require_portable(rubric)
    if any(case.expected.keys() - {rubric.criteria[0].id} for case in draft.cases):
        raise invalid("cases", "a public case has labels only for the card's question")
    if draft.cases:
        with blaming("cases"):
            require_no_credential(msgspec.json.encode(draft.cases).decode(), "a case")
            collect_cases(msgspec.json.decode(msgspec.json.encode(draft.cases)), CaseChecker([Plan(rubric)]))


def _numbers(draft: Draft, question: str) -> list[CardNumbers]:
    found = []
    for run in draft.runs:
        numbers = run.numbers
        agreement = numbers.agreement.get(question, Agreed(0, 0))
        if numbers.version_id != draft.version_id:
            raise invalid("runs", f"{numbers.run_id} is a run of another version")
        if not agreement.agreed <= agreement.of <= numbers.cases:
            raise invalid("runs", f"the numbers of {numbers.run_id} do not add up")
        is_public = run.all_cases_public and numbers.cases <= len(draft.cases)
        found.append(
            CardNumbers(
                numbers.models, numbers.cases, numbers.errors, agreement.agreed, agreement.of, is_public
            )
        )
    return found


def _spdx(given: str) -> str:
    try:
        if " " not in given and not given.lower().startswith("licenseref"):
            return str(canonicalize_license_expression(given))
    except InvalidLicenseExpression:
        pass
    raise invalid(
        "license",
        f"{quoted(given)} is not an SPDX licence id",
        "Use one such as CC-BY-4.0, MIT or Apache-2.0.",
    )


def _parent(call: Call, draft: Draft) -> str | None:
    owner, _, slug = (draft.parent_ref or "").partition("/")
    found = draft.parent_id != draft.version_id or (owner, slug) != (call.caller.owner, draft.slug)
    row = found and call.first(
        publications, owner=owner, slug=slug, version_id=draft.parent_id, withdrawn_at=None
    )
    return f"{owner}/{slug}@{draft.parent_id}" if row else None
