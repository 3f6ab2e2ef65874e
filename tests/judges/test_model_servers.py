"""What OpenAI-compatible servers do differently."""

import json

import pytest

from tests.support import RUBRIC, RUN
from verdict.judges.failures import Remedy, diagnose


@pytest.fixture
def chat(project, judge):
    project.write("v1.yaml", RUBRIC + "defaultJudge: {type: llm, provider: openai, model: m-1}")
    project.write("cases.jsonl", [{"input": "Hello", "expected": {"urgent": "yes"}}])
    judge.set(keep=True)
    return project


@pytest.mark.parametrize("ending", ["?api-version=1", "/?api-version=1"])
def test_a_base_urls_query_stays_at_the_end(chat, judge, ending):
    assert chat.json(*RUN, env={"OPENAI_BASE_URL": f"{judge.url}/v1{ending}"})["errors"] == 0
    (exchange,) = judge.stats["exchanges"]
    assert (exchange["path"], exchange["query"]) == ("/v1/chat/completions", "api-version=1")


def test_a_null_option_takes_a_field_out(chat, judge):
    chat.edit("v1.yaml", "m-1", "m-1, options: {max_completion_tokens: null, response_format: null}")
    judge.set(keep=True)
    chat.write("cases.jsonl", [{"input": '[[reply:{"answer": "yes"}]]'}])
    chat.run(*RUN)
    assert judge.stats["exchanges"][0]["body"].keys() == {"model", "messages", "max_tokens"}


@pytest.mark.parametrize(
    "content",
    [
        '{"rationale": "First line.\nSecond line.", "answer": "yes"}',
        [
            {"type": "thinking", "thinking": [{"type": "text", "text": '{"answer": "no"}'}]},
            {"type": "text", "text": '{"answer": "yes"}'},
        ],
    ],
    ids=["a raw line break", "a list of parts"],
)
def test_an_answer_is_read_from(chat, judge, content):
    judge.set(canned=[[200, {}, {"choices": [{"message": {"content": content}}]}]])
    assert chat.json(*RUN)["agreement"]["urgent"] == {"agreed": 1, "of": 1}


def test_a_wait_that_the_body_asks_for_is_heeded():
    details = [{"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": "37.5s"}]
    failure = diagnose(
        429, {}, json.dumps([{"error": {"message": "Slow down", "details": details}}]).encode()
    )
    assert (failure.remedy, failure.retry_after) == (Remedy.SLOW_DOWN, 37.5)


def test_a_refused_field_is_named():
    fault = {"loc": ["body", "seed"], "msg": "Extra inputs are not permitted"}
    body = json.dumps({"message": {"detail": [fault]}}).encode()
    assert diagnose(422, {}, body).reason == "HTTP 422: body.seed: Extra inputs are not permitted"
