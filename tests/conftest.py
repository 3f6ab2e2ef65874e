import gc
import json
import os
import shutil
from collections import Counter

import pytest
from hypothesis import settings

from tests.in_process import hurry
from tests.servers import NO_POSTGRES, POSTGRES, Server, new_database
from tests.stand_ins.github import CLIENT_ID, CLIENT_SECRET, stand_in_github
from tests.support import CASES, ROOT, RUBRIC, THOROUGH, Folder, clean_environment, stand_in_judge

settings.register_profile(
    "seeded", derandomize=True, max_examples=100 if THOROUGH else 40, deadline=None, database=None
)
settings.load_profile("seeded")

SLOW_DOCS = ("test_examples[skills.md]", "test_examples_with_a_server[sqlite-python.md]")
# A case's input is its right reply, which only the skill with the added rule gives when it is `high`.
TRIAGE_AGENT = """
case $(cat "$VERDICT_SKILL_DIR/SKILL.md") in
  *"more than 7 days"*) cat;;
  *Priority*) sed s/high/medium/;;
esac
"""


def pytest_xdist_auto_num_workers():
    """One more than there are cores, since many tests wait."""
    return (len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()) + 1


def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.name == "test_docs.py" and THOROUGH:
            item.add_marker(pytest.mark.installed)
        elif item.name in SLOW_DOCS:
            item.add_marker(pytest.mark.slow)
        is_slow = item.get_closest_marker("slow") or {"browser", "own_server"} & set(item.fixturenames)
        if is_slow and not THOROUGH:
            item.add_marker(pytest.mark.skip("need TEST_THOROUGH=1"))
    # As the command does: otherwise each collection walks every module that the tests import.
    gc.freeze()
    gc.set_threshold(50_000, 20, 100)


def pytest_terminal_summary(terminalreporter):
    skipped = terminalreporter.stats.get("skipped", ())
    if reasons := Counter(report.longrepr[2].removeprefix("Skipped: ") for report in skipped):
        listed = "; ".join(f"{times} {reason}" for reason, times in reasons.most_common())
        terminalreporter.write_line(f"Skipped: {listed}")


@pytest.fixture(scope="session")
def judge_process():
    with stand_in_judge() as judge:
        yield judge


@pytest.fixture
def judge(judge_process):
    judge_process.set(defaults=True)
    return judge_process


@pytest.fixture
def folder(tmp_path, tmp_path_factory, judge, request, monkeypatch):
    """An empty project, with every provider pointed at the stand-in.

    Unless the test is marked `installed`, its commands run in this process.
    """
    home = {
        "VERDICT_CONFIG_DIR": str(tmp_path / "config"),
        "VERDICT_CACHE_DIR": str(tmp_path_factory.getbasetemp() / "cache"),
    }
    in_process = not request.node.get_closest_marker("installed")
    if in_process:
        hurry(monkeypatch)
    return Folder(tmp_path / "project", clean_environment() | judge.environment | home, in_process)


@pytest.fixture
def project(folder):
    """Two versions of a rubric, and cases of each class."""
    folder.write("v1.yaml", RUBRIC)
    folder.edit("v1.yaml", "Is it urgent?", "Is it urgent, however polite?", to="v2.yaml")
    folder.write("cases.jsonl", CASES)
    return folder


@pytest.fixture
def triage(folder):
    """A copy of the support-triage example. In process, a shell script that starts faster stands in for its agent."""
    shutil.copytree(ROOT / "examples/support-triage", folder.path, dirs_exist_ok=True)
    if folder.in_process:
        labels = [{"category": "billing", "priority": each} for each in ("high", *["low"] * 4)]
        cases = [
            {"id": f"case-{n}", "input": json.dumps(each), "expected": each}
            for n, each in enumerate(labels, 1)
        ]
        folder.write("cases.jsonl", cases)
        folder.write("agent.sh", TRIAGE_AGENT)
        folder.edit("challenge.yaml", "python3 agent.py", "sh agent.sh")
    return folder


@pytest.fixture
def github():
    with stand_in_github() as stand_in:
        yield stand_in


@pytest.fixture(scope="session")
def browser():
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if path is None:
        pytest.skip("need Chromium on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-background-networking"])


@pytest.fixture
def page(browser):
    """A tab that fails its test on any script error, dialog or breach of the content policy."""
    with browser.new_context(viewport={"width": 1200, "height": 900}) as context:
        tab, faults = context.new_page(), []
        tab.on("pageerror", faults.append)
        tab.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        tab.on(
            "console",
            lambda message: "Content Security Policy" in message.text and faults.append(message.text),
        )
        yield tab
        assert faults == []


@pytest.fixture(scope="session", params=["sqlite", "postgresql"])
def database_kind(request):
    if request.param == "postgresql" and not POSTGRES:
        pytest.skip(NO_POSTGRES)
    return request.param


@pytest.fixture(scope="session")
def server_github():
    with stand_in_github() as stand_in:
        yield stand_in


@pytest.fixture(scope="session")
def server_environment(tmp_path_factory, judge_process, server_github):
    github = {
        "URL": server_github.url,
        "API_URL": server_github.url,
        "CLIENT_ID": CLIENT_ID,
        "CLIENT_SECRET": CLIENT_SECRET,
    }
    cache = {"VERDICT_CACHE_DIR": str(tmp_path_factory.getbasetemp() / "cache")}
    return (
        clean_environment()
        | judge_process.environment
        | cache
        | {f"VERDICT_GITHUB_{name}": value for name, value in github.items()}
    )


@pytest.fixture(scope="session")
def server(database_kind, tmp_path_factory, server_environment):
    """Shared by the tests, each of which works in a workspace of its own."""
    with (
        new_database(database_kind) as database,
        Server(tmp_path_factory.mktemp("server"), server_environment, database) as running,
    ):
        yield running
        assert "A request failed" not in running.log


@pytest.fixture
def own_server(database_kind, tmp_path, server_environment):
    """Not yet started: for tests that stop it, or change its settings."""
    with new_database(database_kind) as database:
        server = Server(tmp_path / "server", server_environment, database)
        yield server
        if server.process:
            server.kill()


@pytest.fixture
def api(server):
    return server.team()


@pytest.fixture
def team(project, api):
    """The project folder, connected to a workspace."""
    project.write("verdict.yaml", f"project: bot\nserver: {api.url}")
    project.environment["VERDICT_HUB_KEY"] = api.key
    return project
