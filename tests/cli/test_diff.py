import json

import pytest
from inline_snapshot import snapshot

from tests.support import CASES, DIFF, RUBRIC, RUN, masked, yes_no_case

NO_KEY = {"TYPESAFE_API_KEY": None, "TYPESAFE_BASE_URL": None}


def classes(diff):
    return {case["id"]: case["class"] for case in diff["cases"]}


def test_the_terminal_view(project):
    assert masked(project.run(*DIFF).stdout) == snapshot("""\
Rubric change: unclear
v1.yaml (rv_0adcffe3) → v2.yaml (rv_8a829788)
7 cases from cases.jsonl · judge-1.0

          agreement  change     95% interval
  urgent  3/6 → 4/6  +16.7 pts  -39.8 to +63.0  p = 1  unclear
    yes: precision 3/4 → 3/3, recall 3/5 → 3/5
  mean total: 57.14 over 7 cases → 57.14 over 7 cases

  2 fixed · 1 regressed · 3 kept · 1 changed · 1 near the boundary

What changed (1)
  criteria.urgent.name (wording)  Is it urgent? → Is it urgent, however polite?

Regressed (1)
  broken  broken [[urgent:0.9]] [[urgent@polite:0.3]]
    urgent: yes (P 0.90) → no (P 0.30)

Changed (1)
  unlabelled  unlabelled [[urgent:0.1]] [[urgent@polite:0.9]]
    urgent: no (P 0.10) → yes (P 0.90)

Fixed (2)
  fixed-1  fixed-1 [[urgent:0.2]] [[urgent@polite:0.9]]
    urgent: no (P 0.20) → yes (P 0.90)
  fixed-2  fixed-2 [[urgent:0.8]] [[urgent@polite:0.1]]
    urgent: yes (P 0.80) → no (P 0.10)

14 judge calls · 710 tokens in, 0 out · under $0.0001 · run_… → run_…
""")


def test_every_case_is_classed(project):
    project.write(
        "cases.jsonl", [*CASES, {"id": "down", "input": "[[status:500]]", "expected": {"urgent": True}}]
    )
    diff = project.json(*DIFF)
    assert (diff["kind"], diff["differences"], diff["judge_calls"]) == ("rubric_change", ["wording"], 16)
    assert diff["counts"] == snapshot(
        {
            "fixed": 2,
            "regressed": 1,
            "kept": 3,
            "changed": 1,
            "asked_human": 0,
            "error": 1,
            "missing": 0,
            "near_boundary": 1,
        }
    )
    rows = {case["id"]: case["rows"]["urgent"] for case in diff["cases"]}
    assert (rows["steady"]["right"], rows["still-wrong"]["right"], rows["shaky"]["near_boundary"]) == (
        True,
        False,
        True,
    )
    assert diff["criteria"]["urgent"] == snapshot(
        {
            "of": 6,
            "base_agreed": 3,
            "head_agreed": 4,
            "base_decided": 6,
            "head_decided": 6,
            "fixed": 2,
            "regressed": 1,
            "changed": 1,
            "distinct": 6,
            "wins": 2,
            "losses": 1,
            "interval": [-0.39762, 0.630177],
            "p_value": 1.0,
            "adjusted_p_value": 1.0,
            "reading": "unclear",
            "metric": None,
            "figures": None,
            "metric_fell": None,
            "balance_fell": False,
            "fallen_labels": [],
            "splits": {},
            "yes": {
                "option": "yes",
                "base_precision": [3, 4],
                "head_precision": [3, 3],
                "base_recall": [3, 5],
                "head_recall": [3, 5],
            },
            "options": [],
            "by_people": None,
        }
    )


def test_a_policy_change_makes_no_call_and_needs_no_key(project, judge):
    first = project.json(*RUN)
    project.edit("v1.yaml", "0.5", "0.85", to="v2.yaml")
    judge.set()
    diff = project.json(*DIFF, env=NO_KEY)
    assert (diff["kind"], diff["judge_calls"], judge.requests) == ("policy_change", 0, 0)
    assert diff["base"]["run_id"] == diff["head"]["rescored_from"] == first["run_id"]
    assert classes(diff)["fixed-2"] == "fixed"
    assert project.json(*DIFF, "--limit", 3, env={"TYPESAFE_API_KEY": None})["judge_calls"] == 0
    assert project.json(*DIFF, "--rerun")["judge_calls"] == judge.requests == len(CASES)


def test_editing_one_criterion_of_ten_asks_one_question_per_case(project, judge):
    others = "".join(f"  - {{id: other{i}, scale: {{type: binary}}}}\n" for i in range(9))
    for name in ("v1.yaml", "v2.yaml"):
        project.write(name, (project / name).read_text() + others)
    assert project.json(*RUN)["judge_calls"] == len(CASES)
    judge.set(wobble=0.4)
    diff = project.json(*DIFF)
    assert diff["questions_asked"] == judge.stats["questions"] == len(CASES)
    assert all(each["changed"] == 0 for name, each in diff["criteria"].items() if name != "urgent")


@pytest.mark.parametrize(
    ("edit", "kind", "differences"),
    [
        ({"Urgency": "Renamed"}, "no_change", []),
        ({"urgent?": "polite?", "0.5": "0.6"}, "different_conditions", ["wording", "policy"]),
        (
            {"name: Urgency": "defaultJudge: {type: decision, provider: systemone}"},
            "different_conditions",
            ["model"],
        ),
    ],
)
def test_kinds(project, edit, kind, differences):
    text = RUBRIC
    for old, new in edit.items():
        text = text.replace(old, new)
    project.write("v2.yaml", text)
    diff = project.json(*DIFF)
    assert (diff["kind"], diff["differences"]) == (kind, differences)


def test_runs_from_other_models_or_cases_are_different_conditions(project, judge):
    base = project.json(*RUN)["run_id"]
    judge.set(model="judge-2.0")
    project.write(
        "cases.jsonl", [CASES[3], CASES[1], CASES[0] | {"input": "rewritten"}, yes_no_case("new", 0.5)]
    )
    diff = project.json("diff", "--base", base[:10], "--head", "v2.yaml", "-d", "cases.jsonl")
    assert (diff["kind"], diff["differences"]) == ("different_conditions", ["cases", "wording", "model"])
    assert [name for name, each in classes(diff).items() if each != "missing"] == ["steady", "fixed-2"]


def test_an_alias_is_not_a_verified_model(project, judge):
    judge.set(model="jev-latest")
    assert project.json(*DIFF)["differences"] == ["wording", "model_unverified"]


def test_corrected_labels_cost_nothing(project, judge):
    first = project.json(*DIFF)
    project.write("labels.jsonl", [CASES[2] | {"expected": {"urgent": "no"}}])
    judge.set()
    by_runs = ("diff", "--base", first["base"]["run_id"], "--head", first["head"]["run_id"])
    for command in (DIFF, by_runs):
        assert classes(project.json(*command, "--labels", "labels.jsonl", env=NO_KEY))["broken"] == "fixed"
    rescored = project.json("rescore", first["base"]["run_id"], "-d", "labels.jsonl", env=NO_KEY)
    assert (rescored["agreement"]["urgent"], judge.requests) == ({"agreed": 2, "of": 6}, 0)
    project.write("labels.jsonl", [CASES[2] | {"input": "another text"}])
    assert (
        "changes the inputs of 1 case: `broken`"
        in project.run(*by_runs, "--labels", "labels.jsonl", code=2).stderr
    )
    assert (
        "other questions" in project.run("rescore", first["base"]["run_id"], "-r", "v2.yaml", code=2).stderr
    )


def test_accept_lets_exactly_the_recorded_regressions_through(project):
    gated = (*DIFF, "--fail-on", "regressed,error")
    assert "1 case: regressed" in project.run(*gated, code=1).stderr
    project.run(*gated, "--accept")
    assert [(case.split()[0], rows) for case, rows in project.lock["accepted"][0]["regressions"].items()] == [
        ("broken", ["urgent: yes → no, expected yes"])
    ]
    assert "(accepted)" in project.run(*gated).stdout
    project.run(*DIFF, "--fail-on", "near_boundary", code=1)
    project.write("cases.jsonl", [*CASES, yes_no_case("another", 0.9, 0.1, "yes")])
    project.run(*gated, code=1)
    project.write("cases.jsonl", [yes_no_case("another", 0.9, 0.1, "yes") | {"id": "broken"}])
    project.run(*gated, code=1)


def test_a_gate_does_not_pass_by_seeing_less(project):
    gated = (*DIFF, "--fail-on", "regressed")
    project.write("v1.yaml", RUBRIC + "  - {id: other}\n")
    rule = "judge: {type: benchmark, method: length, max: 9}"
    for head, how in (("{id: other}", "removed"), (f"{{id: other}}, {{id: urgent, {rule}}}", "rescaled")):
        project.write("v2.yaml", f"criteria: [{head}]")
        assert f"`urgent` was {how}" in project.run(*gated, code=1).stderr
    project.write("v2.yaml", RUBRIC + "    inputs: [nothing]\n    optional: true\n  - {id: other}\n")
    assert project.json(*gated, code=1)["counts"]["regressed"] == 3
    project.write("v2.yaml", RUBRIC)
    project.write("cases.jsonl", [CASES[-1]])
    assert "no labelled case was decided" in project.run(*gated, code=2).stderr
    project.write("v2.yaml", "criteria: [{id: unrelated}]")
    assert "nothing to compare" in project.run(*DIFF, code=2).stderr
    assert "Did you mean `regressed`" in project.run(*DIFF, "--fail-on", "regresed", code=2).stderr


def test_eight_regressions_read_as_worse_unless_they_are_one_input(project):
    project.write("cases.jsonl", [yes_no_case(f"c{i}", 0.9, 0.1, "yes") for i in range(8)])
    urgent = project.json(*DIFF, "--fail-on", "worse", code=1)["criteria"]["urgent"]
    assert (round(urgent["p_value"], 4), urgent["reading"]) == (0.0078, "worse")
    project.write("cases.jsonl", [yes_no_case("c", 0.9, 0.1, "yes") | {"id": i} for i in range(8)])
    diff = project.json(*DIFF, "--rerun")
    assert (diff["criteria"]["urgent"]["of"], diff["reading"], diff["judge_calls"]) == (8, "unclear", 2)


def test_a_new_option_is_wrong_for_the_side_that_lacks_it(project):
    project.write("v1.yaml", "criteria: [{id: team, choices: {a: ~, b: ~}}]")
    project.write("v2.yaml", "criteria: [{id: team, choices: {a: ~, b: ~, fraud: ~}}]")
    project.write(
        "cases.jsonl",
        [{"id": "c", "input": "[[team:a]] [[team@fraud:fraud]]", "expected": {"team": "Fraud"}}],
    )
    assert classes(project.json(*DIFF)) == {"c": "fixed"}


def test_a_change_of_weights_shows_in_the_total_and_the_overall_row(project):
    project.write(
        "v1.yaml",
        "scale: {type: binary}\ncriteria: [{id: a}, {id: b, weight: 1}]\naggregation: {passThreshold: 50}",
    )
    project.edit("v1.yaml", "weight: 1", "weight: 3", to="v2.yaml")
    project.write("cases.jsonl", [{"id": "c", "input": "[[a:0.9]] [[b:0.1]]", "human": {"passed": True}}])
    diff = project.json(*DIFF)
    assert (diff["base"]["mean_score"], diff["head"]["mean_score"]) == (50, 25)
    assert diff["cases"][0]["rows"]["overall"]["class"] == "regressed"


@pytest.mark.parametrize("provider", ["typesafe", "systemone"])
def test_a_check_that_no_longer_aborts_asks_only_what_it_held_back(project, judge, provider):
    checks = f"defaultJudge: {{type: decision, provider: {provider}}}\nchecks: [{{id: real, question: Real, action: abort}}]"
    project.write("v1.yaml", RUBRIC + checks)
    project.edit("v1.yaml", "abort", "flag", to="v2.yaml")
    project.write("cases.jsonl", [{"input": "[[real:0.9]]"}, {"input": "[[real:0.1]]"}])
    assert project.json(*RUN)["questions_asked"] == 3
    done = project.run(*DIFF, "--json")
    assert (json.loads(done.stdout)["kind"], json.loads(done.stdout)["questions_asked"]) == (
        "policy_change",
        1,
    )
    assert "a check no longer holds them back" in done.stderr


def test_case_text_stays_text(project, judge):
    hostile = "::error::x {{x}} %s [red] \x1b[2J\x9b \u202e ##[error] =1+1"
    project.write("cases.jsonl", [yes_no_case(hostile, 0.9, 0.1, "yes")])
    judge.set(keep=True)
    shown = project.run(*DIFF, "--all", env={"GITHUB_ACTIONS": "true"}).stdout
    assert judge.stats["exchanges"][0]["body"]["state"].startswith(hostile)
    assert "{{x}} %s [red] \\x1b[2J\\x9b \\u202e" in shown
    assert "##[" not in shown
    assert not any(line.lstrip().startswith("::") for line in shown.splitlines())


def test_the_python_api_works_inside_a_running_loop(project):
    printed = project.python("""
        import asyncio, verdict
        async def notebook():
            print(verdict.diff("v1.yaml", "v2.yaml", "cases.jsonl"))
            rubric = verdict.load_rubric("v1.yaml")
            print((await verdict.run_async(rubric, [{"input": "[[urgent:1]]", "expected": {"urgent": True}}])).agreement)
        asyncio.run(notebook())
    """)
    assert printed == snapshot("""\
Diff(rubric_change, unclear, fixed=2, regressed=1, kept=3, changed=1, near_boundary=1)
{'urgent': Agreement(agreed=1, of=1)}
""")


def test_running_a_draft_does_not_move_the_rubrics_id(project):
    project.write("r.yaml", "id: intent\n" + RUBRIC)
    project.run("version", "freeze", "r.yaml")
    project.edit("r.yaml", "urgent?", "polite?")
    for _ in range(2):
        project.run(
            "diff", "r.yaml", "--base", "intent", "-d", "cases.jsonl", "--fail-on", "regressed", code=1
        )


def test_a_failed_model_check_hides_no_regression(project, judge):
    project.write("cases.jsonl", CASES[2:])
    project.run(*DIFF)
    judge.set(canned=[[400, {}, "hiccup"]])
    assert project.json(*DIFF, "--fail-on", "regressed", code=1)["counts"]["error"] == 0


def test_a_run_against_its_own_rubric_notices_a_new_model(project, judge):
    run_id = project.json(*RUN)["run_id"]
    judge.set(model="judge-2.0")
    assert project.json("diff", "v1.yaml", "--base", run_id)["differences"] == ["model"]
    assert "all its cases" in project.run("diff", "v1.yaml", "--base", run_id, "--limit", 1, code=2).stderr


def test_conflicting_labels_on_one_input_read_the_same_in_any_order(project):
    cases = [
        yes_no_case(f"c{i}", 0.9, 0.1, label) | {"id": f"{i}-{n}"}
        for i in range(8)
        for n, label in enumerate(("no", "yes", "yes"))
    ]
    for order in (cases, cases[::-1]):
        project.write("cases.jsonl", order)
        assert project.json(*DIFF)["reading"] == "worse"


def test_labels_keep_privacy_and_the_criteria_that_they_leave_out(project):
    project.write("cases.jsonl", [CASES[2] | {"visibility": "private"}, {"input": "[[urgent:refuse]]"}])
    project.run(*DIFF)
    project.write(
        "labels.jsonl", [{"id": "broken", "input": CASES[2]["input"]}, {"input": "[[urgent:refuse]]"}]
    )
    shown = project.run(*DIFF, "--labels", "labels.jsonl", "--markdown", env=NO_KEY).stdout
    assert "1 regressed" in shown
    assert "urgent:0.9" not in shown


def test_a_dry_run_counts_shared_questions_once(project):
    for name in ("v1.yaml", "v2.yaml"):
        project.write(name, (project / name).read_text() + "  - {id: other}")
    assert project.json(*DIFF, "--dry-run")["questions_asked"] == project.json(*DIFF)["questions_asked"] == 21


def test_every_finished_run_has_its_totals(project):
    project.run(*DIFF, "--labels", "cases.jsonl")
    assert {(run["complete"], run["cases"]) for run in project.json("runs", "list")["runs"]} == {(True, 7)}
