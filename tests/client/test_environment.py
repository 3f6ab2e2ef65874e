import socket
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import verdict
from tests.servers import numbered_rubric
from tests.stand_ins.proxy import proxy_to
from tests.support import wait_until
from verdict.core import loop


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    for purpose in ("CACHE", "CONFIG"):
        monkeypatch.setenv(f"VERDICT_{purpose}_DIR", str(tmp_path / purpose))


def reader(api, url=None, refresh_seconds=0.02, **options):
    return verdict.environment(
        "bot", "prod", server=url or api.url, key=api.key, refresh_seconds=refresh_seconds, **options
    )


def becomes(environment, version_id, source):
    wait_until(lambda: environment.rubric("intent")[1:] == (version_id, source))


def test_a_service_keeps_answering_through_an_outage_and_a_restart(own_server):
    api = own_server.start().team()
    api.promote(first := api.push(1), None)
    prod = reader(api)
    assert prod.rubric("intent") == (numbered_rubric(1).rubric, first, "server")
    api.promote(second := api.push(2), first)
    becomes(prod, second, "server")
    own_server.kill()
    becomes(prod, second, "stale")
    restarted = reader(api)
    assert loop.wait(restarted.rubric_async("intent"))[1:] == (second, "stale")
    assert restarted.rubric("other", fallback=numbered_rubric(9).rubric)[1:] == (
        numbered_rubric(9).id,
        "fallback",
    )
    with pytest.raises(verdict.VerdictError, match="cannot be read"):
        verdict.environment("bot", "prod", server=api.url, key="another key").rubric("intent")
    own_server.start()
    becomes(restarted, second, "server")


def test_a_name_is_dropped_only_when_a_valid_answer_omits_it(api):
    api.promote(first := api.push(1), None)
    with proxy_to(api.url) as proxy:
        prod, honest = reader(api, proxy.url, fallback={"intent": numbered_rubric(9).rubric}), proxy.alter
        for reply in ((502, "<html>Bad gateway"), (200, "<html>Sign in to the wifi"), (200, "{}"), (404, "")):
            becomes(prod, first, "server")
            proxy.alter = lambda *_, reply=reply: reply
            becomes(prod, first, "stale")
            proxy.alter = honest
        proxy.alter = lambda status, text: (status, text.replace("Number 2", "Forged"))
        api.promote(second := api.push(2), first)
        wait_until(lambda: prod.rubric("intent") and "Number 2" in proxy.traffic[-1])
        becomes(prod, first, "stale")
        proxy.alter = honest
        becomes(prod, second, "server")
        api(
            "POST /projects/bot/environments/prod/removals",
            {"request_id": "r", "name": "intent", "expected": second},
        )
        becomes(prod, numbered_rubric(9).id, "fallback")
    assert any("If-None-Match" in exchange and "\n304 " in exchange for exchange in proxy.traffic)


def test_many_callers_make_one_request_and_a_warm_read_never_waits(api):
    api.promote(first := api.push(1), None)
    with proxy_to(api.url) as proxy, ThreadPoolExecutor(32) as pool:
        prod = reader(api, proxy.url, 60)
        assert set(pool.map(lambda _: prod.rubric("intent")[1:], range(2000))) == {(first, "server")}
        assert len(proxy.traffic) == 1
        eager, released = reader(api, proxy.url, 0), threading.Event()
        eager.rubric("intent")
        proxy.alter = lambda *reply: released.wait() and reply
        assert {eager.rubric("intent").source for _ in range(2000)} == {"server"}
        released.set()


def test_a_silent_server_holds_up_only_the_first_read():
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = f"http://127.0.0.1:{silent.getsockname()[1]}"
        prod = verdict.environment("bot", server=url, key="k", fallback={"intent": numbered_rubric(1).rubric})
        assert {prod.rubric("intent").source for _ in range(1000)} == {"fallback"}


def test_a_forked_child_refreshes(team, api):
    api.promote(api.push(1), None)
    api.push(2)
    printed = team.python("""
        import os, subprocess, time, verdict
        prod = verdict.environment(refresh_seconds=0.05)
        print(prod.rubric("intent").rubric.name, flush=True)
        if os.fork() == 0:
            subprocess.run("verdict promote intent@latest --env prod --yes".split(), check=True, capture_output=True)
            while prod.rubric("intent").rubric.name == "Number 1":
                time.sleep(0.01)
            print(prod.rubric("intent").rubric.name, flush=True)
            os._exit(0)
        os.wait()
    """)
    assert printed == "Number 1\nNumber 2\n"
