"""Made-up answers for trying things out: the same for the same case and wording, and different otherwise."""

import hashlib
from collections.abc import Sequence

from verdict.judges.base import Asker, Judge, Material, Reply
from verdict.rubrics.answers import Answer, Question


class MockJudge(Judge):
    name = identity = "mock"

    async def start(self) -> str:
        return "mock"

    def prepare(self, questions: Sequence[Question]) -> Asker:
        wordings = [(question, repr(self.reads(question))) for question in questions]

        async def ask(material: Material) -> Reply:
            return Reply(
                [_answer(question, material.digest + wording) for question, wording in wordings], "mock"
            )

        return ask


def _answer(question: Question, seed: str) -> Answer:
    noise = hashlib.shake_128(seed.encode()).digest(len(question.options))
    if question.kind == "yes_no":
        return Answer((round(noise[0] / 255, 3),))
    weights = [(byte + 1) ** 4 for byte in noise]
    total = sum(weights)
    return Answer(tuple(round(weight / total, 6) for weight in weights))
