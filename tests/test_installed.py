"""Each feature once through the installed command, in a fresh process. Most other tests run commands in their own."""

import pytest

from tests.support import DIFF, RUBRIC, RUN, SKILL_DIFF, write_model_challenge, yes_no_case

pytestmark = pytest.mark.installed
on_sqlite = pytest.mark.parametrize("database_kind", ["sqlite"], indirect=True)


def test_versions_and_diffs(project):
    parent = project.json("fork", "v1.yaml", "--to", "fork.yaml")["parent_id"]
    project.edit("fork.yaml", "urgent?", "urgent, however polite?")
    shown = project.run("diff", "fork.yaml", *DIFF[-2:], "--fail-on", "regressed", "--html", "d.html", code=1)
    assert parent[:11] in shown.stdout
    assert "broken" in (project / "d.html").read_text()


def test_runs_and_tuning(project):
    project.write("cases.jsonl", [yes_no_case(f"c{i}", 0.6 + i % 2 / 4, label=i % 2 == 1) for i in range(80)])
    assert project.json("check", *RUN[1:])["agreement"]["urgent"] == {"agreed": 40, "of": 80}
    project.run("tune", "latest", "--to", "tuned.yaml")
    assert project.json("rescore", "latest", "-r", "tuned.yaml")["agreement"]["urgent"]["agreed"] == 80


def test_subjects_and_people(project):
    project.write("v1.yaml", RUBRIC + "defaultJudge: {type: human}")
    project.run("eval", "-r", "v1.yaml", "-i", "-", stdin="My card is late", code=1)
    assert [task["text"] for task in project.json("tasks")["tasks"]] == ["My card is late"]


def test_skills_and_agents(folder):
    write_model_challenge(folder)
    assert folder.json(*SKILL_DIFF)["decision"]["decision"] == "promote"
    assert folder.json("run", "--command", "echo hello", program="versalist")["output"] == "hello\n"


@on_sqlite
def test_promotions_and_the_hub(team):
    version = team.json("push", "v1.yaml")["version_id"]
    assert team.json("promote", "v1.yaml", "--env", "prod", "--yes")["changes"][0]["to"] == version
    card = team.json("publish", "v1.yaml", "--slug", "urgent", "--license", "MIT", "--yes")
    assert card["version_id"] == version


@on_sqlite
def test_a_skills_release(team):
    write_model_challenge(team)
    team.run("publish", "skills/triage", program="vskill")
    team.run("challenge", "push", "challenge.yaml")
    decision = team.json("skill", "test", "skills/triage-v2", "--challenge", "triage")
    manifest = team.json("release", "create", decision["decision_id"])["package"]["manifest"]
    assert manifest["version_id"] == decision["candidate_version_id"]
