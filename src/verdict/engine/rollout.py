"""One case through one skill: the agent runs, and the evaluator judges what it produced."""

from collections.abc import Sequence

from verdict.cases.case import Case
from verdict.engine.judging import Engine, Source
from verdict.engine.requests import Request
from verdict.judges.base import Evidence, Judge
from verdict.judges.roster import Roster
from verdict.rubrics.answers import Answer, Outcome, Question
from verdict.rubrics.judges import LlmJudge
from verdict.rubrics.plan import Slot
from verdict.skills.bundle import Skill
from verdict.skills.scoring import RolloutScorer
from verdict.skills.subjects import Subject

NO_SKILL = "none"


class RolloutEngine:
    def __init__(
        self, agent: Judge, skill: Skill | None, repeats: int, scorer: RolloutScorer, roster: Roster
    ) -> None:
        self.scorer = scorer
        self._evaluator = Engine(scorer.single, roster)
        self.judges = [agent, *self._evaluator.judges]
        for judge in self.judges:
            # The challenge's prices also hold where its model is its own judge.
            judge.price = agent.price if judge.name == agent.name else judge.price
        # The skill's id is in the question's, so that a change to any of its files is another question.
        skill_id, instructions = (skill.id, skill.instructions) if skill else (NO_SKILL, "")
        questions = [
            Question(f"{skill_id}#{repeat}", "output", instructions, ()) for repeat in range(repeats)
        ]
        self._attempts = [Request(agent, [Slot(0, LlmJudge(), question, ())]) for question in questions]
        self.requests = self._attempts + self._evaluator.requests

    async def judge(
        self, case: Case, source: Source, known: Sequence[Outcome] | None = None
    ) -> list[Outcome]:
        outcomes: list[Outcome] = []
        for repeat in range(len(self._attempts)):
            outcomes += await self.evaluate(case, await self.produce(case, source, repeat), source)
        return outcomes

    async def produce(self, case: Case, source: Source, repeat: int) -> Outcome:
        """The agent gets the case's inputs, and nothing else of it."""
        (output,) = await source(self._attempts[repeat], Evidence(case.inputs, case.digest))
        return output

    async def evaluate(self, case: Case, output: Outcome, source: Source) -> list[Outcome]:
        if not isinstance(output, Answer):
            return [output, *[None] * (self.scorer.width - 1)]
        return [
            output,
            *await self._evaluator.judge(Subject(case, output.text or "", self.scorer.scopes), source),
        ]
