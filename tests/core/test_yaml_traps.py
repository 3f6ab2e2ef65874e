import pytest

from tests.support import RUBRIC, RUN
from verdict.core.errors import InvalidFile
from verdict.rubrics.versions import parse_rubric

SKILL = "---\nname: triage\ndescription: Finds order #4411 and the like\n---\nBe brief.\n"


@pytest.mark.parametrize(
    ("criterion", "message"),
    [
        ("id: a\n    name: Is order #4411 late?", "r.yaml:3: criteria[0].name: the text is cut at its `#`"),
        ("id: a\n    name: #1 priority", "cut at its `#`"),
        ("id: a\n    name: Is it late,\n      like order  #4411?", "cut at its `#`"),
        ("id: a\n    choices:\n      x: Problem #1\n      y: Other", "r.yaml:4: criteria[0].choices.x"),
        ("id: a\n    choices: { billing: Charges, refunds and invoices }", "r.yaml:3: inside { }, a comma"),
        ("id: a\n    choices: {billing: Charges, other}", "Put the text in quotes"),
        ("{id: a, name: Late, or lost}", "Put the text in quotes"),
        ("id: a\nmetadata:\n  ticket: See #12", "r.yaml:4: the text is cut"),
    ],
)
def test_text_that_yaml_would_cut_is_refused(criterion, message):
    with pytest.raises(InvalidFile) as refusal:
        parse_rubric(f"criteria:\n  - {criterion}\n", "r.yaml", is_working=True)
    assert message in str(refusal.value)
    assert len(refusal.value.problems) == 1


def test_comments_and_keys_without_values_still_read():
    text = """\
#No space here
version: 2 #second
criteria: #all of them
  - id: a #first
    name: Is it late? # A comment
    #threshold: 1
    description: "Order #4411" #quoted
    weight: 2 #heavy
    judge:
      type: llm #chat
      model: m-1 #cheap
    choices: { x, y, z: Last }
  - { id: b, name: C# or F#, choices: { x: ~, y, z: "Text", w, v: Text, u: } }
"""
    first, second = parse_rubric(text, "r.yaml", is_working=True).criteria
    assert (first.name, first.description, second.name) == ("Is it late?", "Order #4411", "C# or F#")
    assert list(second.choices) == list("xyzwvu")


@pytest.mark.parametrize(
    ("case", "message"),
    [
        ("input: Order #4411 was charged twice", "c.yaml:2: the text is cut"),
        ("input: 2 #items are missing", "c.yaml:2: the text is cut"),
        ("input:\n    subject: Order #4411", "c.yaml:3: the text is cut"),
        ("input: Please refund my order\n    #4411 as it never came", "c.yaml:2: the text is cut"),
        ("input: Order # 4411 is late", "c.yaml:2: the text is cut"),
        ("input: One\x85    two", "c.yaml:2: the text holds an invisible line break"),
        ("{input: Hello, my parcel is lost}", "c.yaml:2: inside { }, a comma"),
    ],
)
@pytest.mark.parametrize("start", ["", "\ufeff"])
def test_so_is_a_case(project, judge, case, message, start):
    project.write("c.yaml", f"{start}- input: Café 📦 # fine\r\n- {case}\r\n".encode())
    assert message in project.run("run", "-r", "v1.yaml", "-d", "c.yaml", code=2).stderr
    assert judge.requests == 0


def test_a_phone_number_in_a_json_input_stays_text(project):
    project.write("c.yaml", "- input: {phone: +4412345, zip: 01234, change: +5}")
    project.run("run", "-r", "v1.yaml", "-d", "c.yaml")
    assert '{"phone":"+4412345","zip":"01234","change":5}' in project.run("runs", "export", "latest").stdout


def test_what_was_committed_keeps_its_id(project):
    whole = project.json("version", "show", "v1.yaml")["version_id"]
    project.write("v1.yaml", RUBRIC.replace("urgent?", "urgent? #1 matters"))
    project.write("skill/SKILL.md", SKILL)
    project.commit()
    project.run(*RUN, code=2)
    assert (
        "SKILL.md:3: description: the text is cut" in project.run("version", "show", "skill", code=2).stderr
    )
    assert project.json("version", "show", "git:main:v1.yaml")["version_id"] == whole
    assert project.json("version", "show", "git:main:skill")["files"] == ["SKILL.md"]
