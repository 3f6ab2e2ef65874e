import json
import socket

import pytest

from tests.support import RUBRIC, RUN
from verdict.judges.failures import Remedy, diagnose


@pytest.fixture
def one_case(project):
    project.write("cases.jsonl", [{"input": "Hello"}])
    return project


def test_transient_failures_are_retried(one_case, judge):
    judge.set(canned=[[0, {}, ""], [502, {}, "<html>Bad gateway"], [429, {"Retry-After": "1"}, ""]])
    run = one_case.json(*RUN)
    assert (run["errors"], judge.requests) == (0, 4)
    assert run["seconds"] >= 1


def test_a_stalled_call_times_out_and_is_retried(one_case, judge):
    judge.set(canned=[[-1, {}, ""]])
    assert (one_case.json(*RUN, env={"VERDICT_TIMEOUT": "1"})["errors"], judge.requests) == (0, 2)


@pytest.mark.parametrize(
    ("canned", "message"),
    [
        ([429, {"Retry-After": "86400"}, ""], "a wait of 86,400 s"),
        ([401, {}, {"error": "secret-typesafe is wrong"}], "HTTP 401: [key] is wrong"),
        ([307, {"Location": "/v1/systemone"}, ""], "Redirects are not followed"),
    ],
)
def test_what_no_retry_can_mend_stops_the_run_at_once(project, judge, canned, message):
    judge.set(canned=[canned])
    assert message in project.run(*RUN, "--concurrency", 1, code=3).stderr
    assert judge.requests == 1


def test_a_judge_that_is_down_stops_the_run(project):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{closed.getsockname()[1]}"
        assert (
            f"The judge at {url} cannot be used"
            in project.run(*RUN, env={"TYPESAFE_BASE_URL": url}, code=3).stderr
        )


def test_concurrency_finds_the_providers_limit(project, judge):
    project.write("cases.jsonl", [{"input": f"case {i}"} for i in range(400)])
    judge.set(latency_ms=100)
    project.run(*RUN)
    assert judge.stats["peak_inflight"] > 64
    judge.set(latency_ms=50, max_inflight=16)
    assert project.json(*RUN, "--rerun")["errors"] == 0
    assert 0 < judge.stats["throttled"] < 0.15 * 400
    judge.set(max_inflight=0)
    project.run(*RUN, "--rerun", "--limit", 12, "--concurrency", 3)
    assert judge.stats["peak_inflight"] == 3


@pytest.mark.parametrize(
    ("status", "body", "remedy"),
    [
        (429, {"error": {"type": "insufficient_quota"}}, Remedy.STOP),
        (429, {"error": {"code": "project_spend_limit_exceeded"}}, Remedy.STOP),
        (429, {"error": {"details": {"error_code": "enforced_spend_limit_reached"}}}, Remedy.STOP),
        (429, {"success": False, "errors": [{"code": 4006, "message": "daily allowance"}]}, Remedy.STOP),
        (429, {"success": False, "errors": [{"code": 3040, "message": "capacity"}]}, Remedy.SLOW_DOWN),
        (529, {"type": "error", "error": {"type": "overloaded_error"}}, Remedy.SLOW_DOWN),
        (400, {"error": {"code": 400, "message": "API key not valid"}}, Remedy.STOP),
        (400, {"error": {"code": "safety", "message": "blocked"}}, Remedy.SKIP_CASE),
        (400, {"detail": {"code": "max_tokens_exceeded"}}, Remedy.SKIP_CASE),
        (422, {"detail": [{"msg": "bad", "input": "insufficient_quota"}]}, Remedy.SKIP_CASE),
        (524, "timeout", Remedy.RETRY),
    ],
)
def test_what_a_failure_means(status, body, remedy):
    assert diagnose(status, {}, json.dumps(body).encode()).remedy is remedy


def test_an_unreadable_reply_is_that_rows_error_and_is_not_stored(folder, judge):
    options = [f"o{i}" for i in range(30)]
    folder.write("v1.yaml", json.dumps({"criteria": [{"id": "q", "choices": dict.fromkeys(options)}]}))

    def reply(**answer):
        return {"model": "judge-1.0", "answers": {"q": {"type": "choice", **answer}}}

    replies = [
        {},
        "Sure! The answer is o1.",
        json.dumps(reply(choice="o1"))[:-9],
        reply(probabilities={"o1": float("nan")}),
        reply(choice="other", probabilities={"o1": 1}),
        reply(probabilities={"o1": 0.5, "other": 0.5}),
        reply(probabilities={"o1": 0.2}),
        reply(probabilities={"o1": 2, "o2": -1}),
        reply(noul=0.5),
        reply(choice="o1", probabilities={"o2": 0.6, "o3": 0.4}),
        reply(choice="o1", probabilities=dict.fromkeys(options, 0.03) | {"o1": 0.09}),
    ]
    folder.write(
        "cases.jsonl", [{"input": f"case {i}", "expected": {"q": "o1"}} for i in range(len(replies))]
    )
    judge.set(canned=[[200, {}, body] for body in replies])
    run = folder.json(*RUN)
    assert (run["errors"], run["agreement"]["q"]) == (10, {"agreed": 1, "of": 1})
    assert folder.json(*RUN)["judge_calls"] == 10


def test_a_rubric_reaches_only_allowed_hosts(one_case, judge):
    one_case.write("v1.yaml", RUBRIC + f"defaultJudge: {{type: decision, baseUrl: '{judge.url}'}}")
    for allowed in (None, "localhost", "127.0.0.1:1"):
        assert (
            "VERDICT_ALLOWED_HOSTS"
            in one_case.run(*RUN, env={"VERDICT_ALLOWED_HOSTS": allowed}, code=2).stderr
        )
    one_case.write(
        "r.yaml",
        RUBRIC
        + f"    judge: {{type: benchmark, method: http, url: 'http://localhost@127.0.0.1:{judge.port}/score'}}",
    )
    one_case.run(
        "run", "-r", "r.yaml", "-d", "cases.jsonl", env={"VERDICT_ALLOWED_HOSTS": "localhost"}, code=2
    )
    one_case.write("r.yaml", RUBRIC + "defaultJudge: {type: decision, apiKeyEnv: GITHUB_TOKEN}")
    assert "another service's key" in one_case.run("run", "-r", "r.yaml", "-d", "cases.jsonl", code=2).stderr
    one_case.write(
        "r.yaml", RUBRIC + f"defaultJudge: {{type: llm, options: {{hook: {{url: '{judge.url}'}}}}}}"
    )
    assert "may not set `hook`" in one_case.run("run", "-r", "r.yaml", "-d", "cases.jsonl", code=2).stderr
    assert judge.requests == 0
    one_case.write("verdict.yaml", "allowedHosts: [127.0.0.1]")
    assert one_case.json(*RUN)["errors"] == 0


def test_an_error_inside_a_200_is_retried_and_keeps_its_message(one_case, judge):
    one_case.write("v1.yaml", RUBRIC + "defaultJudge: {type: llm, provider: openai, model: m-1}")
    broke_off = {"choices": [{"finish_reason": "error", "message": {"content": '{"answer": "yes"}'}}]}
    judge.set(canned=[[200, {}, broke_off], [200, {}, {"error": {"code": 502, "message": "upstream down"}}]])
    assert (one_case.json(*RUN)["errors"], judge.requests) == (0, 3)
    judge.set(canned=[[200, {}, {"error": {"code": 400, "message": "too long"}}]])
    assert "HTTP 400: too long" in one_case.run(*RUN, "--rerun", code=3).stderr
    one_case.write("cases.jsonl", [{"input": '[[reply:{"answer": "yes", "error": "none"}]]'}])
    assert one_case.json(*RUN)["errors"] == 0
