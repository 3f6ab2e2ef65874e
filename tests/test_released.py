"""What release 0.1 stored still opens. These samples are never regenerated: a new format gets a new folder."""

import json
import shutil
import sqlite3
from contextlib import closing

import psycopg
import pytest

from tests.servers import OPERATOR, Server
from tests.support import DIFF, ROOT, RUBRIC

RELEASED = ROOT / "tests/released/0.1"
BASE_RUN, HEAD_RUN = "run_6cbe06aa", "run_38cf3e1f"
FIRST, SECOND = "rv_54bfc3eb0e64aad38ccf9453b313bd9a", "rv_6b0488bc44edfb93fefd9aafbb3e889f"
AMENDMENT = "amendment_a2fc1112c2f095fec3ab"


def restore(dump, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(path)) as database:
        database.executescript((RELEASED / dump).read_text())


def verified(folder, path):
    return folder.run("release", "verify", path, "--key", RELEASED / "keys.txt").stdout


def test_the_lock_still_matches_its_files(folder):
    shutil.copytree(RELEASED / "project", folder.path, dirs_exist_ok=True)
    folder.run("version", "verify")
    assert folder.json("version", "freeze", "v1.yaml")["version_id"] == "rv_0adcffe3e6f2dcd400d80894dfe56189"


def test_the_store_gives_the_same_comparison_without_a_call(folder, judge):
    restore("store.sql", folder / ".verdict/store.sqlite3")
    counts = folder.json("diff", "--base", BASE_RUN, "--head", HEAD_RUN)["counts"]
    assert [counts[name] for name in ("fixed", "regressed", "kept", "changed")] == [2, 1, 3, 1]
    assert folder.json("rescore", HEAD_RUN)["errors"] == 0
    assert judge.requests == 0


def test_an_acceptance_still_holds(project):
    shutil.copy(RELEASED / "accepted/verdict.lock", project.path)
    assert "(accepted)" in project.run(*DIFF, "--fail-on", "regressed").stdout


def test_a_persons_answer_keeps_its_instructions_and_a_private_case_is_hidden(folder):
    restore("people.sql", folder / ".verdict/store.sqlite3")
    rude, polite = (run["run_id"] for run in folder.json("runs", "list")["runs"])
    assert [folder.json("runs", "show", each)["by_human"] for each in (polite, rude)] == [1, 0]
    assert "My card" not in folder.run("diff", "--base", polite, "--head", rude, "--all").stdout
    folder.write("r.yaml", RUBRIC + "defaultJudge: {type: human, instructions: Say yes if polite.}")
    folder.run("eval", "-r", "r.yaml", "-i", "text:My card is late")


def test_the_package_and_the_lineage_verify(folder):
    assert "promote  sv_6c2ad96290b6bbe51a93d1678ddf23a8" in verified(folder, RELEASED / "package.json")
    assert AMENDMENT in verified(folder, RELEASED / "lineage.json")


def test_the_server_keeps_its_history_and_its_evidence(tmp_path, server_environment):
    restore("server.sql", path := tmp_path / "server.sqlite3")
    with Server(tmp_path, server_environment, f"sqlite:///{path}") as server:
        api = server.operator
        assert api("GET /projects/bot/environments/prod")["pointers"] == {"intent": SECOND}
        preview = api("GET /projects/bot/environments/prod/rollback-previews/intent")
        change = {"request_id": "r", "name": "intent", "expected": SECOND, "undoes": preview["undoes"]}
        api("POST /projects/bot/environments/prod/rollbacks", change)
        assert api("GET /projects/bot/environments/prod")["pointers"] == {"intent": FIRST}
        lineage, then = (
            api(f"GET /governance/amendments/{AMENDMENT}/export"),
            json.loads((RELEASED / "lineage.json").read_text()),
        )
    assert {key for key in then if lineage[key] != then[key]} == {"seal"}


@pytest.mark.parametrize("database_kind", ["postgresql"], indirect=True)
def test_so_does_one_on_postgresql_and_its_old_reports_admit_nothing(project, own_server):
    with psycopg.connect(own_server.database) as database:
        database.execute((RELEASED / "postgresql.sql").read_text())
    with own_server as server:
        project.environment |= {
            "VERDICT_HUB_URL": server.url,
            "VERDICT_HUB_KEY": OPERATOR,
            "VERDICT_PROJECT": "bot",
        }
        project.run("push", "v2.yaml", "--name", "intent")
        promote = ("promote", "v2.yaml", "--env", "live", "--yes")
        refused = project.run(*promote, code=1)
        assert "2 fixed and 1 regressed" in refused.stdout
        assert "older Verdict" in refused.stderr
        project.run(*DIFF, "--report")
        project.run(*promote)
        project.run("rollback", "intent", "--env", "live")

        project.run("release", "export", "amendment_44758fadf9b1df230129", "--to", "lineage.json")
        project.write("keys.txt", project.run("release", "keys").stdout)
    assert "promote" in project.run("release", "verify", "lineage.json", "--key", "keys.txt").stdout
