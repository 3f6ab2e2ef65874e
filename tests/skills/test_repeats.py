"""Repeats that adapt to an agent's noise, from the command line."""

import json
import shutil

import pytest

from tests.support import SKILL_DIFF, write_model_challenge
from verdict.rubrics.answers import Answer, Failure
from verdict.rubrics.versions import parse_rubric
from verdict.skills.scoring import RolloutScorer

RIGHT = """echo '{"priority": "high"}'"""
# It goes by a count of its runs, so that its noise is the same each time: it misses where its skill's pattern has a 0.
AGENT = f"""
case=$(cat); pattern=$(cat "$VERDICT_SKILL_DIR/$case" 2>/dev/null || cat "$VERDICT_SKILL_DIR/pattern")
side=$(cksum < "$VERDICT_SKILL_DIR/SKILL.md" | cut -d' ' -f1); run=0
until mkdir "$VERDICT_CHALLENGE_DIR/runs/$side-$case-$run" 2>/dev/null; do run=$((run + 1)); done
case $(echo "$pattern" | cut -c$(((run + case) % ${{#pattern}} + 1))) in
  1) {RIGHT};; 0) echo Not sure;; *) exit 3;;
esac
"""


def agent(folder, before, after, cases=7, **settings):
    write_model_challenge(folder, model=None, command="sh agent.sh", **settings)
    folder.write("agent.sh", AGENT)
    (folder / "runs").mkdir()
    folder.write(
        "cases.jsonl",
        [{"id": f"c{i}", "input": str(i), "expected": {"priority": "high"}} for i in range(cases)],
    )
    folder.write("skills/triage/pattern", before)
    folder.write("skills/triage-v2/pattern", after)


def runs(folder):
    return len(list((folder / "runs").iterdir()))


@pytest.mark.parametrize(
    ("before", "after", "decision", "moved", "code"),
    [
        ("11010", "01111", "manual_review", "changed", 0),
        ("10100", "11111", "promote", "fixed", 0),
        ("11111", "00101", "reject", "regressed", 1),
    ],
)
def test_only_what_noise_does_not_explain_is_called_a_change(folder, before, after, decision, moved, code):
    agent(folder, before, after, cases=5 if moved == "changed" else 7)
    diff = folder.json(*SKILL_DIFF, "--fail-on", "regressed,worse,error", code=code)
    assert (diff["decision"]["decision"], diff["decision"]["figures"]["steady"]) == (decision, False)
    assert {case["class"] for case in diff["cases"]} - {"kept"} == {moved}
    assert runs(folder) == sum(diff["decision"]["figures"]["rollouts"]) <= 10 * len(diff["cases"])
    again = folder.json("diff", "--base", diff["base"]["run_id"], "--head", diff["head"]["run_id"])
    assert again["decision"] == diff["decision"]


def test_one_case_that_always_fails_is_rejected_among_noisy_gains(folder):
    agent(folder, "110", "11111110")
    folder.write("skills/triage-v2/3", "0")
    diff = folder.json(*SKILL_DIFF)
    assert diff["decision"]["reasons"][0] == "worst_case_score_regressed"
    assert [case["id"] for case in diff["cases"] if case["class"] == "regressed"] == ["c3"]


def test_every_repeat_is_shown_and_a_failing_one_first(folder):
    agent(folder, "1", "110", cases=1, repeats=3)
    for view in (
        folder.run(*SKILL_DIFF, "--all", "--html", "r.html").stdout,
        folder.run(*SKILL_DIFF, "--markdown").stdout,
        (folder / "r.html").read_text(),
    ):
        assert view.index("Not sure") < view.rindex("runs: 1.00")
        assert "could have hidden a loss of up to" in " ".join(view.split())


def test_an_error_is_run_once_more_and_a_candidates_own_are_unchecked(folder):
    agent(folder, "1", "1")
    folder.write("skills/triage/0", "x1")
    figures = folder.json(*SKILL_DIFF, "--fail-on", "regressed,error")["decision"]["figures"]
    assert (figures["pairs"], figures["errors"], runs(folder)) == (7, [1, 0], 15)
    folder.write("skills/triage-v2/1", "x")
    assert (
        "2 rollouts of the candidate ended in an error"
        in folder.run(*SKILL_DIFF, "--fail-on", "regressed", code=1).stderr
    )


def test_two_versions_that_are_the_same_for_the_agent_are_not_run(folder):
    agent(folder, "10", "10")
    folder.write("skills/triage-v2/SKILL.md", (folder / "skills/triage/SKILL.md").read_text())
    for kind in ("no_change", "skill_change"):
        diff = folder.json(
            *SKILL_DIFF, "--fail-on", "regressed,error", "--html", "r.html", "--junit", "r.xml"
        )
        assert (diff["kind"], diff["decision"]["decision"], runs(folder)) == (kind, "manual_review", 0)
        folder.write("skills/triage-v2/evals/notes.md", "More")


def test_a_command_counts_against_the_budget_and_runs_once_when_its_judges_answers_are_stored(folder, judge):
    agent(folder, "1", "1")
    folder.write("evaluator.yaml", "criteria: [{id: polite}]")
    assert "--max-calls" in folder.run(*SKILL_DIFF, "--max-calls", 2, code=3).stderr
    assert runs(folder) == 2
    for _ in range(2):
        folder.run(*SKILL_DIFF)
    assert runs(folder) == 2 + 2 * 14


def test_a_skills_run_is_not_read_against_other_expectations(folder):
    write_model_challenge(folder)
    diff = folder.json(*SKILL_DIFF)
    base, head = (diff[side]["run_id"] for side in ("base", "head"))
    for command in (("rescore", head, "-d"), ("diff", "--base", base, "--head", head, "--labels")):
        assert "scored against its expected values" in folder.run(*command, "cases.jsonl", code=2).stderr


def test_a_challenge_sets_its_own_figures(folder):
    write_model_challenge(folder, count=3, decision={"minPairs": 3})
    assert folder.json(*SKILL_DIFF)["decision"]["decision"] == "promote"


def test_statements_are_one_dimension_and_are_shown_by_their_text_unless_private(folder):
    write_model_challenge(folder)
    evals = [
        {"prompt": f"Case {i}", "assertions": [f"Mentions card {i}"], "private": i == 1} for i in range(2)
    ]
    folder.write("skills/triage-v2/evals/evals.json", json.dumps({"evals": evals}))
    folder.write("skills/triage-v2/said", "[[statement_1:1]] [[statement_2:1]]")
    says = 'cat "$VERDICT_SKILL_DIR/said" || echo "[[statement_1:0]] [[statement_2:0]]"'
    command = ("diff", "--base", "none", "--head", "skills/triage-v2", "--command", says)
    assert list(folder.json(*command)["decision"]["figures"]["dimensions"]) == ["statements"]
    done = folder.run(*command, "--all")
    assert ("Mentions card 0" in done.stdout, "card 1" in done.stdout, "edits its evals" in done.stdout) == (
        True,
        False,
        False,
    )


GATED = """
scale: {type: binary}
criteria: [{id: safe}, {id: right}]
aggregation: {gates: [{criterion: safe, min: 1}]}
"""


@pytest.mark.parametrize(
    ("repeats", "score", "passed", "gates"),
    [
        ([(1, 1), (0, 0), (0, 0)], 1 / 3, False, ("safe",)),
        ([(1, 1), (1, 0), (0, 0)], 0.5, True, ()),
        ([(1, 1), (0, 1)], 0.75, False, ("safe",)),
        ([None, (1, 0)], 0.5, True, ()),
        ([None, None], None, None, ()),
    ],
)
def test_a_case_is_the_mean_of_its_scored_repeats_and_passes_if_most_do(repeats, score, passed, gates):
    rows = [
        [Answer(text="output"), *(Answer((float(yes),)) for yes in each)]
        if each
        else [Failure("broke"), None, None]
        for each in repeats
    ]
    verdict = RolloutScorer(parse_rubric(GATED, "e.yaml")).verdict(
        [outcome for row in rows for outcome in row]
    )
    assert (verdict.score, verdict.passed, verdict.failed_gates) == (pytest.approx(score), passed, gates)
    assert len(verdict.repeats) == len(repeats)


def test_a_gate_that_breaks_rejects_however_the_score_rose(folder):
    write_model_challenge(folder)
    safe = {
        "id": "safe",
        "weight": 0,
        "judge": {"type": "benchmark", "method": "keywords", "keywords": ["medium"]},
    }
    priority = {"id": "priority", "judge": {"type": "benchmark", "method": "match", "path": "priority"}}
    gates = [{"criterion": "safe", "min": 1}]
    folder.write(
        "evaluator.yaml",
        json.dumps(
            {"scale": {"type": "binary"}, "criteria": [priority, safe], "aggregation": {"gates": gates}}
        ),
    )
    decision = folder.json(*SKILL_DIFF, "--fail-on", "regressed", code=1)["decision"]
    assert "candidate_required_component_failed" in decision["reasons"]
    assert decision["figures"]["mean"][1] == 1


def test_a_noisy_judge_does_not_pass_for_a_steady_agent(folder, judge):
    write_model_challenge(folder, count=20, model=None, command='cat; cksum < "$VERDICT_SKILL_DIR/SKILL.md"')
    folder.write("cases.jsonl", [{"input": f"{i} [[polite:0.5]]"} for i in range(20)])
    folder.write("evaluator.yaml", "criteria: [{id: polite, scale: {type: binary}}]")
    judge.set(wobble=0.2)
    assert folder.json(*SKILL_DIFF)["decision"]["figures"]["steady"] is False


def test_losing_an_execute_bit_is_run_and_rejected_though_the_id_is_the_same(folder):
    write_model_challenge(folder, model=None, command='"$VERDICT_SKILL_DIR/run" || true')
    folder.write("skills/triage/run", RIGHT)
    (folder / "skills/triage/run").chmod(0o755)
    shutil.rmtree(folder / "skills/triage-v2")
    shutil.copytree(folder / "skills/triage", folder / "skills/triage-v2", copy_function=shutil.copyfile)
    assert folder.json(*SKILL_DIFF, "--fail-on", "regressed", code=1)["decision"]["decision"] == "reject"
    back = ("diff", "--base", "skills/triage-v2", "--head", "skills/triage", "--challenge", "challenge.yaml")
    assert folder.json(*back)["decision"]["decision"] == "manual_review"


def test_a_gate_that_nothing_passes_is_unchecked(folder):
    cases = write_model_challenge(folder)
    folder.write("cases.jsonl", [case | {"expected": {"priority": "high", "safe": "high"}} for case in cases])
    criteria = [
        {"id": name, "judge": {"type": "benchmark", "method": "match", "path": path}}
        for name, path in (("priority", "priority"), ("safe", "prority"))
    ]
    folder.write(
        "evaluator.yaml",
        json.dumps({"criteria": criteria, "aggregation": {"gates": [{"criterion": "safe", "min": 5}]}}),
    )
    decision = folder.json(*SKILL_DIFF, "--fail-on", "regressed", code=1)["decision"]
    assert (decision["decision"], "passed the gate on `safe`" in decision["why"]) == ("manual_review", True)
