import shutil

import pytest
from hypothesis import settings

from tests.servers import NO_POSTGRES, POSTGRES, Server, new_database
from tests.stand_ins.github import CLIENT_ID, CLIENT_SECRET, stand_in_github
from tests.support import CASES, ROOT, RUBRIC, Folder, clean_environment, stand_in_judge

settings.register_profile("seeded", derandomize=True, max_examples=100, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def judge_process():
    with stand_in_judge() as judge:
        yield judge


@pytest.fixture
def judge(judge_process):
    judge_process.set(defaults=True)
    return judge_process


@pytest.fixture
def folder(tmp_path, tmp_path_factory, judge):
    """An empty project, with every provider pointed at the stand-in."""
    home = {
        "VERDICT_CONFIG_DIR": str(tmp_path / "config"),
        "VERDICT_CACHE_DIR": str(tmp_path_factory.getbasetemp() / "cache"),
    }
    return Folder(tmp_path / "project", clean_environment() | judge.environment | home)


@pytest.fixture
def project(folder):
    """Two versions of a rubric, and cases of each class."""
    folder.write("v1.yaml", RUBRIC)
    folder.edit("v1.yaml", "Is it urgent?", "Is it urgent, however polite?", to="v2.yaml")
    folder.write("cases.jsonl", CASES)
    return folder


@pytest.fixture
def triage(folder):
    """A copy of the support-triage example."""
    shutil.copytree(ROOT / "examples/support-triage", folder.path, dirs_exist_ok=True)
    return folder


@pytest.fixture
def github():
    with stand_in_github() as stand_in:
        yield stand_in


@pytest.fixture(scope="session")
def browser():
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if path is None:
        pytest.skip("Chromium is not on PATH, so the pages are not tested in a browser")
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
