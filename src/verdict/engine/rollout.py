"""One case through one skill: the agent runs, and the evaluator judges what it produced."""

from collections.abc import Sequence
from functools import cache, partial

from verdict.cases.case import Case
from verdict.engine.agents import Agent
from verdict.engine.judging import Engine, Source, to_the_end
from verdict.engine.requests import JudgeRequest
from verdict.judges.base import Judge, Material
from verdict.judges.pool import JudgePool
from verdict.rubrics.answers import Answer, Outcome, Question
from verdict.rubrics.judges import LlmJudge
from verdict.rubrics.plan import Slot
from verdict.skills.bundle import Skill
from verdict.skills.scoring import RolloutScorer
from verdict.skills.subjects import Attempt, answer_in

NO_SKILL = "none"


class RolloutEngine:
    def __init__(
        self, agent: Agent, skill: Skill | None, repeats: int, scorer: RolloutScorer, pool: JudgePool
    ) -> None:
        self.scorer = scorer
        self._evaluator = cache(partial(Engine, scorer.single, pool))
        self.judges: list[Judge] = [agent, *self._evaluator(0).judges]
        for judge in self.judges:
            # The challenge's prices also hold where its model is its own judge.
            judge.price = agent.price if judge.name == agent.name else judge.price
        self._skill_id, self._instructions = (skill.id, skill.instructions) if skill else (NO_SKILL, "")
        self._agent, self._repeats, self._attempt = agent, repeats, cache(self._new_attempt)
        self.requests = [*map(self._attempt, range(repeats)), *self._evaluator(0).requests]
        self._unjudged: dict[tuple[str, int], Outcome] = {}
        """By case and repeat. A case may be put off halfway, and a command must not then run again."""

    async def judge(
        self, case: Case, source: Source, known: Sequence[Outcome] | None = None
    ) -> list[Outcome]:
        """Each repeat that `known` has room for and no output in is run."""
        width = self.scorer.width
        rows: list[list[Outcome]] = (
            [list(known[at : at + width]) for at in range(0, len(known), width)]
            if known
            else [[None]] * self._repeats
        )

        async def produce(repeat: int) -> None:
            if (case.id, repeat) not in self._unjudged:
                self._unjudged[case.id, repeat] = await self.produce(case, source, repeat)

        async def evaluate(repeat: int) -> None:
            # An output that comes again is judged again, or a judge's noise would pass for a steady agent's doing.
            again = texts[:repeat].count(texts[repeat])
            rows[repeat] = await self.evaluate(case, outputs[repeat], source, again)

        gaps = [repeat for repeat, row in enumerate(rows) if row[0] is None]
        await to_the_end(map(produce, gaps))
        outputs = [self._unjudged.get((case.id, repeat), row[0]) for repeat, row in enumerate(rows)]
        texts = [answer_in(each.text or "") if isinstance(each, Answer) else None for each in outputs]
        await to_the_end(map(evaluate, gaps))
        for repeat in gaps:
            del self._unjudged[case.id, repeat]
        return [outcome for row in rows for outcome in row]

    async def produce(self, case: Case, source: Source, repeat: int) -> Outcome:
        """The agent gets the case's inputs, and nothing else of it."""
        (output,) = await source(self._attempt(repeat), Material(case.inputs, case.digest))
        return output

    async def evaluate(self, case: Case, output: Outcome, source: Source, again: int = 0) -> list[Outcome]:
        if not isinstance(output, Answer):
            return [output, *[None] * (self.scorer.width - 1)]
        return [
            output,
            *await self._evaluator(again).judge(Attempt(case, output.text or "", self.scorer.scopes), source),
        ]

    def _new_attempt(self, repeat: int) -> JudgeRequest:
        # The skill's id is in the question's, so that a change to any of its files is another question.
        question = Question(f"{self._skill_id}#{repeat}", "output", self._instructions, ())
        return JudgeRequest(self._agent, [Slot(0, LlmJudge(), question, ())])
