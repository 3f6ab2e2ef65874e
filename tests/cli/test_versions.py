import json
import shutil

import pytest
from inline_snapshot import snapshot

from tests.support import RUBRIC, RUN


def test_freeze_fork_edit_freeze(project):
    first = project.json("version", "freeze", "v1.yaml")
    assert (first["parent_id"], first["changes"]) == (None, [])
    project.run(
        "fork", first["version_id"][:9], "--to", "rubrics/next.yaml", "--note", "count polite requests"
    )
    assert (project / "rubrics/next.yaml").read_text() == RUBRIC
    assert "already exists" in project.run("fork", "v1.yaml", "--to", "v2.yaml", code=2).stderr
    project.edit("rubrics/next.yaml", "0.5", "0.7")
    second = project.json("version", "freeze", "rubrics/next.yaml")
    assert second["parent_id"] == first["version_id"]
    assert second["changes"] == [
        {"path": "criteria.urgent.threshold", "part": "policy", "before": 0.5, "after": 0.7}
    ]
    log = project.json("version", "log", second["version_id"])["versions"]
    assert [each["version_id"] for each in log] == [second["version_id"], first["version_id"]]
    assert "count polite requests" in project.run("version", "list").stdout
    project.run(*RUN)
    assert (project / "verdict.lock").read_text() == snapshot("""\
{
  "format": 1,
  "rubrics": {
    "rubrics/next.yaml": {
      "name": "v1",
      "note": "count polite requests",
      "parent_id": "rv_0adcffe3e6f2dcd400d80894dfe56189",
      "version_id": "rv_9e4734afa807dba6b764065d6e4d7ddc"
    },
    "v1.yaml": {
      "models": [
        "judge-1.0"
      ],
      "questions": {
        "urgent": "44b507520702ee8aee25a045464f3e35"
      },
      "version_id": "rv_0adcffe3e6f2dcd400d80894dfe56189"
    }
  }
}
""")


def test_an_export_freezes_to_the_same_version(project):
    project.write("v1.yaml", "id: urgency\n" + RUBRIC)
    version_id = project.json("version", "freeze", "v1.yaml")["version_id"]
    project.run("version", "export", "urgency", "--to", "copy.json")
    assert json.loads((project / "copy.json").read_text())["name"] == "Urgency"
    assert project.json("version", "show", "copy.json")["version_id"] == version_id


def test_verify(project):
    project.run("version", "verify", code=2)
    project.run("version", "freeze", "v1.yaml")
    project.write("v1.yaml", b"\xef\xbb\xbf# More.\r\n" + RUBRIC.replace("\n", "\r\n").encode())
    project.run("version", "verify")
    project.edit("v1.yaml", "0.5", "0.6")
    assert "verdict version freeze v1.yaml" in project.run("version", "verify", code=1).stderr
    (project / "v1.yaml").unlink()
    assert "is gone" in project.run("version", "verify", code=1).stdout


def test_the_lock_records_only_real_runs_of_the_locked_version(project, judge):
    project.run("version", "freeze", "v1.yaml")
    project.run(*RUN, "--mock")
    project.run(*RUN, "--model", "systemone")
    assert "models" not in project.lock["rubrics"]["v1.yaml"]
    project.run(*RUN)
    judge.set(model="judge-2.0")
    assert "records judge-2.0 in place of judge-1.0" in project.run(*RUN).stderr


def test_a_fresh_clone_finds_the_locked_version_in_git(project):
    project.run("version", "freeze", "v1.yaml")
    project.commit()
    assert project.git("ls-files").split() == ["cases.jsonl", "v1.yaml", "v2.yaml", "verdict.lock"]
    assert (project / ".verdict").stat().st_mode & 0o077 == 0
    shutil.copy(project / "v2.yaml", project / "v1.yaml")
    project.commit()
    shutil.rmtree(project / ".verdict")
    for base in ((), ("--base", "git:HEAD~1"), ("--base", "git:main~1:v1.yaml")):
        assert project.json("diff", "v1.yaml", *base, "-d", "cases.jsonl")["counts"]["fixed"] == 2
    assert "no commit" in project.run("version", "show", "git:--output=x:v1.yaml", code=2).stderr


def test_a_damaged_lock_is_left_alone(project):
    project.write("verdict.lock", "{\n<<<<<<< HEAD\n")
    assert (
        "verdict.lock:2: an unresolved merge conflict"
        in project.run("version", "freeze", "v1.yaml", code=2).stderr
    )
    assert "<<<<<<<" in (project / "verdict.lock").read_text()


@pytest.mark.slow
def test_commands_side_by_side_lose_no_entry(project):
    for i in range(6):
        project.edit("v1.yaml", "0.5", f"0.{i + 1}", to=f"r{i}.yaml")
    commands = [project.start("version", "freeze", f"r{i}.yaml") for i in range(6)] + [
        project.start(*RUN) for _ in range(2)
    ]
    assert [("error" in command.communicate()[1], command.returncode) for command in commands] == [
        (False, 0)
    ] * 8
    assert len(project.lock["rubrics"]) == 6
    assert [run["cases"] for run in project.json("runs", "list")["runs"]] == [7, 7]
