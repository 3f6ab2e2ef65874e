"""A protected environment takes no thin or stale evidence."""

import pytest

from tests.support import DIFF, RUBRIC, RUN, yes_no_case


def group(count, before=0.9, after=0.9, label="yes"):
    return [yes_no_case(f"c{i}-{before}-{after}-{label}", before, after, label) for i in range(count)]


@pytest.fixture
def live(team):
    """A protected environment that runs v1.yaml on the evidence of a hundred cases."""
    team.write("cases.jsonl", group(100))
    team.run("env", "create", "live", "--protected")
    team.run("push", "v1.yaml")
    team.run(*RUN, "--report")
    team.run("promote", "v1.yaml", "--env", "live", "--yes")
    return team


def report(team, cases, *flags, file="cases.jsonl"):
    team.write(file, cases)
    team.run("push", "v2.yaml", "--name", "v1")
    team.run(*DIFF[:-1], file, "--report", *flags)


def promote(team, code=1):
    done = team.run("promote", "v2.yaml", "--env", "live", "--yes", code=code)
    return done.stdout + done.stderr


def test_every_file_must_pass_and_one_must_be_the_file_that_admitted_the_running_version(live, api):
    report(live, group(1), file="small/cases.jsonl")
    assert "on cases.jsonl, which admitted that" in promote(live)
    report(live, group(70) + group(30, after=0.1))
    report(live, group(1), file="small/cases.jsonl")
    report(live, group(70) + group(30, after=0.1), "--limit", 70)
    assert "on cases.jsonl regressed more than it fixed" in promote(live)
    report(live, group(94))
    assert "had 100 cases labelled for urgent, and now has 94" in promote(live)

    name_it = ("env", "cases", "v1", "cases.jsonl", "--env", "live")
    live.run(*name_it, env={"VERDICT_HUB_KEY": api.with_scopes("promote").key}, code=3)
    live.run(*name_it)
    promote(live, code=0)


def test_a_few_errors_and_a_few_less_cases_pass(live):
    report(live, group(92) + group(3, after="refuse"))
    promote(live, code=0)


def test_what_is_unchecked_or_worse_does_not_until_it_is_accepted(live):
    report(live, group(10, after=0.1) + group(40, after=0.1, label="no") + group(250, 0.1, 0.1, "no"))
    assert "is worse on urgent" in promote(live)

    reworded = (live / "v2.yaml").read_text()
    live.write("v2.yaml", reworded.replace("id: urgent", "id: is_urgent") + "  - {id: other}")
    live.run("push", "v2.yaml", "--name", "v1")
    live.write("cases.jsonl", [case | {"expected": {"is_urgent": "yes"}} for case in group(100)])
    live.run(*DIFF, "--report", code=2)
    assert "`urgent` seems to have been renamed" in promote(live)

    live.write(
        "v2.yaml", reworded + "defaultJudge: {type: decision, minConfidence: 0.5, onLowConfidence: human}"
    )
    report(live, group(1) + group(99, after=0.6))
    assert "next: unchecked: `urgent` was not decided in 99 of 100" in promote(live)
    report(live, group(1) + group(99, after=0.6), "--accept")
    assert "100 accepted" in promote(live, code=0)


def test_a_failure_by_the_yardstick_stands_until_it_is_accepted(live):
    live.write("cases.jsonl", group(97) + group(3, after=0.1))
    live.commit()
    report(live, group(97), "--yardstick", "HEAD")
    report(live, group(97))
    assert "as an earlier commit had it" in promote(live)
    report(live, group(97), "--yardstick", "HEAD", "--accept")
    promote(live, code=0)


def test_nor_do_a_replaced_models_answers(live, judge):
    live.edit("v1.yaml", "0.5", "0.6", to="v2.yaml")
    judge.set(model="judge-2.0")
    live.run("eval", "-r", "v1.yaml", "-i", "text:Hello")
    report(live, group(100))
    assert "has been replaced" in promote(live)
    report(live, group(100), "--rerun")
    promote(live, code=0)


def test_a_first_version_needs_a_whole_run_and_its_own_metric_then_decides(team):
    for name, question in (("v1.yaml", "urgent?"), ("v2.yaml", "polite?")):
        team.write(name, RUBRIC.replace("urgent?", question) + "    metric: recall\n")
    team.run("env", "create", "live", "--protected")
    team.run("push", "v1.yaml")
    first = ("promote", "v1.yaml", "--env", "live", "--yes")
    team.write("cases.jsonl", group(1) + group(9, before="refuse"))
    team.run(*RUN, "--report", "--limit", 1)
    assert "on a whole case file" in team.run(*first, code=1).stderr
    team.run(*RUN, "--report")
    assert "not decided in 9 of 10" in team.run(*first, code=1).stderr
    team.write("cases.jsonl", group(10))
    team.run(*RUN, "--report")
    team.run(*first)

    report(team, group(1, after=0.1) + group(9) + group(5, after=0.1, label="no"))
    assert "lost on the metric of urgent" in promote(team)
    report(team, group(10, before=0.1) + group(12, 0.1, 0.9, "no") + group(200, 0.1, 0.1, "no"))
    promote(team, code=0)
