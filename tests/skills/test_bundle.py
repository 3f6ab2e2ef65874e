import json
import shutil
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st
from inline_snapshot import snapshot

from verdict.core.errors import InputError
from verdict.skills.bundle import decode_skill, freeze_skill, write_files
from verdict.skills.folders import read_folder
from verdict.wire.credentials import require_shareable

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
    skill = read_folder(folder / "unix")[0]
    write_files(decode_skill(skill.document).copies(), folder / "pulled")
    assert (
        skill.id
        == read_folder(folder / "other")[0].id
        == read_folder(folder / "pulled")[0].id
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
        decode_skill(with_paths(*paths))


@given(st.lists(st.text("aA./\\: ~\0", max_size=6), max_size=3))
def test_any_bundle_that_is_accepted_survives_a_round_trip(tmp_path_factory, paths):
    with suppress(InputError):
        skill, parent = decode_skill(with_paths(*paths)), tmp_path_factory.mktemp("bundle")
        write_files(skill.copies(), parent / "skill")
        assert ([each.name for each in parent.iterdir()], read_folder(parent / "skill")[0].id) == (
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


def test_ignored_files_and_secrets_are_left_out_and_named(folder):
    folder.write("skill/SKILL.md", "---\nname: a\ndescription: b\n---\n")
    for name in (
        ".env",
        "scripts/.env.local",
        ".env.example",
        "notes.txt",
        "node_modules/x/i.js",
        "kept.log",
    ):
        folder.write(f"skill/{name}", "PASSWORD=hunter2")
    (folder / "skill/node_modules/link").symlink_to("x")
    folder.write(".gitignore", "notes.txt\nnode_modules/\n*.log\n.env\n")
    folder.git("init")
    folder.write("skill/new/notes.txt", "")
    folder.write("skill/new/empty.md", "")
    assert "new/notes.txt" not in folder.json("version", "show", "skill")["files"]
    shutil.rmtree(folder / "skill/new")
    folder.git("add", "--force", "skill/kept.log")
    said = folder.run("version", "freeze", "skill").stderr
    assert ".env, node_modules, notes.txt, scripts/.env.local" in said
    frozen = folder.json("version", "show", "skill")
    assert frozen["files"] == [".env.example", "SKILL.md", "kept.log"]

    folder.commit()
    assert folder.json("version", "show", "git:main:skill") == frozen
    folder.git("clean", "-dfX")
    folder.run("version", "verify")


def test_so_are_they_in_a_repository_inside_the_skill(folder):
    folder.write("skill/SKILL.md", "---\nname: a\ndescription: b\n---\n")
    folder.write(".gitignore", "*.pem")
    for name in (".gitignore", "token.txt", "keys/k.pem", "kept.md"):
        folder.write(f"skill/vendor/{name}", "token.txt")
    folder.git("init")
    folder.git("init", "skill/vendor")
    assert folder.json("version", "show", "skill")["files"] == [
        "SKILL.md",
        "vendor/.gitignore",
        "vendor/kept.md",
    ]


def test_a_skill_that_git_ignores_as_a_whole_keeps_its_files(folder):
    folder.write("skill/SKILL.md", "---\nname: a\ndescription: b\n---\n")
    for name in (".env", "notes.txt"):
        folder.write(f"skill/{name}", "text")
    folder.write(".gitignore", "skill/\n")
    folder.git("init")
    assert folder.json("version", "show", "skill")["files"] == ["SKILL.md", "notes.txt"]


def test_a_version_that_was_frozen_with_secrets_opens_and_is_not_shared():
    skill = freeze_skill([("SKILL.md", b"---\nname: a\ndescription: b\n---\n"), (".env", b"A=1")], "skill")
    assert decode_skill(skill.document).id == skill.id
    with pytest.raises(InputError, match="may hold secrets"):
        require_shareable(skill, "skill")
