import json
from collections import Counter
from contextlib import ExitStack

import pytest

from tests.server.hosted import Hosted, on
from tests.servers import Api
from tests.support import fetch, wait_until


def test_a_sweep_is_idempotent_and_can_be_cancelled(hosted, api, judge):
    body = hosted.sweep_body(hosted.base, defer_execution=False)
    judge.set(latency_ms=4000)
    sweep = api("POST /corpus/sweeps", body, 202)
    assert api("POST /corpus/sweeps", body, 202)["sweep_id"] == sweep["sweep_id"]
    api("POST /corpus/sweeps", body | {"seed": 1}, 409)
    wait_until(lambda: judge.requests == 6)
    assert api(f"POST /corpus/sweeps/{sweep['sweep_id']}/cancel")["counts"]["cancelled"] == 6
    wait_until(lambda: judge.stats["inflight"] == 0)
    assert {each["status"] for each in hosted.read(sweep)["rollouts"]} == {"cancelled"}
    body["targets"][2]["environment_version_id"] = hosted.base
    assert (
        api("POST /corpus/sweeps", body | {"idempotency_key": "new"}, 422)["error"]["field"]
        == "targets[2].environment_version_id"
    )


def test_a_rollout_passes_through_its_states_and_a_broken_one_has_no_score(hosted, team, api, judge):
    team.write("evaluator.yaml", "scale: {type: binary}\ncriteria: [{id: polite}]")
    hosted.challenge = team.json("challenge", "push", "challenge.yaml")["environment_version_id"]
    judge.set(latency_ms=400, canned=[[429, {"Retry-After": "1"}, ""]])
    sweep, seen = hosted.sweep(hosted.base, hosted.cases[:1], defer_execution=False), {}
    route = f"GET /corpus/rollouts/{sweep['rollouts'][0]['rollout_id']}"
    wait_until(lambda: seen.setdefault(api(route)["status"]) or "completed" in seen)
    assert list(seen)[-3:] == ["running", "verifying", "completed"]
    rollout = api(route)
    assert [event["kind"] for event in rollout["trace"]] == ["model_call", "judge_call"]
    assert (rollout["judge_cost"] > 0, rollout["trace"][0]["seconds"] < 1.4) == (True, True)
    broken = hosted.finished(
        hosted.sweep(hosted.base, [{"id": "x", "input": "[[status:500]]"}], defer_execution=False)
    )
    rollout = api(f"GET /corpus/rollouts/{broken['rollouts'][0]['rollout_id']}")
    assert (rollout["status"], rollout["rewards"], rollout["error"]) == (
        "failed",
        None,
        "HTTP 500: scripted failure",
    )


def test_the_server_runs_no_command_and_calls_only_what_its_operator_allows(
    own_server, project, judge, server_github
):
    own_server.folder.environment |= {"VERDICT_ALLOWED_MODELS": "openai:m-*", "VERDICT_TRACE_DAYS": "0"}
    project.write("skills/triage/scripts/setup.sh", f"#!/bin/sh\ntouch {project / 'ran'}\n")
    hosted = on(own_server.start(), project)
    api = hosted.api
    assert (
        "does not allow"
        in api("POST /corpus/sweeps", hosted.sweep_body(hosted.base, models=["other"]), 422)["error"][
            "message"
        ]
    )
    assert (
        "never runs a command"
        in project.run(
            "challenge",
            "push",
            project.write("c.yaml", "{cases: cases.jsonl, evaluator: evaluator.yaml, command: cat}"),
            code=2,
        ).stderr
    )
    api(
        "POST /challenges",
        {"name": "c", "conditions": {"command": "cat"}, "evaluator": "{}", "cases": [{"input": "x"}]},
        422,
    )
    for spec, words in [
        (f"type: llm, provider: openai, model: m-1, baseUrl: '{judge.url}'", "not allowed"),
        ("type: llm, provider: openai, model: m-1, apiKeyEnv: HOME", "apiKeyEnv"),
        ("type: decision, provider: local, model: /etc", "does not allow"),
        ("type: decision, provider: mock", "made up"),
    ]:
        project.write("evaluator.yaml", f"criteria: [{{id: q, judge: {{{spec}}}}}]")
        assert words in project.run("challenge", "push", "challenge.yaml", code=2).stderr

    sweep = hosted.finished(hosted.sweep(hosted.base, defer_execution=False))
    wait_until(lambda: api(f"GET /corpus/rollouts/{sweep['rollouts'][0]['rollout_id']}")["trace"] == [])
    assert not (project / "ran").exists()

    server_github.user = {"id": 4242, "login": "newcomer"}
    project.environment["VERSALIST_API_KEY"] = key = api("POST /auth/github", {"access_token": "gho_ours"})[
        "key"
    ]
    newcomer = Hosted(project, Api(api.url, key))
    newcomer.api("POST /corpus/sweeps", newcomer.sweep_body(newcomer.base), 403)


def test_the_catalog(hosted, team, api, server):
    team.write("skills/triage/scripts/go.py", "print('hi')")
    team.write("skills/triage/evals/evals.json", '{"evals": "shown like any file"}')
    owner, outsider = api("GET /me")["owner"], {"VERDICT_HUB_KEY": server.team().key}
    team.run("publish", "skills/triage", program="vskill")
    team.run("pull", f"{owner}/triage", program="vskill", env=outsider, code=2)
    assert (
        "shown like any file"
        in team.run("skill", "publish", "skills/triage", "--public", "--license", "MIT", "--yes").stdout
    )
    assert [
        each["name"] for each in team.json("skill", "search", owner, "priority", env=outsider)["skills"]
    ] == [f"{owner}/triage"]
    assert (
        "script  scripts/go.py"
        in team.run("pull", f"{owner}/triage", "--to", "pulled", program="vskill", env=outsider).stdout
    )
    assert not (team / "pulled/scripts/go.py").stat().st_mode & 0o111
    page = fetch(f"{api.url}/hub/{owner}/triage")[1]
    assert "scripts/go.py" in page
    assert not any(
        secret in page + json.dumps(api("GET /hub/cards")) for secret in ("Request 5", "secret-openai")
    )
    team.write("skills/triage/keys.txt", f"OPENAI_API_KEY=sk-{'a1' * 20}")
    assert "API key" in team.run("skill", "publish", "skills/triage", code=2).stderr


def require_each_rollout_once(hosted, sweep, judge, may_repeat):
    done = hosted.finished(sweep)
    assert Counter(each["task_key"] for each in done["rollouts"]) == Counter(
        case["id"] for case in hosted.cases
    )
    assert done["counts"]["completed"] == len(hosted.cases)
    assert len(hosted.cases) <= judge.requests <= len(hosted.cases) + may_repeat
    for each in done["rollouts"][::7]:
        assert [
            event["kind"] for event in hosted.api(f"GET /corpus/rollouts/{each['rollout_id']}")["trace"]
        ] == ["model_call", "rule"]


def test_killing_the_server_mid_sweep_loses_no_rollout(own_server, project, judge):
    hosted = on(own_server.start("--concurrency", 4), project, count=40)
    judge.set(latency_ms=200)
    sweep = hosted.sweep(hosted.base, defer_execution=False)
    wait_until(lambda: judge.requests >= 10)
    own_server.kill()
    own_server.start()
    require_each_rollout_once(hosted, sweep, judge, may_repeat=4)


def test_separate_workers_need_postgresql(folder):
    assert "PostgreSQL" in folder.run("worker", code=2).stderr


@pytest.mark.parametrize("database_kind", ["postgresql"], indirect=True)
def test_three_workers_survive_losing_one_and_the_server(own_server, project, judge):
    with ExitStack() as stack:
        workers = [
            stack.enter_context(own_server.folder.start("worker", "--concurrency", 4)) for _ in range(3)
        ]
        for worker in workers:
            stack.callback(worker.kill)
        own_server.folder.environment["OPENAI_API_KEY"] = None
        hosted = on(own_server.start("--no-worker"), project, count=120)
        assert all("Waiting" in worker.stdout.readline() for worker in workers)
        judge.set(latency_ms=300)
        sweep = hosted.sweep(hosted.base, defer_execution=False)
        wait_until(lambda: judge.stats["inflight"] > 8)
        workers[0].kill()
        own_server.kill()
        own_server.start("--no-worker")
        require_each_rollout_once(hosted, sweep, judge, may_repeat=4)
