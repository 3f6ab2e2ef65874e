"""The benchmark job for inspect-ai. Started by peers.sh."""

import os

from inspect_ai import Task, eval
from inspect_ai.dataset import Sample, json_dataset
from inspect_ai.scorer import match
from inspect_ai.solver import generate, system_message

env = os.environ


def sample(row):
    return Sample(id=row["id"], input=row["input"], target="yes" if row["expected"]["wants_human"] else "no")


options = {}
if env["CONCURRENCY"] != "default":
    options = {
        "max_connections": int(env["CONCURRENCY"]),
        "display": "none",
        "log_realtime": False,
        "score_display": False,
        "ctl_server": False,
    }
task = Task(
    dataset=json_dataset(env["CASES"], sample),
    solver=[system_message(env["RUBRIC"]), generate(cache=env["PEER_CACHE"] == "1")],
    scorer=match(location="exact"),
)
# Reads OPENAI_BASE_URL; log_header_only skips loading the stored samples back, as the CLI does.
(log,) = eval(
    task, model="openai/judge-1.0", model_args={"responses_api": False}, log_header_only=True, **options
)
print("\njudged", log.results.completed_samples if log.status == "success" else 0)
