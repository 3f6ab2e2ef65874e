"""Every provider over a real socket. Requests and replies are both checked with the vendor's own SDK."""

import json

import pytest
from pydantic import TypeAdapter

from tests.support import RUBRIC, RUN
from verdict.judges.embedded_json import final_object

ALL_KINDS = """
context: A shop's inbox.
criteria:
  - { id: urgent, scale: { type: binary }, anchors: { no: Can wait, yes: Cannot wait } }
  - { id: team, choices: { tea: Drinks, pie: null } }
  - { id: tone, scale: { type: ordinal, labels: [rude, plain, kind] }, anchors: { rude: Insults } }
"""
SCRIPTED = {
    "input": "[[urgent:0.8]] [[team:pie=0.7]] [[tone:2=0.9]]",
    "expected": {"urgent": "yes", "team": "pie", "tone": "kind"},
}


def unchanged_by(validated, given):
    """Whether validation kept every key: these types drop the ones that they do not know."""
    if isinstance(given, dict):
        return all(
            key in validated and unchanged_by(validated[key], value)
            for key, value in given.items()
            if value is not None
        )
    if isinstance(given, list):
        return all(unchanged_by(*pair) for pair in zip(validated, given, strict=True))
    return validated == given


def require_valid(kind, value):
    adapter = TypeAdapter(kind)
    validated = adapter.validate_python(value)
    assert unchanged_by(
        validated
        if isinstance(validated, dict)
        else adapter.dump_python(validated, mode="json", by_alias=True),
        value,
    )


def vendor_types(provider):
    if provider == "openai":
        from openai.types import Decision, DecisionCreateParams

        return DecisionCreateParams, Decision
    if provider == "openrouter":
        from openrouter.components import DecisionsRequest, DecisionsResponse

        return DecisionsRequest, DecisionsResponse
    if provider == "gemini":
        from google.genai._gaos.types.decisions import CreateDecisionRequest, CreateDecisionResponse

        return CreateDecisionRequest, CreateDecisionResponse
    # Cloudflare's SDK has no types for Clef, which documents these same shapes.
    from typesafe_sdk._schemas.models import SystemOneRequest, SystemOneResponse

    return SystemOneRequest, SystemOneResponse


@pytest.mark.parametrize(
    ("model", "path", "key_header", "verified"),
    [
        ("typesafe", "/v1/systemone", "authorization", True),
        ("clef-flash", "/accounts/acct/ai/run/@cf/cloudflare/clef-flash", "authorization", False),
        ("openrouter", "/api/alpha/decisions", "authorization", True),
        ("openai", "/v1/decisions", "authorization", False),
        ("gemini", "/v1beta/decisions", "x-goog-api-key", False),
    ],
)
def test_a_decision_provider(folder, judge, model, path, key_header, verified):
    folder.write("v1.yaml", ALL_KINDS)
    folder.write(
        "cases.jsonl", [SCRIPTED, {"input": {"subject": "[[team:refuse]]"}, "expected": {"team": "tea"}}]
    )
    judge.set(keep=True, canned=[[529, {"retry-after-ms": "1"}, {"error": {"message": "overloaded"}}]])
    run = folder.json(*RUN, "--model", model, "--concurrency", 1)
    assert run["agreement"] == {name: {"agreed": 1, "of": 1} for name in SCRIPTED["expected"]}
    assert (run["errors"], run["first_error"], run["models_verified"]) == (
        1,
        "the judge refused to answer",
        verified,
    )
    assert run["usage"]["input_tokens"] > 0
    assert run["usage"]["cost"] > 0
    answered, refused = judge.stats["exchanges"]
    assert answered["path"] == path
    assert "secret-" in answered["headers"][key_header]
    assert all(
        words in json.dumps(answered["body"])
        for words in ("A shop's inbox.", "Cannot wait", "Drinks", "Insults")
    )
    request_type, reply_type = vendor_types(model)
    require_valid(request_type, answered["body"])
    require_valid(request_type, refused["body"])
    require_valid(reply_type, answered["reply"].get("result", answered["reply"]))
    if model in ("openai", "openrouter"):
        require_valid(reply_type, refused["reply"])


def test_cloudflares_sdk_reads_the_stand_ins_envelope(judge):
    from cloudflare import Cloudflare

    body = {"model": "clef", "state": "[[q:0.8]]", "questions": {"q": {"type": "noul", "instructions": "Q"}}}
    client = Cloudflare(api_token="token", base_url=judge.url)
    assert (
        client.ai.run("@cf/cloudflare/clef", account_id="acct", text="", extra_body=body)["answers"]["q"][
            "noul"
        ]
        == 0.8
    )


@pytest.mark.parametrize(
    ("model", "status", "body"),
    [
        ("clef", 429, {"success": False, "errors": [{"code": 3036, "message": "Daily allowance used"}]}),
        ("openrouter", 402, {"error": {"code": 402, "message": "Insufficient credits"}}),
        (
            "openai",
            429,
            {"error": {"message": "Quota", "type": "insufficient_quota", "param": None, "code": None}},
        ),
        ("gemini", 429, {"error": {"code": "quota_exceeded", "message": "Daily quota"}}),
    ],
)
def test_a_spent_quota_is_not_retried(project, judge, model, status, body):
    judge.set(canned=[[status, {}, body]])
    assert (
        "quota or credit is spent" in project.run(*RUN, "--model", model, "--concurrency", 1, code=3).stderr
    )
    assert judge.requests == 1


def test_provider_quirks(project, judge):
    project.write("cases.jsonl", [{"input": "blocked"}, {"input": "long " * 20_000}])
    judge.set(canned=[[200, {}, {"prompt_feedback": {"block_reason": "safety"}}]])
    assert (
        project.json(*RUN, "--model", "gemini", "--concurrency", 1)["first_error"]
        == "the judge refused: safety"
    )
    judge.set()
    assert "would cut it" in project.json(*RUN, "--model", "clef-flash")["first_error"]
    assert judge.requests == 1
    project.write("v1.yaml", ALL_KINDS)
    project.write("cases.jsonl", [SCRIPTED])
    bare = {
        "urgent": {"type": "noul", "noul": 1},
        "team": {"type": "choice", "choice": "pie"},
        "tone": {"type": "score", "score": 1.7},
    }
    judge.set(canned=[[200, {}, {"model": "m-1", "answers": bare}]])
    assert all(each["agreed"] for each in project.json(*RUN, "--model", "openrouter")["agreement"].values())
    project.write("v1.yaml", json.dumps({"criteria": [{"id": f"q{i}"} for i in range(65)]}))
    assert project.json(*RUN, "--model", "clef")["judge_calls"] == 2


def reply(answer):
    return f'[[reply:{{"rationale": "Because.", "answer": {json.dumps(answer)}}}]]'


@pytest.mark.parametrize(("provider", "cut_off"), [("anthropic", "max_tokens"), ("openai", "length")])
def test_an_llm_judge(folder, judge, provider, cut_off):
    folder.write(
        "v1.yaml",
        f"criteria: [{{id: q}}]\ndefaultJudge: {{type: llm, provider: {provider}, model: m-1, samples: 2, effort: low}}",
    )
    texts = [
        reply(7),
        f"{reply(7)} [[finish:{cut_off}]]",
        reply(11),
        "[[reply:I would say seven.]]",
        "[[reply:{}]]",
    ]
    folder.write("cases.jsonl", [{"input": text, "expected": {"q": 7}} for text in texts])
    judge.set(keep=True)
    run = folder.json(*RUN)
    assert (run["agreement"]["q"], run["errors"], run["judge_calls"]) == ({"agreed": 1, "of": 1}, 4, 10)
    assert (
        json.loads(folder.run("runs", "export", "latest").stdout.splitlines()[0])["result"]["criteria"]["q"][
            "rationale"
        ]
        == "Because."
    )
    exchange = judge.stats["exchanges"][0]
    if provider == "anthropic":
        from anthropic.types import Message as Reply
        from anthropic.types.message_create_params import MessageCreateParamsNonStreaming as Request

        assert exchange["headers"]["anthropic-version"] == "2026-10-21"
        assert run["usage"]["input_tokens"] == 1200
    else:
        from openai.types.chat import ChatCompletion as Reply
        from openai.types.chat.completion_create_params import CompletionCreateParamsNonStreaming as Request
    require_valid(Request, exchange["body"])
    require_valid(Reply, exchange["reply"])


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ('<think>Perhaps {"answer": "no"}.</think>\n```json\n{"answer": "yes"}\n```', "yes"),
        ('First {"answer": "no"}, but finally {"answer": "yes", "why": {"answer": "inner"}}', "yes"),
        ('{"rationale": "it says </think> and {", "answer": "yes"}', "yes"),
        ('<think>Perhaps {"answer": "no"}', None),
        ('{"answer": "no"} then {"answer": "ye', None),
        ('The text says {"answer": "yes"} but I cannot judge this.', None),
        ('{"answer": "no", "answer": "yes"}', None),
        ('{"answer": "yes"} I hope that helps.', "yes"),
    ],
)
def test_only_the_final_answer_counts(text, answer):
    assert (final_object(text, as_answer=True) or {}).get("answer") == answer


def test_a_policy_change_replays_panels_checks_and_llm_judges(project, judge):
    panel = "    judge: {type: panel, combine: min, judges: [{type: decision}, {type: llm}, {type: benchmark, method: length, min: 1}]}\n"
    project.write(
        "v1.yaml", RUBRIC + panel + "checks: [{id: real, question: Real, threshold: 0.3, action: fail}]"
    )
    project.write(
        "cases.jsonl",
        [{"input": f"[[urgent:0.2]] [[real:0.4]] {reply('yes')}", "expected": {"urgent": True}}],
    )
    assert project.json(*RUN)["judge_calls"] == 2
    project.edit("v1.yaml", "combine: min", "combine: majority", to="v2.yaml")
    project.edit("v2.yaml", "0.3", "0.6")
    judge.set()
    diff = project.json("diff", "--base", "v1.yaml", "--head", "v2.yaml", "-d", "cases.jsonl")
    assert (diff["kind"], judge.requests) == ("policy_change", 0)
    assert {name: row["class"] for name, row in diff["cases"][0]["rows"].items()} == {
        "real": "changed",
        "urgent": "fixed",
        "overall": "changed",
    }
