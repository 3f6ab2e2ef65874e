"""The docs' examples. In a `console` block each `$` line must succeed, and print the lines that follow it."""

import re
import shutil

import pytest

from tests.support import ROOT, masked

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
NEED_A_SERVER = {"python.md", "server.md", "hosted-skills.md"}


def examples(page):
    return re.findall(r"^```(\w+)\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)


def run_examples(page, folder):
    if "skills" in page.name:
        shutil.copytree(ROOT / "examples/support-triage", folder.path, dirs_exist_ok=True)
    else:
        folder.run("init")
    for language, block in examples(page):
        if language == "python":
            folder.python(block)
        elif language == "console":
            for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block, re.MULTILINE):
                printed = masked(folder.run("-c", command, program="bash").stdout).splitlines()
                assert [line for line in shown.splitlines() if line not in printed and line != "…"] == []
        elif named := re.match(r"# (\S+\.\w+)\n", block):
            folder.write(named[1], block)


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if "```console" in page.read_text() and page.name not in NEED_A_SERVER],
    ids=lambda page: page.name,
)
def test_examples(page, folder):
    run_examples(page, folder)


@pytest.mark.parametrize("name", sorted(NEED_A_SERVER))
@pytest.mark.parametrize("database_kind", ["sqlite"], indirect=True)
def test_examples_with_a_server(name, folder, api):
    folder.environment |= {"VERDICT_HUB_URL": api.url, "VERDICT_HUB_KEY": api.key}
    api("POST /projects", {"name": "support-bot"})
    api("POST /projects/support-bot/environments", {"name": "prod"})
    run_examples(ROOT / "docs" / name, folder)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_source_paths_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            assert anchor in [
                re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-")
                for title in re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            ]
    for path in re.findall(r"`([a-z_/]+/\w+\.py)`", page.read_text()):
        assert (ROOT / "src/verdict" / path).exists() or (ROOT / path).exists()
