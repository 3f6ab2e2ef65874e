"""The local loop: `run` and `diff`."""

import json

from benchmarks.harness import HERE, median_seconds, scenario
from tests.support import fetch, watching

THREE = ("a", "b", "c")


def run(bench, cases, *flags, rubric=None, **options):
    timing = bench.time(
        "run", "-r", rubric or bench.rubric(), "-d", cases, "--json", *flags, fresh=True, **options
    )
    assert timing.json["errors"] == 0
    return timing


@scenario
def start(bench):
    empty = bench.time("-c", "pass", program="python", repeat=9).seconds
    bench.ratio("`--help`", bench.time("--help", repeat=9).seconds, empty, "× empty Python", at_most=10)
    imported = bench.time("-c", "import verdict", program="python", repeat=9).seconds
    bench.ratio("`import verdict`", imported, empty, "× empty Python", at_most=3)


@scenario
def instant_judge(bench):
    for count, floor, lead in ((10_000, 1.5, 7), (20, 2, 4)):
        cases, work = bench.cases(count), f"`run`, {count:,} cases"
        ours = run(bench, cases, "--concurrency", 64, repeat=5).seconds
        bench.ratio(work, ours, bench.bare(cases, 64).seconds, "× the bare loop", at_most=floor)
        bench.ratio(
            work,
            bench.peer("pydantic", cases, 64).seconds,
            ours,
            "× as fast as pydantic-evals",
            at_least=lead,
        )


@scenario
def all_peers(bench):
    peers = {
        "pydantic": "pydantic-evals",
        "deepeval": "deepeval",
        "promptfoo": "promptfoo",
        "inspect": "inspect-ai",
    }
    for count in (20, 10_000):
        cases = bench.cases(count)
        ours = run(bench, cases, "--concurrency", 64, repeat=5).seconds
        for peer, name in peers.items():
            bench.ratio(
                f"`run`, {count:,} cases", bench.peer(peer, cases, 64).seconds, ours, f"× as fast as {name}"
            )


@scenario
def slow_judge(bench):
    cases = bench.cases(1000)
    bench.judge.set(latency_ms=200)
    work = "`run`, 1,000 cases, 200 ms judge"
    bench.ratio(
        work, run(bench, cases).seconds, bench.bare(cases, 128).seconds, "× the bare loop at 128", at_most=1.5
    )
    floor = bench.time(HERE / "bare_loop.py", cases, bench.judge.port, 16, program="python", repeat=1).seconds
    bench.judge.set(max_inflight=16)
    work = "The same, judge allows 16 at once"
    bench.ratio(work, run(bench, cases, repeat=1).seconds, floor, "× the bare loop at 16", at_most=1.4)
    stats = bench.judge.stats
    bench.report(
        work,
        100 * stats["throttled"] / (stats["throttled"] + stats["requests"]),
        "% of calls refused",
        at_most=15,
    )


@scenario
def policy_diff(bench):
    base, head = bench.rubric("base.yaml", THREE), bench.rubric("head.yaml", THREE, threshold=0.6)
    timings = {}
    for count in (10_000, 100_000):
        cases = bench.cases(count, THREE)
        ran = run(bench, cases, "--concurrency", 64, rubric=base, repeat=1)
        bench.judge.set()
        command = ("diff", "--base", base, "--head", head, "-d", cases)
        tuned = bench.time("tune", ran.json["run_id"], repeat=1)
        timings[count] = ran, bench.time(*command), bench.time(*command, "--json", repeat=1)
    (small_run, small_diff, _), (ran, diffed, as_json) = timings.values()
    work = "Policy-only `diff`, 100,000 cases × 3 criteria"
    bench.report(work, bench.judge.requests, " calls", at_most=0)
    bench.ratio(work, diffed.seconds, ran.seconds, "× the run", at_most=0.25)
    bench.report(work, max(diffed.megabytes, as_json.megabytes), " MB", at_most=300)
    bench.ratio(
        "`tune`, 100,000 cases × 3 criteria", tuned.seconds, diffed.seconds, "× a policy-only diff", at_most=3
    )
    with watching(bench) as url:
        first = median_seconds(lambda: fetch(f"{url}/compare"), 1)
        for what, query in (
            ("a later page", "page=3000"),
            ("a filter", "class=regressed&page=7"),
            ("a search", "q=%2399"),
        ):
            seconds = median_seconds(lambda query=query: fetch(f"{url}/compare?{query}"), 1)
            bench.ratio(
                f"`/compare`, 100,000 cases: {what}", seconds, first, "× the first view", at_most=0.25
            )
    bench.report("`run`, 100,000 cases", ran.megabytes, " MB", at_most=300)
    bench.ratio("`run`, ten times the cases", ran.seconds, small_run.seconds, "× the time", at_most=12)
    bench.ratio("`diff`, ten times the cases", diffed.seconds, small_diff.seconds, "× the time", at_most=12)


@scenario
def one_edit(bench):
    ten = [f"q{i}" for i in range(10)]
    cases, base = bench.cases(1000, ten), bench.rubric("base.yaml", ten, "typesafe")
    edited = json.loads((bench / base).read_text())
    edited["criteria"][0]["name"] = "Is a person wanted?"
    bench.write("head.yaml", json.dumps(edited))
    run(bench, cases, rubric=base, repeat=1)
    asked = bench.json("diff", "--base", base, "--head", "head.yaml", "-d", cases)["questions_asked"]
    bench.report("`diff` after editing one criterion of ten", asked / 1000, " questions a case", at_most=1)


@scenario
def local_judge(bench):
    cases = bench.cases(3000)
    rubric = bench.rubric(
        provider="local", anchors={"no": "A question about an order", "yes": "Get me a person"}
    )
    ours = run(bench, cases, rubric=rubric).seconds
    floor = bench.time(HERE / "bare_onnx.py", cases, program="python").seconds
    bench.ratio(
        "Local judge, 3,000 cases", floor, ours, "× the rate of a bare onnxruntime loop", at_least=0.8
    )


@scenario
def providers(bench):
    cases = bench.cases(5000)
    plain = run(bench, cases, "--concurrency", 64).seconds
    for provider in ("typesafe", "cloudflare", "openrouter", "openai", "gemini"):
        seconds = run(bench, cases, "--concurrency", 64, "--model", provider).seconds
        bench.ratio(f"`run`, 5,000 cases, {provider}", seconds, plain, "× systemone", at_most=1.3)
