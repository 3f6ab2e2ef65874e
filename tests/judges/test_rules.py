import pytest

from tests.support import RUN
from verdict.cases.records import short_input
from verdict.core import loop
from verdict.judges.base import Material
from verdict.judges.rules import Rule
from verdict.rubrics.answers import Failure
from verdict.rubrics.plan import Plan
from verdict.rubrics.versions import parse_rubric


def apply(rule, content):
    (slot,) = Plan(parse_rubric(f"criteria: [{{id: q, judge: {{type: benchmark, {rule}}}}}]", "r.yaml")).slots
    ask = Rule(slot.judge).prepare([slot.question])
    (outcome,) = loop.wait(ask(Material((short_input(content),), ""))).outcomes
    return getattr(outcome, "position", outcome)


@pytest.mark.parametrize(
    ("rule", "content", "score"),
    [
        ("method: regex, pattern: sorry, flags: i", "So SORRY", 1),
        ("method: regex, pattern: a, perMatch: 0.25, negate: true", "banana", 0.25),
        ("method: keywords, keywords: [Refund, order, x, z]", "refund my ORDER", 0.5),
        ("method: keywords, keywords: [Refund, order], mode: all, caseSensitive: true", "refund my order", 0),
        ("method: keywords, keywords: [z, order], mode: any", "my order", 1),
        ("method: length, min: 2, max: 10", "w " * 12, 0.5),
        ("method: length, unit: lines, min: 4", "a\nb\nc", 0.5),
        ("method: length, unit: chars, max: 3, tolerance: 0", "abcd", 0),
        ("method: jsonpath, path: a.0.b, map: {high: 0.9}", {"a": [{"b": "high"}]}, 0.9),
        ("method: jsonpath, path: ms, range: [1000, 0]", {"ms": 250}, 0.75),
        ("method: jsonpath, path: absent", {"ms": 250}, None),
        ("method: formula, expression: 'order.total / 100 * inputs'", {"order": {"total": 40}}, 0.4),
        ("method: similarity, reference: the cat sat down", "The cat ran off", 0.5),
        ("method: similarity, reference: the cat sat down, threshold: 0.5", "The cat ran off", 1),
        ("method: keywords, keywords: [café]", "One cafe\u0301, please", 1),
        ('method: regex, pattern: "cafe\\u0301"', "One café, please", 1),
        ("method: length, unit: chars, max: 4, tolerance: 0", "cafe\u0301", 1),
        ("method: length, min: 7, max: 7, tolerance: 0", "我的 iPhone 还没到了。", 1),
        ("method: similarity, reference: 我的包裹", "我的退款", 0.5),
        ("method: similarity, reference: ขอคืน", "ขอคุย", 0.5),
        ("method: similarity, reference: किताब", "कोताब", 0),
        ("method: formula, expression: 'chars / 10'", "ขอคืน", 0.5),
    ],
)
def test_rules(rule, content, score):
    assert apply(rule, content) == score


@pytest.mark.parametrize(
    ("rule", "content"),
    [
        ("method: regex, pattern: '^(a|aa)+$'", "a" * 100 + "b"),
        ("method: jsonpath, path: a, map: {x: 1}", {"a": "y"}),
        ("method: jsonpath, path: a", {"a": 7}),
        ("method: formula, expression: absent", "text"),
    ],
)
def test_a_rule_that_cannot_score_fails(rule, content):
    assert isinstance(apply(rule, content), Failure)


def test_an_http_rule(folder, judge):
    folder.write(
        "v1.yaml",
        f"criteria: [{{id: q, judge: {{type: benchmark, method: http, url: '{judge.url}/score', apiKeyEnv: OURS}}}}]",
    )
    folder.write("cases.jsonl", [{"input": "[[q:0.4]]"}, {"input": "[[q:7]]"}])
    judge.set(keep=True)
    run = folder.json(*RUN, env={"VERDICT_ALLOWED_HOSTS": "127.0.0.1", "OURS": "key"})
    assert (run["mean_score"], run["errors"]) == (40, 1)
    assert judge.stats["exchanges"][0]["headers"]["authorization"] == "Bearer key"


def test_words_that_only_a_dictionary_could_count_are_an_error():
    assert "count `chars`" in apply("method: length, max: 3", "พัสดุของฉันยังไม่มาถึง").error


def test_text_that_the_local_model_cannot_read_is_that_rows_error(folder):
    folder.run("init")
    texts = ["พัสดุของฉันยังไม่มาถึง", "ฉันถูกเรียกเก็บเงินสองครั้ง", "👍", "Où est mon colis ? 📦"]
    folder.write("cases.jsonl", [{"input": text} for text in texts])
    run = folder.json("run", "-r", "rubrics/support.yaml", "-d", "cases.jsonl")
    assert (run["errors"], run["judge_calls"]) == (3, 1)
    assert "cannot read this text" in run["first_error"]
