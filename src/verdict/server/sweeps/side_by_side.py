"""Hosted rollouts through the same comparison, and so the same views, as a local diff."""

from collections import defaultdict
from collections.abc import Sequence

from verdict.cases.dataset import decode_case
from verdict.comparison.compare import Side
from verdict.comparison.decision import Evidence
from verdict.comparison.details import Review
from verdict.comparison.runs import Judged, Run
from verdict.comparison.skills import compare_skills
from verdict.core.text import short
from verdict.server.calls import Call, Row
from verdict.server.sweeps.challenges import challenge_of
from verdict.server.sweeps.rollouts import scorer_of, verdict_of
from verdict.server.versions.storage import document_of
from verdict.skills.bundle import decode_skill
from verdict.skills.versions import skill_changes


def compare_rollouts(
    call: Call, baseline: Sequence[Row], candidate: Sequence[Row]
) -> tuple[Review, Evidence]:
    """Each side has rollouts, all of one skill version. Of a case's, the last counts, with its repeats."""
    sides, judged = [], []
    for rows in (baseline, candidate):
        first, latest = (
            rows[0],
            {row.task_key: (decode_case(row.case), row) for row in rows if row.extends is None},
        )
        scorer, repeats = scorer_of(call, first.challenge_version_id), defaultdict(list)
        for row in rows:
            repeats[row.extends].append(row)
        judged.append(
            [
                Judged(at, case, verdict_of(row, scorer, repeats[row.id]))
                for at, (case, row) in enumerate(latest.values())
            ]
        )
        for (_, case, verdict), (_, row) in zip(judged[-1], latest.values(), strict=True):
            if row.finding_id:
                # A reviewer need not give every expected value.
                verdict.idle_gates = tuple(gate for gate in verdict.idle_gates if gate in case.expected)
        models = sorted({row.model for _, row in latest.values()})
        run = Run(
            run_id=first.episode_id,
            version_id=first.skill_version_id,
            name=short(first.skill_version_id),
            created_at="",
            challenge_id=first.challenge_version_id,
            models=models,
            endpoints=dict.fromkeys(models, ""),
        )
        sides.append(Side(run, scorer.plan, judged[-1]))
    skills = (decode_skill(document_of(call, side.run.version_id)) for side in sides)
    least = challenge_of(call, candidate[0].challenge_version_id).conditions.repeats
    diff, evidence = compare_skills(sides[0], sides[1], skill_changes(*skills), least)
    review = Review(diff, (sides[0].plan, sides[1].plan), lambda side, position: judged[side][position])
    return review.revealing(), evidence
