import json

import pytest

from tests.support import DIFF, RUBRIC, RUN, SKILL_DIFF, write_model_challenge

SECRET = "my-card"
SCRIPT = "[[urgent:0.9]] [[urgent@polite:0.1]]"


def all_that_is_shown(project, *diff, code=0):
    printed = [
        project.run(*diff, *flags, code=code)
        for flags in (
            ["--all", "--junit", "r.xml", "--html", "r.html"],
            ["--markdown"],
            ["--json", "--accept"],
        )
    ]
    files = [
        path.read_text()
        for path in project.path.glob("*")
        if path.name in ("r.xml", "r.html", "verdict.lock")
    ]
    return "\n".join([*(each.stdout + each.stderr for each in printed), *files])


@pytest.mark.parametrize(
    ("name", "content"),
    [
        (
            "c.jsonl",
            [
                {
                    "name": f"Card {SECRET}",
                    "input": f"{SECRET} {SCRIPT}",
                    "expected": {"urgent": "yes"},
                    "private": True,
                }
            ],
        ),
        ("c.csv", f"Name,input,urgent,Private\nCard {SECRET},{SECRET} {SCRIPT},yes,Yes\n"),
        ("c.csv", f"Name,input,urgent,visibility\nCard {SECRET},{SECRET} {SCRIPT},yes,private\n"),
    ],
)
def test_neither_a_private_cases_text_nor_its_name_reaches_a_view(project, name, content):
    project.write(name, content)
    diff, check = (*DIFF[:-1], name), ("check", "-r", "v2.yaml", "-d", name)
    shown = (
        all_that_is_shown(project, *diff) + project.run(*check).stdout + project.run(*check, "--json").stdout
    )
    assert f"{SECRET} " not in shown
    assert "Card" not in shown
    assert "private-" in (project / "verdict.lock").read_text()
    assert f"Card {SECRET}  {SECRET}" in project.run(*diff, "--show-private").stdout
    assert f"{SECRET} " in project.run(*check, "--show-private").stdout


def test_a_misspelt_or_unclear_mark_is_refused(project):
    for mark in ({"is_private": True}, {"Private": "yes"}, {"private": "perhaps"}):
        project.write("cases.jsonl", [{"input": "Hello", **mark}])
        assert "`private`" in project.run(*RUN, code=2).stderr


@pytest.mark.parametrize("message", ["too long: my card is", "invalid model for: my card is"])
def test_a_providers_error_may_quote_the_case(project, judge, message):
    project.write("cases.jsonl", [{"input": "my card is", "private": True}])
    judge.set(canned=[[400, {}, {"error": message}]] * 9)
    printed = [
        project.run(*RUN, code=3),
        project.run(*DIFF, "--markdown", code=3),
        project.run("runs", "list", "--json"),
    ]
    assert "HTTP 400 (private)" in printed[0].stderr
    assert not any("my card" in each.stdout + each.stderr for each in printed)


def test_so_may_a_rationale_and_the_fault_in_a_case(project):
    project.write("v1.yaml", RUBRIC + "defaultJudge: {type: llm}\ninputSchema: {required: [subject]}")
    project.edit("v1.yaml", "urgent?", "polite?", to="v2.yaml")
    yes, no = (json.dumps({"rationale": "my card", "answer": answer}) for answer in ("yes", "no"))
    project.write("cases.jsonl", [{"input": f"[[reply:{yes}]] [[reply@polite:{no}]]", "private": True}])
    assert "my card" not in all_that_is_shown(project, *DIFF)
    project.write(
        "cases.jsonl", [{"input": {"text": "my card"}, "expected": {"urgent": "my card"}, "private": True}]
    )
    assert "my card" not in project.run(*RUN, code=2).stderr


def test_a_skills_outputs_references_and_evals_stay_out(folder):
    cases = write_model_challenge(folder)
    reply = '[[reply:{"priority": "my card"}]] [[reply@OVERDUE:{"priority": "my card, twice"}]]'
    folder.write(
        "cases.jsonl", [*cases, {"input": reply, "expected": {"priority": "my card"}, "private": True}]
    )
    folder.write("skills/triage/evals/cases.jsonl", cases)
    folder.write("skills/triage-v2/evals/cases.jsonl", (folder / "cases.jsonl").read_text())
    shown = all_that_is_shown(folder, *SKILL_DIFF)
    assert "evals/cases.jsonl" in shown
    assert "my card" not in shown
    assert "expected my card" in folder.run(*SKILL_DIFF, "--show-private").stdout


def test_a_skill_with_a_private_case_is_not_made_public(team):
    team.write("skill/SKILL.md", "---\nname: a\ndescription: b\nlicense: MIT\n---\n")
    publish = ("skill", "publish", "skill", "--public", "--yes")
    team.write("skill/evals/cases.jsonl", [{"input": "Keep this private, please", "private": False}])
    team.run(*publish)
    team.write("skill/evals/more.csv", "input,visibility\nMy card,private\n")
    assert "marks a case as private" in team.run(*publish, code=2).stderr
