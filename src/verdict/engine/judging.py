"""One case through one rubric: the screening checks first, then everything else at once."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Sequence
from typing import TypeVar, cast

from verdict.cases.case import Case
from verdict.engine.requests import JudgeRequest, group_requests
from verdict.judges.base import Material
from verdict.judges.pool import JudgePool
from verdict.rubrics.answers import HELD_BACK, Answer, Outcome
from verdict.rubrics.scoring import Scorer
from verdict.skills.subjects import Attempt

T = TypeVar("T")

Source = Callable[[JudgeRequest, Material], Awaitable[Sequence[Outcome]]]
"""Gives a request's outcomes: by a live call, or from wherever they were kept."""


class Engine:
    def __init__(self, scorer: Scorer, pool: JudgePool, repeat: int = 0) -> None:
        self.scorer = scorer
        self.plan = plan = scorer.plan
        self._screens = group_requests((slot for slot in plan.slots if slot.screens), pool, repeat)
        self._rest = group_requests((slot for slot in plan.slots if not slot.screens), pool, repeat)
        self.has_screens = any(check.action == "abort" for check in plan.rubric.checks)
        self.requests = self._screens + self._rest
        self.judges = list(dict.fromkeys(request.judge for request in self.requests))

    async def judge(
        self, case: Case | Attempt, source: Source, known: Sequence[Outcome] | None = None
    ) -> list[Outcome]:
        """The outcome of every slot. Answers among `known` are kept, and only the gaps are asked."""
        outcomes: list[Outcome] = [None] * len(self.plan.slots) if known is None else list(known)
        if self.has_screens:
            await self._stage(self._screens, case, source, outcomes, has_answers=known is not None)
            if self.scorer.screened_out(outcomes, case.digest if isinstance(case, Case) else ""):
                for request in self._rest:
                    _place(request, [outcomes[index] or HELD_BACK for index in request.indices], outcomes)
                return outcomes
        await self._stage(self._rest, case, source, outcomes, has_answers=known is not None)
        return outcomes

    async def _stage(
        self,
        requests: list[JudgeRequest],
        case: Case | Attempt,
        source: Source,
        outcomes: list[Outcome],
        *,
        has_answers: bool,
    ) -> None:
        calls = []
        for whole in requests:
            request = _unanswered(whole, outcomes) if has_answers else whole
            if request and (material := request.material(case)):
                if request.judge.is_model and len(requests) > 1:
                    calls.append((request, material))
                else:
                    _place(request, await source(request, material), outcomes)
        if len(calls) == 1:
            _place(calls[0][0], await source(*calls[0]), outcomes)
        elif calls:
            replies = await to_the_end(source(*call) for call in calls)
            for (request, _), reply in zip(calls, replies, strict=True):
                _place(request, reply, outcomes)


async def to_the_end(calls: Iterable[Awaitable[T]]) -> list[T]:
    """All at once. Each runs to its end even if another raises, since it is already paid for."""
    if len(calls := list(calls)) == 1:
        # A task costs more than a quick call.
        return [await calls[0]]
    done = await asyncio.gather(*calls, return_exceptions=True)
    if error := next((each for each in done if isinstance(each, BaseException)), None):
        raise error
    return cast(list[T], done)


def _unanswered(request: JudgeRequest, outcomes: list[Outcome]) -> JudgeRequest | None:
    gaps = tuple(
        place for place, index in enumerate(request.indices) if not isinstance(outcomes[index], Answer)
    )
    return request.only(gaps) if gaps else None


def _place(request: JudgeRequest, given: Sequence[Outcome], outcomes: list[Outcome]) -> None:
    for index, outcome in zip(request.indices, given, strict=True):
        outcomes[index] = outcome
