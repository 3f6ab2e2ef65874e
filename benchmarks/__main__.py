"""Print the benchmark table: `python -m benchmarks [SCENARIO...]`. Exits 1 if a target is missed."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import loop, services, shapes, skills  # noqa: F401 (each registers its scenarios)
from benchmarks.harness import SCENARIOS, Bench
from tests.support import clean_environment, stand_in_judge

SLOW = {"all_peers"}

names = sys.argv[1:] or [name for name in SCENARIOS if name not in SLOW]
if unknown := set(names) - set(SCENARIOS):
    sys.exit(f"Unknown: {', '.join(unknown)}. The scenarios are {', '.join(SCENARIOS)}.")
rows = []
print("| Work | Measured | Target | Times |\n| --- | --- | --- | --- |")
with stand_in_judge() as judge, TemporaryDirectory() as scratch:
    for name in names:
        judge.set(defaults=True)
        home = {f"VERDICT_{purpose}_DIR": f"{scratch}/{purpose}" for purpose in ("CONFIG", "CACHE")}
        SCENARIOS[name](
            Bench(Path(scratch, name), clean_environment() | judge.environment | home, judge, rows)
        )
sys.exit(not all(met for met, _ in rows))
