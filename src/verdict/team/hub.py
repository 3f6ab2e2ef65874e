"""Drafting a card for a hub, and finding a publication there."""

import re
from collections.abc import Sequence
from pathlib import Path

import msgspec
from msgspec import Struct

from verdict.cases.case import Case
from verdict.cases.checking import CaseChecker
from verdict.cases.inputs import Input, TextInput
from verdict.client.hub import Hub
from verdict.core.errors import InputError, suggest
from verdict.core.text import is_prefix, quoted
from verdict.project.cases import CaseLoader
from verdict.project.references import Reference, Resolved, Resolver
from verdict.rubrics.plan import Plan
from verdict.runs.results import open_run
from verdict.skills.bundle import Skill, is_in_evals
from verdict.wire.credentials import require_shareable
from verdict.wire.hub import Draft, PublicCase, PublicInput, PublicRun, require_portable
from verdict.wire.reports import run_numbers

# As a key, a value or a cell, in any format of case file.
_PRIVATE_MARK = re.compile(
    r"""(?:^|[,;|\t:{-])\ *["']?private["']?\ *(?:$|[,;|\t}]|:(?!\s*["']?(?:false|no)))""",
    re.IGNORECASE | re.MULTILINE,
)


def draft_of(resolver: Resolver, resolved: Resolved, slug: str, licence: str) -> Draft:
    require_shareable(resolved.version, resolved.name)
    if isinstance(resolved.version, Skill):
        _require_no_private_case(resolved.version, resolved.name)
    draft, entry = (
        Draft(slug, licence, resolved.version.id, resolved.version.document),
        resolver.lock_entry(resolved),
    )
    if entry and entry.origin and entry.origin.hub == resolver.remote.server.url:
        draft.parent_ref, _, draft.parent_id = entry.origin.ref.removeprefix("hub:").partition("@")
    return draft


class CardRequest(Struct, frozen=True):
    rubric: Reference
    slug: str
    licence: str
    cases: Path | None = None
    case_ids: Sequence[str] = ()
    run_ids: Sequence[str] = ()


def draft_card(request: CardRequest, resolver: Resolver, loader: CaseLoader) -> Draft:
    """Only the named cases go in, and of a run only its numbers."""
    resolved = resolver.resolve(request.rubric)
    plan = Plan(resolved.rubric)
    require_portable(resolved.rubric)
    if len(plan.items) != 1:
        raise InputError(
            f"A card asks one question, and {resolved.name} has {len(plan.items)}",
            hint="Fork it, and keep one criterion.",
        )
    (item,) = plan.items
    if item.question.kind == "yes_no" and resolved.path and resolved.rubric.criteria[0].threshold is None:
        raise InputError(
            "A card's yes/no question needs an explicit threshold",
            hint=f"Add `threshold: 0.5` to `{item.id}`.",
        )
    cases = _named_cases(loader, plan, request.cases, request.case_ids)
    draft = draft_of(resolver, resolved, request.slug, request.licence)
    draft.cases = [
        PublicCase(
            case.id,
            [_public(each) for each in case.inputs],
            {name: label for name, label in case.expected.items() if name == item.id},
        )
        for case in cases
    ]
    public = {case.digest for case in cases}
    for run_id in request.run_ids:
        results = open_run(resolver.project.store, run_id)
        if results.run.mock or results.run.version_id != draft.version_id:
            raise InputError(
                f"{run_id} is {'a mock run' if results.run.mock else 'a run of another version'}, so it cannot be published"
            )
        numbers = msgspec.structs.replace(
            run_numbers(results.run), dataset="", dataset_path=None, coverage=None
        )
        draft.runs.append(PublicRun(numbers, all(judged.case.digest in public for judged in results)))
    return draft


def find_publication(hub: Hub, prefix: str) -> str:
    """The whole id, where only one of the workspace's starts so."""
    own = [each.publication_id for each in hub.publications() if is_prefix(prefix, each.publication_id)]
    return own[0] if len(own) == 1 else prefix


def _public(given: Input) -> PublicInput:
    if isinstance(given, TextInput):
        return PublicInput("text", given.text, label=given.label, tags=list(given.tags))
    return PublicInput("json", data=given.data, label=given.label, tags=list(given.tags))


def _require_no_private_case(skill: Skill, name: str) -> None:
    for path, content in skill.files.items():
        if is_in_evals(path) and isinstance(content, str) and _PRIVATE_MARK.search(content):
            raise InputError(
                f"{name}/{path} marks a case as private, and all of a public skill is public",
                hint="Move that case out of the skill.",
            )


def _named_cases(loader: CaseLoader, plan: Plan, source: Path | None, case_ids: Sequence[str]) -> list[Case]:
    if bool(source) != bool(case_ids):
        raise InputError(
            "--cases and --case go together", hint="Name the file, and each case that is to be public."
        )
    dataset = loader.read(source, CaseChecker([plan])) if source else ()
    cases = {case.id: case for case in dataset if case.id in case_ids}
    if unknown := [each for each in case_ids if each not in cases]:
        raise InputError(
            f"{source} has no case {quoted(unknown[0])}",
            hint=suggest(unknown[0], [case.id for case in dataset][:5000]),
        )
    if private := [case.id for case in cases.values() if case.private]:
        loader.notify(
            f"warning: {', '.join(private)} is marked private, and will be public because you named it."
        )
    return list(cases.values())
