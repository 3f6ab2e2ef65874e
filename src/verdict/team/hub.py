"""Drafting a card for a hub, and writing out what is pulled from one or from a server."""

import re
from collections.abc import Sequence
from pathlib import Path

import msgspec

from verdict.cases.case import Case, to_record
from verdict.cases.checking import CaseChecker
from verdict.cases.dataset import collect_cases
from verdict.core.errors import InputError, suggest
from verdict.core.files import require_absent, write_text
from verdict.core.text import quoted
from verdict.operations.session import Session
from verdict.project.lock import Entry
from verdict.project.references import Resolved, Resolver
from verdict.project.versions import write_version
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


def draft_card(
    session: Session,
    resolved: Resolved,
    slug: str,
    licence: str,
    source: Path | None,
    case_ids: Sequence[str],
    run_ids: Sequence[str],
) -> Draft:
    """Only the named cases go in, and of a run only its numbers."""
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
    cases = _named_cases(session, plan, source, case_ids)
    draft = draft_of(session.resolver, resolved, slug, licence)
    draft.cases = [
        PublicCase(
            case.id,
            [
                PublicInput(
                    each.type,
                    each.text if each.type == "text" else None,
                    each.data,
                    each.label,
                    list(each.tags),
                )
                for each in case.inputs
            ],
            {name: label for name, label in case.expected.items() if name == item.id},
        )
        for case in cases
    ]
    public = {case.digest for case in cases}
    for run_id in run_ids:
        results = open_run(session.project.store, run_id)
        if results.run.mock or results.run.version_id != draft.version_id:
            raise InputError(
                f"{run_id} is {'a mock run' if results.run.mock else 'a run of another version'}, so it cannot be published"
            )
        numbers = msgspec.structs.replace(
            run_numbers(results.run), dataset="", dataset_path=None, coverage=None
        )
        draft.runs.append(PublicRun(numbers, all(judged.case.digest in public for judged in results)))
    return draft


def _require_no_private_case(skill: Skill, name: str) -> None:
    for path, content in skill.files.items():
        if is_in_evals(path) and isinstance(content, str) and _PRIVATE_MARK.search(content):
            raise InputError(
                f"{name}/{path} marks a case as private, and all of a public skill is public",
                hint="Move that case out of the skill.",
            )


def _named_cases(session: Session, plan: Plan, source: Path | None, case_ids: Sequence[str]) -> list[Case]:
    if bool(source) != bool(case_ids):
        raise InputError(
            "--cases and --case go together", hint="Name the file, and each case that is to be public."
        )
    dataset = session.read(source, CaseChecker([plan])) if source else ()
    cases = {case.id: case for case in dataset if case.id in case_ids}
    if unknown := [each for each in case_ids if each not in cases]:
        raise InputError(
            f"{source} has no case {quoted(unknown[0])}",
            hint=suggest(unknown[0], [case.id for case in dataset][:5000]),
        )
    if private := [case.id for case in cases.values() if case.private]:
        session.observer.note(
            f"warning: {', '.join(private)} is marked private, and will be public because you named it."
        )
    return list(cases.values())


def pull(
    resolver: Resolver,
    resolved: Resolved,
    to: Path | None,
    cases_to: Path | None = None,
    *,
    with_cases: bool = True,
) -> list[Path]:
    """Everything is checked before anything is written. Returns what was."""
    card, is_skill = resolved.card, isinstance(resolved.version, Skill)
    name = card.slug if card else resolved.server_name
    if name is None:
        raise InputError(
            f"{resolved.name} is not on a server",
            hint="Pull NAME --env ENV, NAME@latest, NAME@rv_… or hub:owner/slug.",
        )
    to = to or Path(name if is_skill else f"{name}.yaml")
    lines = None
    if card and card.cases and with_cases and not is_skill:
        cases_to = cases_to or to.with_suffix(".cases.jsonl")
        require_absent(cases_to)
        if cases_to.resolve() == to.resolve():
            raise InputError(f"The rubric and its cases cannot both go to {to}")
        dataset = collect_cases(msgspec.to_builtins(card.cases), CaseChecker([Plan(resolved.rubric)]))
        lines = msgspec.json.Encoder().encode_lines(
            [to_record(case) | {"visibility": "public"} for case in dataset]
        )
    written = [to]
    require_absent(to)
    if lines and cases_to:
        write_text(cases_to, lines.decode())
        written.append(cases_to)
    write_version(resolver, resolved, to, Entry(resolved.version.id, name=None if card else name))
    return written
