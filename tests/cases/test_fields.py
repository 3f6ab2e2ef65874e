"""Files as people have them: any field can be an input or a label, and no material is left out in silence."""

import csv
import gzip
import io
import json
import shlex

import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyarrow import parquet

from tests.stand_ins.runner import run_action
from tests.support import RUBRIC, SKILL_DIFF, write_model_challenge
from verdict.cases.paths import dotted, locate, value_at

ROWS = [
    {"key": "a", "question": "Où? [[urgent:0.9]]", "answer": 'Here, "now"', "gold": "yes"},
    {"key": "b", "question": "When? [[urgent:0.9]]", "answer": "", "gold": "no"},
]
MAPPING = "--column id=key --column input.Q=question --column input.A=answer --column urgent=gold"
EXPECTED = [
    {
        "id": row["key"],
        "inputs": [
            {"type": "text", "text": row["question"], "label": "Q"},
            {"type": "text", "text": row["answer"], "label": "A"},
        ],
        "expected": {"urgent": row["gold"]},
    }
    for row in ROWS
]


def table(separator=","):
    writer = csv.DictWriter(out := io.StringIO(), ROWS[0], delimiter=separator)
    writer.writeheader()
    writer.writerows(ROWS)
    return out.getvalue()


def as_parquet(rows):
    parquet.write_table(pa.Table.from_pylist(rows), out := io.BytesIO())
    return out.getvalue()


LINES = "".join(json.dumps(row) + "\n" for row in ROWS)
FILES = {
    "c.jsonl": LINES.encode(),
    "c.jsonl.gz": gzip.compress(LINES.encode()),
    "array.json": json.dumps(ROWS).encode(),
    "document.json": json.dumps(
        {"version": 10, "tags": ["x"], "examples": ROWS, "about": {}}, indent=1
    ).encode(),
    "utf16.json": json.dumps({"examples": ROWS}, ensure_ascii=False).encode("utf-16"),
    "c.yaml": "".join(f"- {json.dumps(row)}\n" for row in ROWS).encode(),
    "c.csv": table().encode(),
    "c.CSV.GZ": gzip.compress(table(";").encode("utf-8-sig")),
    "unicode.txt": table("\t").encode("utf-16"),
    "c.parquet": as_parquet(ROWS),
}


def run(project, name, flags="", **options):
    return project.run("run", "-r", "v1.yaml", "-d", name, *shlex.split(flags), **options)


def exported(project):
    lines = project.run("runs", "export", "latest").stdout.splitlines()
    return [{key: value for key, value in json.loads(line).items() if key != "result"} for line in lines]


def sent(judge):
    return [each["body"]["state"] for each in judge.stats["exchanges"]]


@pytest.mark.parametrize("name", FILES)
def test_one_mapping_reads_every_format(project, name):
    project.write(name, FILES[name])
    done = run(project, name, MAPPING)
    assert (f"2 cases from {name}, judging question, answer" in done.stdout, done.stderr) == (True, "")
    assert exported(project) == EXPECTED


@pytest.mark.parametrize("name", ["c.jsonl", "document.json", "c.yaml", "c.csv"])
def test_and_stdin(project, name):
    assert "from stdin" in run(project, "-", MAPPING, stdin=FILES[name].decode()).stdout
    assert exported(project) == EXPECTED


def test_and_records_in_python_and_in_the_settings(project):
    columns = {"id": "key", "input.Q": "question", "input.A": "answer", "urgent": "gold"}
    project.python(f"import verdict; verdict.run('v1.yaml', {ROWS!r}, columns={columns!r})")
    assert exported(project) == EXPECTED
    project.write("c.json", json.dumps({"train": ROWS[:1], "data": {"test": ROWS}}))
    project.write(
        "verdict.yaml", json.dumps({"datasets": {"c.json": {"columns": columns, "records": "data.test"}}})
    )
    run(project, "c.json")
    assert exported(project) == EXPECTED


@pytest.mark.parametrize("name", ["c.jsonl", "c.csv", "c.parquet"])
def test_material_that_would_go_unjudged_is_refused_and_both_ways_out_work(project, judge, name):
    project.write(name, FILES[name])
    flags = "--column input=question --column urgent=gold"
    hint = run(project, name, flags, code=2).stderr.partition("hint: To judge it: ")[2]
    assert judge.requests == 0
    judge.set(keep=True)
    include, ignore = hint.strip(".\n").split(". To set it aside: ")
    assert "judging question ·" in run(project, name, f"{flags} {ignore} --limit 2").stdout
    assert "Here" not in str(sent(judge))
    for export in ("out.csv", "out.jsonl"):
        project.run("runs", "export", "latest", "--to", export)
        before = exported(project)[0]
        assert run(project, export).stderr == ""
        assert exported(project)[0] == before
    run(project, name, f"{flags} {include}")
    assert "Here" in str(sent(judge))


@pytest.mark.parametrize(
    ("field", "is_refused"),
    [
        *((each, True) for each in ("Response", "output_1", "modelAnswer", "retrieved contexts", "messages")),
        *((each, False) for each in ("response_time", "has_answer", "answer_id", "note")),
    ],
)
def test_what_looks_like_material(project, field, is_refused):
    project.write("c.jsonl", [{"input": "A question", field: "Text"}])
    run(project, "c.jsonl", code=2 * is_refused)


def test_any_other_long_field_draws_a_warning(project):
    project.write(
        "c.jsonl", [{"input": "Why?", "essay": "Because of this", "note": "A longer note", "by": "x"}]
    )
    assert run(project, "c.jsonl").stderr.startswith("The field `essay` holds more text than the input")
    assert run(project, "c.jsonl", "--column ignore=essay --column ignore=by").stderr == ""


def test_dotted_paths_and_what_lies_beside_them(project):
    record = {
        "inputs": {"ask": "Hi", "context": "Far"},
        "turns": [{"say": "One"}, {"say": "Two"}],
        "split": "test",
    }
    project.write("c.jsonl", [record])
    flags = "--column input=inputs.ask --column input.last=turns.-1.say --column ignore=split"
    assert "`inputs.context` looks like material" in run(project, "c.jsonl", flags, code=2).stderr
    run(project, "c.jsonl", f"{flags} --column ignore=inputs.context")
    assert [each["text"] for each in exported(project)[0]["inputs"]] == ["Hi", "Two"]


@pytest.mark.parametrize(
    ("content", "flags", "words"),
    [
        (LINES, MAPPING.replace("=gold", "=glod"), "no case has a field `glod`. Did you mean `gold`?"),
        (
            LINES,
            MAPPING.replace("=answer", "=answer.text"),
            "c.json:1: the case has nothing at `answer.text`",
        ),
        (
            LINES + '{"question": "Who?", "answer": null}',
            MAPPING,
            "c.json:3: the case has nothing at `answer`",
        ),
        (
            '{"instruction": "Sum", "input": "1 2"}',
            "--column input=instruction",
            "`input` looks like material",
        ),
        ('{"a": [{"input": "x"}], "b": [{"input": "y"}]}', "", "several lists of objects: `a`, `b`"),
        ('{"a": [{"input": "x"}]}', "--records b", "no list at `b`"),
        ('{\n"a": [\n{"input": "x"},\n{"input": " "}]}', "", "c.json:4: the input is empty"),
        ('{\n"a": [\n{"input": "x"}\n{"input": "y"}]}', "", "c.json:4: not valid JSON"),
    ],
)
def test_faults_name_their_place(project, judge, content, flags, words):
    project.write("c.json", content)
    assert words in run(project, "c.json", flags, code=2).stderr
    assert judge.requests == 0


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("c.jsonl.gz", FILES["c.jsonl.gz"][:-9], "not a whole gzip file"),
        ("c.gz", FILES["c.jsonl.gz"], "cases are not read from such files"),
        ("c.parquet", b"PAR1 no more", "not a Parquet file"),
        ("c.parquet", as_parquet([{"input": "a", "image": {"bytes": b"x"}}]), "`image` holds bytes"),
    ],
    ids=range(4),
)
def test_broken_files(project, name, content, words):
    project.write(name, content)
    assert words in run(project, name, code=2).stderr


def test_a_parquet_files_nulls_are_absent_labels(project):
    project.write(
        "c.parquet",
        as_parquet([{"input": t, "urgent": v} for t, v in (("a", 1.0), ("b", float("nan")), ("c", None))]),
    )
    assert project.json("run", "-r", "v1.yaml", "-d", "c.parquet")["agreement"]["urgent"]["of"] == 1


@pytest.mark.parametrize("name", ["c.jsonl", "c.csv"])
def test_a_criterions_inputs_and_its_id_name_fields(project, judge, name):
    project.write("v1.yaml", RUBRIC + "    inputs: [question, answer]\n")
    project.write(name, FILES[name].replace(b"gold", b"Urgent"))
    assert project.json("run", "-r", "v1.yaml", "-d", name)["agreement"]["urgent"] == {"agreed": 1, "of": 2}
    assert [each["label"] for each in exported(project)[0]["inputs"]] == ["question", "answer"]


def test_the_order_of_those_fields_changes_nothing(project):
    project.write("v1.yaml", RUBRIC + "    inputs: [answer, question, context]\n")
    record = {"answer": "A", "context": "C", "question": "Q"}
    project.write("c.jsonl", [record, dict(reversed(record.items()))])
    run(project, "c.jsonl")
    assert [[each["text"] for each in case["inputs"]] for case in exported(project)] == [["Q", "C", "A"]] * 2


def test_a_criterion_may_select_an_objects_keys_and_the_case_keeps_its_id(project, judge):
    project.write("c.jsonl", [{"input": {"ask": "Hi", "Reply": "Hello", "secret": "Hidden"}}])
    run(project, "c.jsonl")
    (whole,) = exported(project)
    project.write("v1.yaml", RUBRIC + "    inputs: [reply]\n")
    judge.set(keep=True)
    run(project, "c.jsonl")
    assert (sent(judge), exported(project)) == (["Hello"], [whole])


def test_a_template_in_a_rubric_is_refused_if_the_cases_have_its_field(project):
    project.write("v1.yaml", RUBRIC.replace("Is it urgent?", "'Is {{ topic }} urgent?'"))
    run(project, "cases.jsonl")
    project.write("c.jsonl", [{"input": "Hello", "Topic": "tax"}])
    assert "inputs: [topic]" in run(project, "c.jsonl", code=2).stderr


def test_corrected_labels_may_be_in_either_form(project):
    project.write("c.jsonl", FILES["c.jsonl"])
    project.write("own.jsonl", [ROWS[1] | {"gold": "yes"}])
    project.write("ours.jsonl", [EXPECTED[1] | {"expected": {"urgent": "yes"}}])
    first = json.loads(run(project, "c.jsonl", f"{MAPPING} --json").stdout)["run_id"]
    for labels in ("own.jsonl", "ours.jsonl"):
        assert (
            project.json("rescore", first, "-d", labels, *MAPPING.split())["agreement"]["urgent"]["agreed"]
            == 2
        )


@pytest.mark.parametrize("export", ["out.jsonl", "out.csv"])
def test_an_export_with_an_empty_input_among_others_reads_back(project, export):
    project.write("c.jsonl", FILES["c.jsonl"])
    run(project, "c.jsonl", MAPPING)
    project.run("runs", "export", "latest", "--to", export)
    run(project, export)
    assert exported(project) == EXPECTED


def test_an_agent_gets_no_field_that_was_not_named_for_it(folder, judge):
    cases = write_model_challenge(folder)
    folder.write("cases.jsonl", [each | {"answer": "Peek"} for each in cases])
    judge.set(keep=True)
    folder.run(*SKILL_DIFF)
    assert "Peek" not in str(judge.stats["exchanges"])
    folder.write("cases.jsonl", [each | {"context": "Policy"} for each in cases])
    assert "`context` looks like material" in folder.run(*SKILL_DIFF, code=2).stderr


def test_the_yardstick_reads_the_bases_fields_the_same_way(project, github):
    rubric = RUBRIC + "    inputs: [question, answer]\n"
    rows = [
        {"id": each, "question": each, "answer": f"[[urgent:0.9]] {more}", "urgent": "yes"}
        for each, more in (("kept", ""), ("lost", "[[urgent@polite:0.1]]"))
    ]
    project.write("v1.yaml", rubric)
    project.write("cases.jsonl", rows)
    base = project.commit()
    project.write("v1.yaml", rubric.replace("urgent?", "urgent, however polite?"))
    project.write("cases.jsonl", rows[:1])
    assert run_action(project, github, base, code=1).outputs["regressed"] == "1"


@given(
    st.recursive(
        st.integers(),
        lambda inner: (
            st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from("abc"), inner, max_size=3)
        ),
    ),
    st.lists(st.sampled_from(["a", "b", "C", "0", "-1", "9", "", "²"]), min_size=1, max_size=4),
)
def test_a_path_finds_a_value_that_is_there_or_nothing(value, steps):
    if place := locate({"a": value}, ".".join(["a", *steps])):
        assert len(place) == len(steps) + 1
        assert locate({"a": value}, dotted(place)) == place
        value_at({"a": value}, place)


@pytest.mark.parametrize(
    ("record", "flags"),
    [
        ({"resp": {"text": "A", "gold": "yes"}}, "--column input=resp --column urgent=resp.gold"),
        ({"input": {"text": "A", "urgent": "yes"}}, "--column urgent=input.urgent"),
        ({"input": {"text": "A", "reference": "GOLD"}, "urgent": "yes"}, "--column ignore=input.reference"),
    ],
)
def test_a_label_or_an_ignored_field_inside_an_input_never_reaches_the_judge(project, judge, record, flags):
    project.write("c.jsonl", [record])
    judge.set(keep=True)
    assert run(project, "c.jsonl", flags).stderr == ""
    assert (sent(judge), exported(project)[0]["expected"]) == ([{"text": "A"}], {"urgent": "yes"})


@pytest.mark.parametrize(
    ("name", "content", "flags", "code", "words"),
    [
        ("c.csv", "in.question,out.answer\nWhy?,So", "--column input=in.question", 2, "`out.answer` looks"),
        ("c.jsonl", [{"input": "Why?", "data": {"response": "So"}}], "", 2, "`data.response` looks"),
        ("c.jsonl", [{"input": {"q": "Why?", "a": "So"}}], "--column input.a=input.a", 2, "`input.q` looks"),
        ("c.jsonl", [{"c": ["So", "Far longer"]}], "--column input=c.0", 0, "`c.1` holds more text"),
        ("c.csv", "input,,urgent\nWhy?,A much longer answer,yes", "", 0, "Column 2 has no header"),
        ("c.jsonl", [{"input": {"urgent": "yes"}}], "", 0, "--column urgent=input.urgent"),
        ("c.jsonl", [{"input": "a", "urgent": True, "expected": {"urgent": "no"}}], "", 2, "disagree"),
        ("c.json", '{"private": true, "cases": [{"input": "a"}]}', "", 2, "Mark each case"),
        ("c.json", '{"test": [{"input": "a"}], "train": [{"input": "b"}, null]}', "", 2, "several lists"),
        (
            "c.jsonl",
            [{"q": "Secret", "private": True}],
            "--column input=q --column split=q",
            2,
            "something else",
        ),
    ],
)
def test_nothing_is_passed_over_in_silence(project, name, content, flags, code, words):
    project.write(name, content)
    assert words in run(project, name, flags, code=code).stderr


def test_an_input_that_no_criterion_sees_is_not_called_judged(project):
    project.write("v1.yaml", RUBRIC + "    inputs: [answer]\n")
    project.write("c.jsonl", [{"answer": "A", "context": "C"}])
    done = run(project, "c.jsonl", "--column input.context=context")
    assert ("judging answer ·" in done.stdout, "No criterion sees the field `context`" in done.stderr) == (
        True,
        True,
    )


@pytest.mark.parametrize("export", ["out.jsonl", "out.csv"])
def test_an_export_brings_back_no_label_that_the_run_did_not_have(project, export):
    project.write("c.jsonl", [{"Input": "Hello", "urgent": "yes", "fixed": None, "passed": "yes"}])
    run(project, "c.jsonl", "--column urgent=fixed")
    project.run("runs", "export", "latest", "--to", export)
    run(project, export)
    assert not {"expected", "human"} & exported(project)[0].keys()


def test_a_parquet_files_nanoseconds_are_no_obstacle(project):
    times = pa.array([1], pa.timestamp("ns"))
    parquet.write_table(pa.table({"input": ["Hello"], "at": times}), project / "c.parquet")
    run(project, "c.parquet")
    assert exported(project)[0]["at"].endswith(".000000001")
