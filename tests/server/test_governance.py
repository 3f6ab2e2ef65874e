import base64
import copy
import hashlib
import json
import re
from concurrent.futures import ThreadPoolExecutor

import pytest
import rfc8785
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from tests.server.hosted import Hosted
from verdict.core.errors import VerdictError
from verdict.wire.lineage import sealed_digest, verify_file
from verdict.wire.signing import public_key_of, sign


def test_from_a_failed_run_to_a_release_a_rollback_and_an_export(hosted, api, team, judge):
    rollout = hosted.first_rollout()
    assert (rollout["status"], rollout["rewards"]["score"], rollout["output"]) == (
        "completed",
        0,
        '{"priority": "medium"}',
    )
    assert [event["kind"] for event in rollout["trace"]] == ["model_call", "rule"]
    assert rollout["cost"] > 0
    assert rollout["started_at"] <= rollout["completed_at"]
    assert "medium" in rollout["judge_reasoning"]["priority"]
    assert "medium" not in json.dumps(rollout["trace"])
    wrong = {
        "trace_event_id": rollout["trace"][0]["trace_event_id"],
        "case_input": "Another",
        "review_note": "x",
    }
    assert api("POST /governance/findings", wrong, 422)["error"]["field"] == "case_input"
    finding = hosted.finding(rollout)
    amendment = hosted.amend(finding_id=finding["finding_id"])

    judge.set(latency_ms=100)
    sweeps = hosted.sweep(hosted.base), hosted.sweep(amendment["candidate_version_id"])
    assert (
        "saved case"
        in api("POST /governance/comparisons", hosted.registration(amendment, *sweeps), 422)["error"][
            "message"
        ]
    )
    assert (hosted.read(sweeps[0])["status"], judge.requests) == ("deferred", 0)
    comparison = api(
        "POST /governance/comparisons",
        hosted.registration(amendment, *sweeps, {"case-0": finding["case_id"]}),
        201,
    )
    decide = f"POST /governance/comparisons/{comparison['comparison_id']}/decision"
    assert [hosted.finished(sweep)["counts"]["completed"] for sweep in sweeps] == [6, 6]
    decision = api(decide)
    assert (decision["result"]["decision"], decision["result"]["reasons"], api(decide)) == (
        "promote",
        [],
        decision,
    )
    assert decision["policy"].items() >= {"id": "evaluation-decision-policy-v1", "version": "1.1.0"}.items()

    release = hosted.release(decision)
    package, content = release["package"], rfc8785.dumps(release["package"]["manifest"])
    assert package["manifest_digest"] == hashlib.sha256(content).hexdigest()
    Ed25519PublicKey.from_public_bytes(base64.b64decode(hosted.public_key)).verify(
        base64.b64decode(package["signature"]), content
    )
    hosted.release(decision, release, status=409)
    undone = hosted.release(decision, release, "rollback")["package"]["manifest"]
    assert (undone["version_id"], undone["previous_release_digest"]) == (
        hosted.base,
        package["manifest_digest"],
    )

    team.write("release.json", json.dumps(release))
    team.write(
        "lineage.json", json.dumps(api(f"GET /governance/amendments/{amendment['amendment_id']}/export"))
    )
    for name in ("release.json", "lineage.json"):
        team.run("release", "verify", name, "--key", hosted.public_key, env={"VERDICT_HUB_KEY": None})
        team.run("release", "verify", name, "--key", public_key_of(Ed25519PrivateKey.generate()), code=1)


def test_a_comparison_needs_equal_conditions_and_no_results(hosted, api, team, judge):
    amendment = hosted.amend()
    candidate, one = amendment["candidate_version_id"], hosted.cases[:1]

    def refusal(baseline, other, status=422):
        return api("POST /governance/comparisons", hosted.registration(amendment, baseline, other), status)[
            "error"
        ]["message"]

    baseline = hosted.sweep(hosted.base, one)
    for changes, words in [
        ({"seed": 1}, "seed"),
        ({"models": ["m-2"]}, "model"),
        ({"max_tokens": 5}, "token limit"),
    ]:
        assert words in refusal(baseline, hosted.sweep(candidate, one, **changes))
    forged = [one[0] | {"input": "An easier one"}]
    assert "input" in refusal(baseline, hosted.sweep(candidate, forged))
    assert "do not run this case" in refusal(
        hosted.sweep(hosted.base, forged), hosted.sweep(candidate, forged)
    )
    assert "candidate" in refusal(baseline, hosted.sweep(hosted.base, one))
    assert "paired twice" in refusal(hosted.sweep(hosted.base, one * 2), hosted.sweep(candidate, one * 2))
    assert judge.requests == 0
    assert "already completed" in refusal(
        baseline, hosted.finished(hosted.sweep(candidate, one, defer_execution=False)), 409
    )

    judge.set(latency_ms=1000)
    comparison = api(
        "POST /governance/comparisons", hosted.registration(amendment, baseline, hosted.sweep(candidate, one))
    )
    api(f"POST /governance/comparisons/{comparison['comparison_id']}/decision", status=409)
    assert "already paired" in refusal(baseline, hosted.sweep(candidate, one), 409)
    team.edit("challenge.yaml", '"name"', '"maxTokens": 1024, "repeats": 2, "name"')
    baseline, hosted.challenge = (
        hosted.sweep(hosted.base, one),
        team.json("challenge", "push", "challenge.yaml")["environment_version_id"],
    )
    assert "challenge version" in refusal(baseline, hosted.sweep(candidate, one))
    for body, field in [
        (hosted.amendment_body("No front matter"), "proposed_content"),
        (hosted.amendment_body(base_version_id=candidate), "proposed_content"),
        (hosted.amendment_body(base_version_id=hosted.challenge), "base_version_id"),
    ]:
        assert api("POST /governance/amendments", body, 422)["error"]["field"] == field


def test_a_reject_is_never_released_and_trying_again_is_noticed(hosted, api):
    fixed = hosted.amend()["candidate_version_id"]
    backwards = hosted.amend((hosted.folder / "skills/triage/SKILL.md").read_text(), base_version_id=fixed)
    rejected = hosted.decide(backwards)
    api(f"POST /governance/decisions/{rejected['decision_id']}/approval", {"note": "Anyway"}, 409)
    hosted.release(rejected, status=409)
    again = hosted.decide(backwards)
    assert (
        "earlier_comparison_not_promoted" in again["result"]["reasons"],
        again["comparisons_for_amendment"],
    ) == (True, 2)


def test_a_failure_from_production_is_saved_and_carried_over(hosted, api):
    body = {
        "skill_id": hosted.skill_id,
        "case_input": '[[reply:{"priority": "low"}]]',
        "expected": {"priority": "high"},
        "review_note": "Seen live.",
    }
    finding = api("POST /governance/findings", body)
    first = hosted.amend(finding_id=finding["finding_id"])
    decision = hosted.decide(first)
    assert (decision["result"]["reasons"], decision["result"]["figures"]["pairs"]) == (
        ["saved_case_not_improved"],
        7,
    )
    assert hosted.amend(hosted.fix + "More.", parent_id=first["amendment_id"])["saved_case_ids"] == [
        finding["case_id"]
    ]
    hosted.release(decision, status=409)
    api(
        f"POST /governance/decisions/{decision['decision_id']}/approval",
        {"note": "The next change takes that case."},
    )
    assert (
        hosted.release(decision)["package"]["manifest"]["approval"]["note"]
        == "The next change takes that case."
    )


def test_two_releases_at_once_leave_one_and_the_other_must_be_tested_again(hosted, api):
    decisions = [hosted.decide(hosted.amend(hosted.fix + extra)) for extra in ("A.", "B.")]
    bodies = [
        {"decision_id": each["decision_id"], "previous_release_id": None, "action": "promote"}
        for each in decisions * 4
    ]
    with ThreadPoolExecutor(8) as pool:
        statuses = list(pool.map(lambda body: api.request("POST", "/governance/releases", body)[0], bodies))
    (current,) = api("GET /governance/releases")["items"]
    assert sorted(statuses) == [200] + [409] * 7
    assert (
        "base"
        in hosted.release(decisions[1 - statuses.index(200) % 2], current, status=409)["error"]["message"]
    )


def leaves(value, path=()):
    children = (
        value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    )
    found = [leaf for key, child in children for leaf in leaves(child, (*path, key))]
    return found or [path]


def altered(document, path):
    changed = place = copy.deepcopy(document)
    for step in path[:-1]:
        place = place[step]
    old = place[path[-1]]
    place[path[-1]] = (
        (not old) if isinstance(old, bool) else old + 1 if isinstance(old, int | float) else f"{old}x"
    )
    return changed


@pytest.mark.slow
def test_changing_any_field_of_a_package_or_a_lineage_fails_verification(team, api):
    hosted = Hosted(team, api, count=5)
    amendment = hosted.amend(finding_id=hosted.finding(hosted.first_rollout())["finding_id"])
    release = hosted.release(hosted.decide(amendment))
    lineage, keys = api(f"GET /governance/amendments/{amendment['amendment_id']}/export"), [hosted.public_key]
    for document in (release, lineage):
        assert verify_file(document, keys)
        for path in leaves(document):
            with pytest.raises(VerdictError):
                verify_file(altered(document, path), keys)
    with pytest.raises(VerdictError):
        verify_file(lineage | {"releases": []}, keys)

    # Under a fresh seal, the digests and the decision are still worked out again.
    sealer = Ed25519PrivateKey.generate()
    trial = ("comparisons", 0)
    for path, what in [
        ((*trial, "rollouts", 0, "input"), "evidence"),
        (("findings", 0, "review_note"), "evidence"),
        ((*trial, "comparison", "policy", "figures", "minPairs"), "policy"),
        ((*trial, "decision", "result", "decision"), "decision"),
    ]:
        forged = altered(lineage, path)
        seal = sign({"lineage_digest": sealed_digest(forged)}, sealer)
        forged["seal"] = {name: getattr(seal, name) for name in seal.__struct_fields__}
        with pytest.raises(VerdictError, match=what):
            verify_file(forged, [*keys, public_key_of(sealer)])


def test_the_same_from_the_command_line(hosted, team, api):
    finding = hosted.finding(hosted.first_rollout())
    team.run("env", "create", "live", "--protected")
    team.run("push", "skills/triage")
    team.run("promote", "skills/triage", "--env", "prod", "--yes")
    assert "has no release" in team.run("promote", "skills/triage", "--env", "live", "--yes", code=1).stderr
    team.write("skills/triage-v2/logo.png", b"\0")
    decision = team.json(
        "skill",
        "test",
        "skills/triage-v2",
        "--challenge",
        "triage",
        "--finding",
        finding["finding_id"],
        "--fail-on",
        "reject,manual_review",
    )
    candidate = team.json("version", "freeze", "skills/triage-v2")["version_id"]
    assert (
        decision["candidate_version_id"],
        team.json("skill", "pull", "triage", "--to", "before")["version_id"],
    ) == (candidate, hosted.base)
    assert (
        "`prod` still runs"
        in team.run(
            "release", "create", decision["decision_id"], "--env", "live", "--to", "package.json"
        ).stderr
    )
    assert team.json("env", "show", "live")["pointers"] == {"triage": candidate}
    team.run("release", "rollback", "triage", "--env", "live")
    assert team.json("env", "show", "live")["pointers"] == {"triage": hosted.base}
    assert (
        "was rolled back" in team.run("promote", "skills/triage-v2", "--env", "live", "--yes", code=1).stderr
    )
    team.run("release", "rollback", "triage", code=2)
    assert [each["package"]["manifest"]["action"] for each in team.json("release", "list")["releases"]] == [
        "rollback",
        "promote",
    ]
    team.run("release", "export", decision["amendment_id"], "--to", "lineage.json")
    team.write("keys.txt", team.run("release", "keys").stdout)
    team.write("certificate.json", json.dumps(api("GET /me/tracks/skills/certificate")))
    for name in ("package.json", "lineage.json", "certificate.json"):
        team.run("release", "verify", name, "--key", "keys.txt")
    api.with_scopes("report")("GET /me/tracks/skills/certificate", status=409)


def test_a_test_that_scored_nothing_names_the_cause_and_cannot_be_approved(hosted, api, team, judge):
    judge.set(canned=[[400, {}, {"error": {"message": "No such model"}}]] * 24)
    failed = team.run("skill", "test", "skills/triage-v2", "--challenge", "triage", code=3)
    assert "No such model" in failed.stderr
    comparison_id = re.search(r"comparison_\w+", failed.stderr)[0]
    decision_id = api(f"GET /governance/comparisons/{comparison_id}")["decision_id"]
    assert "nothing to review" in team.run("release", "approve", decision_id, "--note", "Fine", code=2).stderr


def test_nothing_is_signed_if_the_package_cannot_be_written(hosted, api, team):
    decision = hosted.decide(hosted.amend())
    team.run("release", "create", decision["decision_id"], "--to", "cases.jsonl/release.json", code=2)
    assert api("GET /governance/releases")["items"] == []
    team.run("release", "create", decision["decision_id"], "--to", "release.json")
    team.run("release", "verify", "release.json", "--key", hosted.public_key)
