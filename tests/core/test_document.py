import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st
from inline_snapshot import snapshot

from verdict.core.errors import InvalidFile
from verdict.core.nodes import YamlReader, to_yaml
from verdict.rubrics.versions import parse_rubric

json_values = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-(2**50), 2**50)
    | st.floats(allow_nan=False, allow_infinity=False)
    | st.text(),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.text(max_size=8).filter(lambda key: key != "<<"), inner, max_size=3)
    ),
    max_leaves=8,
)


def faults(text):
    with pytest.raises(InvalidFile) as caught:
        parse_rubric(text, "r.yaml")
    return caught.value.message


def read(text):
    return YamlReader(text, "f", 1 << 20).document().plain()


def test_every_fault_is_reported_with_its_line_and_fix():
    assert faults("""\
name: A
name: B
criteria:
  - id: polite
    scale: { type: binary }
    treshold: 0.6
    weight: heavy
  - id: polite
    threshold: 1.5
    judge: { type: ref, ref: fats }
judges:
  fast: { type: decision, provider: locl }
aggregation:
  gates: [{ criterion: polit, min: 1 }]
""") == snapshot("""\
r.yaml:2: `name` is given twice (first at line 1); keep one
r.yaml:6: criteria[0].treshold: unknown key. Did you mean `threshold`?
r.yaml:7: criteria[0].weight: expected a number, found the text `heavy`
r.yaml:8: criteria[1].id: `polite` is already the id of a criterion or check; choose another
r.yaml:9: criteria[1].threshold: must be less than 1, not 1.5
r.yaml:10: criteria[1].judge.ref: no judge is named `fats` under `judges`. Did you mean `fast`?
r.yaml:12: judges.fast.provider: `locl` is not allowed. Did you mean `local`?
r.yaml:14: aggregation.gates[0].criterion: no criterion has the id `polit`. Did you mean `polite`?\
""")


def test_unquoted_words_and_numbers_stay_text():
    rubric = parse_rubric(
        "criteria:\n- {id: a, choices: {007: ~, 1.10: x, None: y, N/A: z, no: ~, true: 1, null: x}}\n"
        "- {id: b, scale: {type: binary, labels: [no, yes]}, anchors: {no: 0, yes: 1}}",
        "r.yaml",
    )
    assert list(rubric.criteria[0].choices) == ["007", "1.10", "None", "N/A", "no", "true", "null"]
    assert rubric.criteria[1].scale.labels == ("no", "yes")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "the file is empty"),
        ("criteria: [\n", "r.yaml:2"),
        ("a: 1\n---\nb: 2", "r.yaml:3: a second document"),
        ("name: {{x}}", "a key must be text"),
        ("name: !!python/object:os.system x\n", "`criteria` is missing"),
        ('name: "\\ud83d"', "half of a character"),
        ("name: a\x07", "U+0007"),
        ("metadata: " + "[" * 5000, "nested more than 64"),
        ("x: &x [*x]", "names no anchor"),
        (
            "a0: &a0 [x, x, x, x, x, x]\n"
            + "".join(f"a{i + 1}: &a{i + 1} [{f'*a{i}, ' * 9}]\n" for i in range(20)),
            "once aliases are expanded",
        ),
    ],
    ids=range(10),
)
def test_malformed_documents_are_refused(text, message):
    assert message in faults(text)


def test_aliases_and_merges_are_followed():
    assert read("a: &a {x: 1, y: 2}\nb: {<<: *a, y: 3}") == {"a": {"x": 1, "y": 2}, "b": {"x": 1, "y": 3}}


@given(json_values, st.sampled_from([None, 2, "\t"]))
def test_json_reads_as_json(value, indent):
    text = json.dumps({"v": value}, indent=indent)
    assert read(text.replace("\x7f", "\\u007f")) == {"v": value}


@given(json_values)
def test_what_is_written_reads_back(value):
    assert read(to_yaml({"v": value})) == {"v": value}


@given(
    st.lists(
        st.sampled_from(
            [*"[]{}:,-?&*!|>'\"#%@\n\t \\", "criteria", "id", "a", "1", "<<", "---", "%YAML 9.9"]
        ),
        max_size=25,
    )
)
def test_no_text_crashes_the_reader(pieces):
    with suppress(InvalidFile):
        assert parse_rubric("".join(pieces), "r.yaml").criteria
