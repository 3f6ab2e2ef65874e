"""The other tries at one change, so that neither trying again nor choosing among tries gets it released."""

from collections.abc import Sequence

import msgspec

from verdict.comparison.decision import POLICY
from verdict.core.ids import digest
from verdict.server.calls import Call, Row, conflict
from verdict.server.governance.saved_cases import SavedCases
from verdict.server.governance.tables import comparisons, decisions
from verdict.server.versions.storage import document_of
from verdict.skills.bundle import decode_skill, edited, is_in_evals
from verdict.wire.governance import Amendment, Comparison, DecisionRecord


def contest_of(call: Call, amendment: Amendment, challenge_version_id: str) -> str:
    """What the agent gets on each side, and what it is judged by. Another seed, limit or note in evals/ is the same try."""
    skills = (
        decode_skill(document_of(call, each))
        for each in (amendment.base_version_id, amendment.candidate_version_id)
    )
    sides = (
        edited(skill, dict.fromkeys(filter(is_in_evals, skill.files)), skill.name).id for skill in skills
    )
    challenge = msgspec.json.decode(document_of(call, challenge_version_id))
    return " ".join([*sides, digest([challenge["evaluator"], challenge["cases"]])])


def tries_up_to(call: Call, comparison: Row) -> Sequence[Row]:
    # Release 0.1 named a contest by its challenge's version.
    version_id = msgspec.json.decode(comparison.body, type=Comparison).environment_version_id
    names = comparison.contest, _sides(comparison) + version_id
    return call.all(comparisons, comparisons.c.number <= comparison.number, comparisons.c.contest.in_(names))


def require_still_stands(call: Call, decision: DecisionRecord, amendment: Amendment) -> None:
    row = call.one(comparisons, "comparison", id=decision.comparison_id)
    is_later_try = (
        comparisons.c.number > row.number,
        comparisons.c.contest.startswith(_sides(row), autoescape=True),
    )
    for later in call.all(comparisons, *is_later_try):
        if decided := call.first(decisions, comparison_id=later.id):
            if msgspec.json.decode(decided.body, type=DecisionRecord).result.decision == "reject":
                raise conflict("not_promotable", f"The same change was rejected since, in {later.id}")
        elif is_decidable(later):
            why = f"The same change was compared again, in {later.id}, which has no decision yet"
            raise conflict("not_promotable", why, f"Run: verdict skill decision {later.id}")
    registered = msgspec.json.decode(row.body, type=Comparison)
    saved = SavedCases(call, amendment.resource_id, registered.environment_version_id)
    if is_decidable(row) and saved.listed(amendment) != registered.saved_cases:
        raise conflict(
            "not_promotable",
            "A finding was saved, corrected or withdrawn since this comparison",
            "Test the change again.",
        )


def is_decidable(comparison: Row) -> bool:
    return bool(msgspec.json.decode(comparison.body, type=Comparison).policy["version"] == POLICY["version"])


def _sides(comparison: Row) -> str:
    return f"{comparison.contest.rpartition(' ')[0]} "
