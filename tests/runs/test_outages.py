import pytest

from tests.support import RUBRIC, RUN

MANY = [{"input": f"case {i}"} for i in range(1000)]


@pytest.mark.parametrize(
    ("after", "seconds"),
    [(0, 1), (300, 1), pytest.param(300, 5, marks=[pytest.mark.installed, pytest.mark.slow])],
)
def test_a_short_outage_costs_no_case(project, judge, after, seconds):
    project.write("cases.jsonl", MANY)
    judge.set(outage=[after, seconds, 502])
    run = project.json(*RUN)
    assert run["errors"] == 0
    assert judge.requests <= len(MANY) + 1


@pytest.mark.parametrize(("status", "why"), [(502, "HTTP 502"), (-1, "no reply within 0.5 s")])
def test_a_long_one_stops_the_run_and_keeps_its_answers(project, judge, status, why):
    project.write("cases.jsonl", MANY)
    judge.set(outage=[300, 600, status])
    said = project.run(*RUN, code=3, env={"VERDICT_OUTAGE": "0.5", "VERDICT_TIMEOUT": "0.5"}).stderr
    assert all(words in said for words in ("has not answered for", why, "kept for the next run"))
    judge.set(outage=None)
    assert project.json(*RUN)["judge_calls"] <= 750


def test_refusals_are_an_outage_too(project, judge):
    project.write("cases.jsonl", MANY[:100])
    judge.set(outage=[0, 1, 503])
    assert project.json(*RUN)["errors"] == 0
    # Longer than the run's patience, and far shorter than six tries for each case in turn.
    judge.set(outage=[5, 60, 429])
    assert "has not answered" in project.run(*RUN, "--rerun", code=3, env={"VERDICT_OUTAGE": "0.1"}).stderr


def test_a_file_may_start_with_cases_that_always_fail(project):
    project.write("cases.jsonl", [*({"input": f"{i} [[fault:500]]"} for i in range(3)), *MANY[:5]])
    assert project.json(*RUN, "--concurrency", 1, env={"VERDICT_OUTAGE": "0.1"})["errors"] == 3


def test_cases_that_always_fail_are_no_outage(project):
    project.write("cases.jsonl", [*MANY[:20], *({"input": f"{i} [[fault:500]]"} for i in range(20))])
    for _ in range(2):
        assert project.json(*RUN, env={"VERDICT_OUTAGE": "600"})["errors"] == 20


def test_a_redeployed_scorer_is_asked_again(project, judge):
    project.environment["VERDICT_ALLOWED_HOSTS"] = "127.0.0.1"
    project.write(
        "v1.yaml", RUBRIC + f"    judge: {{type: benchmark, method: http, url: '{judge.url}/score'}}"
    )
    project.write("cases.jsonl", MANY[:10])
    assert project.json(*RUN)["mean_score"] == 100
    assert project.json(*RUN)["judge_calls"] == 1
    judge.set(score=0)
    project.write("cases.jsonl", MANY[:11])
    assert "now answers a question differently" in project.run(*RUN).stderr
    assert (judge.requests, project.json(*RUN)["mean_score"]) == (11, 0)
