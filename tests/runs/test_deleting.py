import json

import pytest

from tests.support import DIFF, RUBRIC, RUN, SKILL_DIFF, wait_until, write_model_challenge

MANY = [{"input": f"my card {i}"} for i in range(200)]


def stored(project):
    return b"".join(path.read_bytes() for path in (project / ".verdict").iterdir())


def delete_all(project):
    project.run("runs", "delete", *(run["run_id"] for run in project.json("runs", "list")["runs"]))


def test_a_dry_run_stores_no_case(project):
    project.write("cases.jsonl", MANY)
    assert (
        project.json(*RUN, "--dry-run")["judge_calls"]
        == project.json(*DIFF, "--dry-run")["judge_calls"] / 2
        == 200
    )
    assert b"my card" not in stored(project)


def test_a_rationale_goes_with_its_last_run_and_its_answer_stays(project, judge):
    project.write("v1.yaml", RUBRIC + "defaultJudge: {type: llm}")
    reply = json.dumps({"rationale": "my card", "answer": "yes"})
    project.write("cases.jsonl", [{"input": f"{i} [[reply:{reply}]]"} for i in range(5)])
    first, _ = (project.json(*RUN)["run_id"] for _ in range(2))
    project.run("runs", "delete", first)
    project.run(*RUN)
    assert project.run("runs", "export", "latest").stdout.count('"rationale":"my card"') == 5
    delete_all(project)
    assert b"my card" not in stored(project)
    assert project.json(*RUN)["judge_calls"] == 1


def test_so_do_a_skills_outputs_and_the_cases_in_its_evals(folder):
    write_model_challenge(folder)
    folder.write("cases.jsonl", [{"input": "[[reply:my card]]", "expected": {"priority": "high"}}])
    folder.write("skills/triage-v2/evals/cases.jsonl", MANY)
    frozen = folder.json("version", "freeze", "skills/triage")["version_id"]
    folder.run(*SKILL_DIFF, "--dry-run")
    assert b"my card" not in stored(folder)
    folder.run(*SKILL_DIFF)
    recorded = folder.json("agent", "run", "--command", "echo my card")["run_id"]
    delete_all(folder)
    folder.run("runs", "delete", recorded)
    assert b"my card" not in stored(folder)
    folder.run("version", "show", frozen)


@pytest.mark.slow
def test_pruning_gives_the_disk_back(project):
    project.write("cases.jsonl", [{"input": f"case {i}"} for i in range(2000)])
    project.run(*RUN)
    size = len(stored(project))
    for _ in range(20):
        project.run(*RUN, "--offline")
    assert len(stored(project)) > 2 * size
    assert "Deleted 0 runs" in project.run("runs", "prune", "--keep", 1, "--older-than", 1).stdout
    assert "Deleted 20 runs" in project.run("runs", "prune", "--keep", 1).stdout
    assert len(stored(project)) <= size
    assert project.json("runs", "show", "latest")["cases"] == 2000


def test_deleting_a_run_in_progress_stops_the_paying(project, judge):
    project.write("cases.jsonl", MANY)
    judge.set(latency_ms=100)
    with project.start(*RUN, "--concurrency", 1) as running:
        wait_until(lambda: judge.requests > 2)
        project.run("runs", "delete", "latest")
        paid = judge.requests
        assert "The run was deleted" in running.communicate()[1]
    assert (running.returncode, judge.requests <= paid + 3) == (3, True)
    assert b"my card" not in stored(project)


@pytest.mark.slow
def test_also_while_it_waits_and_the_answers_on_their_way_are_kept(project, judge):
    project.write("v1.yaml", RUBRIC + "  - {id: other}")
    project.write("cases.jsonl", MANY)
    judge.set(latency_ms=1500)
    with project.start(*RUN, "--concurrency", 4) as running:
        wait_until(lambda: judge.stats["inflight"] == 4)
        project.run("runs", "delete", "latest")
        assert "The run was deleted" in running.communicate()[1]
    assert project.json(*RUN, "--dry-run")["judge_calls"] == 200 - judge.requests >= 192

    judge.set(latency_ms=0, outage=[0, 600, 502])
    with project.start(*RUN) as running:
        assert "is not answering" in running.stderr.readline()
        project.run("runs", "delete", "latest")
        judge.set(outage=None)
        assert "The run was deleted" in running.communicate()[1]
    assert judge.requests < 20


def test_cancelling_stops_the_paying_and_keeps_the_answers(project, judge):
    project.write("cases.jsonl", MANY)
    judge.set(latency_ms=50)
    project.python(f"""
        import asyncio, json, urllib.request, verdict
        async def main():
            task = asyncio.create_task(verdict.run_async("v1.yaml", "cases.jsonl", concurrency=2))
            while json.load(urllib.request.urlopen("{judge.url}/stats"))["requests"] < 8:
                await asyncio.sleep(0.01)
            task.cancel()
            await asyncio.wait([task])
            assert task.cancelled()
        asyncio.run(main())
    """)
    paid = judge.requests
    judge.set(latency_ms=0)
    assert paid < 30
    assert project.json(*RUN)["judge_calls"] <= 200 - paid + 2


def test_two_commands_at_once_pay_once_and_others_do_not_wait(project, judge):
    project.write("cases.jsonl", MANY)
    judge.set(latency_ms=20)
    with project.start(*RUN, "--concurrency", 1) as first:
        wait_until(lambda: judge.requests)
        assert "Waiting" not in project.run("eval", "-r", "v1.yaml", "-i", "text:Another").stderr
        assert "Waiting for its answers" in project.run(*RUN, "--limit", 150).stderr
        assert first.wait() == 0
    # One for the other subject, and one for the second command's check of the model.
    assert judge.requests == 200 + 2
