import json

from inline_snapshot import snapshot

from tests.support import CASES, DIFF, RUBRIC, RUN, masked

PASSING = RUBRIC + "aggregation: {passThreshold: 50}\n"


def test_eval_takes_every_kind_of_input_and_shows_each_judge_only_its_own(folder, judge):
    folder.write(
        "v1.yaml", RUBRIC + "    inputs: [output]\n  - {id: b, weight: 0}\naggregation: {passThreshold: 50}"
    )
    folder.write("reply.txt", "[[urgent:0.9]]")
    judge.set(keep=True)
    result = folder.json(
        "eval",
        "-r",
        "v1.yaml",
        "-i",
        "output=reply.txt",
        "-",
        'json:{"a": 1}',
        "-i",
        "text:x=y",
        stdin="piped",
    )
    assert (result["passed"], result["criteria"]["urgent"]["probabilities"]) == (
        True,
        {"no": 0.1, "yes": 0.9},
    )
    states = {
        next(iter(each["body"]["questions"])): each["body"]["state"] for each in judge.stats["exchanges"]
    }
    assert states == {
        "urgent": "[[urgent:0.9]]",
        "b": [{"label": "output", "content": "[[urgent:0.9]]"}, "piped", {"a": 1}, "x=y"],
    }


def test_eval_exit_codes(folder):
    folder.write("v1.yaml", PASSING)
    assert folder.run("eval", "-r", "v1.yaml", "-i", "text:[[urgent:0.1]]", code=1).stdout == snapshot("""\
fail · total 0
  urgent  no (P 0.10)
rv_e9eecbf6 · judge-1.0 · 1 judge call · 43 tokens in, 0 out · under $0.0001
""")
    folder.run("eval", "-r", "v1.yaml", "-i", "text:[[status:500]]", code=3)
    assert "text:" in folder.run("eval", "-r", "v1.yaml", "-i", "Just words", code=2).stderr


def test_compare_ranks_and_leaves_a_failure_unranked(folder):
    folder.write("v1.yaml", PASSING)
    subjects = [
        "low=text:[[urgent:0]]",
        "down=text:[[status:500]]",
        "a=text:[[urgent:1]]",
        "b=text:[[urgent:0.9]]",
    ]
    assert folder.run("compare", "-r", "v1.yaml", "-s", *subjects).stdout == snapshot("""\
#  subject                    urgent
1  a        pass · total 100  yes
1  b        pass · total 100  yes
3  low      fail · total 0    no
–  down     error             error
rv_e9eecbf6 · judge-1.0 · 4 judge calls · 129 tokens in, 0 out · under $0.0001
""")


def test_check(project):
    project.write(
        "cases.jsonl",
        [case | {"split": ("development", "evaluation")[i % 2]} for i, case in enumerate(CASES)],
    )
    assert project.run(
        "check", "-r", "v2.yaml", "-g", "cases.jsonl", "--min-agreement", 0.66
    ).stdout == snapshot("""\
v2.yaml against the labels of 7 cases from cases.jsonl

urgent  4/6 (66.7%) 30.0% to 90.3% · kappa 0.33
  development  2/3 (66.7%) 20.8% to 93.9%
  evaluation   2/3 (66.7%) 20.8% to 93.9%
  label  precision, 95% interval       recall, 95% interval
  no     1/3 (33.3%) 6.1% to 79.2%     1/1 (100.0%) 20.7% to 100.0%
  yes    3/3 (100.0%) 43.9% to 100.0%  3/5 (60.0%) 23.1% to 88.2%
  label ↓ answer →  no  yes
  no                1   ·
  yes               2   3
  probability  mean   right
  0.4 to 0.6   55.0%  1/1 (100.0%)
  0.6 to 0.8   70.0%  0/1 (0.0%)
  0.8 to 1.0   90.0%  3/4 (75.0%)

Disagreements (2)
  broken  broken [[urgent:0.9]] [[urgent@polite:0.3]]
    urgent: no, labelled yes
  still-wrong  still-wrong [[urgent:0.1]] [[urgent@polite:0.1]]
    urgent: no, labelled yes

rv_8a829788 · judge-1.0 · 7 judge calls · 355 tokens in, 0 out · under $0.0001
""")
    project.write("cases.jsonl", [CASES[3], {"input": "[[status:500]]", "expected": {"urgent": 1}}])
    assert (
        "1 of 2"
        in project.run("check", "-r", "v2.yaml", "-d", "cases.jsonl", "--min-agreement", 0.9, code=1).stderr
    )
    project.write("cases.jsonl", [CASES[-1]])
    assert "no label" in project.run("check", "-r", "v2.yaml", "-d", "cases.jsonl", code=2).stderr


def test_models_side_by_side(project):
    project.write(
        "cases.jsonl",
        [{"id": "c", "input": "[[urgent:0.9]] [[urgent@true_description:0.1]]", "expected": {"urgent": 1}}],
    )
    project.write("v1.yaml", RUBRIC + "    anchors: {yes: Now}")
    assert masked(project.run(*RUN, "--models", "jev,gemini").stdout) == snapshot("""\
        jev            gemini
errors  0 of 1         0 of 1
urgent  1/1 (100.0%)   0/1 (0.0%)
model   judge-1.0      gemini:gemini-decision-1
calls   1              1
cost    under $0.0001  under $0.0001
run     run_…   run_…

The models disagree on 1 answer
  c  [[urgent:0.9]] [[urgent@true_description:0.1]]
    urgent: jev says yes, gemini says no
""")


def test_the_three_drifts(project, judge):
    command = ("eval", "-r", "v1.yaml", "-i", "text:hello")
    project.run("version", "freeze", "v1.yaml")
    project.run(*RUN)
    assert project.run(*command, "--strict").stderr == ""
    judge.set(model="judge-2.0")
    assert "now names the model judge-2.0" in project.run(*command).stderr
    project.run(*command, "--strict", code=1)
    judge.set()
    lock = project.lock
    lock["rubrics"]["v1.yaml"]["questions"]["urgent"] = "from another release"
    project.write("verdict.lock", json.dumps(lock))
    assert "questions sent" in project.run(*command, "--strict", code=1).stderr
    project.edit("v1.yaml", "0.5", "0.6")
    assert (
        "has changed" in project.run("check", "-r", "v1.yaml", "-d", "cases.jsonl", "--strict", code=1).stderr
    )
    assert judge.requests == 0


def test_an_unsure_judge_hands_off_to_a_person(project):
    handoff = "defaultJudge: {type: decision, minConfidence: 0.5, onLowConfidence: human, escalateTo: [lead]}"
    project.write("v2.yaml", (project / "v2.yaml").read_text() + handoff)
    diff = project.json(*DIFF)
    assert diff["counts"]["asked_human"] == 2
    task = next(task for task in project.json("tasks")["tasks"] if task["case_id"] == "broken")["task_id"]
    assert "lead" in project.run("score", task, "yes", "--as", "other", code=2).stderr
    project.run("score", "", "yes", "--as", "lead", code=2)
    project.run("score", task, "maybe", "--as", "lead", code=2)
    project.run("score", task[:10], "Yes", "--as", "lead")
    assert "shaky" in project.run("tasks").stdout
    assert (
        project.json("runs", "list")["runs"][0]["needs_human"],
        project.json(*DIFF)["counts"]["asked_human"],
    ) == (1, 1)
    project.run("score", task, "no", "--as", "lead")
    assert (
        "no (human)"
        in project.run("diff", "--base", diff["base"]["run_id"], "--head", diff["head"]["run_id"]).stdout
    )


def test_a_human_judge_waits_for_enough_people_and_a_cleared_case_is_still_judged(folder):
    folder.write(
        "v1.yaml",
        PASSING
        + "checksJudge: {type: human, required: 2}\nchecks: [{id: safe, question: Safe, action: abort}]",
    )
    folder.write("cases.jsonl", [{"input": "[[urgent:0.1]]"}])
    assert folder.json(*RUN)["judge_calls"] == 0
    (task,) = folder.json("tasks")["tasks"]
    for rater in ("one", "one", "two"):
        assert folder.json("runs", "show", "latest")["needs_human"] == 1
        folder.run("score", task["task_id"], "yes", "--as", rater)
    assert "run again" in folder.json("runs", "show", "latest")["first_error"]
    assert folder.json(*RUN)["failed"] == 1


def test_evaluate_from_python(folder):
    folder.write("v1.yaml", PASSING)
    printed = folder.python("""
        import asyncio, os, verdict
        from concurrent.futures import ThreadPoolExecutor
        rubric = verdict.load_rubric("v1.yaml")
        result = verdict.evaluate(rubric, "[[urgent:0.8]]")
        print(result.score, result.passed, result.criteria["urgent"], result.models)
        print(asyncio.run(verdict.evaluate_async("v1.yaml", {"text": "[[urgent:0]]"})).passed)
        with ThreadPoolExecutor(8) as pool:
            print(sum(pool.map(lambda i: verdict.evaluate(rubric, f"[[urgent:{i % 2}]]").passed, range(40))), flush=True)
        if os.fork() == 0:
            print("child", verdict.evaluate(rubric, "[[urgent:1]]", timeout=20).passed)
            raise SystemExit
        os.wait()
        for subject, timeout in (("[[status:500]]", None), ("slow", 0), ("", None)):
            try:
                verdict.evaluate(rubric, subject, timeout=timeout)
            except verdict.VerdictError as error:
                print(error)
        print(os.listdir())
        print(verdict.evaluate(rubric, "[[urgent:1]]", record=True).passed, sorted(os.listdir()))
    """)
    assert printed == snapshot("""\
100.0 True CriterionResult(status='decided', value=True, score=1.0, probabilities={'no': 0.2, 'yes': 0.8}, confidence=0.6, needs_human=False, by_human=False, rationale=None) ['judge-1.0']
False
20
child True
A judge failed: urgent: HTTP 500: scripted failure
The judges did not answer within 0 s
The subject cannot be judged: the input is empty; fill it in or remove the case
['v1.yaml']
True ['.verdict', 'v1.yaml']
""")


def test_nothing_passes_by_being_left_unjudged(project):
    project.write(
        "r.yaml", RUBRIC + "defaultJudge: {type: decision, minConfidence: 0.7, onLowConfidence: human}"
    )
    project.write("cases.jsonl", [CASES[3], CASES[1]])
    project.run("check", "-r", "r.yaml", "-d", "cases.jsonl", "--min-agreement", 0.9, code=1)
    project.write("r.yaml", RUBRIC + "    inputs: [outptu]")
    assert (
        "Did you mean `output`?" in project.run("eval", "-r", "r.yaml", "-i", "output=text:Hi", code=1).stderr
    )


def test_a_person_is_asked_again_when_their_instructions_change(folder):
    folder.write("v1.yaml", PASSING + "defaultJudge: {type: human, instructions: Say yes if polite.}")
    folder.write("cases.jsonl", [{"input": "Hello"}])
    folder.run(*RUN)
    folder.run("score", folder.json("tasks")["tasks"][0]["task_id"], "yes")
    assert folder.json(*RUN)["needs_human"] == 0
    folder.edit("v1.yaml", "polite", "rude")
    assert folder.json(*RUN)["needs_human"] == 1
