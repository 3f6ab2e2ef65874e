"""Skills: a local diff, and hosted sweeps."""

import statistics
import time
from contextlib import ExitStack

from benchmarks.harness import HERE, median_seconds, scenario
from benchmarks.services import serving
from tests.server.hosted import Hosted
from tests.servers import POSTGRES, new_database
from tests.support import SKILL_DIFF, fetch, write_model_challenge


@scenario
def skill_diff(bench):
    bench.write("twice.jsonl", write_model_challenge(bench, 1000) * 2)
    ours = bench.time(*SKILL_DIFF, "--concurrency", 64, fresh=True, repeat=5).seconds
    bench.ratio(
        "A skill diff, 1,000 cases",
        ours,
        bench.bare("twice.jsonl", 64, "chat").seconds,
        "× the bare loop",
        at_most=2,
    )
    bench.report("The same again", bench.json(*SKILL_DIFF)["judge_calls"], " call", at_most=1)
    write_model_challenge(bench, 32, model=None, command="sleep 0.2")
    serial = bench.time(*SKILL_DIFF, "--concurrency", 1, repeat=1).seconds
    bench.ratio(
        "A skill diff with a 200 ms command",
        serial,
        bench.time(*SKILL_DIFF).seconds,
        "× as fast as one at a time",
    )


def sweep_seconds(bench, server, count, meanwhile=lambda api: None):
    api = server.team()
    bench.environment |= {"VERDICT_HUB_URL": api.url, "VERDICT_HUB_KEY": api.key}
    hosted = Hosted(bench, api, count)
    body = hosted.sweep_body(hosted.base, defer_execution=False)
    started = time.perf_counter()
    api("POST /corpus/sweeps", body)
    while api("GET /episodes")["items"][0]["counts"]["completed"] < count:
        meanwhile(api)
        time.sleep(0.1)
    return time.perf_counter() - started


def bare_dbos_seconds(bench, kind, file):
    with new_database(kind) as database:
        url = database or f"sqlite:///{bench / file}"
        return float(bench.time(HERE / "bare_dbos.py", url, program="python", repeat=1).output)


@scenario
def sweep(bench):
    for kind in ("sqlite", "postgresql")[: 1 + bool(POSTGRES)]:
        polls = []

        def poll(api, polls=polls):
            url = f"{api.url}/api/v1/projects/bot/environments/prod"
            polls.append(median_seconds(lambda: fetch(url, x_api_key=api.key), 1))

        with serving(bench, kind) as server:
            turns = [
                (
                    bare_dbos_seconds(bench, kind, f"bare-{turn}.sqlite3"),
                    sweep_seconds(bench, server, 1000, poll),
                )
                for turn in range(3)
            ]
        floor, ours = map(statistics.median, zip(*turns, strict=True))
        bench.ratio(
            f"A sweep of 1,000 rollouts, {kind}", floor, ours, "× DBOS's rate for empty jobs", at_least=0.6
        )
        bench.report(
            f"An environment poll meanwhile, {kind}", statistics.median(polls) * 1000, " ms (median)"
        )


@scenario
def workers(bench):
    if not POSTGRES:
        print("| Two workers against one | not run: it needs TEST_POSTGRES_URL | | |")
        return
    bench.judge.set(latency_ms=1000)
    timings = []
    with serving(bench, "postgresql", "--no-worker") as server, ExitStack() as stack:
        for _ in range(2):
            worker = stack.enter_context(server.folder.start("worker", "--concurrency", 8))
            stack.callback(worker.kill)
            worker.stdout.readline()
            timings.append(sweep_seconds(bench, server, 160))
    bench.ratio("Two workers, 1 s model", *timings, "× as fast as one", at_least=1.8)
