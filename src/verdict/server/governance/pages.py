"""From a finding to a release in the browser."""

from typing import Any

import msgspec
from litestar import Response

from verdict.comparison.discounting import discount_noise
from verdict.server.browsing import Pages, Visit, download, redirect
from verdict.server.calls import Call
from verdict.server.governance import amendments, comparisons, decisions, findings, releases, rounds, tables
from verdict.server.skills import catalog
from verdict.server.sweeps.challenges import list_challenges
from verdict.server.sweeps.pages import worst_details
from verdict.skills.bundle import MAIN, Skill, decode_skill
from verdict.wire.governance import (
    Comparison,
    Correction,
    NewAmendment,
    NewApproval,
    NewFinding,
    NewRelease,
    NewTrial,
    Withdrawal,
)
from verdict.wire.sweeps import SkillInfo

page = Pages()


@page("GET /skills")
def skill_list(visit: Visit) -> Response[str]:
    return visit.page("skills", skills=catalog.list_skills(visit.call, "", visit.cursor))


@page("GET /skills/{skill}")
def skill(visit: Visit) -> Response[str]:
    call = visit.call
    info = catalog.read_skill(call, visit.path["skill"])
    content, may_read_runs = _current(call, info), call.caller.may("read:runs")
    tried = call.rows(
        tables.comparisons,
        tables.amendments.c.id == tables.comparisons.c.amendment_id,
        tables.amendments.c.skill_id == info.skill_id,
    )
    return visit.page(
        "skill",
        skill=info,
        content=content,
        releases=releases.list_releases(call, info.skill_id).items if may_read_runs else [],
        findings=findings.list_findings(call, info.skill_id).items[:20] if may_read_runs else [],
        comparisons=call.page(
            tried, None, lambda row: msgspec.json.decode(row.body, type=Comparison), 20
        ).items
        if may_read_runs
        else [],
    )


@page("POST /findings")
def save_finding(visit: Visit) -> Response[str]:
    fields = {name: visit.form.get(name) for name in ("trace_event_id", "case_input", "review_note")}
    finding = findings.create_finding(visit.call, visit.request(NewFinding, **fields, **_expected(visit)))
    return redirect(f"/findings/{finding.finding_id}?saved=1")


@page("POST /findings/{finding_id}")
def revise_finding(visit: Visit) -> Response[str]:
    finding_id, note = visit.path["finding_id"], visit.form.get("note")
    if "withdraw" in visit.form:
        findings.withdraw_finding(visit.call, finding_id, visit.request(Withdrawal, note=note))
    else:
        findings.correct_finding(
            visit.call, finding_id, visit.request(Correction, note=note, **_expected(visit))
        )
    return redirect(f"/findings/{finding_id}")


@page("GET /findings/{finding_id}")
def finding(visit: Visit) -> Response[str]:
    call = visit.call
    found = findings.read_finding(call, visit.path["finding_id"])
    info = catalog.read_skill(call, found.skill_id)
    base = _current(call, info)
    challenges = list_challenges(call).items
    return visit.page(
        "finding",
        finding=found,
        skill=info,
        base=base.id,
        text=base.files[MAIN],
        challenges=challenges,
        is_new="saved" in visit.query,
    )


@page("POST /amendments")
def propose(visit: Visit) -> Response[str]:
    form = visit.form
    fields = {name: form.get(name) for name in ("finding_id", "resource_id", "base_version_id", "rationale")}
    amendment = amendments.create_amendment(
        visit.call, visit.request(NewAmendment, **fields, proposed_content={"skill_md": form.get("skill_md")})
    )
    comparison = comparisons.start_trial(
        visit.call, amendment.amendment_id, visit.request(NewTrial, challenge=form.get("challenge"))
    )
    return redirect(f"/comparisons/{comparison.comparison_id}")


@page("GET /comparisons/{comparison_id}")
def comparison(visit: Visit) -> Response[str]:
    call = visit.call
    call.caller.require("read:runs")
    progress = comparisons.read_progress(call, visit.path["comparison_id"])
    registered = call.recorded(tables.comparisons, Comparison, id=progress.comparison_id)
    amendment = amendments.read_amendment(call, registered.amendment_id)
    values = {
        "progress": progress,
        "amendment": amendment,
        "saved_cases": registered.saved_cases,
        "skill": catalog.skill_info(call, catalog.find_skill(call, amendment.resource_id)),
    }
    if progress.decision_id is None:
        return visit.page("comparison", **values, decision=None)
    decision = decisions.read_decision(call, progress.decision_id)
    review, evidence = rounds.compared(
        call, call.one(tables.comparisons, "comparison", id=progress.comparison_id)
    )
    if decision.result.figures.steady is False:
        discount_noise(review.diff, evidence.analysis(), review.plans[1])
    review.diff.decision = decision.result
    is_released = call.first(tables.releases, decision_id=decision.decision_id) is not None
    return visit.page(
        "comparison",
        **values,
        decision=decision,
        diff=review.diff,
        details=worst_details(review),
        is_released=is_released,
    )


@page("POST /comparisons/{comparison_id}")
def decide_or_approve(visit: Visit) -> Response[str]:
    decision = decisions.request_decision(visit.call, visit.path["comparison_id"])
    if "note" in visit.form:
        decisions.approve(
            visit.call, decision.decision_id, visit.request(NewApproval, note=visit.form["note"])
        )
    return redirect(f"/comparisons/{decision.comparison_id}")


@page("POST /releases")
def release(visit: Visit) -> Response[str]:
    fields = {name: visit.form.get(name) or None for name in ("decision_id", "previous_release_id", "action")}
    made = releases.create_release(visit.call, visit.request(NewRelease, **fields))
    return redirect(f"/skills/{made.package.manifest['skill']}")


@page("GET /amendments/{amendment_id}/lineage.json")
def lineage(visit: Visit) -> Response[str]:
    return download(releases.export_lineage(visit.call, visit.path["amendment_id"]), "lineage.json")


def _expected(visit: Visit) -> dict[str, Any]:
    typed = {
        name.removeprefix("expected."): value
        for name, value in visit.form.items()
        if name.startswith("expected.") and value
    }
    return {"expected": typed, "new_values": "new_values" in visit.form}


def _current(call: Call, info: SkillInfo) -> Skill:
    """What is released, else the latest that was published."""
    version = catalog.read_skill_version(call, info.skill_id, info.released_version_id or info.version_id)
    return decode_skill(version.document or "")
