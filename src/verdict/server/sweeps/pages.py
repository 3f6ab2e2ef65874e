"""Hosted runs in the browser: from a challenge to one call in a trace."""

from litestar import Response

from verdict.comparison.details import CaseDetail, Review
from verdict.comparison.discounting import discount_noise
from verdict.core.errors import InputError
from verdict.server.browsing import Pages, Visit, redirect
from verdict.server.skills.catalog import list_skill_versions, list_skills
from verdict.server.sweeps import challenges, sweeps
from verdict.server.sweeps.rollouts import read_rollout
from verdict.server.sweeps.side_by_side import compare_rollouts
from verdict.server.sweeps.tables import rollouts
from verdict.views import wording
from verdict.wire.sweeps import NewEpisode

CASES_SHOWN = 200

page = Pages()


@page("GET /challenges")
def challenge_list(visit: Visit) -> Response[str]:
    return visit.page("challenges", challenges=challenges.list_challenges(visit.call, visit.cursor))


@page("GET /challenges/{challenge}")
def challenge(visit: Visit) -> Response[str]:
    call, name = visit.call, visit.path["challenge"]
    skills = list_skills(call).items if call.caller.may("read:skills") else []
    return visit.page(
        "challenge",
        challenge=challenges.read_challenge(call, name),
        cases=challenges.list_challenge_cases(call, name, visit.cursor),
        versions=[
            version for skill in skills for version in list_skill_versions(call, skill.skill_id).items[:10]
        ],
    )


@page("POST /runs")
def start_run(visit: Visit) -> Response[str]:
    fields = {name: visit.form.get(name) for name in ("skill_version_id", "environment_version_id")}
    return redirect(
        f"/runs/{sweeps.create_episode(visit.call, visit.request(NewEpisode, **fields, start=True)).episode_id}"
    )


@page("GET /runs")
def run_history(visit: Visit) -> Response[str]:
    return visit.page("runs", episodes=sweeps.list_episodes(visit.call, visit.cursor))


@page("GET /runs/{episode_id}")
def run(visit: Visit) -> Response[str]:
    return visit.page("run", episode=sweeps.read_episode(visit.call, visit.path["episode_id"]))


@page("GET /rollouts/{rollout_id}")
def rollout(visit: Visit) -> Response[str]:
    return visit.page("rollout", rollout=read_rollout(visit.call, visit.path["rollout_id"]))


@page("GET /side-by-side")
def side_by_side(visit: Visit) -> Response[str]:
    call = visit.call
    sides = [
        call.all(rollouts, episode_id=sweeps.read_episode(call, visit.query.get(side, "")).episode_id)
        for side in ("base", "head")
    ]
    if not all(sides):
        raise InputError("One of the two runs has no rollouts yet")
    review, evidence = compare_rollouts(call, *sides)
    if (analysis := evidence.analysis()).is_noisy:
        discount_noise(review.diff, analysis, review.plans[1])
    elif not analysis.is_steady:
        review.diff.notes.append(
            "So few runs cannot tell a change from an agent's noise. A registered comparison can."
        )
    return visit.page("side_by_side", diff=review.diff, details=worst_details(review))


def worst_details(review: Review) -> list[CaseDetail]:
    return [review.detail(case) for case in wording.worst_first(review.diff.cases)[:CASES_SHOWN]]
