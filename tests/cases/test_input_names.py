import pytest

from tests.support import CASES, DIFF, RUBRIC, RUN, SKILL_DIFF

GATED = (
    RUBRIC
    + "    inputs: [question, answer]\n  - {id: other, scale: {type: binary}}\naggregation: {gates: [{criterion: urgent, min: 1}]}\n"
)


def case(*names, **more):
    return {
        "inputs": [{"type": "text", "label": name, "text": "[[urgent:1]] [[other:1]]"} for name in names],
        **more,
    }


@pytest.mark.parametrize(
    ("cases", "message"),
    [
        ([case("prompt", "reply")], "`urgent` names `question` under `inputs`, and no case has that"),
        (
            [case("question", "answer"), case("question", "anwser")],
            "cases.jsonl:2: an input is named `anwser`",
        ),
        (
            [case("question", "answer"), case("question", "reply")],
            "cases.jsonl:2: `urgent` needs each of its inputs",
        ),
    ],
)
def test_a_name_that_matches_nothing_is_refused_whatever_the_filter(project, judge, cases, message):
    project.write("v1.yaml", GATED)
    project.write("cases.jsonl", cases)
    assert message in project.run(*RUN, "--limit", 1, code=2).stderr
    assert judge.requests == 0


def test_a_name_that_only_other_cases_have_or_that_may_be_absent_is_not(project):
    project.write("v1.yaml", GATED)
    project.write("cases.jsonl", [case("note"), case("Question", "answer")])
    assert [project.json(*RUN, *limit)["passed"] for limit in ((), ("--limit", 1))] == [1, 0]
    project.write("cases.jsonl", [case("question")])
    project.edit("v1.yaml", "    inputs", "    optional: true\n    inputs")
    assert project.json(*RUN)["passed"] == 1
    assert "no case has that" in project.run(*RUN).stderr


@pytest.mark.parametrize("names", [("reply",), ("question", "anwser")])
def test_a_subject_does_not_pass_a_gate_that_judged_nothing(project, names):
    project.write("v1.yaml", GATED)
    inputs = [f"{name}=text:[[urgent:1]] [[other:1]]" for name in names]
    assert (
        "`urgent` has nothing to judge" in project.run("eval", "-r", "v1.yaml", "-i", *inputs, code=1).stderr
    )
    printed = project.python(
        f"import verdict; print(verdict.evaluate('v1.yaml', {case(*names)['inputs']}).passed)"
    )
    assert printed == "False\n"


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        (
            "evaluator.yaml",
            "  - id: category\n",
            "  - id: category\n    inputs: [ouput]\n",
            "Did you mean `output`?",
        ),
        ("cases.jsonl", '"priority":', '"priority_level":', "`priority` is a `match` rule, and no case has"),
    ],
)
def test_a_challenges_names_are_checked_too(triage, name, old, new, message):
    triage.edit(name, old, new)
    assert message in triage.run(*SKILL_DIFF, code=2).stderr


def test_a_model_that_would_answer_nothing_is_refused(project, triage, judge):
    project.write("v1.yaml", RUBRIC + "defaultJudge: {type: llm}")
    for command in (
        (*RUN, "--model", "local"),
        (*RUN, "--models", "openai:a,openai:b"),
        (*SKILL_DIFF, "--judge", "local"),
    ):
        assert "would answer nothing" in project.run(*command, code=2).stderr
    assert judge.requests == 0
    diff = project.json(*DIFF, "--model", "systemone")
    assert (diff["base"]["model_override"], diff["head"]["model_override"]) == (None, "systemone")


def test_correcting_one_label_keeps_a_cases_others(project):
    for name in ("v1.yaml", "v2.yaml"):
        project.write(name, (project / name).read_text() + "  - {id: angry, scale: {type: binary}}")
    broken, steady = (each | {"expected": {"urgent": "yes", "angry": "yes"}} for each in CASES[2:4])
    project.write("cases.jsonl", [broken, steady])
    project.write(
        "labels.jsonl", [broken | {"expected": {"angry": "no"}}, steady | {"expected": {"urgent": "yes"}}]
    )
    diff = project.json(*DIFF, "--labels", "labels.jsonl", "--fail-on", "regressed", code=1)
    assert [each["of"] for each in diff["criteria"].values()] == [2, 2]
