"""Testing a skill on a server, from this machine."""

import time
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct

from verdict.cases.case import to_record
from verdict.client.governance import Governance
from verdict.client.server import Server
from verdict.comparison.explaining import NOTHING_CHANGED
from verdict.core.errors import InputError, Unavailable
from verdict.core.text import quoted
from verdict.project.cases import CaseLoader
from verdict.project.challenges import ChallengeOverrides, load_challenge
from verdict.project.references import Resolver
from verdict.project.remote import Remote
from verdict.project.remote_versions import checked_version
from verdict.rubrics.versions import freeze
from verdict.runs.runner import Observer
from verdict.skills.bundle import Skill
from verdict.wire.credentials import require_no_credential, require_shareable
from verdict.wire.governance import (
    Amendment,
    Binary,
    DecisionRecord,
    NewAmendment,
    NewTrial,
    ProposedContent,
)
from verdict.wire.sweeps import ChallengeInfo, NewChallenge

POLL_SECONDS = 0.3


class SkillTestRequest(Struct, frozen=True):
    folder: Path
    challenge: str
    base_id: str | None = None
    """By default what is released, else the latest that was published."""
    finding_id: str | None = None
    parent_id: str | None = None
    rationale: str | None = None
    model: str | None = None


class Decided(NamedTuple):
    record: DecisionRecord
    amendment: Amendment


def push_challenge(
    remote: Remote, loader: CaseLoader, file: Path, name: str | None, model: str | None
) -> ChallengeInfo:
    loaded = load_challenge(loader, file, ChallengeOverrides(model))
    challenge = loaded.challenge
    if challenge.conditions.command:
        raise InputError(
            "A server never runs a command",
            hint="Give the challenge a `model`, or push it with --model openai:NAME.",
        )
    evaluator = freeze(challenge.evaluator).document
    require_no_credential(evaluator, "The evaluator")
    body = NewChallenge(
        name or loaded.source.name,
        challenge.conditions,
        evaluator,
        list(map(to_record, loaded.dataset)),
        loaded.source.description,
    )
    return remote.server.challenges.push(body)


def run_skill_test(request: SkillTestRequest, resolver: Resolver, observer: Observer) -> Decided:
    server, candidate = resolver.remote.server, resolver.file(request.folder).skill
    # A misspelt challenge must leave no amendment behind.
    server.challenges.info(request.challenge)
    amendment = _propose(request, server, candidate)
    trial = NewTrial(request.challenge, request.model)
    comparison = server.governance.start_trial(amendment.amendment_id, trial)
    observer.note(f"Registered: {server.governance.page_of(comparison)}")
    return await_decision(server.governance, comparison.comparison_id, observer)


def await_decision(governance: Governance, comparison_id: str, observer: Observer) -> Decided:
    _await_rollouts(governance, comparison_id, observer)
    record = governance.decide(comparison_id)
    if not record.result.figures.pairs and record.result.why != NOTHING_CHANGED:
        raise Unavailable("No case was scored on both sides", hint="Mend the cause above, and test again.")
    return Decided(record, governance.amendment(record.amendment_id))


def _propose(request: SkillTestRequest, server: Server, candidate: Skill) -> Amendment:
    require_shareable(candidate, candidate.name)
    skill = server.skills.info(candidate.name)
    wanted = request.base_id or skill.released_version_id or skill.version_id
    base = checked_version(server.skills.version(skill.skill_id, wanted), wanted)
    if not isinstance(base, Skill):
        raise InputError(f"{base.id} is no version of a skill")
    if base.id == candidate.id:
        raise InputError(
            f"This is the same as its base, {base.id}",
            hint="Edit the skill, or name an earlier version with --base.",
        )
    files: dict[str, str | Binary | None] = dict.fromkeys(base.files.keys() - candidate.files.keys())
    for name, content in candidate.files.items():
        if content != base.files.get(name):
            files[name] = content if isinstance(content, str) else Binary(content)
    why = request.rationale or f"Changes {', '.join(sorted(files))}"[:4000]
    body = NewAmendment(
        skill.skill_id,
        base.id,
        ProposedContent(files=files),
        why,
        finding_id=request.finding_id,
        parent_id=request.parent_id,
    )
    return server.governance.propose(body)


def _await_rollouts(governance: Governance, comparison_id: str, observer: Observer) -> None:
    progress, shown = governance.progress(comparison_id), 0
    observer.begin(progress.of)
    try:
        while progress.finished < progress.of:
            time.sleep(POLL_SECONDS)
            before, progress = progress, governance.progress(comparison_id)
            observer.extend(progress.of - before.of)
            for _ in range(progress.finished - shown):
                observer.advance()
            shown = progress.finished
    except Unavailable as error:
        error.hint = (
            f"The comparison goes on without you. Get its decision: verdict skill decision {comparison_id}"
        )
        raise
    finally:
        observer.end()
    for task_key, why in progress.errors.items():
        observer.note(f"{quoted(task_key)} failed: {why}")
