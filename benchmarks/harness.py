"""Timing whole processes, and reporting ratios against their targets."""

import json
import os
import random
import shutil
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

from tests.support import Folder

HERE = Path(__file__).parent
VOCABULARY = """my order parcel refund card was has not been the a please help charged twice late broken account login
why when can you I need want speak person still today week delivery invoice wrong size thanks again"""
SCENARIOS = {}


def scenario(function):
    SCENARIOS[function.__name__] = function
    return function


class Timing(NamedTuple):
    seconds: float
    megabytes: float
    output: str

    @property
    def json(self):
        return json.loads(self.output)


def texts(count, words=14):
    draws, vocabulary = random.Random(count), VOCABULARY.split()
    return [f"{' '.join(draws.choices(vocabulary, k=words))} #{i}" for i in range(count)]


class Bench(Folder):
    def __init__(self, path, environment, judge, rows):
        super().__init__(path, environment)
        self.judge = judge
        self.rows = rows

    def cases(self, count, criteria=("wants_human",), words=14):
        name = f"cases-{count}-{len(criteria)}-{words}.jsonl"
        records = [
            {"id": f"c{i}", "input": text, "expected": dict.fromkeys(criteria, i % 3 == 0)}
            for i, text in enumerate(texts(count, words))
        ]
        return str(self.write(name, records))

    def rubric(self, name="rubric.yaml", criteria=("wants_human",), provider="systemone", **fields):
        question = {"name": "Does the customer ask to speak to a human?", "scale": {"type": "binary"}}
        content = {
            "defaultJudge": {"type": "decision", "provider": provider},
            "criteria": [{"id": each, **question, **fields} for each in criteria],
        }
        self.write(name, json.dumps(content))
        return name

    def forget(self):
        shutil.rmtree(self / ".verdict", ignore_errors=True)

    def time(self, *arguments, program="verdict", repeat=3, fresh=False):
        """The median of `repeat` runs. With `fresh`, each starts from an empty store."""
        timings = []
        for _ in range(repeat):
            if fresh:
                self.forget()
            # Through a small parent: a child's peak memory starts at its parent's.
            with self.start(HERE / "peak_memory.py", program, *arguments, program=sys.executable) as process:
                out, err = process.communicate()
            assert process.returncode == 0, err
            seconds, kilobytes = map(float, err.split()[-2:])
            timings.append(Timing(seconds, kilobytes / 1024, out))
        return sorted(timings)[len(timings) // 2]

    def bare(self, cases, concurrency, *more):
        return self.time(HERE / "bare_loop.py", cases, self.judge.port, concurrency, *more, program="python")

    def peer(self, name, cases, concurrency):
        script = HERE / "peers/peers.sh"
        subprocess.run([script, "setup", name], check=True, env=os.environ)
        return self.time("run", name, cases, self.judge.port, concurrency, program=str(script), repeat=1)

    def report(self, work, value, unit, *, at_most=None, at_least=None, detail=""):
        met = (at_most is None or value <= at_most) and (at_least is None or value >= at_least)
        target = (
            f"≤ {at_most:g}" if at_most is not None else f"≥ {at_least:g}" if at_least is not None else ""
        )
        figure = f"{value:,.0f}" if value >= 100 or value == int(value) else f"{value:.2f}"
        row = f"| {work} | {figure}{unit} | {target}{'' if met else ' **missed**'} | {detail} |"
        self.rows.append((met, row))
        print(row, flush=True)

    def ratio(self, work, ours, theirs, unit, **target):
        self.report(work, ours / theirs, unit, detail=f"{_seconds(ours)} / {_seconds(theirs)}", **target)


def _seconds(seconds):
    return f"{seconds:.2f} s" if seconds >= 0.1 else f"{seconds * 1000:.3g} ms"


def median_seconds(action, repeat=15):
    timings = []
    for _ in range(repeat):
        started = time.perf_counter()
        action()
        timings.append(time.perf_counter() - started)
    return statistics.median(timings)
