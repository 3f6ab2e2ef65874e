"""What a service in production calls: `evaluate`, the environment poll and its reader; and the server's lists."""

import asyncio
import statistics
import time
import urllib.request
from contextlib import contextmanager
from functools import partial
from http.cookiejar import CookieJar

from benchmarks.harness import median_seconds, scenario
from tests.servers import POSTGRES, Server, new_database
from tests.support import fetch

DATABASE = "postgresql" if POSTGRES else "sqlite"


@contextmanager
def serving(bench, kind=DATABASE, *flags):
    with (
        new_database(kind) as database,
        Server(bench / f"server-{time.time_ns()}", bench.environment, database).start(*flags) as server,
    ):
        yield server


def requests_per_second(port, path, key, seconds=2):
    """Over 32 kept connections, with a client light enough that the server is what is measured."""
    request = f"GET {path} HTTP/1.1\r\nHost: bench\r\nAuthorization: Bearer {key}\r\n\r\n".encode()

    async def connection(until):
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        done = 0
        while time.monotonic() < until:
            writer.write(request)
            head = await reader.readuntil(b"\r\n\r\n")
            assert head.startswith(b"HTTP/1.1 200")
            await reader.readexactly(int(head.split(b"content-length: ")[1].split()[0]))
            done += 1
        writer.close()
        return done

    async def load():
        return sum(await asyncio.gather(*(connection(time.monotonic() + seconds) for _ in range(32))))

    return asyncio.run(load()) / seconds


@scenario
def evaluate(bench):
    ours, bare = bench.python(f"""
        import asyncio, time, aiohttp, verdict
        rubric = verdict.load_rubric("{bench.rubric()}")
        verdict.evaluate(rubric, "warm")
        started = time.perf_counter()
        for i in range(3000):
            verdict.evaluate(rubric, f"Message {{i}}")
        print((time.perf_counter() - started) / 3000)

        async def bare():
            async with aiohttp.ClientSession() as client:
                started = time.perf_counter()
                for i in range(3000):
                    body = dict(model="m", state=f"Message {{i}}", questions=dict(q=dict(type="noul", instructions="Q")))
                    async with client.post("{bench.judge.url}/v1/systemone", json=body) as reply:
                        await reply.json()
                print((time.perf_counter() - started) / 3000)
        asyncio.run(bare())
    """).split()
    bench.ratio("A warm `evaluate`", float(ours), float(bare), "× a bare request", at_most=3)


@scenario
def poll(bench):
    with serving(bench) as server:
        api = server.team()
        api.promote(api.push(1), None)
        health, polls = (
            requests_per_second(server.port, path, api.key)
            for path in ("/healthz", "/api/v1/projects/bot/environments/prod")
        )
        bench.report(
            f"Environment poll, {DATABASE}",
            polls / health,
            "× the rate of `/healthz`",
            at_least=0.5,
            detail=f"{polls:,.0f}/s / {health:,.0f}/s",
        )
        events, seconds = bench.python(f"""
            import sys, time, verdict
            prod, events = verdict.environment("bot", server="{api.url}", key="{api.key}"), []
            prod.rubric("intent")
            time.sleep(0.2)
            sys.addaudithook(lambda event, _: events.append(event))
            started = time.perf_counter()
            for _ in range(100_000):
                prod.rubric("intent")
            print(len(events), time.perf_counter() - started)
        """).split()
        bench.report(
            "A warm SDK read",
            int(events),
            " audited I/O events",
            at_most=0,
            detail=f"{float(seconds) * 10:.1f} µs",
        )


@scenario
def many_versions(bench):
    with serving(bench) as server:
        apis = server.team(), server.team()
        for api, count in zip(apis, (1000, 10_000), strict=True):
            api.promote([api.push(number) for number in range(count)][-1], None)
        cookies = [session_cookie(api) for api in apis]
        for what, path in {
            "Listing versions": "/api/v1/projects/bot/names/intent/versions",
            "Reading `@latest`": "/api/v1/projects/bot/names/intent/versions/latest",
            "The project's page": "/projects/bot",
            "The versions' page": "/projects/bot/names/intent",
        }.items():
            reads = [
                partial(fetch, api.url + path, x_api_key=api.key, Cookie=cookie)
                for api, cookie in zip(apis, cookies, strict=True)
            ]
            # In turns, so that the machine's drift falls on both alike.
            turns = [[median_seconds(read, 1) for read in reads] for _ in range(51)]
            few, many = map(statistics.median, zip(*turns, strict=True))
            bench.ratio(f"{what}, 10,000 versions", many, few, "× 1,000", at_most=1.25)


def session_cookie(api):
    browser = urllib.request.build_opener(urllib.request.HTTPCookieProcessor(cookies := CookieJar()))
    token = browser.open(f"{api.url}/signin").read().decode().split('name="csrf" value="')[1].split('"')[0]
    browser.open(f"{api.url}/signin", f"csrf={token}&key={api.key}".encode())
    return "; ".join(f"{cookie.name}={cookie.value}" for cookie in cookies)
