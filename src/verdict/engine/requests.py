"""Which questions travel together, and one live call."""

from collections.abc import Iterable, Sequence
from functools import cached_property

from verdict.cases.case import Case
from verdict.cases.inputs import digest_inputs, select
from verdict.core.ids import digest
from verdict.judges.base import CallFailed, Judge, Material, Reply
from verdict.judges.pool import JudgePool
from verdict.rubrics.answers import QUESTION_FORMAT, Failure
from verdict.rubrics.plan import Slot
from verdict.skills.subjects import Attempt


class JudgeRequest:
    """The questions of one judge that see the same inputs."""

    def __init__(self, judge: Judge, slots: Sequence[Slot], repeat: int = 0) -> None:
        """Each `repeat` of a request has answers of its own."""
        self._repeat = repeat
        self.judge = judge
        self.slots = slots
        self.indices = [slot.index for slot in slots]
        self._sees = {name.casefold() for name in slots[0].sees}
        self._ask = judge.prepare([slot.question for slot in slots])
        self._parts: dict[tuple[int, ...], JudgeRequest] = {}

    @cached_property
    def answer_keys(self) -> list[str]:
        """Per question, a digest of all that decides its answer, but for the material and the model."""
        judge = self.judge
        read = [digest(judge.reads(slot.question)) for slot in self.slots]
        company = None if judge.independent else read
        return [
            digest([QUESTION_FORMAT, judge.identity, each, company, self.slots[0].sample, self._repeat])
            for each in read
        ]

    def only(self, places: tuple[int, ...]) -> "JudgeRequest":
        if len(places) == len(self.slots):
            return self
        if places not in self._parts:
            self._parts[places] = JudgeRequest(
                self.judge, [self.slots[place] for place in places], self._repeat
            )
        return self._parts[places]

    def material(self, case: Case | Attempt) -> Material | None:
        """None when the case lacks the inputs that these questions are about."""
        if isinstance(case, Attempt):
            shown = case.shown_to(self.slots[0].judge, self._sees)
            return Material(shown, digest_inputs(shown)) if shown else None
        if not self._sees:
            return Material(case.inputs, case.digest)
        inputs = select(case.inputs, self._sees)
        return Material(inputs, digest_inputs(inputs)) if inputs else None

    async def send(self, material: Material) -> Reply:
        try:
            return await self._ask(material)
        except CallFailed as error:
            return Reply(
                [Failure(str(error))] * len(self.slots), tokens=error.tokens, may_pass=error.may_pass
            )


def group_requests(slots: Iterable[Slot], pool: JudgePool, repeat: int) -> list[JudgeRequest]:
    groups: dict[tuple[Judge, tuple[str, ...], int, int], list[Slot]] = {}
    for slot in slots:
        judge, batch = pool.judge(slot.judge), 0
        # A question's id is its key on the wire, so a panel's two members with one judge cannot share a request.
        while (group := groups.setdefault((judge, slot.sees, slot.sample, batch), [])) and (
            len(group) >= judge.max_questions or any(each.question.id == slot.question.id for each in group)
        ):
            batch += 1
        group.append(slot)
    return [JudgeRequest(judge, group, repeat) for (judge, *_), group in groups.items()]
