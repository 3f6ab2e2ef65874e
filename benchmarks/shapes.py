"""Inputs that nothing was tuned to, and how each command grows with its cases."""

import csv
import json

import openpyxl
import pyarrow
from pyarrow import parquet

from benchmarks.harness import median_seconds, scenario, texts
from benchmarks.loop import run
from tests.support import fetch, watching


@scenario
def file_formats(bench):
    rows = [["id", "input", "wants_human"], *([f"c{i}", text, "yes"] for i, text in enumerate(texts(10_000)))]
    with (bench / "c.csv").open("w", newline="") as file:
        csv.writer(file).writerows(rows)
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    for row in rows:
        sheet.append(row)
    book.save(bench / "c.xlsx")
    bench.write(
        "c.json",
        json.dumps(
            [
                {"id": name, "input": text, "expected": {"wants_human": label}}
                for name, text, label in rows[1:]
            ]
        ),
    )
    bench.write(
        "c.yaml",
        "".join(
            f'- id: {name}\n  input: "{text}"\n  expected: {{wants_human: {label}}}\n'
            for name, text, label in rows[1:]
        ),
    )
    columns = dict(zip(rows[0], zip(*rows[1:], strict=True), strict=True))
    parquet.write_table(pyarrow.table(columns), bench / "c.parquet")
    plain = run(bench, bench.cases(10_000), "--concurrency", 64).seconds
    for name in ("c.csv", "c.xlsx", "c.json", "c.yaml", "c.parquet"):
        bench.ratio(
            f"`run`, 10,000 cases from {name[2:]}",
            run(bench, name, "--concurrency", 64).seconds,
            plain,
            "× JSON Lines",
        )


@scenario
def unusual_work(bench):
    long = bench.cases(1000, words=10_000)
    bench.ratio(
        "`run`, 1,000 texts of 55 kB",
        run(bench, long, "--concurrency", 64).seconds,
        bench.bare(long, 64).seconds,
        "× the bare loop",
    )
    fifty = [f"q{i}" for i in range(50)]
    wide = {
        "defaultJudge": {"type": "decision", "provider": "systemone"},
        "criteria": [{"id": "q", "choices": {f"o{i}": f"Option {i}" for i in range(255)}}],
    }
    bench.write("wide.json", json.dumps(wide))
    for what, rubric, cases in (
        ("50 criteria", bench.rubric("fifty.yaml", fifty), bench.cases(2000, fifty)),
        ("255 options", "wide.json", bench.cases(2000, ())),
    ):
        bench.judge.set(keep=True)
        run(bench, cases, "--limit", 1, rubric=rubric, repeat=1)
        bench.write("questions.json", json.dumps(bench.judge.stats["exchanges"][0]["body"]["questions"]))
        bench.judge.set(keep=False)
        ours = run(bench, cases, "--concurrency", 64, rubric=rubric).seconds
        bench.ratio(
            f"`run`, 2,000 cases, {what}",
            ours,
            bench.bare(cases, 64, "questions.json").seconds,
            "× the bare loop",
        )


@scenario
def growth(bench):
    base, head = bench.rubric("base.yaml"), bench.rubric("head.yaml", threshold=0.7)
    timings = {}
    for count in (3000, 30_000):
        cases = bench.cases(count)
        run_id = run(bench, cases, rubric=base, repeat=1).json["run_id"]
        diff = ("diff", "--base", base, "--head", head, "-d", cases)
        commands = {
            "`run` again": ("run", "-r", base, "-d", cases),
            "`check`": ("check", "-r", base, "-d", cases),
            "`rescore`": ("rescore", run_id, "-d", cases),
            "`runs export`": ("runs", "export", run_id, "--to", "out.csv"),
            "`diff --all`": (*diff, "--all"),
            "`diff --markdown --junit --html`": (
                *diff,
                "--markdown",
                "--junit",
                "out.xml",
                "--html",
                "out.html",
            ),
        }
        (bench / "out.csv").unlink(missing_ok=True)
        timings[count] = {what: bench.time(*command, repeat=1).seconds for what, command in commands.items()}
    for what, seconds in timings[30_000].items():
        bench.ratio(f"{what}, ten times the cases", seconds, timings[3000][what], "× the time", at_most=12)


@scenario
def full_store(bench):
    cases, base, head = bench.cases(100), bench.rubric("base.yaml"), bench.rubric("head.yaml", threshold=0.7)
    commands = {
        "`runs list`": ("runs", "list"),
        "`tasks`": ("tasks",),
        "`diff`": ("diff", "--base", base, "--head", head, "-d", cases),
    }
    timings = []
    for runs in (50, 950):
        bench.python(f"import verdict\nfor _ in range({runs}): verdict.run('{base}', '{cases}')")
        timings.append({what: bench.time(*command).seconds for what, command in commands.items()})
        with watching(bench) as url:
            timings[-1]["The runs page"] = median_seconds(lambda: fetch(url))
    for what, seconds in timings[1].items():
        bench.ratio(f"{what}, a store of 1,000 runs", seconds, timings[0][what], "× one of 50")
