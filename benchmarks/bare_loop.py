"""The floor: an aiohttp client that makes the calls and does nothing else.

python bare_loop.py CASES_JSONL PORT CONCURRENCY [chat | QUESTIONS_JSON]
"""

import asyncio
import json
import sys
from pathlib import Path

import aiohttp

path, port, concurrency, *mode = sys.argv[1:]
QUESTION = "Does the customer ask to speak to a human? Answer yes or no."
QUESTIONS = {"wants_human": {"type": "noul", "instructions": QUESTION}}
if mode and mode != ["chat"]:
    QUESTIONS = json.loads(Path(mode[0]).read_text())


async def ask(client, text):
    if mode == ["chat"]:
        messages = [{"role": "system", "content": QUESTION}, {"role": "user", "content": text}]
        route, body = "/v1/chat/completions", {"model": "judge-1.0", "messages": messages}
    else:
        route, body = "/v1/systemone", {"model": "judge-1.0", "state": text, "questions": QUESTIONS}
    async with client.post(route, json=body) as response:
        return json.loads(await response.read())


async def main():
    with Path(path).open() as lines:
        todo = iter([json.loads(line)["input"] for line in lines])
    answers = []

    async def worker():
        for text in todo:
            answers.append(await ask(client, text))

    connector = aiohttp.TCPConnector(limit=0)
    async with aiohttp.ClientSession(
        f"http://127.0.0.1:{port}", connector=connector, raise_for_status=True
    ) as client:
        await asyncio.gather(*(worker() for _ in range(int(concurrency))))
    print(len(answers))


asyncio.run(main())
