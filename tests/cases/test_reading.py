import csv
import io
import json
from contextlib import suppress

import openpyxl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from inline_snapshot import snapshot

from verdict.cases.checking import CaseChecker
from verdict.cases.dataset import Selection
from verdict.cases.reading import FileOptions, read_cases
from verdict.core.errors import InputError, InvalidFile
from verdict.rubrics.plan import Plan
from verdict.rubrics.versions import parse_rubric

RUBRIC = """
criteria:
  - { id: team, choices: { billing: ~, None: ~, N/A: ~, 007: ~ } }
  - { id: wants_human, scale: { type: binary, labels: [bot, person] } }
  - { id: tone }
inputSchema: { type: object, required: [subject] }
"""
PLAN = Plan(parse_rubric(RUBRIC, "r.yaml"))
ROWS = [
    ["0042", "Hello; you, there", "None"],
    ["42", 'Line one\n"two"\nthree é😀', "007"],
    ["NA", "Plain", ""],
]


@pytest.fixture
def read(tmp_path):
    def read(name, content=None, selection=None, **options):
        if content is not None:
            (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_cases(
            tmp_path / name, CaseChecker([PLAN]), tmp_path, FileOptions(**options), selection or Selection()
        )

    return read


@pytest.fixture
def faults(read, tmp_path):
    def faults(*arguments, **options):
        with pytest.raises(InvalidFile) as caught:
            read(*arguments, **options)
        return str(caught.value).replace(f"{tmp_path}/", "")

    return faults


def table(rows, separator=","):
    out = io.StringIO()
    csv.writer(out, delimiter=separator, lineterminator="\n").writerows(rows)
    return out.getvalue()


def records():
    return [{"id": name, "input": text, "expected": {"team": team}} for name, text, team in ROWS]


CLEAN = {
    "c.jsonl": "".join(json.dumps(record) + "\n\n" for record in records()),
    "c.json": json.dumps(records(), indent=2, ensure_ascii=False),
    "long.jsonl": "".join(
        json.dumps(
            {
                "name": n,
                "id": n,
                "inputs": [{"type": "text", "text": t}],
                "human": {"criteria": {"TEAM": team}},
            }
        )
        + "\n"
        for n, t, team in ROWS
    ),
    "c.yaml": "".join(
        f"- id: {n}\n  input: {json.dumps(t)}\n  expected:\n    team: {team}\n" for n, t, team in ROWS
    ),
    "c.csv": table([["id", "input", "team"], *ROWS]),
    "c.tsv": table([["id", "text", "expected.team"], *ROWS], "\t"),
    "tabs.CSV": table([["id", "text", "team"], *ROWS], "\t"),
    "messy.csv": "sep=;\nText;;\nCases, March;;\n;;\n"
    + table([[" ID", "Input ", "TEAM"], ROWS[0], [], ["", "", ""], *ROWS[1:]], ";"),
}


def essence(dataset):
    return [[case.id, case.inputs[0].text, case.expected.get("team", "")] for case in dataset]


@pytest.mark.parametrize("name", CLEAN)
@pytest.mark.parametrize(
    "saved", [lambda text: text, lambda text: "\ufeff" + text.replace("\n", "\r\n")], ids=["unix", "windows"]
)
def test_every_format_gives_the_same_cases(read, name, saved):
    dataset = read(name, saved(CLEAN[name]))
    assert essence(dataset) == ROWS
    assert dataset.inputs_digest == read("c.jsonl", CLEAN["c.jsonl"]).inputs_digest


def test_a_workbook(read, faults, tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    sheet = book.create_sheet("Cases")
    for row in [
        [],
        [None, "March"],
        [None, "id", "Text", "team", "Wants human"],
        [None, 7, "Hi", "007", True],
        [None, "x", 12, "nope", 0],
    ]:
        sheet.append(row)
    book.save(tmp_path / "c.xlsx")
    assert "c.xlsx:5: the label `nope`" in faults("c.xlsx")
    sheet["D5"] = None
    book.save(tmp_path / "c.xlsx")
    assert [(case.id, case.inputs[0].text, case.expected) for case in read("c.xlsx")] == [
        ("7", "Hi", {"team": "007", "wants_human": "true"}),
        ("x", "12", {"wants_human": "0"}),
    ]
    sheet.merge_cells("D4:D5")
    book.save(tmp_path / "c.xlsx")
    assert [case.expected["team"] for case in read("c.xlsx")] == ["007", "007"]
    book.copy_worksheet(sheet)
    book.save(tmp_path / "c.xlsx")
    assert "--sheet" in faults("c.xlsx")
    assert read("c.xlsx", sheet="cases").size == 2
    assert "not a readable workbook" in faults("c.xlsx", b"id,input")


def test_long_cells_and_large_arrays_are_kept_whole(read):
    text = "word, " * 40_000
    assert next(iter(read("c.csv", table([["input"], [text]])))).inputs[0].text == text
    many = [{"id": i, "input": text} for i in range(12)]
    assert [case.inputs[0].text for case in read("c.json", json.dumps(many))] == [text] * 12


def test_faults_come_together_with_their_lines(faults):
    lines = [
        '{"id": 7, "input": "a"}',
        '{"id": "7", "input": "b"}',
        '{"input": "  "}',
        '{"input": "c", "expected": {"team": "biling", "tone": 11}}',
        '{"input": "d", "expected": {"team": "None", "team": "billing"}}',
        '{"inputs": [{"type": "image", "path": "x.png"}]}',
        '{"input": {"body": "no subject"}}',
        '{"input": "e", "expected": {"tone": NaN}}',
        '{"input": "f", "Expected": {"tone": 1}}',
        '{"inputs": [{"type": "file", "path": "../outside.txt"}]}',
        '{"inputs": [{"type": "file", "path": ".git/config"}]}',
        '{"input": "\\ud83d"}',
        '{"input": "g", "split": "train"}',
        '{"input": "cut',
    ]
    assert faults("c.jsonl", "\n".join(lines)) == snapshot("""\
c.jsonl:2: the id `7` is also at line 1; give each case its own
c.jsonl:3: the input is empty; fill it in or remove the case
c.jsonl:4: the label `biling` is no answer to `team`. Did you mean `billing`?
c.jsonl:4: the label `11` is no answer to `tone`. Use one of: a number from 0 to 10.
c.jsonl:5: `team` is given twice; keep one
c.jsonl:6: inputs of type `image` are not supported; use text, json or file
c.jsonl:7: the JSON input breaks the rubric's inputSchema at its top level: "subject" is a required property
c.jsonl:8: `NaN` is not a JSON number; use null for a missing value
c.jsonl:9: write the key `Expected` as `expected`
c.jsonl:10: the file `../outside.txt` is outside the project; move it inside
c.jsonl:11: the file `.git/config` may hold credentials, and is not read
c.jsonl:12: a \\u escape is half of a character; remove or complete it
c.jsonl:13: `split` is `train`; use development or evaluation
c.jsonl:14: not valid JSON at column 11: Unterminated string starting at\
""")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("c.csv", 'input,team\n"a\nb",None\nc,d,None\n', "c.csv:4: the row has 3 cells and the header has 2"),
        ("c.csv", "input,team\nalone\n", "c.csv:2: the row has 1 cell and the header has 2"),
        ("c.csv", 'input,team\n"open,None\nb,None\n', "c.csv:2: a quote is not closed"),
        ("c.csv", "message,team\na,None\n", "--column input=HEADER"),
        ("c.csv", "input,team,Team\na,None,None\n", "columns 2 and 3"),
        ("c.csv", 'input,tone\na,"1,000"\n', "c.csv:2: the label `1,000`"),
        ("c.csv", "input\ncafé\n".encode("cp1252"), "--encoding cp1252"),
        ("c.csv", "input\n", "holds no cases"),
        ("c.csv", "", "the file is empty"),
        ("c.jsonl", "\n", "holds no cases"),
        ("c.json", '[{"input": "a"},\n{"input": "b"} {"input": "c"}]', "c.json:2: not valid JSON"),
        ("c.json", '[{"input": "a"}', "not valid JSON"),
        ("c.jsonl", '{"input": ' + "[" * 100_000, "nested more than 64"),
        ("c.jsonl", json.dumps({"input": "x" * (11 << 20)}), "limit of 10 MB"),
        ("c.jsonl", '{"input": ""}\n' * 50, "first 20"),
        ("c.yaml", "- input: a\n  input: b\n", "c.yaml:2: `input` is given twice"),
        ("c.csv", "id,message,channel\n1,Help,email\n2,Where,text\n3,Hi,phone\n", "no column is headed"),
        ("c.csv", "input,visiblity\na,private\n", "as `visibility`"),
        ("c.jsonl", '{"input": "a", "expectd": {"tone": 1}}', "as `expected`"),
        ("c.jsonl", '{"input": "a", "human": {"pased": true}}', "Did you mean `passed`"),
        ("c.pdf", "x", "Save it as"),
    ],
    ids=range(21),
)
def test_unreadable_files(faults, name, content, message):
    assert message in faults(name, content)


def test_columns_and_encoding_can_be_named(read, faults):
    content = "Message;Category;text;tone\ncafé;NONE ;other;7,5\n".encode("cp1252")
    (case,) = read("c.csv", content, columns={"input": "message", "team": "Category"}, encoding="cp1252")
    assert (case.inputs[0].text, case.expected, case.extra) == (
        "café",
        {"team": "NONE", "tone": "7,5"},
        {"text": "other"},
    )
    assert PLAN.items[2].measure.label("7,5") == 7.5
    with pytest.raises(InputError, match="Did you mean `team`"):
        read("c.csv", columns={"taem": "Category"}, encoding="cp1252")


def test_ids_come_from_inputs_so_inserting_a_row_renames_nothing(read):
    before = [case.id for case in read("c.csv", "input,team\na,None\nb,\na,billing\n")]
    dataset = read("c.csv", "input,team,teem\nnew,,\na,None,\nb,,\na,billing,\n")
    assert [case.id for case in dataset][1:] == before
    assert before[2] == f"{before[0]}-2"
    assert "conflicting labels at lines 3 and 5" in dataset.warnings[0]
    assert "`teem`" in dataset.warnings[1]


def test_selection_and_file_inputs(read, faults, tmp_path):
    (tmp_path / "note.txt").write_text("From a file")
    content = '{"inputs": [{"type": "file", "path": "note.txt"}], "split": "Evaluation", "tags": ["a"]}\n{"input": "b", "expected": {"taem": 1}}'
    dataset = read("c.jsonl", content, Selection("evaluation", ("A",)))
    assert [case.inputs[0].text for case in dataset] == ["From a file"]
    assert "`taem` match no criterion" in dataset.warnings[0]
    assert "none of its 2 cases matches" in faults("c.jsonl", None, Selection(tags=("z",)))


cells = st.text(st.characters(codec="utf-8", exclude_characters="\r\ufeff"), min_size=1).filter(
    lambda t: t.strip() == t
)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(cells, min_size=1, max_size=4), st.sampled_from(",;\t"))
def test_any_text_survives_a_table(read, texts, separator):
    content = table([["id", "input"], *enumerate(texts)], separator)
    assert [case.inputs[0].text for case in read("c.csv", content)] == texts


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(
        st.sampled_from(
            [
                *',;"\n\t[]{}:- ',
                "input",
                '"input"',
                "id",
                "expected",
                "human",
                "human.passed",
                "tags",
                "team",
                "1",
                "\0",
            ]
        ),
        max_size=20,
    ),
    st.sampled_from(["c.csv", "c.json", "c.jsonl", "c.yaml"]),
)
def test_no_file_crashes_a_reader(read, pieces, name):
    with suppress(InputError):
        assert read(name, "".join(pieces)).size


def workbook(path, *rows, formats=None, hidden=()):
    book = openpyxl.Workbook()
    for row in [["id", "input", "tone", "spare"], *rows]:
        book.active.append(row)
    for cell, code in (formats or {}).items():
        book.active[cell].number_format = code
    for line in hidden:
        book.active.row_dimensions[line].hidden = True
    book.save(path)


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (["a", "Hi", "#REF!"], "c.xlsx:2: the cell under `tone` shows #REF!"),
        (["a", "Hi", "=1+1"], "c.xlsx:2: the cell under `tone` is a formula with no stored value"),
        ([123456789012345678, "Hi", 1], "the cell under `id` is a number of over 15 digits"),
    ],
)
def test_a_cell_without_a_sure_value_is_refused_where_it_is_used(read, faults, tmp_path, row, message):
    workbook(tmp_path / "c.xlsx", row)
    assert message in faults("c.xlsx")
    workbook(tmp_path / "c.xlsx", ["a", "Hi", 1, "#N/A"], ["b", "Ho", 2, "=1+1"])
    assert [case.extra for case in read("c.xlsx")] == [None, None]


@pytest.mark.parametrize(
    ("number", "code", "text"),
    [
        (7, "000", "007"),
        (0.15, "0%", "15%"),
        (0.0725, "0%", "7.25%"),
        (-1.5, "0.00", "-1.50"),
        (3.456, "0.0", "3.456"),
        (5550100, r"000\-0000", "555-0100"),
        (12345, '"T-"000', "T-12345"),
        (100, "General", "100"),
    ],
)
def test_a_number_reads_as_it_is_shown(read, tmp_path, number, code, text):
    workbook(tmp_path / "c.xlsx", [number, number], formats={"A2": code, "B2": code})
    assert [(case.id, case.inputs[0].text) for case in read("c.xlsx")] == [(text, text)]


def test_hidden_rows_and_other_formats_are_named(read, tmp_path):
    workbook(tmp_path / "c.xlsx", ["a", 1200], ["b", "Hi"], formats={"B2": "$#,##0"}, hidden=[3])
    dataset = read("c.xlsx")
    assert dataset.size == 2
    assert "1 hidden row read too (3)" in dataset.warnings[0]
    assert "c.xlsx:2: 1200 is read without its format, `$#,##0`" in dataset.warnings[1]


@pytest.mark.parametrize(("top", "value"), [(1, 0.15), (100, 15), (10, None)])
def test_a_percentage_is_a_label_only_where_it_can_mean_one_thing(top, value):
    plan = Plan(parse_rubric(f"criteria: [{{id: q, scale: {{type: numeric, max: {top}}}}}]", "r.yaml"))
    assert plan.items[0].measure.label("15%") == value


def test_in_a_tsv_file_that_was_written_without_quoting_quotes_are_text(read):
    texts = ['"Great service"', 'She said "hi"', '"Hello" she said']
    cases = read("c.tsv", "input\tteam\n" + "".join(f"{text}\tbilling\n" for text in texts))
    assert [case.inputs[0].text for case in cases] == texts


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("c.csv", "my card,billing,private"),
        ("c.csv", '{"input": "my card", "private": true}'),
        ("c.yaml", "- input: *card\n  private: true"),
        ("c.yaml", "- input: !card x\n  private: true"),
    ],
)
def test_a_file_that_cannot_be_read_does_not_show_a_private_case(faults, name, content):
    assert "card" not in faults(name, content)


def test_stray_quotes_do_not_join_the_rows_of_a_tsv_file(read, faults):
    rows = 'id\tinput\tteam\na\t"Broken\tbilling\nb\tLate\tNone\nc\tMy screen is 27"\t007\nd\tHi\tNone\n'
    assert "c.tsv:2: a cell starts with a quote that ends at line 4" in faults("c.tsv", rows)
    (case,) = read("c.tsv", 'id\tinput\tteam\na\t"def f():\n\treturn 1"\tbilling\n')
    assert case.inputs[0].text == "def f():\n\treturn 1"


def test_leading_spaces_are_text_unless_the_header_has_them(read):
    assert [case.inputs[0].text for case in read("c.csv", "id,input\na,    return 1\n")] == ["    return 1"]
    for header in ("id, input", '"id", "input"'):
        assert [case.inputs[0].text for case in read("c.csv", f'{header}\na, "Hi, you"\n')] == ["Hi, you"]
