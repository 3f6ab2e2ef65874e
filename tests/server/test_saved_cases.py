"""A saved case guards every later comparison on its challenge, and no other."""

import json

import pytest


def expected_in(hosted, key="case-0"):
    body = hosted.sweep_body(hosted.base)
    body["targets"] = [{"episode_id": body["targets"][0]["episode_id"], "task_key": key}]
    (rollout,) = hosted.api("POST /corpus/sweeps", body)["rollouts"]
    return hosted.api(f"GET /corpus/rollouts/{rollout['rollout_id']}")["expected"]


def from_production(hosted, status=201, **more):
    script = '[[reply:{"priority": "low"}]] [[reply@OVERDUE:{"priority": "high"}]]'
    body = {
        "skill_id": hosted.skill_id,
        "case_input": script,
        "expected": {"priority": "high"},
        "review_note": "Live.",
    }
    return hosted.api("POST /governance/findings", body | more, status)


def test_undoing_a_released_fix_is_caught_however_the_comparison_starts(hosted, api, team):
    hosted.cases = hosted.cases[1:]
    hosted.push_cases()
    finding = from_production(hosted)
    fix = hosted.amend(finding_id=finding["finding_id"])
    hosted.release(hosted.decide(fix))
    undo = hosted.amend(hosted.fix.replace("OVERDUE", "Late"), base_version_id=fix["candidate_version_id"])
    assert hosted.decide(undo)["result"]["decision"] == "reject"

    sweeps = [hosted.sweep(undo[side]) for side in ("base_version_id", "candidate_version_id")]
    comparison = api("POST /governance/comparisons", hosted.registration(undo, *sweeps))
    assert comparison["pairs"][-1]["case_id"] == finding["case_id"]
    assert team.json("skill", "decision", comparison["comparison_id"])["result"]["figures"]["worse"] == 1

    api(f"POST /governance/findings/{finding['finding_id']}/withdrawal", {"note": "No longer our policy."})
    assert hosted.decide(undo)["result"]["figures"]["pairs"] == 5
    for amendment in (fix, undo):
        team.write(
            "lineage.json", json.dumps(api(f"GET /governance/amendments/{amendment['amendment_id']}/export"))
        )
        team.run("release", "verify", "lineage.json", "--key", hosted.public_key)


def test_it_overrides_only_what_its_reviewer_changed_and_only_in_its_challenge(hosted, api):
    rollout = hosted.first_rollout()
    finding = hosted.finding(rollout)
    hosted.cases[0]["expected"] = {"priority": "medium", "team": "billing"}
    hosted.push_cases()
    assert expected_in(hosted) == {"priority": "medium", "team": "billing"}

    correction = f"POST /governance/findings/{finding['finding_id']}/correction"
    assert api(correction, {"expected": {"priority": "low"}, "note": "Low."})["changes"] == {
        "priority": "low"
    }
    assert expected_in(hosted) == {"priority": "low", "team": "billing"}
    hosted.cases[1]["expected"] = {"priority": "low"}
    hosted.push_cases("other")
    assert expected_in(hosted) == {"priority": "medium", "team": "billing"}


def test_a_sweep_from_before_a_correction_cannot_be_registered(hosted, api):
    finding, amendment = hosted.finding(hosted.first_rollout()), hosted.amend()
    sweeps = [hosted.sweep(amendment[side]) for side in ("base_version_id", "candidate_version_id")]
    api(
        f"POST /governance/findings/{finding['finding_id']}/correction",
        {"expected": {"priority": "low"}, "note": "Low."},
    )
    refusal = api("POST /governance/comparisons", hosted.registration(amendment, *sweeps), 422)
    assert "changed its expected values" in refusal["error"]["message"]


@pytest.mark.parametrize(
    ("expected", "words"), [({"priority": "hgih"}, "a typo for `high`"), ({"prority": "high"}, "`priority`")]
)
def test_its_values_are_checked_when_it_is_saved(hosted, expected, words):
    assert words in json.dumps(from_production(hosted, 422, expected=expected))
    from_production(hosted, expected={"priority": "higher"}, new_values=True)


def test_a_decision_is_not_released_once_it_is_overtaken(hosted, api):
    amendment = hosted.amend()
    first = hosted.decide(amendment)
    script = '[[reply:{"priority": "high"}]] [[reply@OVERDUE:{"priority": "low"}]]'
    findings = [from_production(hosted, case_input=f"{at} {script}") for at in range(2)]
    assert "A finding was saved" in hosted.release(first, status=409)["error"]["message"]
    assert hosted.decide(amendment)["result"]["decision"] == "reject"
    for finding in findings:
        api(f"POST /governance/findings/{finding['finding_id']}/withdrawal", {"note": "In the way."})
    assert "rejected since" in hosted.release(first, status=409)["error"]["message"]

    hosted.folder.edit("challenge.yaml", '"name"', '"timeout": 121, "name"')
    hosted.push_cases()
    disguised = hosted.amend(proposed_content={"skill_md": hosted.fix, "files": {"evals/x.txt": "x"}})
    assert hosted.decide(disguised)["result"]["reasons"] == ["earlier_comparison_not_promoted"]


def test_it_need_not_give_every_expected_value(hosted):
    team = {"id": "team", "judge": {"type": "benchmark", "method": "match", "path": "priority"}}
    evaluator = {
        "criteria": [team, team | {"id": "priority"}],
        "aggregation": {"gates": [{"criterion": "team", "min": 5}]},
    }
    hosted.folder.write("evaluator.yaml", json.dumps(evaluator))
    hosted.cases = [case | {"expected": {"priority": "high", "team": "high"}} for case in hosted.cases]
    hosted.push_cases()
    from_production(hosted, 422, expected={"priority": ""})
    from_production(hosted)
    assert hosted.decide(hosted.amend())["result"]["decision"] == "promote"
