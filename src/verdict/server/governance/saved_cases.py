"""What a skill's findings mean for one version of a challenge: which cases they add, and which values they override."""

from collections.abc import Iterable
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from verdict.cases.case import Case
from verdict.cases.dataset import decode_case
from verdict.rubrics.measures import fold
from verdict.rubrics.readings import Value
from verdict.server.calls import Call, Row
from verdict.server.governance.tables import findings, revisions
from verdict.server.sweeps.challenges import cases_of, challenge_of
from verdict.server.sweeps.tables import challenge_cases, episodes, rollouts
from verdict.server.versions.storage import CHALLENGES
from verdict.server.versions.tables import subjects, uploads
from verdict.wire.governance import Amendment, Finding, FindingNow, Revision, SavedCase


class Saved(NamedTuple):
    finding: FindingNow
    case: Case


def saved_now(call: Call, row: Row) -> Saved:
    """A finding's row never changes, since lineages are signed over it. Its latest revision says how it stands."""
    stored, case = msgspec.json.decode(row.body, type=Finding), decode_case(row.case)
    finding, original = FindingNow(**msgspec.structs.asdict(stored)), {}
    if stored.rollout_id:
        source = call.one(rollouts, "rollout", id=stored.rollout_id)
        finding.challenge = call.one(episodes, "episode", id=source.episode_id).challenge
        own = call.first(challenge_cases, version_id=source.challenge_version_id, task_key=case.id)
        original = then.expected if own and (then := decode_case(own.body)).digest == case.digest else {}
    finding.revisions = [
        msgspec.json.decode(each.body, type=Revision) for each in call.all(revisions, finding_id=row.id)
    ]
    for revision in finding.revisions:
        finding.withdrawn = revision.expected is None
        case.expected = case.expected if revision.expected is None else original | revision.expected
    finding.expected = case.expected
    finding.changes = {
        name: value
        for name, value in case.expected.items()
        if name not in original or fold(value) != fold(original[name])
    }
    return Saved(finding, case)


def expected_values(call: Call, version_id: str, cases: Iterable[Case]) -> dict[str, list[Value]]:
    """By each name under which a challenge reads an expected value, those that its cases have."""
    found: dict[str, list[Value]] = {
        each.id: [] for each in challenge_of(call, version_id).evaluator.criteria
    }
    for case in cases:
        for name, value in case.expected.items():
            found.setdefault(name, []).append(value)
    return found


class SavedCases:
    def __init__(self, call: Call, skill_id: str, version_id: str) -> None:
        self.own = cases_of(call, version_id)
        held_by = (
            call.rows(subjects, namespace=CHALLENGES).join(uploads).where(uploads.c.version_id == version_id)
        )
        challenges = {row.name for row in call.db.execute(held_by)}
        every = (saved_now(call, row) for row in call.all(findings, skill_id=skill_id))
        self.standing = [saved for saved in every if not saved.finding.withdrawn]
        """Oldest first."""
        names = expected_values(call, version_id, self.own.values()).keys()
        self._belonging = [
            saved
            for saved in self.standing
            if saved.finding.challenge in challenges
            or (saved.finding.challenge is None and saved.case.expected.keys() <= names)
        ]
        self.guards = {self.case_for(saved).id: saved for saved in self._belonging}
        """By the key that it runs under, the latest finding on each case that belongs to this challenge."""

    def case_for(self, saved: Saved) -> Case:
        """A case that the challenge has keeps the challenge's values, but for those that its reviewers changed."""
        case, own = saved.case, self.own.get(saved.case.id)
        if own and own.digest != case.digest:
            return replace(case, id=saved.finding.case_id)
        same = [
            each for each in self._belonging if (each.case.id, each.case.digest) == (case.id, case.digest)
        ]
        if own is None:
            return same[-1].case if same else case
        changes = {name: value for each in same for name, value in each.finding.changes.items()}
        return replace(own, expected=own.expected | changes, private=True) if same else own

    def named_by(self, amendment: Amendment) -> list[Saved]:
        return [each for each in self.standing if each.finding.case_id in amendment.saved_case_ids]

    def listed(self, amendment: Amendment) -> list[SavedCase]:
        """Those that a comparison of this amendment runs."""
        cases = {
            each.finding.finding_id: self.case_for(each)
            for each in (*self.guards.values(), *self.named_by(amendment))
        }
        return [SavedCase(finding_id, case.id, case.expected) for finding_id, case in cases.items()]

    def case_under(self, key: str) -> Case | None:
        """By a saved case's id, or by a key of the challenge."""
        saved = self.guards.get(key) or next(
            (each for each in self.standing if each.finding.case_id == key), None
        )
        return self.case_for(saved) if saved else self.own.get(key)
