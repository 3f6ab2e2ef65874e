import csv
import io
import json
import signal
import sqlite3
from contextlib import closing

import pytest
from inline_snapshot import snapshot

from tests.support import CASES, RUBRIC, RUN, masked, wait_until


def many(count):
    return [{"id": i, "input": f"case {i}"} for i in range(count)]


def age_answers(project, days):
    with closing(sqlite3.connect(project / ".verdict/store.sqlite3")) as store, store:
        store.execute("UPDATE answers SET at = at - ?", (days * 86400,))


def test_a_run(project):
    assert masked(project.run(*RUN).stdout) == snapshot("""\
run_…  v1.yaml (rv_0adcffe3)
7 cases from cases.jsonl · judge-1.0

  urgent      3/6 (50.0%) agree with the labels
  mean total  57.14 over 7 cases

7 judge calls · 355 tokens in, 0 out · under $0.0001 · … s
""")


def test_a_second_run_pays_only_for_the_model_check(project, judge):
    first = project.json(*RUN)
    judge.set(wobble=1)
    second = project.json(*RUN)
    assert (first["judge_calls"], second["judge_calls"], judge.requests) == (len(CASES), 1, 1)
    assert second["agreement"] == first["agreement"] == {"urgent": {"agreed": 3, "of": 6}}


def test_a_new_case_is_the_model_check(project):
    project.write("cases.jsonl", many(400))
    project.run(*RUN)
    project.write("cases.jsonl", many(401))
    assert project.json(*RUN)["judge_calls"] == 1


@pytest.mark.parametrize(
    ("before", "today", "days", "calls", "reason"),
    [
        (
            "judge-1.0",
            "judge-2.0",
            0,
            7,
            "7 stored answers asked again: the model was judge-1.0, and today it is judge-2.0",
        ),
        ("judge-1.0", "judge-1.0", 13, 1, ""),
        ("judge-1.0", "judge-1.0", 15, 7, "older than 14 days"),
        ("judge", "judge", 2, 7, "older than 1 day"),
    ],
)
def test_answers_from_another_model_or_too_long_ago_are_asked_again(
    project, judge, before, today, days, calls, reason
):
    judge.set(model=before)
    project.run(*RUN)
    age_answers(project, days)
    judge.set(model=today)
    done = project.run(*RUN, "--json")
    assert (judge.requests, json.loads(done.stdout)["models"]) == (calls, [today])
    assert reason in done.stderr


def test_a_model_that_changes_mid_run_is_said(project, judge):
    judge.set(canned=[[200, {}, {"model": "judge-0.9", "answers": {"urgent": {"noul": 0.5}}}]])
    done = project.run(*RUN, "--json", "--concurrency", 1)
    assert json.loads(done.stdout)["models"] == ["judge-0.9", "judge-1.0"]
    assert "answered as judge-0.9, and now as judge-1.0" in done.stderr


def test_another_endpoint_option_or_mock_shares_no_answer(project, judge):
    assert project.json(*RUN, "--mock")["mock"] is True
    assert project.json(*RUN)["judge_calls"] == 7
    assert project.json(*RUN, env={"TYPESAFE_BASE_URL": f"http://localhost:{judge.port}"})["judge_calls"] == 7
    project.write("v1.yaml", RUBRIC + "defaultJudge: {type: decision, options: {user: a}}")
    assert project.json(*RUN)["judge_calls"] == 7


@pytest.mark.parametrize(("options", "questions"), [("{}", 14), ("{independent: true}", 7)])
def test_reuse_is_per_request_unless_questions_are_independent(project, options, questions):
    project.write(
        "v1.yaml",
        f"{RUBRIC}  - {{id: other}}\ndefaultJudge: {{type: decision, provider: systemone, options: {options}}}",
    )
    project.run(*RUN)
    project.edit("v1.yaml", "Is it urgent", "Is it pressing")
    assert project.json(*RUN)["questions_asked"] == questions


def test_offline_dry_run_and_budget(project, judge):
    estimate = project.json(*RUN, "--dry-run", env={"TYPESAFE_API_KEY": None})
    assert (estimate["judge_calls"], estimate["usage"]["cost"] > 0, judge.requests) == (7, True, 0)
    assert "after 3 calls" in project.run(*RUN, "--max-calls", 3, code=3).stderr
    assert project.json(*RUN, "--dry-run")["judge_calls"] == 4
    assert project.json(*RUN, "--offline", env={"TYPESAFE_API_KEY": None})["errors"] == 4
    assert (project.json(*RUN)["judge_calls"], judge.requests) == (4, 7)


@pytest.mark.slow
def test_a_killed_run_resumes_and_is_never_a_baseline(project, judge):
    project.write("cases.jsonl", many(120))
    judge.set(latency_ms=60)
    for ending, requests, code in (
        (signal.SIGKILL, 30, -9),
        (signal.SIGINT, 60, 130),
        (signal.SIGKILL, 90, -9),
    ):
        with project.start(*RUN, "--concurrency", 4) as running:
            wait_until(lambda requests=requests: judge.requests >= requests)
            running.send_signal(ending)
            running.communicate()
        assert running.returncode == code
    partial = project.json("runs", "list")["runs"][0]["run_id"]
    assert "partial run" in project.run("diff", "--base", partial, "--head", "v2.yaml", code=2).stderr
    assert project.json(*RUN)["cases"] == 120
    # Per stop: four in flight, and at most four more on their way to the store.
    assert judge.requests <= 120 + 3 * 8


def test_errors_lead_and_are_not_stored(project, judge):
    project.write(
        "cases.jsonl",
        [CASES[3], *({"input": f"{i} [[status:500]]", "expected": {"urgent": 1}} for i in range(5))],
    )
    shown = project.run(*RUN).stdout
    assert shown.index("5 of 6 cases ended in an error") < shown.index("1/1 (100.0%)")
    assert project.json(*RUN)["judge_calls"] == 6
    project.write("cases.jsonl", [{"input": "[[status:500]]"}])
    assert "HTTP 500: scripted failure" in project.run(*RUN, code=3).stderr


def test_bad_input_is_refused_before_any_call(project, judge):
    project.write("cases.jsonl", [*many(50), {"input": "last", "expected": {"urgent": "perhaps"}}])
    assert "cases.jsonl:51" in project.run(*RUN, code=2).stderr
    project.write("v1.yaml", RUBRIC + "  - {id: b, judge: {type: decision, provider: openai}}")
    project.write("cases.jsonl", many(5))
    missing = project.run(*RUN, env={"OPENAI_API_KEY": None}, code=3).stderr
    assert "OPENAI_API_KEY" in missing
    assert "--model local" in missing
    assert judge.requests == 0


def test_datasets_in_the_settings_apply_from_any_folder(project):
    project.write(
        "verdict.yaml", "datasets:\n  data/c.csv: {columns: {input: Message, urgent: Rush}, encoding: utf-16}"
    )
    project.write("data/c.csv", "Message\tRush\né [[urgent:1]]\tPASS\n".encode("utf-16"))
    project.path /= "data"
    assert project.json("run", "-r", "../v1.yaml", "-d", "c.csv")["agreement"]["urgent"] == {
        "agreed": 1,
        "of": 1,
    }
    assert (project / "../.verdict").is_dir()


def test_export_and_delete(project):
    project.write(
        "cases.jsonl",
        [{"id": "@c", "input": "=1+1 [[urgent:0.75]]", "expected": {"urgent": "yes"}, "owner": "kept"}],
    )
    first = project.json(*RUN)["run_id"]
    second = project.json("rescore", first)["run_id"]
    project.run("runs", "delete", first)
    assert json.loads(project.run("runs", "export", second).stdout) == snapshot(
        {
            "id": "@c",
            "input": "=1+1 [[urgent:0.75]]",
            "expected": {"urgent": "yes"},
            "owner": "kept",
            "result": {
                "version_id": "rv_0adcffe3e6f2dcd400d80894dfe56189",
                "status": "decided",
                "score": 100.0,
                "passed": True,
                "grade": None,
                "reasons": [],
                "criteria": {
                    "urgent": {
                        "status": "decided",
                        "value": True,
                        "score": 1.0,
                        "probabilities": {"no": 0.25, "yes": 0.75},
                        "confidence": 0.5,
                        "needs_human": False,
                        "by_human": False,
                        "rationale": None,
                    }
                },
                "models": ["judge-1.0"],
                "mock": False,
            },
        }
    )
    (row,) = csv.DictReader(io.StringIO(project.run("runs", "export", "latest", "--format", "csv").stdout))
    assert (row["id"], row["input"][:5], row["answer.urgent"]) == ("'@c", "'=1+1", "yes")
    project.run("runs", "delete", second)
    assert project.json("runs", "list") == {"runs": []}
    assert b"=1+1" not in (project / ".verdict/store.sqlite3").read_bytes()


@pytest.mark.slow
def test_large_cases_keep_memory_flat(project):
    project.write("cases.jsonl", [{"input": f"{i} " + "x" * 2_000_000} for i in range(100)])
    peak = project.python("""
        import verdict
        assert verdict.run("v1.yaml", "cases.jsonl").errors == 0
        print(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
    """)
    assert int(peak) < 300_000
