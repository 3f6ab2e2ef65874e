"""A gate passes only what was checked, and each refusal says how to resolve it."""

import json
import shlex

import pytest

from tests.support import CASES, DIFF, RUBRIC, RUN, SKILL_DIFF, yes_no_case

REGRESSED = (*DIFF, "--fail-on", "regressed")
WORSE = (*DIFF, "--fail-on", "worse")
OTHER = "  - {id: other, scale: {type: binary}}\n"
TO_PEOPLE = "defaultJudge: {type: decision, minConfidence: 0.5, onLowConfidence: human}\n"


def steady(count, after=0.9):
    return [yes_no_case(f"c{i}-{after}", 0.9, after, "yes") for i in range(count)]


def unchecked(project, *command, code=1):
    return [(each["kind"], each["name"]) for each in project.json(*command, code=code)["unchecked"]]


def follow_the_hint(project, *command):
    hint = project.run(*command, code=1).stderr.rpartition(": verdict ")[2]
    return project.run(*shlex.split(hint))


@pytest.mark.parametrize(
    ("failed", "of", "code"), [(1, 2, 0), (2, 39, 1), (5, 100, 0), (6, 100, 1), (199, 200, 1)]
)
def test_a_few_errors_pass_and_more_do_not(project, failed, of, code):
    project.write("cases.jsonl", steady(of - failed) + steady(failed, "refuse"))
    for gate in (REGRESSED, (*WORSE, "--stop-early")):
        assert unchecked(project, *gate, code=code) == [("undecided", "urgent")] * code
    project.run(*DIFF, "--fail-on", "error", code=1)
    project.run(*DIFF)


def test_handing_cases_to_people_is_unchecked_in_every_view_until_accepted(project):
    project.write("v2.yaml", (project / "v2.yaml").read_text() + TO_PEOPLE)
    project.write("cases.jsonl", steady(1) + steady(99, 0.6))
    why = "was not decided in 99 of 100 labelled cases"
    shown = project.run(*WORSE, "--junit", "r.xml", "--html", "r.html", code=1).stdout
    markdown = project.run(*DIFF, "--markdown").stdout
    for view in (shown, markdown, (project / "r.html").read_text()):
        assert view.index("not all was checked") < view.index("1/1") > view.index(why)
    assert why in (project / "r.xml").read_text()
    assert "verdict.core.errors.GateFailed" in project.python("""
        import verdict
        try:
            verdict.diff("v1.yaml", "v2.yaml", "cases.jsonl", fail_on="worse")
        except verdict.VerdictError as error:
            print(type(error))
    """)

    assert "Accepted in verdict.lock" in follow_the_hint(project, *WORSE).stdout
    project.run(*REGRESSED)
    project.write("cases.jsonl", steady(1) + steady(99, 0.6) + steady(10, 0.61))
    assert "10 of 110" in project.run(*REGRESSED, code=1).stderr


def test_a_rare_label_cannot_hide_in_the_tolerance(project):
    rare = [yes_no_case(f"rare-{i}", 0.1, "refuse", "no") for i in range(10)]
    project.write("cases.jsonl", steady(290) + rare)
    assert "not decided in 10 of the 10 cases with one label" in project.run(*WORSE, code=1).stderr


@pytest.mark.parametrize("after", ["refuse", 0.6])
def test_nor_can_a_check_without_labels_stop_deciding(project, after):
    check = "checks: [{id: real, question: %s, action: fail}]\n"
    project.write("v1.yaml", RUBRIC + check % "Real" + TO_PEOPLE)
    project.write("v2.yaml", RUBRIC + check % "Real and polite" + TO_PEOPLE)
    script = f" [[real:0.9]] [[real@polite:{after}]]"
    project.write(
        "cases.jsonl", [case | {"input": case["input"] + script} for case in steady(10)] + steady(1, 0.8)
    )
    assert unchecked(project, *REGRESSED) == [("undecided", "real")]


@pytest.mark.parametrize("bound", [("--min-agreement", "nan"), ("--max-error", "nan"), ("--max-error", 1)])
def test_a_bound_that_could_check_nothing_costs_nothing(project, judge, bound):
    project.run("check", *RUN[1:], *bound, code=2)
    assert judge.requests == 0


def test_a_persons_answer_is_not_the_judges(project):
    project.write("v2.yaml", (project / "v2.yaml").read_text() + TO_PEOPLE)
    project.write("cases.jsonl", steady(3) + [yes_no_case(f"unsure-{i}", 0.1, 0.4, "yes") for i in range(2)])
    project.run(*DIFF)
    for task in project.json("tasks")["tasks"]:
        project.run("score", task["task_id"], "yes")
    diff = project.json(*REGRESSED, code=1)
    urgent = diff["criteria"]["urgent"]
    assert (diff["counts"]["fixed"], urgent["of"], urgent["by_people"]) == (0, 3, {"agreed": 2, "of": 2})
    check = project.json("check", "-r", "v2.yaml", "-d", "cases.jsonl", "--min-agreement", 0.9, code=1)
    assert (check["agreement"]["urgent"]["of"], check["criteria"]["urgent"]["agreed"]) == (3, 3)
    assert (
        check["people_agreement"]["urgent"]
        == check["criteria"]["urgent"]["by_people"]
        == {"agreed": 2, "of": 2}
    )


GUARDED = (
    RUBRIC
    + OTHER
    + "  - {id: team, choices: {billing: ~, rest: ~}, values: {billing: 1, rest: 0}}\n"
    + """\
checks: [{id: real, question: Real, action: fail}]
aggregation: {gates: [{criterion: team, min: 0.5}, {criterion: other, min: 1}]}
"""
)


@pytest.mark.parametrize(
    ("old", "new", "name", "how"),
    [
        ("urgent", "is_urgent", "urgent", "renamed"),
        ("billing", "payments", "team", "options"),
        ("    threshold: 0.5\n", "    metric: balanced\n", "urgent", "metric"),
        ("{criterion: other, min: 1}", "", "other", "gate"),
        ("min: 1", "min: 0", "other", "gate"),
        ("other, scale: {type: binary}", "other", "other", "rescaled"),
        ("action: fail", "action: flag", "real", "check"),
        ("action: fail", "action: fail, expect: false", "real", "check"),
        ("billing: 1, rest: 0", "billing: 0, rest: 1", "team", "gate"),
        ("id: real", "id: genuine", "real", "removed"),
    ],
)
def test_a_lost_guard_stops_the_gate_even_if_its_labels_went_with_it(project, old, new, name, how):
    project.write("v1.yaml", GUARDED)
    project.edit("v1.yaml", old, new, to="v2.yaml")
    case = {
        "input": "[[urgent:1]] [[real:1]] [[other:1]] [[team:rest]]",
        "expected": {"urgent": "yes", "team": "billing"},
    }
    project.write(
        "cases.jsonl", [case | {"expected": json.loads(json.dumps(case["expected"]).replace(old, new))}]
    )
    assert project.json(*WORSE, code=1)["coverage"]["lost_guards"] == [{"name": name, "how": how}]
    follow_the_hint(project, *WORSE)
    project.run(*REGRESSED)


def test_renaming_the_only_criterion_can_be_accepted_and_dropping_an_unlabelled_one_needs_no_word(project):
    project.edit("v1.yaml", "id: urgent", "id: is_urgent", to="v2.yaml")
    follow_the_hint(project, *REGRESSED)
    project.run(*REGRESSED)
    project.write("v2.yaml", RUBRIC)
    project.write("v1.yaml", RUBRIC + OTHER)
    project.run(*REGRESSED)


def test_a_gate_that_judged_nothing_is_unchecked_and_so_is_one_made_optional(project):
    gated = (
        RUBRIC + "  - {id: safe, scale: {type: binary}}\naggregation: {gates: [{criterion: safe, min: 1}]}"
    )
    reply = {"inputs": [{"type": "text", "label": "answer", "text": "[[urgent:1]] [[safe:1]]"}]}
    project.write("cases.jsonl", [CASES[3], reply])
    project.write("v1.yaml", gated)
    for edit in ("inputs: [answer]", "inputs: [answer], optional: true"):
        project.write("v2.yaml", gated.replace("id: safe", f"id: safe, {edit}"))
        assert unchecked(project, *REGRESSED) == [("idle_gate", "safe")]
    project.write("v2.yaml", gated.replace("id: safe", "id: safe, inputs: [answer]"))
    assert unchecked(project, "check", "-r", "v2.yaml", "-d", "cases.jsonl", "--min-agreement", 0) == [
        ("idle_gate", "safe")
    ]


def test_cases_that_the_head_lacks_are_unchecked(project):
    base = project.json(*RUN)["run_id"]
    project.write("cases.jsonl", CASES[3:5])
    gated = ("diff", "v2.yaml", "--base", base, "-d", "cases.jsonl", "--fail-on", "regressed")
    assert unchecked(project, *gated) == [("undecided", "urgent")]


def test_an_acceptance_lapses_when_the_label_or_an_answer_changes(project, judge):
    for name, wording in (("v1.yaml", "Team"), ("v2.yaml", "Team, polite")):
        project.write(name, f"criteria: [{{id: team, name: '{wording}', choices: {{a: ~, b: ~, c: ~}}}}]")
    case = {"id": "c", "input": "[[team:a]] [[team@polite:b]]", "expected": {"team": "a"}}
    project.write("cases.jsonl", [case])
    project.run(*REGRESSED, "--accept")
    replies = [[200, {}, {"model": "judge-1.0", "answers": {"team": {"choice": each}}}] for each in "ca"]
    judge.set(canned=replies)
    assert "accepted" not in project.run(*REGRESSED, "--rerun", code=1).stdout


def test_answers_from_a_replaced_model_are_reported_and_not_paid_for(project, judge):
    project.edit("v1.yaml", "0.5", "0.52", to="v2.yaml")
    first = project.json(*RUN)["run_id"]
    assert "less than a day old" in project.run(*REGRESSED).stdout
    judge.set(model="judge-2.0")
    project.run("eval", "-r", "v1.yaml", "-i", "text:Hello")
    judge.set()
    replaced = [("replaced_model", "judge-1.0")]
    for flags in ((), ("--labels", "cases.jsonl"), ("--limit", 3), ("--offline",)):
        assert unchecked(project, *REGRESSED, *flags) == replaced
    assert unchecked(project, "rescore", first, code=0) == replaced
    assert "--rerun" in project.run("rescore", first).stdout
    assert judge.requests == 0
    project.run("diff", "v1.yaml", "--base", first, "--fail-on", "regressed")
    assert "--rerun" in follow_the_hint(project, *REGRESSED, "--labels", "cases.jsonl", "--base", first).args


def test_a_filter_is_in_every_header(project):
    for command in (DIFF, (*DIFF, "--markdown"), RUN, ("check", *RUN[1:])):
        assert "2 cases from cases.jsonl (--limit 2 of 7 cases)" in project.run(*command, "--limit", 2).stdout


def test_regressed_also_stops_a_reject_and_a_skills_decision_heeds_the_rule(triage):
    worse = ("diff", "--base", "skills/triage-v2", "--head", "skills/triage", "--challenge", "challenge.yaml")
    assert "reject (" in triage.run(*worse, "--fail-on", "regressed", code=1).stderr
    follow_the_hint(triage, *worse, "--fail-on", "regressed")
    triage.run(*worse, "--fail-on", "regressed")
    triage.run(*worse, "--fail-on", "reject", code=1)

    first, *rest = map(json.loads, (triage / "cases.jsonl").read_text().splitlines())
    triage.write("cases.jsonl", [first | {"expected": {"priority": first["expected"]["priority"]}}, *rest])
    diff = triage.json(*SKILL_DIFF, "--fail-on", "reject", code=1)
    assert (diff["decision"]["reasons"], diff["unchecked"][0]["kind"]) == (
        ["evidence_incomplete"],
        "idle_gate",
    )
