"""What runs a skill on a case: a chat model, or any program."""

import asyncio
import threading
import time
from abc import abstractmethod
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from copy import copy
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Self

from verdict.core.errors import Unavailable
from verdict.core.processes import Finished, run_process
from verdict.engine.meter import price_of
from verdict.judges.access import Access
from verdict.judges.base import Asker, CallFailed, Judge, Material, Price, Reply, attempt_started
from verdict.judges.chat import CUT_OFF, Chat, Turn
from verdict.judges.remote import RemoteJudge
from verdict.rubrics.answers import Output, Question
from verdict.skills.bundle import Original, Skill, write_files
from verdict.skills.challenge import Conditions
from verdict.skills.commands import anchored
from verdict.skills.subjects import answer_in

COMMANDS_AT_ONCE = 8


class Agent(Judge):
    """To the engine it is a judge with one question, whose text is the skill's instructions.

    So outputs are stored, reused, metered and checked for their model by the code that does all that for answers.
    """

    is_agent = True

    @abstractmethod
    async def run(self, question: Question, task: Material) -> Output:
        """Raises CallFailed when there is nothing to score."""

    def with_skill(self, skill: Skill | None) -> Self:
        """For an agent that needs more of the skill than its instructions."""
        return self

    def prepare(self, questions: Sequence[Question]) -> Asker:
        (question,) = questions

        async def ask(task: Material) -> Reply:
            output = await self.run(question, task)
            return Reply([output.as_answer()], output.model, output.tokens)

        return ask


class ModelAgent(Agent, RemoteJudge):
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

    async def run(self, question: Question, task: Material) -> Output:
        conditions = self._conditions
        seed = conditions.seed + int(question.id.rpartition("#")[2])
        text, model, tokens, unfinished = await self._chat.complete(
            Turn(question.text, task.text, conditions.max_tokens, effort=conditions.effort, seed=seed)
        )
        is_cut_off = unfinished in CUT_OFF
        if is_cut_off and not answer_in(text).strip():
            why = f"the reply was cut off at {conditions.max_tokens:,} tokens before any answer"
            raise CallFailed(f"{why}; raise `maxTokens`, or lower `effort`", tokens)
        # A refusal or a cut-off answer is what the skill led to, so it is scored like any other output.
        seconds, price = round(time.time() - attempt_started.get(), 4), price_of(self, model)
        cost = round(price.of(tokens), 12) if price and tokens else None
        return Output(text, seconds, cost, model or self.name, is_cut_off, tokens)


class CommandAgent(Agent):
    """Its outputs are never reused: what a program does cannot be told from its command."""

    name = identity = "command"
    is_model = False

    def __init__(self, command: str, folder: Path, timeout: float, access: Access) -> None:
        self._command, self._folder, self._timeout = anchored(command, folder), folder.absolute(), timeout
        self._files: dict[str, Original] = {}
        self._threads = ThreadPoolExecutor(access.concurrency or COMMANDS_AT_ONCE)
        self._access = access

    def with_skill(self, skill: Skill | None) -> Self:
        """One for each side, since two folders with one version id may differ. They share their threads."""
        agent = copy(self)
        agent._files = skill.copies(for_agent=True) if skill else {}
        return agent

    async def run(self, question: Question, task: Material) -> Output:
        stop = threading.Event()
        try:
            finished = await asyncio.wrap_future(self._threads.submit(self._run, task.text, stop))
        finally:
            stop.set()
        if finished.failure:
            raise CallFailed(finished.failure)
        return Output(finished.output, round(finished.seconds, 4))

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


class MockAgent(Agent):
    name = identity = "mock"

    async def start(self) -> str:
        return "mock"

    async def run(self, question: Question, task: Material) -> Output:
        return Output(f"A made-up output of {question.id} for {task.digest}", seconds=0.0, cost=0.0)
