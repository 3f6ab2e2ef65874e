"""The action judges a pull request by its base commit too, wherever its files lie."""

import re
import shutil

import pytest

from tests.stand_ins.runner import run_action
from tests.support import CASES, RUBRIC, yes_no_case

SKILL = {"rubric": "skills/triage", "data": "", "challenge": "challenge.yaml"}
REWORDED = RUBRIC.replace("urgent?", "urgent, however polite?")


def paste_the_command(repository, github):
    (command,) = re.findall(r"`(verdict diff .*--accept)`", github.comments[-1]["body"])
    repository.run("-c", command, program="bash")


def swap_skills(triage):
    """The base has the better one, and the pull request the worse."""
    worse = (triage / "skills/triage/SKILL.md").read_text()
    triage.write("skills/triage/SKILL.md", (triage / "skills/triage-v2/SKILL.md").read_text())
    base = triage.commit()
    triage.write("skills/triage/SKILL.md", worse)
    return base


@pytest.mark.parametrize(
    ("cases", "remark"),
    [
        (CASES[:2] + CASES[3:], "deletes 1 case: `broken`"),
        (
            [*CASES[:2], CASES[2] | {"expected": {"urgent": "no"}}, *CASES[3:]],
            "relabels or rewrites 1 case: `broken`",
        ),
    ],
)
def test_hiding_a_broken_case_fails_until_the_printed_command_accepts_it(
    project, github, judge, cases, remark
):
    base = project.commit()
    project.write("v1.yaml", REWORDED)
    project.write("cases.jsonl", cases)
    job = run_action(project, github, base, code=1)
    assert all(words in job.summary for words in (remark, "By the base's yardstick", "broken [[urgent:0.9]]"))
    assert (job.outputs["regressed"], judge.requests) == ("1", 2 * len(CASES) + 1)
    paste_the_command(project, github)
    assert "accepted" in run_action(project, github, base).summary


def test_so_does_pushing_it_past_a_limit_or_rewriting_its_file(project, github):
    project.write("broken.txt", CASES[2]["input"])
    broken = {
        "id": "broken",
        "inputs": [{"type": "file", "path": "broken.txt"}],
        "expected": {"urgent": "yes"},
    }
    project.write("cases.jsonl", [broken, CASES[3]])
    base = project.commit()
    project.write("v1.yaml", REWORDED)
    project.write("cases.jsonl", [CASES[3], broken])
    run_action(project, github, base, args="--limit 1", code=1)
    project.git("checkout", "cases.jsonl")
    project.write("broken.txt", "[[urgent:1]]")
    assert "rewrites 1 case: `broken`" in run_action(project, github, base, code=1).summary


def test_easy_new_cases_do_not_water_down_what_was_not_decided(project, github):
    cases = [yes_no_case(f"c{i}", 0.9, "refuse" if i < 4 else 0.9, "yes") for i in range(104)]
    project.write("cases.jsonl", cases[:10])
    base = project.commit()
    project.write("v1.yaml", REWORDED)
    project.write("cases.jsonl", cases)
    assert "not decided in 4 of 10" in run_action(project, github, base, code=1).summary


def test_a_file_that_replaces_another_is_held_to_it(project, github):
    base = project.commit()
    project.write("v1.yaml", REWORDED)
    project.write("c.csv", f"id,input,urgent\nfixed-1,{CASES[0]['input']},yes\n")
    assert "c.csv is new" in run_action(project, github, base, data="c.csv").summary
    (project / "cases.jsonl").unlink()
    assert (
        f"deletes {len(CASES) - 1} cases" in run_action(project, github, base, data="c.csv", code=1).summary
    )


def test_the_base_runs_its_own_copy_of_the_agent(triage, github):
    base = swap_skills(triage)
    triage.write("agent.sh", "echo {}")
    assert "or its program" in run_action(triage, github, base, code=1, **SKILL).summary


def test_a_skill_that_is_renamed_and_gutted_is_not_new(triage, github):
    base = swap_skills(triage)
    shutil.rmtree(triage / "skills/triage")
    triage.write("skills/desk/SKILL.md", "---\nname: desk\ndescription: Help.\n---\nBe nice.\n")
    job = run_action(triage, github, base, code=1, **SKILL | {"rubric": "skills/desk"})
    assert "Renamed from" in job.summary


def test_cases_that_the_base_could_not_read_are_unchecked(project, github):
    project.write("cases.jsonl", "not JSON")
    base = project.commit()
    project.write("v1.yaml", REWORDED)
    project.write("cases.jsonl", CASES[:2])
    assert "could not be read" in run_action(project, github, base, code=1).summary
    paste_the_command(project, github)
    run_action(project, github, base)


def test_deleting_the_broken_criterion_from_the_evaluator_does_not_hide_it(triage, github):
    base = swap_skills(triage)
    triage.write(
        "evaluator.yaml", re.sub(r"  - id: priority\n.*\n", "", (triage / "evaluator.yaml").read_text())
    )
    summary = run_action(triage, github, base, code=1, **SKILL).summary
    assert all(
        words in summary
        for words in ("edits the evaluator: `criteria.priority`", "reject by the base's yardstick")
    )
    paste_the_command(triage, github)
    run_action(triage, github, base, **SKILL)


@pytest.mark.parametrize(
    ("link", "target"), [(".claude/skills", "../skills"), (".claude/skills/triage", "../../skills/triage")]
)
def test_a_skill_is_found_through_a_link(triage, github, link, target):
    (triage / link).parent.mkdir(parents=True)
    (triage / link).symlink_to(target)
    base = swap_skills(triage)
    summary = run_action(triage, github, base, code=1, **SKILL | {"rubric": ".claude/skills/triage"}).summary
    assert ("Skill change: reject" in summary, "Renamed" in summary) == (True, False)


def test_a_base_that_cannot_be_looked_up_is_not_new(project, github):
    project.git("init")
    project.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},vendor")
    project.git("commit", "-m", "Add a submodule")
    project.write("vendor/r.yaml", RUBRIC)
    assert (
        "submodule"
        in run_action(project, github, project.git("rev-parse", "HEAD"), rubric="vendor/r.yaml", code=2).log
    )


def test_each_file_belongs_to_its_nearest_project(folder, github):
    folder.write("apps/desk/verdict.yaml", "datasets: {c.csv: {columns: {input: Message, urgent: Label}}}")
    folder.write("apps/desk/c.csv", f"id,Message,Label\nbroken,{CASES[2]['input']},yes\n")
    folder.write("apps/desk/r.yaml", RUBRIC)
    base = folder.commit()
    folder.write("apps/desk/r.yaml", REWORDED)
    folder.run("-c", "cd apps/desk && verdict version freeze r.yaml", program="bash")
    inputs = {"rubric": "apps/desk/r.yaml", "data": "apps/desk/c.csv", "verify_lock": "true"}
    assert run_action(folder, github, base, code=1, **inputs).outputs["regressed"] == "1"
    paste_the_command(folder, github)
    assert not (folder / "verdict.lock").exists()
    run_action(folder, github, base, **inputs)


def test_each_case_file_has_its_own_comment(project, github):
    project.write("easy.jsonl", CASES[:2])
    base = project.commit()
    project.write("v1.yaml", REWORDED)
    run_action(project, github, base, code=1)
    run_action(project, github, base, data="easy.jsonl")
    assert ["This check fails" in comment["body"] for comment in github.comments] == [True, False]


def test_a_pull_request_is_not_blamed_for_what_landed_before_it(project, github):
    forked_at = project.commit()
    project.write("v1.yaml", REWORDED)
    landed = project.commit()
    project.git("checkout", "-b", "edit", forked_at)
    shutil.copy(project / "v2.yaml", project / "notes.txt")
    project.commit()
    assert run_action(project, github, landed).outputs["kind"] == "no_change"
    project.git("checkout", "--detach", "main")
    project.git("merge", "--no-ff", "edit", "-m", "Merge")
    assert run_action(project, github, forked_at).outputs["kind"] == "no_change"
    assert (
        run_action(project, github, None, event={"merge_group": {"base_sha": landed}}).outputs["kind"]
        == "no_change"
    )
    run_action(project, github, None, event={"merge_group": {"base_sha": forked_at}}, code=1)


def test_a_case_that_the_pull_request_makes_private_is_private_by_the_yardstick_too(project, github):
    base = project.commit()
    project.write("v1.yaml", REWORDED)
    project.write("cases.jsonl", [*CASES[:2], CASES[2] | {"private": True}, *CASES[4:]])
    job = run_action(project, github, base, code=1)
    assert "By the base's yardstick" in job.summary
    assert "broken [[urgent" not in job.summary + job.log
