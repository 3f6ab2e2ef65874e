"""The operations with a judge that is passed in: no process, no socket and no key."""

import pytest

from tests.stand_ins.scripted import ScriptedJudge
from verdict.core.errors import GateFailed, InputError
from verdict.judges.base import CallFailed
from verdict.operations.check import CheckRequest, check
from verdict.operations.diff import diff, estimate_diff
from verdict.operations.diff.request import DiffRequest
from verdict.operations.options import Options
from verdict.operations.run import RunRequest, run
from verdict.project.settings import Project
from verdict.rubrics.versions import parse_rubric
from verdict.runs.reuse import BudgetSpent
from verdict.runs.runner import Observer

BASE, HEAD = (
    parse_rubric(f"criteria: [{{id: late, name: {name}, scale: {{type: binary}}}}]", "r.yaml")
    for name in ("Is it late?", "Is it overdue?")
)
CASES = [
    {"id": text, "input": text, "expected": {"late": label}}
    for text, label in (("late", True), ("overdue", True), ("on time", False))
]


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.delenv("VERDICT_DATA_DIR", raising=False)
    (tmp_path / "verdict.yaml").touch()
    with Project(tmp_path) as project:
        yield project


@pytest.fixture
def literal():
    """Says yes to a case that the question quotes."""
    return ScriptedJudge(lambda question, text: 0.9 if text in question else 0.1)


def test_a_diff_is_data_and_its_gate_is_enforced_apart(project, literal):
    request = DiffRequest(base=BASE, head=HEAD, cases=CASES, fail_on="regressed")
    assert (estimate_diff(request, project, Observer(), literal).judge_calls, literal.asked) == (6, [])
    result = diff(request, project, Observer(), literal)
    classes = {case.id: case.class_ for case in result.review.diff.cases}
    assert classes == {"late": "regressed", "overdue": "fixed", "on time": "kept"}
    with pytest.raises(GateFailed, match="1 case: regressed"):
        result.enforce()


def test_operations_share_their_answers(project, literal):
    run(RunRequest(BASE, CASES), project, Observer(), literal)
    checked = check(CheckRequest(BASE, CASES, min_agreement=0.9), project, Observer(), literal)
    assert len(literal.asked) == 3
    with pytest.raises(GateFailed, match="Under 90"):
        checked.enforce()


def test_one_budget_covers_a_diff_and_its_repeats(project, literal):
    request = DiffRequest(base=BASE, head=HEAD, cases=CASES, confirm=3, options=Options(max_calls=8))
    with pytest.raises(BudgetSpent):
        diff(request, project, Observer(), literal)
    assert len(literal.asked) == 8


def test_a_failed_call_is_an_error_and_no_score(project):
    def script(question, text):
        if text == "late":
            raise CallFailed("garbled")
        return 0.9

    (results,) = run(RunRequest(BASE, CASES), project, Observer(), ScriptedJudge(script))
    assert [each.verdict.score for each in results] == [None, 100, 100]
    assert results.run.errors == 1


def test_a_request_that_contradicts_itself_cannot_be_built():
    with pytest.raises(InputError, match="--rerun and --offline"):
        Options(rerun=True, offline=True)


def test_cases_that_are_nothing_are_bad_input(project, literal):
    with pytest.raises(InputError, match="not NoneType"):
        run(RunRequest(BASE, None), project, Observer(), literal)
