"""A judge that lives in the test's own process, for the operations to be handed."""

from verdict.judges.base import Judge, Reply
from verdict.rubrics.answers import Answer


class ScriptedJudge(Judge):
    """`script` gives P(yes) from a question's text and a case's, or raises CallFailed."""

    name = identity = "scripted"

    def __init__(self, script):
        self.script, self.asked = script, []

    def __call__(self, spec, access):
        """It is its own factory, and stands for every judge that a rubric names."""
        return self

    async def start(self):
        return "scripted-1"

    def prepare(self, questions):
        async def ask(material):
            self.asked.append(material.text)
            answers = [Answer((self.script(each.text, material.text),)) for each in questions]
            return Reply(answers, "scripted-1")

        return ask
