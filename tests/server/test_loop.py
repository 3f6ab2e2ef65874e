"""The loop between two folders that share only the server."""

import json
import os
import pty

import pytest
from inline_snapshot import snapshot

from tests.stand_ins.proxy import proxy_to
from tests.stand_ins.runner import run_action
from tests.support import CASES, DIFF, RUBRIC, RUN, Folder, write_model_challenge, yes_no_case

RECONSIDERED = [case for case in CASES if case["id"] != "broken"]


@pytest.fixture
def other(team):
    folder = Folder(team / "../other", team.environment, team.in_process)
    folder.write("verdict.yaml", (team / "verdict.yaml").read_text())
    folder.write("cases.jsonl", CASES)
    return folder


def running(folder, environment="prod"):
    return folder.json("env", "show", environment)["pointers"]


def test_from_push_to_rollback(team, other):
    team.run("env", "create", "staging")
    assert (
        "verdict push v1.yaml" in team.run("promote", "v1.yaml", "--env", "staging", "--yes", code=1).stderr
    )
    first = team.json("push", "v1.yaml", "--name", "intent")["version_id"]
    refused = team.run("promote", "v1.yaml", "--env", "staging", code=2)
    assert "--yes" in refused.stderr
    assert "nobody has reported a run" in refused.stdout
    team.run("promote", "v1.yaml", "--env", "staging", "--yes")
    team.run("promote", "--from", "staging", "--env", "prod", "--note", "fewer wrong hand-offs", "--yes")
    assert running(other) == {"intent": first}

    used = other.run("run", "-r", "intent", "--env", "prod", "-d", "cases.jsonl", "--report")
    assert f"Using {first}" in used.stderr
    other.run("eval", "-r", f"intent@{first[:9]}", "-i", "text:hello", "--hub", "http://127.0.0.1:1")
    other.run("run", "-r", "intent", "-d", "cases.jsonl", code=2)
    other.run("pull", "intent", "--env", "prod")
    other.run("version", "verify")
    other.run("fork", "intent.yaml", "--to", "intent-v2.yaml")
    other.edit("intent-v2.yaml", "urgent?", "urgent, however polite?")
    assert (
        other.json(
            "diff",
            "--base",
            "intent",
            "--env",
            "prod",
            "--head",
            "intent-v2.yaml",
            "-d",
            "cases.jsonl",
            "--report",
        )["counts"]["fixed"]
        == 2
    )
    second = other.json("version", "freeze", "intent-v2.yaml")["version_id"]
    assert other.run("promote", "intent-v2.yaml", "--env", "prod", "--yes").stdout == snapshot("""\
intent: rv_0adcffe3e6f2dcd400d80894dfe56189 → rv_8a829788c62cd3d58d8eef8c3c187db1
  criteria.urgent.name (wording)  Is it urgent? → Is it urgent, however polite?
  now:  urgent 3/6 (50.0%) · 7 cases of cases.jsonl
  next: urgent 4/6 (66.7%) · 7 cases of cases.jsonl · 2 fixed and 1 regressed from rv_0adcffe3
prod now runs intent@rv_8a829788c62cd3d58d8eef8c3c187db1
""")
    assert team.json("check", "-r", "intent@latest", "-d", "cases.jsonl")["version_id"] == second

    assert "running in prod" in team.run("version", "delete", f"intent@{second}", code=2).stderr
    team.run("rollback", "intent", "--env", "prod")
    team.run("version", "delete", f"intent@{second[:12]}")
    team.run("env", "unset", "intent", "--env", "prod")
    team.run("env", "delete", "prod", "--yes")
    history = team.json("env", "history", "--env", "prod")["changes"]
    assert [(each["kind"], each["from"], each["to"], each["note"]) for each in history] == [
        ("unset", first, None, None),
        ("rollback", second, first, None),
        ("promote", first, second, None),
        ("promote", None, first, "fewer wrong hand-offs"),
    ]
    team.run("project", "delete", "bot", "--yes", code=2)
    team.run("env", "delete", "staging", "--yes")
    team.run("project", "delete", "bot", "--yes")
    assert team.json("project", "list") == {"projects": []}


def test_a_promotion_sends_the_version_that_it_showed(team, api):
    team.run("push", "v1.yaml", "--name", "intent")
    ours, theirs = pty.openpty()
    with team.start("promote", "v1.yaml", "--env", "prod", stdin=theirs) as asking:
        assert "(unset) →" in asking.stdout.readline()
        api.promote(meanwhile := api.push(1), None)
        os.write(ours, b"y\n")
        assert f"`intent` is now at {meanwhile}" in asking.communicate()[1]
    assert (asking.returncode, running(team)) == (1, {"intent": meanwhile})


def test_a_protected_environment_asks_for_evidence(team, api):
    def promote(file, *flags, **options):
        return team.run("promote", file, "--env", "live", "--yes", *flags, **options).stderr

    team.run("env", "create", "live", "--protected")
    for file in ("v1.yaml", "v2.yaml"):
        team.run("push", file, "--name", "intent")
    assert "verdict run -r intent@rv_" in promote("v1.yaml", code=1)
    team.run(*RUN, "--mock", "--report")
    promote("v1.yaml", code=1)
    team.run("report", team.json(*RUN)["run_id"])
    promote("v1.yaml")
    for cases, flags, flaw in [
        (CASES, ("--limit", 6), "none was reported"),
        ([CASES[-1]], (), "none was reported"),
        (CASES, ("--model", "systemone"), "own models"),
        ([CASES[2]], (), "regressed more than it fixed on urgent"),
    ]:
        team.write("cases.jsonl", cases)
        team.run(*DIFF, *flags, "--report")
        refusal = promote("v2.yaml", code=1)
        assert flaw in refusal

    promoter = {"VERDICT_HUB_KEY": api.with_scopes("promote").key}
    promote("v2.yaml", "--override", "--note", "Why", env=promoter, code=3)
    team.run("env", "unset", "intent", "--env", "live", env=promoter, code=3)
    team.run("env", "delete", "live", "--yes", env=promoter, code=3)
    promote("v2.yaml", "--override", code=2)
    promote("v2.yaml", "--override", "--note", "An emergency")
    assert team.json("env", "history")["changes"][0]["override"] is True
    team.run("rollback", "intent", "--env", "live", env=promoter)

    team.write("cases.jsonl", CASES)
    team.run(*refusal.split("Run: verdict ")[1].splitlines()[0].split())
    promote("v2.yaml", env=promoter)


def test_no_case_id_text_or_answer_reaches_the_server(team, api):
    team.write(
        "cases.jsonl",
        [yes_no_case("zebra", 0.12345, 0.98765, "yes", note="zebra"), {"input": "zebra [[status:500]]"}],
    )
    with proxy_to(api.url) as proxy:
        team.environment["VERDICT_HUB_URL"] = proxy.url
        team.run("push", "v1.yaml")
        team.run(*RUN, "--report")
        team.run(*DIFF, "--report")
        team.run("promote", "v1.yaml", "--env", "prod", "--yes")
        team.run("eval", "-r", "v1", "--env", "prod", "-i", "text:zebra")
        team.python("import verdict; verdict.evaluate(verdict.environment().rubric('v1').rubric, 'zebra')")
    traffic = "\n".join(proxy.traffic)
    assert '"agreed":1' in traffic
    assert not any(
        secret in traffic for secret in ("zebra", "0.12345", "0.98765", "secret-", "scripted failure")
    )


def test_a_tampered_document_is_refused_and_nothing_is_written(team, other, api):
    team.run("push", "v1.yaml")
    team.run("publish", "v1.yaml", "--slug", "card", "--license", "MIT", "--yes")
    with proxy_to(api.url) as proxy:
        proxy.alter = lambda status, text: (status, text.replace("Is it urgent", "Is it benign"))
        for reference in ("v1@latest", f"hub:{api('GET /me')['owner']}/card"):
            assert "refused" in other.run("pull", reference, "--hub", proxy.url, code=2).stderr
    assert {path.name for path in other.path.iterdir()} == {"verdict.yaml", "cases.jsonl"}
    upload = api("GET /projects/bot/names/v1/versions/latest")
    forged = {
        "name": "v1",
        "version_id": upload["version_id"],
        "document": upload["document"].replace("urgent", "other"),
    }
    assert "freezes to" in api("POST /projects/bot/versions", forged, 422)["error"]["message"]


def test_the_action_reports_the_head_commit_and_survives_a_server_that_refuses(team, api, github):
    base = team.commit()
    team.write("v1.yaml", (team / "v2.yaml").read_text())
    team.write("verdict.yaml", "project: bot\nserver: http://127.0.0.1:1")
    inputs = {"report": "true", "fail_on": "", "name": "intent"}
    assert "could not be sent" in run_action(team, github, base, server_key="wrong", **inputs).summary
    for _ in range(2):
        run_action(team, github, base, server_key=api.with_scopes("report").key, **inputs)
    head = api("GET /projects/bot/names/intent/versions/latest")["version_id"]
    report = api(f"GET /projects/bot/versions/{head}/reports")["items"][0]
    assert report["provenance"] == {
        "commit": "f" * 40,
        "branch": "edit",
        "ci_url": f"{github.url}/team/repo/actions/runs/99",
    }
    assert report["comparison"]["counts"]["regressed"] == 1
    assert json.loads(team.run("version", "show", "v1.yaml", "--json").stdout)["version_id"] == head


def test_a_skill_goes_through_the_same_loop(team, other):
    write_model_challenge(team)
    for skill in ("skills/triage", "skills/triage-v2"):
        team.run("push", skill)
        shown = team.run("promote", skill, "--env", "prod", "--yes").stdout
    assert "OVERDUE is high." in shown
    read = """
        import asyncio, verdict
        prod = verdict.environment()
        assert asyncio.run(prod.skill_async("triage")).version_id == prod.skill("triage").version_id
        print(prod.skill("triage").instructions)
    """
    assert "OVERDUE" in other.python(read)
    other.run("rollback", "triage", "--env", "prod")
    assert "OVERDUE" not in other.python(read)
    other.run("pull", "triage", "--env", "prod")
    assert other.lock["skills"]["triage"]["version_id"] == team.lock["skills"]["skills/triage"]["version_id"]
    other.run("version", "verify")


def test_a_criterion_that_is_no_longer_judged_is_no_evidence(team):
    both = RUBRIC + "  - {id: angry, scale: {type: binary}}\n"
    team.write("v1.yaml", both)
    team.write(
        "cases.jsonl", [{"input": "[[urgent:1]] [[angry:1]]", "expected": {"urgent": True, "angry": True}}]
    )
    team.run("env", "create", "live", "--protected")
    team.run("push", "v1.yaml")
    team.run(*RUN, "--report")
    team.run("promote", "v1.yaml", "--env", "live", "--yes")
    for edit, flaw in (
        ("inputs: [nothing], optional: true", "`angry` was not decided in 1 of 1"),
        ("judge: {type: human}", "`angry` was not decided in 1 of 1"),
    ):
        team.write("v2.yaml", both.replace("id: angry", f"id: angry, {edit}"))
        team.run("push", "v2.yaml", "--name", "v1")
        team.run(*DIFF, "--report")
        assert flaw in team.run("promote", "v2.yaml", "--env", "live", "--yes", code=1).stderr


def test_no_name_moves_unless_it_was_meant_to(team):
    head = team.json("push", "v2.yaml", "--name", "intent")["version_id"]
    team.run(*DIFF, "--report")
    assert team.json("version", "show", "intent@latest")["version_id"] == head
    assert "no version" in team.run("promote", f"intnet@{head}", "--env", "prod", "--yes", code=2).stderr
    team.run("promote", "v2.yaml", "--env", "prod", "--name", "trial", code=2)
    assert team.lock["rubrics"]["v2.yaml"]["name"] == "intent"
