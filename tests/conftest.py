import pytest
from hypothesis import settings

from tests.support import CASES, RUBRIC, Folder, clean_environment, stand_in_judge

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
