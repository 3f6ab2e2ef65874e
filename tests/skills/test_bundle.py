import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st
from inline_snapshot import snapshot

from verdict.core.errors import InputError
from verdict.skills.bundle import freeze_skill, load_skill, thaw_skill, write_files

MAIN = "---\nname: triage\ndescription: Labels requests.\nlicense: MIT\n---\nBe brief.\n"
FILES = {
    "SKILL.md": MAIN,
    "references/café.md": "Notes\n",
    "scripts/go": "#!/bin/sh\n",
    "logo.png": b"\x89\r\n\0",
    "evals/evals.json": "ANSWERS",
}


def test_the_id_is_the_same_on_any_system(folder):
    for name, content in FILES.items():
        folder.write(f"unix/{name}", content)
        saved = (
            content
            if isinstance(content, bytes)
            else b"\xef\xbb\xbf" + content.replace("\n", "\r\n").encode()
        )
        folder.write(f"other/{name.replace('é', 'e' + chr(0x301))}", saved)
    for litter in (".DS_Store", "scripts/__pycache__/go.pyc", ".git/HEAD"):
        folder.write(f"other/{litter}", "litter")
    skill = load_skill(folder / "unix")
    write_files(thaw_skill(skill.document).files, folder / "pulled")
    assert (
        skill.id
        == load_skill(folder / "other").id
        == load_skill(folder / "pulled").id
        == snapshot("sv_1db0eb3cb90491972dac07091ccb4d69")
    )
    assert skill.executables == {"logo.png": "binary", "scripts/go": "script"}
    assert skill.instructions == f'{MAIN}\n\n<reference path="references/café.md">\nNotes\n\n</reference>'
    (folder / "unix/link").symlink_to("SKILL.md")
    assert "links" in folder.run("version", "freeze", "unix", code=2).stderr


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Be brief.", "s/SKILL.md:1: the front matter is missing"),
        ("---\nname: a\n", "s/SKILL.md:1: the front matter is missing"),
        ("---\ndescription: x\nname: Two--Words\n---", "s/SKILL.md:3: name"),
        ("---\nname: a\n---", "`description` is missing"),
        ("---\nname: a\ndescription: Use when: asked\n---", "s/SKILL.md:3"),
        (f"---\nname: a\ndescription: {'x' * 1025}\n---", "at most 1,024"),
    ],
    ids=range(6),
)
def test_a_broken_skill_md_is_an_error_with_its_line(text, message):
    with pytest.raises(InputError, match=message):
        freeze_skill([("SKILL.md", text.encode())], "s")


def with_paths(*paths):
    return json.dumps({"files": {"SKILL.md": {"text": MAIN}} | {path: {"text": ""} for path in paths}})


@pytest.mark.parametrize(
    "paths",
    [
        ["../x"],
        ["/etc/x"],
        ["a/../../x"],
        ["a\\..\\x"],
        ["C:x"],
        ["a//b"],
        [".git/hooks/x"],
        ["skill.md"],
        ["a", "a/b"],
        ["A/x", "a/y"],
        ["a\nb"],
        [f"f{i}" for i in range(2000)],
    ],
    ids=range(12),
)
def test_a_bundle_cannot_write_outside_its_folder_or_over_itself(paths):
    with pytest.raises(InputError):
        thaw_skill(with_paths(*paths))


@given(st.lists(st.text("aA./\\: ~\0", max_size=6), max_size=3))
def test_any_bundle_that_is_accepted_survives_a_round_trip(tmp_path_factory, paths):
    with suppress(InputError):
        skill, parent = thaw_skill(with_paths(*paths)), tmp_path_factory.mktemp("bundle")
        write_files(skill.files, parent / "skill")
        assert ([each.name for each in parent.iterdir()], load_skill(parent / "skill").id) == (
            ["skill"],
            skill.id,
        )


def test_freeze_fork_and_verify(triage):
    parent = triage.json("version", "freeze", "skills/triage/")["version_id"]
    triage.run("fork", parent, "--to", "skills/next")
    triage.edit("skills/next/SKILL.md", "- low: anything else.", "- low: the rest.")
    triage.run("version", "verify", code=1)
    frozen = triage.json("version", "freeze", "skills/next/SKILL.md")
    assert (frozen["parent_id"], frozen["changes"]) == (
        parent,
        snapshot(
            [
                {
                    "path": "SKILL.md:25",
                    "part": "wording",
                    "before": "- low: anything else.",
                    "after": "- low: the rest.",
                }
            ]
        ),
    )
    triage.run("version", "verify")
