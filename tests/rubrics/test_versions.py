import json

import msgspec
import msgspec.inspect as mi
import pytest
from hypothesis import given
from hypothesis import strategies as st
from inline_snapshot import snapshot

from verdict.core.errors import InvalidFile
from verdict.rubrics.canonical import fields_of
from verdict.rubrics.changes import changed_parts, list_changes
from verdict.rubrics.plan import Plan
from verdict.rubrics.schema import Rubric
from verdict.rubrics.versions import decode_rubric, freeze, parse_rubric, render

TERSE = """
name: Hand-off
criteria:
  - { id: human, scale: { type: binary }, anchors: { no: Bot, yes: Person } }
  - { id: team, choices: { billing: Money, delivery: ~ } }
  - { id: tone, anchors: { 0: Rude, 10: Kind } }
  - { id: size, scale: { type: ordinal, labels: [s, l] } }
aggregation: { passThreshold: 50 }
"""

SPELT_OUT = """
# A comment.
id: other-name
aggregation: { precision: 2, passThreshold: 50.0, method: weighted_mean, normalize: [0, 100.0], gates: [] }
scale: { type: numeric, min: 0, max: 10 }
defaultJudge: { type: decision, provider: typesafe, onLowConfidence: accept }
checksJudge: { type: decision }
criteria:
  - { id: human, name: human, threshold: 0.5, weight: 1.0, anchors: { true: Person, NO: Bot }, scale: { type: binary, labels: [no, yes] } }
  - { id: team, judge: [{ type: decision }], optional: false, choices: { billing: Money, delivery: null } }
  - { id: tone, rater: mean, scale: { type: numeric }, anchors: { 10.0: Kind, "0": Rude } }
  - { id: size, scale: { type: ordinal, labels: [s, l], values: [0, 1] } }
name: Hand-off
"""


def rubric(text):
    return parse_rubric(text, "r.yaml")


def version_id(text):
    return freeze(rubric(text)).id


def test_golden_id():
    version = freeze(rubric(TERSE))
    assert version.id == snapshot("rv_d152c2f5cb63a9b8a2d61571cacc80a0")
    assert version.document == snapshot(
        '{"aggregation":{"passThreshold":50},"criteria":[{"anchors":{"no":"Bot","yes":"Person"},"id":"human","scale":{"type":"binary"}},{"choices":[["billing","Money"],["delivery",null]],"id":"team"},{"anchors":{"0":"Rude","10":"Kind"},"id":"tone"},{"id":"size","scale":{"labels":["s","l"],"type":"ordinal"}}],"name":"Hand-off"}'
    )


def test_spelling_does_not_change_the_id_or_the_questions():
    assert version_id(SPELT_OUT) == version_id(TERSE) == version_id(TERSE.replace("\n", "\r\n"))
    assert Plan(rubric(SPELT_OUT)).key == Plan(decode_rubric(freeze(rubric(TERSE)).document).rubric).key
    assert list_changes(rubric(TERSE), rubric(SPELT_OUT)) == []


def test_the_order_of_choices_is_part_of_the_id():
    swapped = TERSE.replace("billing: Money, delivery: ~", "delivery: ~, billing: Money")
    assert version_id(swapped) != version_id(TERSE)
    assert changed_parts(rubric(TERSE), rubric(swapped)) == {"wording"}


@given(
    st.lists(
        st.text(min_size=1, max_size=40).filter(str.strip),
        min_size=2,
        max_size=6,
        unique_by=lambda name: name.strip().casefold(),
    ),
    st.text(),
)
def test_a_version_survives_every_form(names, description):
    content = {"criteria": [{"id": "a", "choices": dict.fromkeys(names, description)}]}
    version = freeze(rubric(json.dumps(content).replace("\x7f", "\\u007f")))
    assert list(decode_rubric(version.document).rubric.criteria[0].choices) == names
    assert decode_rubric(version.document).id == version_id(render(version.rubric)) == version.id


def test_every_field_belongs_to_a_part():
    def sections(kind, seen):
        if isinstance(kind, mi.StructType):
            if kind.cls not in seen:
                seen.add(kind.cls)
                for field in kind.fields:
                    sections(field.type, seen)
        elif isinstance(kind, mi.Type | tuple):
            for child in kind if isinstance(kind, tuple) else msgspec.structs.astuple(kind):
                sections(child, seen)
        return seen

    found = sections(mi.type_info(Rubric), set())
    assert len(found) >= 17
    assert [(s.__name__, field.name) for s in found for field in fields_of(s) if field.part is None] == []


@pytest.mark.parametrize(
    ("old", "new", "path", "part"),
    [
        ("Hand-off", "Other", "name", "notes"),
        ("Money", "Cash", "criteria.team.choices.billing", "wording"),
        ("delivery: ~", "delivery: ~, other: ~", "criteria.team.choices.other", "wording"),
        ("id: human,", "id: human, threshold: 0.7,", "criteria.human.threshold", "policy"),
        (
            "id: team,",
            "id: team, values: {billing: 1, delivery: 1},",
            "criteria.team.values.billing",
            "policy",
        ),
        ("50", "60", "aggregation.passThreshold", "policy"),
        (
            "id: tone,",
            "id: tone, judge: {type: decision, minConfidence: 0.5},",
            "criteria.tone.judge.minConfidence",
            "policy",
        ),
        (
            "id: tone,",
            "id: tone, judge: {type: decision, instructions: Hi},",
            "criteria.tone.judge.instructions",
            "wording",
        ),
        ("name:", "defaultJudge: {type: decision, model: m}\nname:", "defaultJudge.model", "model"),
    ],
)
def test_a_change_names_its_path_and_part(old, new, path, part):
    before, after = rubric(TERSE), rubric(TERSE.replace(old, new))
    change = list_changes(before, after)[0]
    assert (change.path, change.part) == (path, part)
    assert changed_parts(before, after) == {part}
    assert (Plan(before).key == Plan(after).key) == (part in ("policy", "notes"))


def test_moving_a_judge_under_a_name_changes_no_part():
    named = (
        TERSE + "judges: {main: {type: decision}, spare: {type: human}}\ndefaultJudge: {type: ref, ref: main}"
    )
    assert changed_parts(rubric(TERSE), rubric(named)) == set()


@pytest.mark.parametrize(
    ("criterion", "rest", "message"),
    [
        ("threshold: 0.6", "", "only a yes/no criterion"),
        ("choices: {a: x}", "", "needs at least 2"),
        ("choices: {a: x, A: y}", "", "only in letter case"),
        ("choices: {a: x, b: y}, values: {a: 1}", "", "add `b`"),
        ("anchors: {11: x}", "", "not on the scale"),
        ("levels: [{value: 1}, {value: 20}]", "", "outside the scale"),
        ("scale: {type: binary, labels: [yes, no]}", "", "the order is [false, true]"),
        ("scale: {type: numeric, min: 3, max: 3}", "", "must be below"),
        ("judge: {type: benchmark, method: regex}", "", "needs `pattern`"),
        ("judge: {type: benchmark, method: regex, pattern: '('}", "", "not a valid regular expression"),
        ("judge: {type: benchmark, method: regex, pattern: '((a{999}){999}){999}'}", "", "counted repeats"),
        (
            "judge: {type: benchmark, method: length, max: 3, negate: true}",
            "",
            "not a key of the `length` rule",
        ),
        ("weight: 1", "judges: {x: {type: panel, judges: [{type: ref, ref: x}]}}", "refers to itself"),
        ("weight: 0", "aggregation: {passThreshold: 1}", "no criterion counts"),
        ("weight: 1", "aggregation: {method: formula, formula: q_m}", "Did you mean"),
        ("weight: 1", "inputSchema: {$ref: 'http://127.0.0.1:9/schema'}", "remote $refs are refused"),
    ],
)
def test_faults_of_meaning(criterion, rest, message):
    with pytest.raises(InvalidFile) as caught:
        rubric(f"criteria: [{{id: q, {criterion}}}]\n{rest}")
    assert message in caught.value.message
    assert caught.value.problems[0].line
