"""An evaluator sees exactly what it names."""

import json

import pytest

from tests.support import SKILL_DIFF, write_model_challenge
from verdict.skills.subjects import answer_in

BILLING = {
    "id": "billing",
    "inputs": [
        {"type": "text", "text": "I want a refund [[reply:Sorry]]", "label": "ticket"},
        {"type": "text", "text": "Gold plan", "label": "Context"},
    ],
    "tags": ["billing"],
    "expected": {"priority": "high"},
}
OTHER = {"id": "other", "input": "Hello [[reply:Hi]]", "expected": {"priority": "low"}}


def evaluator(folder, criteria, **more):
    write_model_challenge(folder)
    folder.write("cases.jsonl", [BILLING, OTHER])
    folder.write("evaluator.yaml", json.dumps({"scale": {"type": "binary"}, "criteria": criteria, **more}))


@pytest.mark.parametrize(
    ("inputs", "seen"),
    [
        (["output", "context"], ["Hi", [("context", "Gold plan"), ("output", "Sorry")]]),
        (["input", "billing"], ["I want a refund [[reply:Sorry]]"]),
        (["ticket", "output"], [[("ticket", "I want a refund [[reply:Sorry]]"), ("output", "Sorry")]]),
        (["output", "expected", "billing"], [[("output", "Sorry"), ("expected", {"priority": "high"})]]),
    ],
)
def test_a_judge_gets_the_roles_and_labels_that_it_names_on_the_cases_that_it_names(
    folder, judge, inputs, seen
):
    evaluator(
        folder,
        [
            {"id": "a", "inputs": inputs},
            {"id": "b", "judge": {"type": "benchmark", "method": "length", "max": 9}},
        ],
    )
    judge.set(keep=True)
    folder.run(*SKILL_DIFF)
    states = [each["body"]["state"] for each in judge.stats["exchanges"] if "state" in each["body"]]
    parts = [
        each if isinstance(each, str) else [(part["label"], part["content"]) for part in each]
        for each in states
    ]
    assert sorted(parts, key=str) == seen


def test_a_rule_with_a_tag_reads_only_the_output_of_those_cases(folder):
    rules = {"keywords": {"keywords": ["refund"]}, "match": {}, "length": {"max": 9}}
    criteria = [
        {
            "id": "priority" if method == "match" else method,
            "judge": {"type": "benchmark", "method": method, **more},
            "inputs": ["billing"] * (method != "length"),
        }
        for method, more in rules.items()
    ]
    evaluator(folder, criteria)
    agreement = folder.json(*SKILL_DIFF)["head"]["agreement"]
    assert agreement["keywords"] == agreement["priority"] == {"agreed": 0, "of": 1}


@pytest.mark.parametrize(("name", "gates"), [("ouput", []), ("shipping", [{"criterion": "a", "min": 1}])])
def test_being_optional_excuses_neither_a_typo_nor_a_gate_that_never_judges(folder, judge, name, gates):
    evaluator(
        folder, [{"id": "a", "inputs": [name], "optional": True}, {"id": "b"}], aggregation={"gates": gates}
    )
    assert f"names `{name}`" in folder.run(*SKILL_DIFF, code=2).stderr
    assert judge.requests == 0


@pytest.mark.parametrize(
    ("output", "answer"),
    [
        ("<think>Low?\nNo.</think>\n\nhigh", "high"),
        ("Low? No.\n</think>\nhigh", "high"),
        ("<think>Low? No", ""),
        ("Wrap it in <think> and\n</think> tags", "Wrap it in <think> and\n</think> tags"),
    ],
)
def test_reasoning_is_no_part_of_an_answer(output, answer):
    assert answer_in(output) == answer


@pytest.mark.parametrize(("model", "finish"), [("openai:m-1", "length"), ("anthropic:m-1", "max_tokens")])
def test_a_cut_off_is_shown_and_one_without_an_answer_is_an_error(folder, judge, model, finish):
    write_model_challenge(folder, model=model, effort="low")
    folder.edit("evaluator.yaml", ", path: priority", "")
    replies = {
        "thought": "<think>Low?</think> high",
        "cut": f"hi]] [[finish:{finish}",
        "empty": f"<think>Hm]] [[finish:{finish}",
    }
    folder.write(
        "cases.jsonl",
        [
            {"id": name, "input": f"[[reply:{reply}]]", "expected": {"priority": "high"}}
            for name, reply in replies.items()
        ],
    )
    judge.set(keep=True)
    shown = " ".join(folder.run(*SKILL_DIFF).stdout.split())
    for words in ("0.500 → 0.500 over 2 of 3", "cut off 1 → 1", "cut off at 1,024 tokens before any answer"):
        assert words in shown
    assert 'effort": "low"' in json.dumps(judge.stats["exchanges"][0]["body"])
