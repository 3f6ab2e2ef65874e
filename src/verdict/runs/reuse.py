"""Answers are bought once: what the store already holds is reused, if the same model still answers."""

import asyncio
import math
import time
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from verdict.core.errors import Unavailable
from verdict.core.text import count
from verdict.engine.meter import Meter
from verdict.engine.requests import JudgeRequest
from verdict.judges.base import Judge, Material, Reply
from verdict.rubrics.answers import Answer, Failure, Outcome, Tokens, certain
from verdict.runs.journal import Journal
from verdict.runs.outages import OutageWatch
from verdict.runs.store import Store
from verdict.runs.stored_answers import Kept, decode_answer, encode_answer

DAY = 24 * 3600
MAX_AGE_DAYS = {True: 14, False: 1}
"""By whether the provider names its model's version."""
MAX_MODEL_CHECKS = 5
CHARACTERS_PER_TOKEN = 4


@dataclass(frozen=True)
class Spending:
    rerun: bool = False
    offline: bool = False
    dry_run: bool = False
    max_calls: int | None = None

    @property
    def shares_answers(self) -> bool:
        """Whether it would buy an answer that another command could just as well give it."""
        return not (self.rerun or self.offline or self.dry_run)

    def after(self, calls: int) -> "Spending":
        return self if self.max_calls is None else replace(self, max_calls=self.max_calls - calls)


class NotYet(Exception):
    """The case must wait for other calls to show which model answers, or whether the judge is up."""


class BudgetSpent(Unavailable):
    """`--max-calls` was reached."""


@dataclass
class Account:
    """What one run asked, and which models its answers came from."""

    meter: Meter = field(default_factory=Meter)
    commands: int = 0
    """The rollouts of an agent that is a program."""
    models: dict[tuple[Judge, str], None] = field(default_factory=dict)
    oldest: dict[str, float] = field(default_factory=dict)
    """By a judge's name, when the oldest of those answers was given."""

    def took(self, judge: Judge, kept: Kept) -> None:
        self.models[judge, kept[0]] = None
        if kept[1] < self.oldest.get(judge.name, math.inf):
            self.oldest[judge.name] = kept[1]


class _JudgeState:
    """What this command knows of one judge."""

    def __init__(self, outages: OutageWatch) -> None:
        self.outages = outages
        self.started = False
        self.model: str | None = None
        """The model that answers today."""
        self.oldest = 0.0
        self.is_trusted = False
        """Whether stored answers are taken without a call, whichever model gave them."""
        self.was_compared = False
        """Whether a stored answer has been held against a live one."""
        self.turn = asyncio.Lock()
        self.failed_checks = 0


class AnswerSource:
    """The first pass puts off every stored answer until some needed call has named today's model.

    Only when no call was needed does the second pass spend one on finding out. A case whose check
    fails waits for a third, by when another case has usually named the model.
    """

    def __init__(
        self,
        store: Store,
        journal: Journal,
        spending: Spending,
        notify: Callable[[str], None],
        patience: float,
    ) -> None:
        self._store, self._journal, self._spending, self._notify = store, journal, spending, notify
        self._states: dict[Judge, _JudgeState] = {}
        self._numbers: dict[JudgeRequest, tuple[int, ...]] = {}
        self._in_flight: dict[tuple[tuple[int, ...], str], list[asyncio.Future[None]]] = {}
        self._began, self._patience = time.time(), patience
        self._not_before = self._began if spending.rerun else 0.0
        self._calls = 0
        self._counted: set[tuple[int, str]] = set()
        self._asked_again: Counter[str] = Counter()
        self._pass, self._is_alone = 1, False

    async def admit(self, judge: Judge, *, lazily: bool) -> None:
        """Unless `lazily`, a missing key shows now, before any other judge is paid."""
        state = self._states.setdefault(
            judge, _JudgeState(OutageWatch(judge.name, self._patience, self._notify))
        )
        asks_nothing = self._spending.offline or self._spending.dry_run
        if not judge.is_remote or not (lazily or asks_nothing):
            await self._start(judge, state)
        elif asks_nothing:
            self._trust(judge, state)

    def start_batch(self, *, is_alone: bool) -> None:
        self._pass, self._is_alone = 1, is_alone

    def next_pass(self, *, trust_stored: bool) -> None:
        self._pass += 1
        for judge, state in self._states.items():
            state.was_compared |= trust_stored
            if trust_stored and state.model is None:
                self._trust(judge, state)

    def explain(self) -> None:
        for reason, answers in self._asked_again.items():
            self._notify(f"{count(answers, 'stored answer')} asked again: {reason}.")

    async def outcomes(
        self, account: Account, request: JudgeRequest, material: Material
    ) -> Sequence[Outcome]:
        judge = request.judge
        if not judge.is_model and not (judge.is_agent and self._spending.dry_run):
            if judge.is_agent:
                self._spend()
                account.commands += 1
            return (await request.send(material)).outcomes
        if not judge.is_remote and (refusal := judge.refusal(material)):
            return [Failure(refusal)] * len(request.slots)
        numbers = self._numbers.get(request) or self._number(request)
        flight = numbers, material.digest
        # Identical inputs wait for the first, and then find its answer.
        while (waiting := self._in_flight.get(flight)) is not None:
            waiting.append(turn := asyncio.get_running_loop().create_future())
            await turn
        waiting = self._in_flight[flight] = []
        try:
            return await self._gather(account, request, material, numbers)
        finally:
            del self._in_flight[flight]
            for turn in waiting:
                if not turn.done():
                    turn.set_result(None)

    async def _gather(
        self, account: Account, request: JudgeRequest, material: Material, numbers: tuple[int, ...]
    ) -> Sequence[Outcome]:
        judge, state = request.judge, self._states[request.judge]
        histories = [self._journal.answers(number, material.digest) for number in numbers]
        if self._not_before:
            histories = [[kept for kept in history if kept[1] >= self._not_before] for history in histories]
        if not any(histories):
            return await self._buy(account, request, material, numbers)
        if not state.outages.proven and all(histories):
            state.outages.proven = partial(self._ask_again, account, request, material)
        found: dict[int, Outcome] = {}

        async def buy(places: tuple[int, ...]) -> None:
            bought = await self._buy(
                account, request.only(places), material, [numbers[place] for place in places]
            )
            found.update(zip(places, bought, strict=True))

        everything = tuple(range(len(numbers)))
        if self._needs_check(judge, histories[0]):
            if new := tuple(place for place in everything if not histories[place]):
                await buy(new if judge.independent else everything)
            else:
                found |= await self._check_model(account, request, material, histories)
        if self._needs_check(judge, histories[0]):
            failure = next(iter(found.values()))
            return [found.get(place, failure) for place in everything]
        usable = {place: self._usable(state, histories[place]) for place in everything if place not in found}
        if stale := tuple(place for place, kept in usable.items() if kept is None):
            self._asked_again.update(
                self._why(judge, histories[place]) for place in stale if histories[place]
            )
            await buy(stale if judge.independent else everything)
        for place, kept in usable.items():
            # A stored answer wins over its repeat, so that noise cannot flip it.
            if kept:
                found[place] = decode_answer(kept[2])
                account.took(judge, kept)
        return [found[place] for place in everything]

    def _needs_check(self, judge: Judge, history: list[Kept]) -> bool:
        state = self._states[judge]
        if state.model is None:
            return True
        # A team's own scorer is redeployed under its old name, so only asking again can tell.
        kept = self._usable(state, history) if judge.is_repeatable and not state.was_compared else None
        return kept is not None and kept[1] < self._began

    async def _check_model(
        self, account: Account, request: JudgeRequest, material: Material, histories: list[list[Kept]]
    ) -> dict[int, Outcome]:
        """Ask an answered question again. The new answers count only where the old no longer do."""
        if self._pass == 1:
            raise NotYet
        judge, state = request.judge, self._states[request.judge]
        async with state.turn:
            if not self._needs_check(judge, histories[0]):
                return {}
            if self._pass > 2 or state.failed_checks >= MAX_MODEL_CHECKS:
                # The check was made with another case, which its error may quote.
                return {0: Failure("the call that checks which model answers today failed")}
            reply = await self._call(account, request.only((0,)) if judge.independent else request, material)
            if state.model is not None:
                self._compare(judge, histories[0], reply.outcomes[0])
            if self._needs_check(judge, histories[0]):
                state.failed_checks += 1
                raise NotYet
        fresh = {}
        for place, outcome in enumerate(reply.outcomes):
            if not self._usable(state, histories[place]):
                fresh[place] = outcome
                if isinstance(outcome, Answer):
                    self._asked_again[self._why(judge, histories[place])] += 1
                    self._keep(account, judge, self._numbers[request][place], material, reply, outcome)
        return fresh

    def _compare(self, judge: Judge, history: list[Kept], live: Outcome) -> None:
        state = self._states[judge]
        if not (isinstance(live, Answer) and (kept := self._usable(state, history))):
            return
        state.was_compared = True
        if judge.contradicts(decode_answer(kept[2]), live, kept[0]):
            state.oldest = self._began
            self._store.answers.saw_change(judge.identity, self._began)

    async def _buy(
        self, account: Account, request: JudgeRequest, material: Material, numbers: Sequence[int]
    ) -> Sequence[Outcome]:
        if self._spending.offline:
            return [Failure("no stored answer, and --offline asks nothing")] * len(numbers)
        if self._spending.dry_run:
            new = tuple(
                at for at, number in enumerate(numbers) if (number, material.digest) not in self._counted
            )
            self._counted.update((number, material.digest) for number in numbers)
            if new:
                _estimate(account, request.only(new), material)
            # Made-up answers that clear every check, so that each later stage is counted too.
            return [
                certain(slot.question, slot.clears, f"{numbers} " * request.judge.is_agent)
                for slot in request.slots
            ]
        reply = await self._call(account, request, material)
        for number, outcome in zip(numbers, reply.outcomes, strict=True):
            if isinstance(outcome, Answer):
                self._keep(account, request.judge, number, material, reply, outcome)
        return reply.outcomes

    async def _call(self, account: Account, request: JudgeRequest, material: Material) -> Reply:
        judge, state = request.judge, self._states[request.judge]
        self._spend()
        if not state.started:
            await self._start(judge, state)
        reply = await request.send(material)
        if reply.may_pass:
            state.outages.failed(material.digest)
            if self._pass == 1 and not self._is_alone and state.outages.could_be_the_cases:
                self._calls -= 1
                raise NotYet
            reply = await state.outages.persist(partial(request.send, material), reply)
        if not reply.may_pass:
            state.outages.replied()
            state.outages.proven = state.outages.proven or partial(
                self._ask_again, account, request, material
            )
        account.meter.record(judge, reply)
        # A refusal names the model as well as an answer does.
        is_named = reply.model is not None or any(isinstance(outcome, Answer) for outcome in reply.outcomes)
        reply.model = reply.model or judge.name
        if is_named and reply.model != state.model:
            if state.model and (judge, reply.model) not in account.models:
                self._notify(f"{judge.name} answered as {state.model}, and now as {reply.model}.")
            self._learn(judge, state, reply.model)
            self._store.answers.saw_model(judge.name, judge.identity, reply.model)
        return reply

    async def _ask_again(self, account: Account, request: JudgeRequest, material: Material) -> Reply:
        """Only to see whether the judge is up. It counts as a call if it is."""
        self._spend()
        if (reply := await request.only((0,)).send(material)).may_pass:
            self._calls -= 1
        else:
            account.meter.record(request.judge, reply)
        return reply

    def _spend(self) -> None:
        if self._calls == self._spending.max_calls:
            raise BudgetSpent(
                f"Stopped at the budget that --max-calls set, after {count(self._calls, 'call')}"
            )
        self._calls += 1

    def _keep(
        self, account: Account, judge: Judge, number: int, material: Material, reply: Reply, answer: Answer
    ) -> None:
        kept = reply.model or judge.name, time.time(), encode_answer(answer)
        account.took(judge, kept)
        self._journal.add_answer(number, material.digest, kept)

    async def _start(self, judge: Judge, state: _JudgeState) -> None:
        if not state.started:
            if model := await judge.start():
                state.model = model
                self._store.answers.saw_model(judge.name, judge.identity, model)
            state.started = True

    def _trust(self, judge: Judge, state: _JudgeState) -> None:
        """Take the model that answered last for today's."""
        model = self._store.answers.latest_model(judge.name, judge.identity) or judge.name
        state.model, state.is_trusted, state.was_compared = model, not self._spending.dry_run, True
        if self._spending.dry_run:
            self._learn(judge, state, model)

    def _learn(self, judge: Judge, state: _JudgeState, model: str) -> None:
        state.model = model
        if judge.is_remote:
            expiry = time.time() - MAX_AGE_DAYS[judge.names_version(model)] * DAY
            state.oldest = max(expiry, self._store.answers.changed_at(judge.identity))

    def _number(self, request: JudgeRequest) -> tuple[int, ...]:
        self._numbers[request] = tuple(self._store.answers.question_numbers(request.answer_keys))
        return self._numbers[request]

    def _usable(self, state: _JudgeState, history: list[Kept]) -> Kept | None:
        current = (kept for kept in history if kept[0] == state.model and kept[1] >= state.oldest)
        return next(current, history[0] if history and state.is_trusted else None)

    def _why(self, judge: Judge, history: list[Kept]) -> str:
        state = self._states[judge]
        if all(model != state.model for model, _, _ in history):
            return f"the model was {history[0][0]}, and today it is {state.model}"
        if state.oldest == self._store.answers.changed_at(judge.identity):
            return f"{judge.name} now answers a question differently"
        return f"older than {count(round((time.time() - state.oldest) / DAY), 'day')}"


def _estimate(account: Account, request: JudgeRequest, material: Material) -> None:
    """Count a call without making it."""
    wording = sum(
        len(slot.question.text) + sum(len(o.text) for o in slot.question.options) for slot in request.slots
    )
    tokens = Tokens(
        (len(material.text) + wording) // CHARACTERS_PER_TOKEN, request.judge.typical_output_tokens
    )
    account.meter.record(
        request.judge, Reply([None] * len(request.slots), tokens=tokens if request.judge.is_remote else None)
    )
