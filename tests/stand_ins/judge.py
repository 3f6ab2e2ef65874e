"""A loopback judge with scripted answers, speaking every provider's protocol.

    python judge.py [--port 4700] [--latency-ms 0] [--max-inflight 0]

Answers are a hash of the text and the question, unless the judged text scripts them:
    [[urgent:0.62]]            question `urgent`: P(yes) is 0.62
    [[team:billing=0.7]]       choice `billing` (or level index `2`) gets 0.7, the rest share 0.3
    [[urgent@polite:0.9]]      as above, only when the question's wording contains "polite"
    [[urgent:refuse]]          the question is refused
    [[status:500]]             the request fails with that status, and says not to retry
    [[fault:500]]              the same, without saying so
    [[reply:text]]             chat: answer with this text; [[reply@word:text]] when the
                               system message contains "word"
    [[slip:0.4]]               OpenAI's chat: say something else at this share of the seeds

GET /stats returns counters. POST /control resets them and changes SETTINGS: `canned` is a list of
[status, headers, body] to send first, where a status of 0 drops the connection and -1 stalls it.
`outage` is [after how many requests, for how many seconds, with which status].
"""

import argparse
import asyncio
import json
import random
import re
import time
import zlib

import uvloop
from aiohttp import web

SCRIPT = re.compile(r"\[\[(\w+)(?:@([^:\]]+))?:(.*?)\]\]")
SETTINGS = {
    "model": "judge-1.0",
    "latency_ms": 0,
    "max_inflight": 0,
    "keep": False,
    "canned": [],
    "wobble": 0,
    "outage": None,
    "score": 1,
}
settings = dict(SETTINGS)
stats = {"inflight": 0}
noise = random.Random()


def reset():
    stats.update(requests=0, questions=0, throttled=0, peak_inflight=0, exchanges=[])
    stats.pop("down_at", None)
    noise.seed(0)


def scripted(text, name, wording):
    """The value scripted for `name`; a matching conditional script wins over a plain one."""
    found = [(word, value) for key, word, value in SCRIPT.findall(text) if key == name]
    conditional = [value for word, value in found if word and word in wording]
    return next(iter(conditional + [value for word, value in found if not word]), None)


def answer(text, name, question):
    wording = json.dumps(question, ensure_ascii=False)
    script = scripted(text, name, wording)
    seed = zlib.crc32((text + wording).encode())
    if script == "refuse":
        return {"type": "refusal"}
    if question["type"] == "noul":
        p = float(script) if script else seed % 1000 / 1000
        if settings["wobble"]:
            p = min(1, max(0, p + noise.uniform(-1, 1) * settings["wobble"]))
        return {"type": "noul", "noul": p}
    criteria = question["criteria"]
    keys = list(criteria) if question["type"] == "choice" else [str(i) for i in range(len(criteria))]
    pick, _, share = (script or f"{keys[seed % len(keys)]}=0.8").partition("=")
    top = float(share or 0.9)
    odds = {key: top if key == pick else (1 - top) / (len(keys) - 1) for key in keys}
    if question["type"] == "choice":
        return {"type": "choice", "choice": pick, "confidence": top, "probabilities": odds}
    score = sum(int(key) * p for key, p in odds.items())
    legend = dict(zip(keys, criteria, strict=True))
    return {"type": "score", "score": score, "confidence": top, "legend": legend, "probabilities": odds}


def as_text(value):
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def system_one(body):
    text = as_text(body["state"])
    stats["questions"] += len(body["questions"])
    answers = {name: answer(text, name, q) for name, q in body["questions"].items()}
    usage = {"input_tokens": len(text) // 4 + 40 * len(answers), "output_tokens": 0}
    return text, {"model": settings["model"], "answers": answers, "usage": usage}


def cloudflare(body):
    text, reply = system_one(body)
    return text, {"success": True, "result": reply | {"model": body["model"]}, "errors": [], "messages": []}


def openrouter(body):
    text, reply = system_one(body)
    reply["usage"]["cost"] = 0.001
    return text, reply


def gemini(body):
    text, reply = system_one({"state": body["input"], "questions": body["questions"]})
    for each in reply["answers"].values():
        each.setdefault("confidence", 0.5)
        if "probabilities" in each:
            each["probabilities"] = dict(reversed(each["probabilities"].items()))
    usage = {"total_input_tokens": reply["usage"]["input_tokens"], "total_output_tokens": 0}
    return text, {"answers": reply["answers"], "usage": usage}


def openai(body):
    questions = {}
    for each in body["questions"]:
        criteria = {c["value"]: c.get("description") for c in each.get("choices", ())}
        criteria = criteria or [level["label"] for level in each.get("levels", ())]
        kind = "noul" if each["type"] == "predicate" else each["type"]
        questions[each["name"]] = {"type": kind, "instructions": each["instructions"], "criteria": criteria}
    text, reply = system_one({"state": body["input"], "questions": questions})
    for name, each in reply["answers"].items():
        each["name"] = name
        odds = each.get("probabilities", {}).items()
        if "noul" in each:
            each.update(type="predicate", probability=each.pop("noul"))
        elif legend := each.pop("legend", None):
            each["probabilities"] = [{"value": int(k), "label": legend[k], "probability": p} for k, p in odds]
        elif odds:
            each["probabilities"] = [{"value": k, "probability": p} for k, p in odds]
    usage = reply["usage"] | {
        "total_tokens": reply["usage"]["input_tokens"],
        "input_tokens_details": {"cached_tokens": 0, "cache_write_tokens": 0},
        "output_tokens_details": {"reasoning_tokens": 0},
    }
    return text, {"model": body["model"], "answers": list(reply["answers"].values()), "usage": usage}


def say(system, text, schema):
    stats["questions"] += 1
    if (reply := scripted(text, "reply", system)) is not None:
        return reply
    seed = zlib.crc32(text.encode())
    if schema and "answer" in schema["properties"]:
        options = schema["properties"]["answer"].get("enum", [1])
        return json.dumps({"rationale": "It reads that way.", "answer": options[seed % len(options)]})
    return ("yes", "no")[seed % 2]


def chat(body):
    said = {True: "", False: ""}
    for message in body["messages"]:
        said[message["role"] in ("system", "developer")] += as_text(message["content"])
    text, schema = said[False], body.get("response_format", {}).get("json_schema", {}).get("schema")
    message = {"role": "assistant", "content": say(said[True], text, schema)}
    if random.Random(f"{said} {body.get('seed')}").random() < float(scripted(text, "slip", said[True]) or 0):
        message["content"] = "I am not sure."
    tokens = len(text + said[True]) // 4
    return text, {
        "id": "chatcmpl-0",
        "object": "chat.completion",
        "created": 0,
        "model": settings["model"],
        "choices": [
            {"index": 0, "finish_reason": scripted(text, "finish", "") or "stop", "message": message}
        ],
        "usage": {"prompt_tokens": tokens, "completion_tokens": 1, "total_tokens": tokens + 1},
    }


def anthropic(body):
    text, schema = (
        body["messages"][0]["content"],
        body.get("output_config", {}).get("format", {}).get("schema"),
    )
    content = [
        {"type": "thinking", "thinking": '{"answer": "a draft"}', "signature": ""},
        {"type": "text", "text": say(body.get("system", ""), text, schema)},
    ]
    return text, {
        "id": "msg_0",
        "type": "message",
        "role": "assistant",
        "model": settings["model"],
        "content": content,
        "stop_reason": scripted(text, "finish", "") or "end_turn",
        "usage": {"input_tokens": 100, "cache_read_input_tokens": 20, "output_tokens": 10},
    }


def scorer(body):
    return body["text"], {
        "score": float(scripted(body["text"], body["criterion"], "") or settings["score"]),
        "rationale": "Ours.",
    }


def outage_status():
    after, seconds, status = settings["outage"] or (0, 0, None)
    if status and stats["requests"] >= after:
        return status if time.monotonic() < stats.setdefault("down_at", time.monotonic()) + seconds else None
    return None


def endpoint(speak):
    async def handle(request):
        body = json.loads(await request.read())
        if 0 < settings["max_inflight"] <= stats["inflight"]:
            stats["throttled"] += 1
            return web.json_response({"error": "rate limited"}, status=429, headers={"retry-after-ms": "100"})
        if status := outage_status():
            return await canned(request, status, {}, "down")
        stats["requests"] += 1
        if settings["canned"]:
            return await canned(request, *settings["canned"].pop(0))
        stats["inflight"] += 1
        stats["peak_inflight"] = max(stats["peak_inflight"], stats["inflight"])
        try:
            if settings["latency_ms"]:
                await asyncio.sleep(settings["latency_ms"] / 1000)
            text, reply = speak(body)
        finally:
            stats["inflight"] -= 1
        if settings["keep"]:
            headers = {name.lower(): value for name, value in request.headers.items()}
            stats["exchanges"].append(
                {
                    "path": request.path,
                    "query": request.query_string,
                    "headers": headers,
                    "body": body,
                    "reply": reply,
                }
            )
        if status := scripted(text, "fault", ""):
            return web.json_response({"error": "scripted failure"}, status=int(status))
        if status := scripted(text, "status", ""):
            headers = {"retry-after-ms": "1", "x-should-retry": "false"}
            return web.json_response({"error": "scripted failure"}, status=int(status), headers=headers)
        return web.json_response(reply)

    return handle


async def canned(request, status, headers, body):
    if status <= 0:
        await asyncio.sleep(-status * 5)
        if request.transport:
            request.transport.abort()
        return web.Response()
    return web.Response(status=status, headers=headers, text=as_text(body))


async def show_stats(_):
    return web.json_response(stats)


async def control(request):
    changes = await request.json()
    if changes.pop("defaults", False):
        settings.update(SETTINGS)
    reset()
    settings.update(changes)
    return web.json_response(settings)


ROUTES = {
    "/v1/systemone": system_one,
    "/accounts/{account}/ai/run/{model:.+}": cloudflare,
    "/api/alpha/decisions": openrouter,
    "/v1beta/decisions": gemini,
    "/v1/decisions": openai,
    "/v1/chat/completions": chat,
    "/v1/messages": anthropic,
    "/score": scorer,
}


async def serve(port):
    app = web.Application(client_max_size=64 << 20)
    app.add_routes([web.post(path, endpoint(speak)) for path, speak in ROUTES.items()])
    app.add_routes([web.get("/stats", show_stats), web.post("/control", control)])
    runner = web.AppRunner(app, access_log=None)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", port, backlog=2048).start()
    print(runner.addresses[0][1], flush=True)
    await asyncio.Event().wait()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="A loopback judge with scripted answers. Prints its port.")
    parser.add_argument("--port", type=int, default=0)
    parser.add_argument("--latency-ms", type=float, default=0)
    parser.add_argument("--max-inflight", type=int, default=0)
    args = parser.parse_args()
    settings.update(latency_ms=args.latency_ms, max_inflight=args.max_inflight)
    reset()
    uvloop.run(serve(args.port))
