"""Testing a skill on a server, from this machine."""

import time
from pathlib import Path

from verdict.cases.case import to_record
from verdict.client.connection import Server, path
from verdict.core.errors import InputError, Unavailable
from verdict.core.text import quoted
from verdict.operations.challenges import LoadedChallenge
from verdict.operations.session import Session
from verdict.project.remote import Remote
from verdict.project.remote_versions import fetch_version
from verdict.rubrics.versions import freeze
from verdict.runs.runner import Observer
from verdict.skills.bundle import Skill
from verdict.wire.credentials import require_no_credential, require_shareable
from verdict.wire.governance import Amendment, Binary, DecisionRecord, NewAmendment, Progress, ProposedContent
from verdict.wire.sweeps import ChallengeInfo, NewChallenge, SkillInfo

POLL_SECONDS = 0.3


def push_challenge(session: Session, file: Path, name: str | None) -> ChallengeInfo:
    trial = LoadedChallenge.load(session, file)
    challenge = trial.challenge
    if challenge.conditions.command:
        raise InputError(
            "A server never runs a command",
            hint="Give the challenge a `model`, or push it with --model openai:NAME.",
        )
    evaluator = freeze(challenge.evaluator).document
    require_no_credential(evaluator, "The evaluator")
    body = NewChallenge(
        name or trial.source.name,
        challenge.conditions,
        evaluator,
        list(map(to_record, trial.dataset)),
        trial.source.description,
    )
    return session.resolver.remote.server.post("/challenges", body, ChallengeInfo, repeatable=True)


def propose(
    remote: Remote,
    candidate: Skill,
    base_id: str | None,
    finding_id: str | None,
    parent_id: str | None,
    rationale: str | None,
) -> Amendment:
    """The base is what is released, else the latest that was published."""
    require_shareable(candidate, candidate.name)
    server = remote.server
    skill = server.get(path("skills", candidate.name), SkillInfo)
    wanted = base_id or skill.released_version_id or skill.version_id
    base = fetch_version(remote, path("skills", skill.skill_id, "versions", wanted), wanted)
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
    why = rationale or f"Changes {', '.join(sorted(files))}"[:4000]
    body = NewAmendment(
        skill.skill_id, base.id, ProposedContent(files=files), why, finding_id=finding_id, parent_id=parent_id
    )
    return server.post("/governance/amendments", body, Amendment)


def await_decision(server: Server, comparison_id: str, observer: Observer) -> DecisionRecord:
    route, shown = path("governance", "comparisons", comparison_id), 0
    progress = server.get(route, Progress)
    observer.begin(progress.of)
    try:
        while progress.finished < progress.of:
            time.sleep(POLL_SECONDS)
            before, progress = progress, server.get(route, Progress)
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
    return server.post(f"{route}/decision", None, DecisionRecord, repeatable=True)
