"""Killed commands, a full disk, a restarted database and oversized input: nothing is lost, and nothing hangs."""

import os
import random
import resource
import shutil
import socket
import sqlite3
import subprocess
import tempfile
import time
from contextlib import closing, contextmanager
from pathlib import Path

import openpyxl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.server.hosted import Hosted
from tests.servers import Server
from tests.support import DIFF, RUBRIC, RUN, wait_until, yes_no_case
from verdict.core.errors import VerdictError
from verdict.project.references import Resolver
from verdict.project.remote import Remote
from verdict.project.settings import Project

CASES = [yes_no_case(f"c{i}", 0.9, i % 10 / 10, "yes") for i in range(1500)]


def capped(kind, limit):
    return {"preexec_fn": lambda: resource.setrlimit(kind, (limit, limit))}


def require_whole(project):
    with closing(sqlite3.connect(project / ".verdict/store.sqlite3")) as store:
        assert store.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    for run in project.json("runs", "list")["runs"]:
        assert not run["complete"] or run["cases"] == len(CASES)
    assert project.json(*DIFF)["counts"]["regressed"] == len(CASES) // 2


@pytest.mark.slow
def test_killing_any_writing_command_at_any_moment_loses_nothing(project):
    project.write("cases.jsonl", CASES)
    locked = project.json("version", "freeze", "v1.yaml")["version_id"]
    draws = random.Random(0)
    for attempt in range(3):
        for command, longest in [
            (RUN, 0.9),
            ((*DIFF, "--accept", "--html", "diff.html"), 1.2),
            (("rescore", "latest"), 0.3),
            (("runs", "delete", "latest"), 0.25),
            (("fork", "v1.yaml", "--to", f"fork-{attempt}.yaml"), 0.3),
            (("version", "freeze", "v2.yaml", "--note", attempt), 0.3),
        ]:
            with project.start(*command) as running:
                time.sleep(draws.uniform(0.12, longest))
                running.kill()
            assert project.lock["rubrics"]["v1.yaml"]["version_id"] == locked
    assert all(path.read_text() == RUBRIC for path in project.path.glob("fork-*"))
    require_whole(project)


@pytest.mark.slow
def test_a_full_disk_stops_the_run_and_keeps_what_was_bought(project, judge):
    project.write("cases.jsonl", CASES)
    project.run("version", "freeze", "v1.yaml")
    for room in (100_000, 900_000):
        assert "free space" in project.run(*RUN, code=3, **capped(resource.RLIMIT_FSIZE, room)).stderr
    assert judge.requests < len(CASES)
    project.run("fork", "v1.yaml", "--to", "fork.yaml", code=3, **capped(resource.RLIMIT_FSIZE, 10))
    project.run("version", "verify")
    require_whole(project)


def far_apart_cells(path):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["A2"], book.active["XFD1048576"] = "input", "Hello", "stray"
    book.save(path)


def sparse(size):
    def write(path):
        with path.open("wb") as file:
            file.truncate(size)

    return write


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "write", "message"),
    [
        ("r.yaml", sparse(2 << 20), "limit of 1 MB"),
        ("c.jsonl", sparse(3 << 30), "limit of 2,048 MB"),
        ("c.jsonl", sparse(1 << 30), "limit of 10 MB"),
        ("c.csv", lambda path: path.write_text('input\n"' + "x" * (30 << 20)), "limit of 10 MB"),
        ("c.json", lambda path: path.write_text('[{"input": "' + "x" * (30 << 20)), "limit of 10 MB"),
        ("c.xlsx", far_apart_cells, "stray cell"),
        ("skill/big.bin", sparse(60 << 20), "50 MB"),
    ],
    ids=range(7),
)
def test_input_past_a_limit_is_refused_within_a_memory_cap(project, name, write, message):
    project.write("skill/SKILL.md", "---\nname: a\ndescription: b\n---\n")
    write(project / name)
    command = (
        ("run", "-r", "v1.yaml", "-d", name)
        if name.startswith("c.")
        else ("version", "freeze", name.partition("/")[0])
    )
    assert message in project.run(*command, code=2, **capped(resource.RLIMIT_DATA, 400 << 20)).stderr


PIECES = ["git:", "hub:", "rv_", "sv_", "latest", "..", "x" * 300, *"@:/a0%-\0é "]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.sampled_from(PIECES), max_size=5))
def test_no_reference_crashes_the_resolver(tmp_path, monkeypatch, pieces):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("VERDICT_CONFIG_DIR", str(tmp_path / "config"))
    monkeypatch.delenv("VERDICT_HUB_URL", raising=False)
    with Project() as project, pytest.raises(VerdictError):
        Resolver(Remote(project)).resolve("".join(pieces))


@contextmanager
def own_postgres():
    """A cluster that this test may restart. Yields its URL and its `pg_ctl`."""
    found = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    if not found:
        pytest.skip("need PostgreSQL's programs")
    as_owner = {"user": "postgres"} if os.geteuid() == 0 else {}
    with tempfile.TemporaryDirectory() as scratch, socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
        free.close()
        if as_owner:
            shutil.chown(scratch, "postgres")

        def call(program, *arguments, check=True):
            command = [found[-1].with_name(program), "-D", f"{scratch}/data", *arguments]
            subprocess.run(command, cwd=scratch, check=check, stdout=subprocess.DEVNULL, **as_owner)

        def control(action, **options):
            call(
                "pg_ctl",
                "-w",
                "-m",
                "immediate",
                "-l",
                "log",
                "-o",
                f"-p {port} -k {scratch} -h 127.0.0.1",
                action,
                **options,
            )

        call("initdb", "-U", "verdict", "-A", "trust", "-E", "UTF8", "--no-sync")
        control("start")
        try:
            yield f"postgresql://verdict@127.0.0.1:{port}/postgres", control
        finally:
            control("stop", check=False)


@pytest.mark.slow
def test_postgresql_restarting_under_load_loses_no_rollout_and_no_promotion(
    project, judge, server_environment
):
    with (
        own_postgres() as (url, control),
        Server(project / "../server", server_environment, url).start("--concurrency", 8) as server,
    ):
        api = server.team()
        project.environment |= {"VERDICT_HUB_URL": api.url, "VERDICT_HUB_KEY": api.key}
        hosted = Hosted(project, api, count=80)
        api.promote(version := api.push(1), None)
        judge.set(latency_ms=200)
        sweep = hosted.sweep(hosted.base, defer_execution=False)
        wait_until(lambda: judge.requests > 16)
        control("stop")
        time.sleep(0.6)
        assert api("GET /projects/bot/environments/prod", status=503)["error"]["code"] == "unavailable"
        control("start")
        assert hosted.finished(sweep)["counts"]["completed"] == 80
        assert judge.requests <= 80 + 8
        assert api("GET /projects/bot/environments/prod")["pointers"] == {"intent": version}
        assert "A request failed" not in server.log
