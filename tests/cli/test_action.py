import shutil
import subprocess

import pytest

from tests.stand_ins.runner import ACTION, run_action
from tests.support import CASES, ROOT, RUBRIC, Folder, yes_no_case


@pytest.fixture
def base(project):
    """The base commit of a pull request that rewords v1.yaml."""
    reworded = (project / "v2.yaml").read_text()
    (project / "v2.yaml").unlink()
    project.run("version", "freeze", "v1.yaml")
    commit = project.commit()
    project.write("v1.yaml", reworded)
    project.commit()
    return commit


def test_a_broken_case_fails_the_job_and_the_next_push_updates_the_comment(project, github, base):
    job = run_action(project, github, base, code=1)
    (ours,) = github.comments
    assert job.outputs == {"kind": "rubric_change", "regressed": "1"}
    assert all(
        words in ours["body"]
        for words in ("This check fails", "2 fixed · 1 regressed", "broken [[urgent:0.9]]")
    )
    assert job.summary.strip() in ours["body"]

    github.comments.clear()
    github.add_comment(ours["body"], {"login": "reader", "type": "User"})
    for _ in range(128):
        github.add_comment("Noise")
    ours = github.add_comment(ours["body"])
    project.run("diff", "v1.yaml", "--base", f"git:{base}", "-d", "cases.jsonl", "--accept")
    project.commit()
    run_action(project, github, base)
    assert len(github.comments) == 130
    assert "This check fails" in github.comments[0]["body"]
    assert "This check fails" not in ours["body"]
    assert "accepted" in ours["body"]


@pytest.mark.installed
def test_a_read_only_token_leaves_the_summary(project, github, base):
    github.read_only = True
    job = run_action(project, github, base, fail_on="", mock="true")
    assert "MOCK" in job.summary
    assert "read-only" in job.log


def test_new_renamed_and_deleted_rubrics(project, github, base):
    project.git("mv", "v1.yaml", "moved.yaml")
    project.write("new.yaml", "criteria: [{id: urgent, name: Quite another, scale: {type: binary}}]")
    project.commit()
    job = run_action(project, github, base, rubric="moved.yaml\nnew.yaml", args="--limit 2")
    assert job.outputs == {"kind": "rubric_change,new_rubric", "regressed": "0"}
    assert "Renamed from `v1.yaml`" in github.comments[0]["body"]
    assert "1/2" not in github.comments[1]["body"]
    project.git("rm", "moved.yaml")
    project.commit()
    run_action(project, github, base, args="--limit 2", code=1)
    assert len(github.comments) == 2
    assert "deletes `v1.yaml`" in github.comments[0]["body"]


@pytest.mark.slow
def test_a_huge_diff_keeps_its_totals(project, github, base):
    project.write("cases.jsonl", [yes_no_case(f"case-{i}", 0.9, 0.1, "yes") for i in range(2000)])
    run_action(project, github, base, code=1)
    body = github.comments[0]["body"]
    shown = body.count("\n- `case-")
    assert "2,000 regressed" in body
    assert f"{2000 - shown:,} more cases left out" in body


def test_nothing_in_a_pull_request_gets_out_of_bounds(project, github, base, judge):
    cases = [
        yes_no_case("::error::x ##[error]", 0.9, 0.1, "yes"),
        {"input": "4242 [[status:500]]", "id": "p", "visibility": "private"},
    ]
    project.write("$(touch owned).jsonl", cases)
    job = run_action(project, github, base, data="$(touch owned).jsonl", code=1)
    assert not (project / "owned").exists()
    assert "4242" not in job.log + job.summary + github.comments[0]["body"]
    assert not any(line.lstrip().startswith("::") or "##[" in line for line in job.log.splitlines())

    judge.set()
    assert "verdict version freeze" in run_action(project, github, base, verify_lock="true", code=1).summary
    project.write("v1.yaml", RUBRIC + f"defaultJudge: {{type: decision, baseUrl: '{judge.url}'}}")
    project.write("verdict.yaml", "allowedHosts: [127.0.0.1]")
    assert "have not allowed" in run_action(project, github, base, code=2).summary
    assert judge.requests == 0


def test_a_shallow_clone_gets_a_clear_message(project, github, base):
    project.git("clone", "--depth=1", project.path.as_uri(), "../shallow")
    assert (
        "fetch-depth: 0"
        in run_action(Folder(project / "../shallow", project.environment), github, base, code=2).log
    )


@pytest.mark.skipif(not shutil.which("actionlint"), reason="need actionlint on PATH")
def test_actionlint_passes_the_workflows_and_a_use_of_the_action(folder):
    shutil.copytree(ROOT / ".github", folder / ".github")
    shutil.copytree(ROOT / "actions", folder / "actions")
    folder.git("init")
    inputs = ", ".join(f"{name}: x" for name in ACTION["inputs"])
    steps = f"[{{id: diff, uses: ./actions/diff, with: {{{inputs}}}}}, {{run: 'echo ${{{{ steps.diff.outputs.regressed }}}}'}}]"
    folder.write(
        ".github/workflows/use.yml",
        f"on: pull_request\njobs: {{review: {{runs-on: ubuntu-latest, steps: {steps}}}}}",
    )
    linted = subprocess.run(["actionlint"], cwd=folder.path, capture_output=True, text=True)
    assert (linted.returncode, linted.stdout) == (0, "")


def test_a_pull_request_cannot_quietly_unlabel_unhide_or_rename_its_way_through(project, github):
    text = CASES[2]["input"]
    project.write("c.csv", f"id,input,urgent,draft,visibility\nsecret,{text},yes,,private\nb,Other,no,no,\n")
    reworded = (project / "v2.yaml").read_text()
    base = project.commit()
    project.write("v1.yaml", reworded)
    project.write("verdict.yaml", "datasets: {c.csv: {columns: {urgent: draft}}}")
    assert (
        "relabels or rewrites 1 case: `secret`"
        in run_action(project, github, base, data="c.csv", fail_on="").summary
    )
    (project / "verdict.yaml").unlink()
    project.edit("c.csv", "private", "")
    project.git("rm", "-f", "v1.yaml")
    project.write(
        "w.json", '{"criteria": [{"id": "urgent", "name": "Polite, polite?", "scale": {"type": "binary"}}]}'
    )
    job = run_action(project, github, base, rubric="w.json", data="c.csv", code=1)
    assert "Renamed from `v1.yaml`" in job.summary
    assert "urgent:0.9" not in job.summary + job.log


def test_a_skills_comment_has_the_decision_and_both_outputs(triage, github):
    base = triage.commit()
    triage.write("skills/triage/SKILL.md", (triage / "skills/triage-v2/SKILL.md").read_text())
    job = run_action(
        triage,
        github,
        base,
        rubric="skills/triage",
        data="",
        challenge="challenge.yaml",
        fail_on="reject",
    )
    assert job.outputs["kind"] == "skill_change"
    assert "Skill change: promote" in job.summary
    assert (
        'before: `[6 of 6 runs: 0.50, failed] {"category": "billing", "priority": "medium"}`' in job.summary
    )
    assert "Order 8841" not in job.summary + job.log


def test_confirm_is_an_input(project, github, base):
    assert (
        "3 flipped rows asked 3 more times: 0 unstable"
        in run_action(project, github, base, confirm="3", code=1).summary
    )


@pytest.mark.parametrize(
    "inputs", [{"confirm": "2"}, {"mock": "yes"}, {"verify_lock": "yes"}, {"args": "--rerun --offline"}]
)
def test_a_bad_input_replaces_the_last_result(project, github, base, inputs):
    job = run_action(project, github, base, code=2, **inputs)
    assert job.outputs["kind"] == "error"
    assert "Not compared" in github.comments[-1]["body"]


def test_a_bad_report_input_fails_nothing(project, github):
    job = run_action(project, github, project.commit(), report="yes")
    assert "The report could not be sent" in job.summary


def test_one_bad_gateway_neither_drops_nor_doubles_the_comment(project, github, base):
    github.lost_replies = 1
    assert "not posted" not in run_action(project, github, base, code=1).log
    assert (len(github.comments), github.lost_replies) == (1, 0)
