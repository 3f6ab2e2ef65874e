import json
import re

import pytest

from tests.support import DIFF, RUN

CASES = [
    {
        "id": "plain",
        "input": "Café 📦\n  two lines",
        "expected": {"urgent": "yes", "other": "x"},
        "note": "Ask",
    },
    {"id": "json", "input": {"subject": "Late", "n": 1}, "tags": ["a", "b"], "human": {"passed": True}},
    {"id": "=id", "input": "=1+1", "tags": ["x, y"], "split": "evaluation", "visibility": "private"},
    {
        "id": "quoted",
        "input": "'=1+1",
        "answer": "-5",
        "urgent": "very",
        "ignoredFields": ["answer", "urgent"],
    },
    {
        "id": "several",
        "inputs": [{"type": "text", "text": "Q\r\n\u001b", "label": "q"}, {"type": "json", "data": [1]}],
    },
]


def exported(project):
    lines = project.run("runs", "export", "latest").stdout.splitlines()
    return [{key: value for key, value in json.loads(line).items() if key != "result"} for line in lines]


@pytest.mark.parametrize("name", ["out.csv", "out.jsonl"])
def test_an_export_reads_back_as_the_same_cases_in_any_locale(project, name):
    project.write("cases.jsonl", CASES)
    project.run(*RUN)
    command = f"verdict runs export latest --format {name[4:]} > {name}"
    project.run("-c", command, program="bash", env={"PYTHONIOENCODING": "cp1252"})
    assert project.json("run", "-r", "v1.yaml", "-d", name)["judge_calls"] == 1
    assert exported(project) == CASES


def test_a_result_of_the_users_own_is_kept_and_a_format_that_is_not_written_is_refused(project):
    project.write("cases.jsonl", [{"id": "a", "input": "Hello", "result": "refunded"}])
    project.run(*RUN)
    assert exported(project) == [{"id": "a", "input": "Hello", "result (own)": "refunded"}]
    assert "o.csv" in project.run("runs", "export", "latest", "--to", "o.xlsx", code=2).stderr


def test_no_output_is_written_over_what_a_user_wrote(project, judge):
    project.write("skill/page.html", "<html>An asset</html>")
    project.write("pytest.xml", '<?xml version="1.0"?><testsuites name="pytest tests"/>')
    project.run(*RUN)
    judge.set()
    before = {path: path.read_bytes() for path in project.path.glob("[!.]*") if path.is_file()}
    for name in ("cases.jsonl", "v2.yaml", "skill/page.html", "pytest.xml", "verdict.lock"):
        for command in (("runs", "export", "latest", "--to"), (*DIFF, "--junit"), (*DIFF, "--html")):
            assert re.search(
                "would be overwritten|JSON Lines or CSV", project.run(*command, name, code=2).stderr
            )
    assert judge.requests == 0
    assert before == {path: path.read_bytes() for path in before}


def test_an_earlier_output_is_replaced_until_it_becomes_a_case_file(project):
    export = ("runs", "export", "latest", "--to")
    for _ in range(2):
        project.run(*DIFF, "--junit", "diff.xml", "--html", "diff.html")
        project.run(*export, "edited.csv")
    project.edit("edited.csv", "steady", "corrected")
    project.run(*export, "edited.csv", code=2)
    project.run(*export, "judged.jsonl")
    project.run("run", "-r", "v1.yaml", "-d", "judged.jsonl")
    project.run("runs", "delete", "latest")
    assert "case file of a run" in project.run(*export, "judged.jsonl", code=2).stderr
