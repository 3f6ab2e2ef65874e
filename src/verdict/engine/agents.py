"""What runs a skill on a case: a chat model, or any program.

An agent has a judge's shape: one question, whose answer is its output. So outputs are stored, reused,
metered and checked for their model by the code that does all that for answers.
"""

import asyncio
import threading
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from copy import copy
from pathlib import Path
from tempfile import TemporaryDirectory

from verdict.core.errors import Unavailable
from verdict.core.processes import Finished, run_process
from verdict.engine.meter import price_of
from verdict.judges.access import Access
from verdict.judges.base import Asker, CallFailed, Judge, Material, Price, Reply, attempt_started
from verdict.judges.chat import CUT_OFF, Chat, Turn
from verdict.judges.remote import RemoteJudge
from verdict.rubrics.answers import Answer, Question
from verdict.skills.bundle import Original, Skill, write_files
from verdict.skills.challenge import Conditions
from verdict.skills.commands import anchored
from verdict.skills.subjects import answer_in

COMMANDS_AT_ONCE = 8


class ModelAgent(RemoteJudge):
    """Its question's text is the skill's instructions."""

    is_agent = True

    def __init__(self, conditions: Conditions, access: Access) -> None:
        provider, _, model = (conditions.model or "").partition(":")
        self._chat, self._conditions = Chat(access, provider, model), conditions
        prices = conditions.prices
        self.price_list, self.price = (
            provider,
            Price(prices.input, prices.output, prices.input) if prices else None,
        )
        self.typical_output_tokens = conditions.max_tokens // 2
        super().__init__(
            f"{provider}:{model}",
            self._chat.poster,
            ["agent", conditions.seed, conditions.max_tokens, self.price, *filter(None, [conditions.effort])],
        )

    def prepare(self, questions: Sequence[Question]) -> Asker:
        (question,), conditions = questions, self._conditions
        seed = conditions.seed + int(question.id.rpartition("#")[2])

        async def ask(material: Material) -> Reply:
            text, model, tokens, unfinished = await self._chat.complete(
                Turn(question.text, material.text, conditions.max_tokens, effort=conditions.effort, seed=seed)
            )
            is_cut_off = unfinished in CUT_OFF
            if is_cut_off and not answer_in(text).strip():
                why = f"the reply was cut off at {conditions.max_tokens:,} tokens before any answer"
                raise CallFailed(f"{why}; raise `maxTokens`, or lower `effort`", tokens)
            # A refusal or a cut-off answer is what the skill led to, so it is scored like any other output.
            seconds, price = round(time.time() - attempt_started.get(), 4), price_of(self, model)
            cost = round(price.of(tokens), 12) if price and tokens else None
            return Reply(
                [Answer(text=text, cost=cost, seconds=seconds, model=model or self.name, cut_off=is_cut_off)],
                model,
                tokens,
            )

        return ask


class CommandAgent(Judge):
    """Its outputs are never reused: what a program does cannot be told from its command."""

    name = identity = "command"
    is_agent = True
    is_model = False

    def __init__(self, command: str, folder: Path, timeout: float, access: Access) -> None:
        self._command, self._folder, self._timeout = anchored(command, folder), folder.absolute(), timeout
        self._files: dict[str, Original] = {}
        self._threads = ThreadPoolExecutor(access.concurrency or COMMANDS_AT_ONCE)
        self._access = access

    def with_skill(self, skill: Skill) -> "CommandAgent":
        """One for each side, since two folders with one version id may differ. They share their threads."""
        agent = copy(self)
        agent._files = skill.copies(for_agent=True)
        return agent

    def prepare(self, questions: Sequence[Question]) -> Asker:
        async def ask(material: Material) -> Reply:
            stop = threading.Event()
            try:
                finished = await asyncio.wrap_future(self._threads.submit(self._run, material.text, stop))
            finally:
                stop.set()
            if finished.failure:
                raise CallFailed(finished.failure)
            return Reply([Answer(text=finished.output, seconds=round(finished.seconds, 4))])

        return ask

    def _run(self, task: str, stop: threading.Event) -> Finished:
        if self._access.is_halted:
            raise Unavailable("The run has stopped")
        with TemporaryDirectory(prefix="verdict-", ignore_cleanup_errors=True) as scratch:
            skill, work = Path(scratch, "skill"), Path(scratch, "work")
            write_files(self._files, skill)
            work.mkdir()
            return run_process(
                self._command,
                task,
                self._timeout,
                folder=work,
                environment={"VERDICT_SKILL_DIR": str(skill), "VERDICT_CHALLENGE_DIR": str(self._folder)},
                stop=stop,
            )


class MockAgent(Judge):
    name = identity = "mock"
    is_agent = True

    async def start(self) -> str:
        return "mock"

    def prepare(self, questions: Sequence[Question]) -> Asker:
        async def ask(material: Material) -> Reply:
            return Reply(
                [
                    Answer(
                        text=f"A made-up output of {questions[0].id} for {material.digest}",
                        cost=0.0,
                        seconds=0.0,
                    )
                ],
                "mock",
            )

        return ask
