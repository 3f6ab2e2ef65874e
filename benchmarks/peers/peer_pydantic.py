"""The benchmark job for pydantic-evals, which has no run store or cache. Started by peers.sh."""

import json
import os
import time
from pathlib import Path

from openai import AsyncOpenAI, DefaultAioHttpClient
from pydantic_ai import Agent, ModelRequest, SystemPromptPart, UserPromptPart
from pydantic_ai.direct import model_request
from pydantic_ai.models.openai import OpenAIChatModel
from pydantic_ai.providers.openai import OpenAIProvider
from pydantic_evals import Case, Dataset
from pydantic_evals.evaluators import EqualsExpected
from pydantic_evals.reporting import EvaluationReportAdapter

env = os.environ

if env["CONCURRENCY"] == "default":
    options = {}
    agent = Agent(OpenAIChatModel("judge-1.0"), instructions=env["RUBRIC"])

    async def judge(text):
        return (await agent.run(text)).output

else:
    options = {"max_concurrency": int(env["CONCURRENCY"]), "progress": False}
    client = AsyncOpenAI(http_client=DefaultAioHttpClient())
    model = OpenAIChatModel("judge-1.0", provider=OpenAIProvider(openai_client=client))

    async def judge(text):
        request = ModelRequest(parts=[SystemPromptPart(env["RUBRIC"]), UserPromptPart(text)])
        return (await model_request(model, [request])).text


rows = map(json.loads, filter(None, Path(env["CASES"]).read_text().split("\n")))
cases = [
    Case(
        name=row["id"], inputs=row["input"], expected_output="yes" if row["expected"]["wants_human"] else "no"
    )
    for row in rows
]
report = Dataset(name="bench", cases=cases, evaluators=[EqualsExpected()]).evaluate_sync(judge, **options)
Path(f"report-{time.time_ns()}.json").write_bytes(EvaluationReportAdapter.dump_json(report))
print("\njudged", sum(bool(case.assertions) for case in report.cases))
