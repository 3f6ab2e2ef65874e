import json

import pytest
from inline_snapshot import snapshot

from tests.support import CASES, DIFF, RUBRIC, RUN, SKILL_DIFF, masked, write_model_challenge, yes_no_case


def test_attribution(project):
    project.edit("v2.yaml", "0.5", "0.6")
    diff = project.json(*DIFF)
    moved = {
        part: (effect["counts"]["fixed"], effect["counts"]["regressed"])
        for part, effect in diff["attribution"].items()
    }
    assert (diff["kind"], diff["judge_calls"], moved) == (
        "different_conditions",
        14,
        {"wording": (2, 1), "policy": (0, 1)},
    )
    assert "The policy alone: 0 fixed, 1 regressed" in project.run(*DIFF).stdout


def regressions(diff):
    return [case["rows"]["urgent"].get("excused") for case in diff["cases"] if case["class"] == "regressed"]


@pytest.mark.slow
def test_confirm_removes_most_false_regressions_and_keeps_the_true_ones(project, judge):
    near = [yes_no_case(f"near-{i}", p := 0.5 + i % 8 / 100, p, "yes") for i in range(800)]
    project.write("cases.jsonl", [*near, yes_no_case("moved", 0.6, 0.4, "yes")])
    judge.set(wobble=0.08)
    diff = project.json(*DIFF, "--confirm", 5, "--concurrency", 1)
    *false, true = regressions(diff)
    print(f"{false.count('unstable')} of {len(false)} false regressions removed")
    assert (false.count("unstable") > len(false) / 2, true) == (True, None)
    assert diff["judge_calls"] == judge.requests == 801 * 2 + diff["confirmation"]["flips"] * 10
    assert diff["criteria"]["urgent"]["regressed"] == len(false) + 1


def test_confirm_excuses_nothing_of_a_noisy_judge_that_got_worse(project, judge):
    project.write("cases.jsonl", [yes_no_case(f"c{i}", 0.9, 0.5, "yes") for i in range(200)])
    judge.set(wobble=0.5)
    diff = project.json(*DIFF, "--confirm", 3)
    assert (set(regressions(diff)), diff["confirmation"]["losing"]) == ({None}, ["urgent"])
    assert "3 or more" in project.run(*DIFF, "--confirm", 2, code=2).stderr


def test_the_gate_passes_over_an_unstable_flip_unless_a_repeat_failed(project, judge):
    project.write("cases.jsonl", [yes_no_case("noisy", 0.9, 0.9, "yes")])
    unlucky = [200, {}, {"model": "judge-1.0", "answers": {"urgent": {"noul": 0.1}}}]
    gated = (*DIFF, "--fail-on", "regressed")
    judge.set(canned=[unlucky])
    project.run(*gated, code=1)
    judge.set(canned=[[200, {}, unlucky[2]], [400, {}, "no"]])
    project.run(*gated, "--confirm", 3, code=1)
    assert "unstable" in project.run(*gated, "--confirm", 3).stdout


def test_stop_early(project, judge):
    moves = [(0.1, 0.9)] * 5 + [(0.9, 0.1)] + [(0.9, 0.9)] * 44
    project.write("cases.jsonl", [yes_no_case(f"c{i}", *moves[i % 50], "yes") for i in range(3000)])
    assert "--fail-on worse" in project.run(*DIFF, "--stop-early", "--fail-on", "regressed", code=2).stderr
    diff = project.json(*DIFF, "--stop-early", "--fail-on", "worse")
    asked = diff["stopped_early"]["asked"]
    assert (
        diff["reading"],
        diff["counts"]["missing"],
        judge.requests,
        diff["criteria"]["urgent"]["interval"],
    ) == ("better", 0, 2 * asked, None)
    assert asked + diff["stopped_early"]["unasked"] == 3000
    assert asked < 1000
    assert masked(project.run(*DIFF, "--stop-early").stdout).split("What changed")[0] == snapshot("""\
Rubric change: better
v1.yaml (rv_0adcffe3) → v2.yaml (rv_8a829788)
80 cases from cases.jsonl · judge-1.0

  urgent  14 fixed and 1 regressed of 80  p = 0.0073  better

  14 fixed · 1 regressed · 65 kept
  Stopped after 80 cases, and left 2,920 unasked. The p-values hold wherever a run stops; rates and intervals
  would not, and are left out.

""")
    assert judge.requests == 2 * asked + 1
    assert (
        "stopped early"
        in project.run("diff", "v2.yaml", "--base", diff["base"]["run_id"], "--mock", code=2).stderr
    )
    reverse = (
        "diff",
        "--base",
        "v2.yaml",
        "--head",
        "v1.yaml",
        "-d",
        "cases.jsonl",
        "--stop-early",
        "--fail-on",
        "worse",
    )
    project.run(*reverse, code=1)


def test_stopping_early_passes_nothing_that_a_plain_diff_stops(project):
    gated = (*DIFF, "--stop-early", "--fail-on", "worse")
    project.write(
        "cases.jsonl", [yes_no_case(f"c{i}", 0.9, 0.1 if i < 7 else 0.9, "yes") for i in range(100)]
    )
    diff = project.json(*gated, code=1)
    assert (diff["stopped_early"], diff["head"]["filtered"], len(diff["cases"])) == (None, False, 100)

    calmed = [yes_no_case(f"calm-{i}", 0.9 if i % 2 else 0.1, 0.1, "no") for i in range(1000)]
    project.write("cases.jsonl", calmed + [yes_no_case(f"rare-{i}", 0.9, 0.1, "yes") for i in range(10)])
    assert project.json(*gated, code=1)["criteria"]["urgent"]["fallen_labels"][0]["head_right"] == 0


def test_tune_searches_by_the_criterions_metric(project):
    odds = [(0.3 + i / 200, True) for i in range(60)] + [(i / 600, False) for i in range(300)]
    project.write("cases.jsonl", [yes_no_case(f"c{i}", p, label=label) for i, (p, label) in enumerate(odds)])
    project.run(*RUN)
    assert project.json("tune", "latest")["knobs"][0]["improves"] is False
    project.write("v1.yaml", RUBRIC + "    metric: recall\n")
    project.run(*RUN)
    (knob,) = project.json("tune", "latest")["knobs"]
    assert (knob["improves"], knob["metric"], knob["figures"][1]) == (True, "recall of yes", 1)
    assert 0.15 < knob["best"] <= 0.3


def test_tune_writes_a_fork_with_its_comments_and_makes_no_call(project, judge):
    splits = ("development", "evaluation")
    project.write(
        "cases.jsonl", [yes_no_case(f"c{i}", i / 100, label=i >= 80, split=splits[i % 2]) for i in range(100)]
    )
    project.run(*RUN)
    judge.set()
    assert masked(project.run("tune", "latest", "--to", "tuned.yaml").stdout) == snapshot("""\
urgent: threshold 0.5 → 0.79
  35/50 (70.0%) → 49/50 (98.0%) held out, by the evaluation split; p < 0.001
  100% │++++++++++++++++++++++++++++++++++++●●●●●●●ooooooo
       │                              ●●●●●●o   +  ●●●●●●
       │                        ●●●●●●oo         ++      ●
       │                  ●●●●●●ooo                +
   50% │           ●●●●●●●oooo                      +
       │     ●●●●●● ooooo                            +
       │●●●●●  ooooo                                  ++
       │  ooooo                                         +
    0% │oo                                               +
       └────────────────────────┴──────────────▲──────────
        0.01                                          0.99
  ● agreement  + of those labelled yes  o of those labelled no  ┴ now  ▲ best

Wrote tuned.yaml. See what it changes: verdict diff tuned.yaml --base run_…
""")
    assert (project / "tuned.yaml").read_text().startswith("# Kept by forks.")
    diff = project.json("diff", "tuned.yaml", "-d", "cases.jsonl")
    assert (diff["kind"], diff["counts"]["regressed"], judge.requests) == ("policy_change", 0, 0)
    assert project.json("tune", diff["head"]["run_id"], "--to", "again.yaml")["written"] is None
    assert not (project / "again.yaml").exists()


def test_tune_moves_the_pass_threshold_and_under_a_coverage_the_confidence(folder):
    folder.write(
        "v1.yaml",
        "criteria: [{id: team, choices: {a: ~, b: ~}}, {id: tone, anchors: {0: x, 10: y}}]\naggregation: {passThreshold: 30}",
    )
    cases = [
        {
            "input": f"{i} [[team:a={0.55 + i % 10 * 0.04}]] [[tone:1={i / 200 + 0.001}]]",
            "expected": {"team": "ab"[i % 10 < 2]},
            "human": {"passed": i >= 140},
        }
        for i in range(200)
    ]
    folder.write("cases.jsonl", cases)
    folder.run(*RUN)
    assert [(knob["name"], knob["best"]) for knob in folder.json("tune", "latest")["knobs"]] == [
        ("passThreshold", 70)
    ]
    confidence = folder.json("tune", "latest", "--min-coverage", 0.75, "--to", "tuned.yaml")["knobs"][0]
    assert (confidence["best"], confidence["after"]) == (0.6, [160, 160])
    assert folder.json("run", "-r", "tuned.yaml", "-d", "cases.jsonl")["needs_human"] == 40


@pytest.mark.parametrize(
    ("rubric", "cases", "message"),
    [
        (RUBRIC, CASES, "Too few labels"),
        (
            RUBRIC + "defaultJudge: {type: llm}",
            [yes_no_case(f"c{i}", 0, label="yes") for i in range(30)],
            "no probabilities",
        ),
        (
            "criteria: [{id: q, choices: {a: ~, b: ~}}]",
            [{"input": str(i), "expected": {"q": "a"}} for i in range(30)],
            "--min-coverage",
        ),
    ],
    ids=range(3),
)
def test_what_cannot_be_tuned(folder, rubric, cases, message):
    folder.write("v1.yaml", rubric)
    folder.write("cases.jsonl", cases)
    folder.run(*RUN)
    assert message in folder.run("tune", "latest", "--to", "tuned.yaml", code=2).stderr
    assert not (folder / "tuned.yaml").exists()


def test_a_draft_is_a_fork_ready_for_diff_and_never_sees_evaluation_cases(folder, judge):
    cases = write_model_challenge(folder)
    folder.write(
        "cases.jsonl", [*cases, {"input": "HELD OUT", "expected": {"priority": "low"}, "split": "evaluation"}]
    )
    command = (
        "skill",
        "draft",
        "skills/triage",
        "--run",
        folder.json(*SKILL_DIFF)["base"]["run_id"],
        "--to",
        "skills/draft",
    )

    def replying(find, replace):
        content = json.dumps({"rationale": "Overdue refunds were missed.", "find": find, "replace": replace})
        judge.set(canned=[[200, {}, {"choices": [{"message": {"content": content}}]}]])

    assert "is inside" in folder.run(*command[:-1], "skills/triage/draft", code=2).stderr
    for edit, message in [
        (("Be brief.", "Be  brief."), "unchanged"),
        (("name: triage", "name: ?"), "breaks the skill"),
        (("name: triage", "name: other"), "renamed"),
        (("absent", "x"), "0 times"),
    ]:
        replying(*edit)
        assert message in folder.run(*command, code=3).stderr
    judge.set(keep=True)
    assert "not the JSON edit" in folder.run(*command, code=3).stderr
    shown = json.dumps(judge.stats["exchanges"][0]["body"])
    assert (
        "Request 0" in shown,
        "Request 1" in shown,
        "HELD OUT" in shown,
        (folder / "skills/draft").exists(),
    ) == (True, False, False, False)
    replying("", "OVERDUE is high.")
    assert "Overdue refunds were missed." in folder.run(*command).stdout
    assert (
        folder.json("diff", "skills/draft", "--challenge", "challenge.yaml")["decision"]["decision"]
        == "promote"
    )
