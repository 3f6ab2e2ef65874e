import json

import pytest
from inline_snapshot import snapshot


@pytest.fixture
def versalist(folder):
    folder.write(
        "check_output.py",
        "import os, sys\nassert open(os.environ['VERDICT_RUN_OUTPUT']).read() == (text := sys.stdin.read())\nexec(text)",
    )

    def versalist(*arguments, **options):
        return folder.run(*arguments, program="versalist", **options)

    return versalist


def evaluated(folder, versalist, label, verifier_does, code=0):
    """The agent's output is the verifier's script."""
    folder.write("agent.py", f"print({verifier_does!r})")
    run_id = json.loads(versalist("run", "--command", "python agent.py", "--label", label, "--json").stdout)[
        "run_id"
    ]
    versalist("evaluate", "--run", "latest", "--command", "python check_output.py", code=code)
    return run_id


def scores(score, **more):
    return f"print('Checking'); print({json.dumps({'score': score, **more})!r})"


def test_the_terminal_loop(folder, versalist):
    baseline = evaluated(
        folder,
        versalist,
        "baseline",
        scores(0.5, dimensions={"tone": 1}, cases=[{"id": 1, "score": 1}, {"id": 2, "score": 0}]),
    )
    candidate = evaluated(
        folder,
        versalist,
        "candidate",
        scores(0.75, dimensions={"tone": 0.5}, cases=[{"id": 1, "score": 0.5}, {"id": 2, "score": 1}]),
    )
    assert versalist(
        "compare", "--baseline", baseline, "--candidate", candidate, "--min-delta", 0
    ).stdout == snapshot("""\
improved  0.5 → 0.75 (+0.25)
  tone  1 → 0.5
  1     1 → 0.5  regressed
  2     0 → 1    fixed
""")
    for first, second, least, status, code in [
        ("candidate", "baseline", -1, "regressed", 1),
        ("baseline", "candidate", 0.3, "below_threshold", 1),
        ("baseline", "baseline", 0, "unchanged", 0),
    ]:
        assert (
            folder.json(
                "agent",
                "compare",
                "--baseline",
                first,
                "--candidate",
                second,
                "--min-delta",
                least,
                code=code,
            )["status"]
            == status
        )


def test_a_verifier_without_a_score_speaks_by_its_exit_code(folder, versalist):
    evaluated(folder, versalist, "fails", "sys.exit(1)")
    evaluated(folder, versalist, "passes", "pass")
    evaluated(folder, versalist, "breaks", "sys.exit(2)", code=3)
    evaluated(folder, versalist, "garbles", scores("high"), code=3)
    compare = ("agent", "compare", "--baseline", "fails", "--candidate")
    assert (folder.json(*compare, "passes")["delta"], folder.json(*compare, "fails", code=1)["status"]) == (
        1,
        "below_threshold",
    )
    assert "has no evaluation" in folder.run(*compare, "breaks", code=2).stderr
    folder.write("check_output.py", "pass")
    evaluated(folder, versalist, "other", "pass")
    assert "different verifiers" in folder.run(*compare, "other", code=2).stderr


@pytest.mark.installed
def test_a_failed_run_is_recorded_and_never_scored(folder, versalist):
    commit = folder.commit()
    run = folder.json(
        "agent", "run", "--command", "echo partial; sleep 300", "--timeout", 0.3, "--label", "hangs", code=3
    )
    assert (run["output"], run["commit"], run["dirty"]) == ("partial\n", commit, False)
    assert "did not end" in versalist("evaluate", "--command", "true", code=2).stderr
    versalist("compare", "--baseline", "hangs", "--candidate", "hangs", code=2)


def test_a_score_counts_whatever_follows_it_and_a_stray_one_is_no_pass(folder, versalist):
    evaluated(folder, versalist, "chatty", scores(0.1) + "; print('done'); print('{}')")
    assert folder.json("agent", "compare", "--baseline", "chatty", "--candidate", "chatty")["scores"] == [
        0.1,
        0.1,
    ]
    evaluated(folder, versalist, "stray", "print('Result:', {'score': 0.1})", code=3)


def test_indented_json_is_a_score_and_a_broken_verifier_takes_none_away(folder, versalist):
    evaluated(
        folder,
        versalist,
        "run",
        "import json; print('Checking'); print(json.dumps({'score': 0.1}, indent=2))",
    )
    versalist("evaluate", "--command", "pyhton check_output.py", code=3)
    assert folder.json("agent", "compare", "--baseline", "run", "--candidate", "run")["scores"] == [0.1, 0.1]
