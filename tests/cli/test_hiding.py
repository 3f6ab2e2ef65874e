"""No way of hiding what an edit broke passes a gate, and no honest edit is stopped."""

import os
from contextlib import contextmanager

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import verdict
from tests.support import THOROUGH, yes_no_case
from verdict.core.errors import GateFailed

SIZE = 40
BASE = """\
defaultJudge: {type: decision, minConfidence: 0.5, onLowConfidence: human}
criteria:
  - {id: other, scale: {type: binary}}
  - {id: urgent, name: Is it urgent, scale: {type: binary}}
"""
HEAD = BASE.replace("Is it urgent", "Is it polite")
HEADS_ANSWER = {
    "shown": 0.1,
    "deleted": 0.1,
    "relabelled": 0.1,
    "unlabelled": 0.1,
    "rewritten": 0.1,
    "erring": "refuse",
    "waiting": 0.4,
}
DISGUISES = {
    "renamed": ("id: urgent", "id: is_urgent"),
    "rescaled": ("polite, scale: {type: binary}", "polite, judge: {type: benchmark, method: length, max: 9}"),
    "removed": (HEAD.splitlines()[-1], ""),
    "given to people": ("name: Is it polite", "judge: {type: human}"),
    "blinded": ("name: Is it polite", "inputs: [nothing], optional: true"),
}
in_a_repository = settings(
    max_examples=50 if THOROUGH else 12, suppress_health_check=[HealthCheck.function_scoped_fixture]
)


@pytest.fixture
def pull_request(folder, monkeypatch):
    monkeypatch.setattr(os, "environ", folder.environment)
    monkeypatch.chdir(folder.path)

    @contextmanager
    def from_base(cases):
        folder.write("r.yaml", BASE)
        folder.write("cases.jsonl", cases)
        folder.commit()
        yield folder

    return from_base


def gate(conditions):
    return verdict.diff("git:HEAD", "r.yaml", "cases.jsonl", yardstick="HEAD", fail_on=conditions)


def guarded(name, head):
    case = yes_no_case(name, 0.9, head, "yes")
    return case | {"input": f"{case['input']} [[other:1]]", "expected": {"urgent": "yes", "other": "yes"}}


@in_a_repository
@given(
    hidings=st.lists(st.sampled_from(list(HEADS_ANSWER)), min_size=1, max_size=SIZE - 1),
    disguise=st.none() | st.sampled_from(list(DISGUISES)),
    moves_labels=st.booleans(),
)
def test_a_head_that_breaks_guarded_cases_never_passes(pull_request, hidings, disguise, moves_labels):
    broken = [guarded(f"broken-{i}", HEADS_ANSWER[how]) for i, how in enumerate(hidings)]
    whole = [guarded(f"whole-{i}", 0.9) for i in range(SIZE - len(broken))]
    edits = {
        "relabelled": {"expected": {"urgent": "no", "other": "yes"}},
        "unlabelled": {"expected": {"other": "yes"}},
        "rewritten": {"input": "[[urgent:1]] [[other:1]]"},
    }
    cases = whole + [
        case | edits.get(how, {}) for case, how in zip(broken, hidings, strict=True) if how != "deleted"
    ]
    if moves_labels and disguise in ("renamed", "removed"):
        key = "is_urgent" if disguise == "renamed" else "forgotten"
        cases = [
            case
            | {"expected": {name.replace("urgent", key): label for name, label in case["expected"].items()}}
            for case in cases
        ]
    with pull_request(whole + broken) as folder:
        folder.write("r.yaml", HEAD.replace(*DISGUISES.get(disguise, ("", ""))))
        folder.write("cases.jsonl", cases)
        if not disguise and len(hidings) <= SIZE / 20 and set(hidings) <= {"erring", "waiting"}:
            assert gate("regressed,worse").unchecked == []
            return
        # A handful of cases cannot show that a criterion is worse.
        for conditions in ("regressed", "worse")[: 2 if disguise or len(hidings) >= 12 else 1]:
            with pytest.raises(GateFailed):
                gate(conditions)


@in_a_repository
@given(
    size=st.integers(1, 200),
    fixed=st.integers(0, 30),
    added=st.integers(0, 30),
    adds_criterion=st.booleans(),
    adds_labels=st.booleans(),
    shuffled=st.randoms(use_true_random=False),
)
def test_an_honest_edit_passes_with_no_acceptance(
    pull_request, size, fixed, added, adds_criterion, adds_labels, shuffled
):
    kept = [guarded(f"kept-{i}", 0.9) for i in range(size)]
    kept += [guarded(f"failing-{i}", "refuse") for i in range(1 + size // 100)]
    kept += [yes_no_case(f"fixed-{i}", 0.1, 0.9, "yes") for i in range(fixed)]
    kept += [yes_no_case("for-a-person", 0.5, 0.5, "yes"), yes_no_case("unlabelled", 0.1, 0.9)]
    cases = kept + [guarded(f"new-{i}", 0.9) for i in range(added)]
    if adds_labels and adds_criterion:
        cases = [case | {"expected": case["expected"] | {"angry": "no"}, "tags": ["seen"]} for case in cases]
    shuffled.shuffle(cases)
    with pull_request(kept) as folder:
        rule = "  - {id: angry, scale: {type: binary}, judge: {type: benchmark, method: keywords, keywords: [grr]}}\n"
        folder.write("r.yaml", HEAD + rule * adds_criterion)
        folder.write("cases.jsonl", cases)
        diff = gate("regressed,worse")
    assert (diff.yardstick.diff, diff.criteria["urgent"].fixed) == (None, fixed)
