import json
import signal
from pathlib import Path

import pytest

from tests.support import SKILL_DIFF, wait_until, write_model_challenge
from verdict.skills.commands import anchored


def is_running(pid):
    status = Path(f"/proc/{pid}/status")
    return status.exists() and "zombie" not in status.read_text()


@pytest.mark.parametrize("model", ["openai:m-1", "anthropic:m-1"])
def test_a_models_outputs_are_bought_once_and_it_never_sees_the_answers(folder, judge, model):
    cases = write_model_challenge(folder, model=model, seed=7, maxTokens=32)
    folder.write(
        "cases.jsonl", [case | {"expected": {"priority": "high", "other": "SECRET"}} for case in cases]
    )
    folder.write("skills/triage-v2/evals/notes.md", "SECRET")
    judge.set(keep=True)
    first = folder.json(*SKILL_DIFF)
    assert (first["kind"], first["decision"]["decision"], first["judge_calls"]) == (
        "skill_change",
        "promote",
        2 * 6 + 10,
    )
    sent = judge.stats["exchanges"]
    assert "SECRET" not in json.dumps(sent)
    assert (sent[0]["body"]["max_tokens"], sent[0]["body"].get("seed", 7)) == (32, 7)
    again = folder.json(*SKILL_DIFF)
    assert (again["judge_calls"], again["decision"]) == (1, first["decision"])
    folder.write("skills/triage-v2/scripts/unread.py", "pass")
    assert folder.json(*SKILL_DIFF)["judge_calls"] == 6 + 5


def test_a_wrong_answer_is_kept_apart_from_a_broken_run(folder):
    cases = write_model_challenge(folder, repeats=2, prices=None)
    wrong = {"id": "wrong", "input": "[[reply:No JSON here]]", "expected": {"priority": "low"}}
    folder.write("cases.jsonl", [*cases, wrong, wrong | {"id": "broken", "input": "[[status:500]]"}])
    diff = folder.json(*SKILL_DIFF, "--fail-on", "manual_review", code=1)
    assert [case["class"] for case in diff["cases"][-2:]] == ["kept", "error"]
    assert diff["decision"]["reasons"] == ["evidence_incomplete", "cost_evidence_unavailable"]
    assert diff["judge_calls"] == 8 * 2 * 2 + 4 * 2 + 2 * 2
    assert "Broken runs (1)" in folder.run(*SKILL_DIFF).stdout
    assert "challenge_not_covered" in folder.json(*SKILL_DIFF, "--limit", 6)["decision"]["reasons"]


def test_an_evaluator_sees_expected_values_only_where_it_asks(folder, judge):
    write_model_challenge(folder, count=1)
    folder.write(
        "evaluator.yaml",
        "scale: {type: binary}\ncriteria: [{id: polite}, {id: right, inputs: [output, expected]}]",
    )
    judge.set(keep=True)
    assert folder.json(*SKILL_DIFF)["decision"]["figures"]["judge_cost"] > 0
    asked = [each["body"] for each in judge.stats["exchanges"] if "state" in each["body"]]
    seen = {next(iter(body["questions"])): [part["label"] for part in body["state"]] for body in asked}
    assert seen == {"polite": ["task", "output"], "right": ["output", "expected"]}


def test_evals_json_is_a_challenge(folder, judge):
    write_model_challenge(folder)
    verdicts = "[[statement_1:0.9]] [[statement_2:0.1]] [[statement_3:0.9]]"
    evals = [
        {
            "id": 1,
            "prompt": f"Sum it {verdicts}",
            "files": ["evals/data.csv"],
            "assertions": ["Has a total", "Is short"],
        },
        {
            "id": 2,
            "prompt": f"Again {verdicts}",
            "expectations": ["Has a total"],
            "expected_output": "A total",
        },
        {"id": 3, "prompt": f"Third {verdicts}", "expected_output": "A chart"},
    ]
    folder.write("skills/triage-v2/evals/evals.json", json.dumps({"skill_name": "triage", "evals": evals}))
    folder.write("skills/triage-v2/evals/data.csv", "1,2,3")
    command = ("diff", "--base", "none", "--head", "skills/triage-v2")
    assert "--model" in folder.run(*command, code=2).stderr
    judge.set(keep=True)
    head = folder.json(*command, "--model", "openai:m-1", "--judge", "jev")["head"]
    assert (head["mean_score"], head["agreement"]["statement_1"]) == (
        pytest.approx(5 / 6),
        {"agreed": 2, "of": 2},
    )
    assert "1,2,3" in json.dumps(judge.stats["exchanges"])
    assert folder.json(*command, "--model", "openai:m-1")["counts"]["error"] == 0
    assert folder.json(*command, "--mock")["head"]["mock"] is True


@pytest.mark.installed
def test_a_crashed_hanging_or_endless_agent_is_that_cases_error_and_leaves_no_process(folder):
    write_model_challenge(folder, model=None, command="sh agent.sh", timeout=2)
    folder.write("skills/triage/evals/answers.md", "SECRET")
    folder.write(
        "agent.sh",
        f"""
        setsid sleep 300 & echo $! >> {folder / "pids"}
        case $(cat) in
          crash) echo '{{"priority": "high"}}'; echo It broke >&2; exit 3;;
          hang) sleep 300;;
          endless) yes;;
          *) [ -z "$(ls -A)" ] && touch left-behind && ! grep -rq SECRET "$VERDICT_SKILL_DIR" && ! env | grep -q SECRET && echo '{{"priority": "high"}}';;
        esac
    """,
    )
    folder.write(
        "cases.jsonl",
        [
            {"id": name, "input": name, "expected": {"priority": "high"}}
            for name in ("crash", "hang", "endless", "fine")
        ],
    )
    shown = folder.run(*SKILL_DIFF, "--all", env={"VERDICT_HUB_KEY": "SECRET"}).stdout
    for words in (
        "Broken runs (3)",
        "exited with 3: It broke",
        "did not end within 2 s",
        "printed more than 10 MB",
        "1.000 → 1.000 over 1 of 4",
    ):
        assert words in shown
    pids = (folder / "pids").read_text().split()
    assert len(pids) == 2 * (4 + 3)
    wait_until(lambda: not any(map(is_running, pids)))


@pytest.mark.parametrize(
    ("ending", "code"), [(signal.SIGTERM, 130), (signal.SIGHUP, 130), (signal.SIGKILL, -9)]
)
def test_commands_run_in_parallel_and_end_with_the_run(folder, ending, code):
    command = f"(setsid sleep 300 & echo $! >> {folder / 'pids'}); sleep 300"
    write_model_challenge(folder, model=None, command=command)
    folder.write("pids", "")
    with folder.start(*SKILL_DIFF) as running:
        wait_until(lambda: len((folder / "pids").read_text().split()) >= 6)
        running.send_signal(ending)
        running.communicate()
    assert running.returncode == code
    wait_until(lambda: not any(map(is_running, (folder / "pids").read_text().split())))


def test_what_would_make_a_decision_meaningless_is_refused(folder):
    write_model_challenge(folder)
    base = folder.json(*SKILL_DIFF)["base"]["run_id"]
    folder.write("skills/triage-v2/tests/cases.jsonl", (folder / "cases.jsonl").read_text())
    folder.edit("challenge.yaml", "cases.jsonl", "skills/triage-v2/tests/cases.jsonl")
    assert "would read the expected values" in folder.run(*SKILL_DIFF, code=2).stderr
    write_model_challenge(folder, count=5)
    head = folder.json(*SKILL_DIFF)["head"]["run_id"]
    assert "different challenges" in folder.run("diff", "--base", base, "--head", head, code=2).stderr


@pytest.mark.parametrize(
    ("command", "anchored_as"),
    [
        ("python3 agent.py --fast", "python3 HERE/agent.py --fast"),
        ("python3 'my agent' < \"agent.py\"", "python3 'HERE/my agent' < \"agent.py\""),
        ("cp x agent.py && sh -e agent.py agent.py", "cp x agent.py && sh -e HERE/agent.py agent.py"),
        (
            "A=1 timeout 5 uv run python -W ignore agent.py",
            "A=1 timeout 5 uv run python -W ignore HERE/agent.py",
        ),
        ("./python3 agent.py 2>&1; rm agent.py", "HERE/python3 HERE/agent.py 2>&1; rm agent.py"),
        (
            "perl -pi -e s/a/b/ agent.py; python3 -m black agent.py",
            "perl -pi -e s/a/b/ agent.py; python3 -m black agent.py",
        ),
        ("python3 other.py agent.py | tee ./agent.py", "python3 other.py agent.py | tee ./agent.py"),
        ('echo "a; python3 agent.py"', 'echo "a; python3 agent.py"'),
        ("./agent.py | cat > agent.py", "HERE/agent.py | cat > agent.py"),
        ("cd $VERDICT_SKILL_DIR && python3 agent.py", "cd $VERDICT_SKILL_DIR && python3 agent.py"),
    ],
)
def test_a_command_finds_the_files_beside_its_challenge(tmp_path, command, anchored_as):
    for name in ("agent.py", "my agent", "cat", "python3"):
        (tmp_path / name).touch()
    expected = anchored_as.replace("HERE", str(tmp_path))
    assert anchored(command, tmp_path) == expected


def test_a_command_never_writes_over_the_projects_own_files(triage):
    triage.write("AGENTS.md", "Ours.")
    triage.write("start.sh", 'grep -q name: AGENTS.md && sh "$VERDICT_CHALLENGE_DIR/agent.sh"')
    command = 'cp "$VERDICT_SKILL_DIR/SKILL.md" AGENTS.md && sh start.sh'
    assert triage.json(*SKILL_DIFF, "--command", command)["decision"]["decision"] == "promote"
    assert (triage / "AGENTS.md").read_text() == "Ours."


def test_a_rollout_and_a_fork_get_the_bytes_and_modes_of_a_folder_or_a_commit(folder):
    command = 'cd "$VERDICT_SKILL_DIR" && [ $(wc -c < table.csv) = 8 ] && ./run'
    write_model_challenge(folder, count=1, model=None, command=command)
    for skill in ("triage", "triage-v2"):
        folder.write(f"skills/{skill}/table.csv", b"\xef\xbb\xbfa,b\r\n")
        folder.write(f"skills/{skill}/run", """echo '{"priority": "high"}'""")
        (folder / f"skills/{skill}/run").chmod(0o755)
    folder.commit()
    folder.run("fork", "skills/triage-v2", "--to", "fork")
    diff = folder.json(
        "diff", "--base", "git:main:skills/triage", "--head", "fork", "--challenge", "challenge.yaml"
    )
    assert diff["decision"]["figures"]["mean"] == [1, 1]


def test_a_skills_run_is_refused_beside_anything_else_before_any_call(project, judge):
    write_model_challenge(project)
    diff = project.json(*SKILL_DIFF)
    base, head = (diff[side]["run_id"] for side in ("base", "head"))
    judge.set()
    for sides, words in (
        ((base, "v1.yaml"), "A rubric's run cannot be compared"),
        (("skills/triage", head), "skills/triage is a skill"),
        ((base, head, "--confirm", 3), "are for rubrics"),
    ):
        assert words in project.run("diff", "--base", sides[0], "--head", *sides[1:], code=2).stderr
    assert judge.requests == 0
