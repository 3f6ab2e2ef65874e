"""A rubric laid out for judging: each question, for each judge, has a slot in a case's row of outcomes."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias

import msgspec

from verdict.core.ids import digest
from verdict.core.text import spell
from verdict.rubrics.answers import QUESTION_FORMAT, Option, Question
from verdict.rubrics.canonical import fields_in
from verdict.rubrics.judges import HumanJudge, JudgeSpec, LlmJudge, MachineJudgeSpec, PanelJudge, RefJudge
from verdict.rubrics.measures import Choice, Levels, Measure, YesNo, measure_of
from verdict.rubrics.metrics import AGREEMENT, Metric, metric_of
from verdict.rubrics.readings import Reading
from verdict.rubrics.schema import Check, Combination, Criterion, Rubric


@dataclass(frozen=True)
class Slot:
    index: int
    judge: MachineJudgeSpec
    question: Question
    sees: tuple[str, ...]
    """The tags or labels of the inputs that the judge gets; all of them when empty."""
    sample: int = 0
    screens: bool = False
    """Whether it is asked first, because its answer can end the case."""
    clears: bool = True
    """The answer that lets the case go on."""

    @cached_property
    def key(self) -> str:
        """What is asked of whom. No policy changes it."""
        judge = fields_in(self.judge, "wording", "model")
        return digest([QUESTION_FORMAT, judge, msgspec.to_builtins(self.question), self.sees, self.sample])


@dataclass(frozen=True)
class Group:
    members: tuple["Rater", ...]
    combine: Combination


Rater: TypeAlias = Slot | HumanJudge | Group


@dataclass(frozen=True)
class Item:
    """A criterion or a check."""

    id: str
    source: Criterion | Check
    measure: Measure
    question: Question
    rater: Rater

    @cached_property
    def key(self) -> str:
        """Of the question, and of what it is asked about."""
        sees = self.source.inputs if isinstance(self.source, Criterion) else ()
        return digest([msgspec.to_builtins(self.question), sees])

    @property
    def instructions(self) -> list[str]:
        """For the people who answer it."""
        return [
            each.instructions for each in self.raters() if isinstance(each, HumanJudge) and each.instructions
        ]

    @cached_property
    def task_key(self) -> str:
        """Of all that a person is shown, and so what their answer is kept under."""
        return digest([self.key, self.instructions]) if self.instructions else self.key

    @cached_property
    def metric(self) -> Metric:
        return (
            metric_of(self.source.metric, self.measure) if isinstance(self.source, Criterion) else AGREEMENT
        )

    def merit(self, reading: Reading) -> float | None:
        """How good the subject did, from 0 to 1, where the item says what good is."""
        if reading.score is None:
            return None
        if isinstance(self.source, Check):
            return reading.score if self.source.expect else 1 - reading.score
        return round(self.measure.fraction(reading.score), 9)

    def raters(self, within: Rater | None = None) -> Iterator[Slot | HumanJudge]:
        rater = within or self.rater
        if isinstance(rater, Group):
            for member in rater.members:
                yield from self.raters(member)
        else:
            yield rater


View = Callable[[MachineJudgeSpec, tuple[str, ...]], tuple[str, ...]]
"""From a judge and the `inputs` that its criterion names, to the inputs that it sees."""


class Plan:
    def __init__(self, rubric: Rubric, view: View | None = None) -> None:
        self.rubric = rubric
        self._view = view
        self.slots: list[Slot] = []
        sources: list[Check | Criterion] = [*rubric.checks, *rubric.criteria]
        self.items = [self._item(source) for source in sources]
        self.positions = {item.id: position for position, item in enumerate(self.items)}

    @cached_property
    def key(self) -> str:
        """Equal for two plans that can read each other's rows."""
        return digest([slot.key for slot in self.slots])

    @cached_property
    def guards(self) -> set[str]:
        """The checks and the gates' criteria that can fail a case."""
        checks = {check.id for check in self.rubric.checks if check.action != "flag"}
        return checks | {gate.criterion for gate in self.rubric.aggregation.gates}

    @property
    def can_fail(self) -> bool:
        policy = self.rubric.aggregation
        return bool(self.guards) or policy.pass_threshold is not None or policy.missing == "fail"

    def is_for_people(self, name: str) -> bool:
        """Whether a person has a say in every answer to a criterion, or in every overall result."""
        items = [self.items[self.positions[name]]] if name in self.positions else self.items
        return any(isinstance(each, HumanJudge) for item in items for each in item.raters())

    def question_digests(self) -> dict[str, str]:
        """Per item, a digest of the words put to its judges."""
        return {
            item.id: digest([QUESTION_FORMAT, item.key, [_words(rater) for rater in item.raters()]])
            for item in self.items
        }

    def _item(self, source: Check | Criterion) -> Item:
        rubric = self.rubric
        if isinstance(source, Check):
            sides = Option("no", source.criteria.false), Option("yes", source.criteria.true)
            measure: Measure = YesNo(*sides, source.threshold)
            combine = rubric.aggregation.rater
        else:
            measure = measure_of(source, rubric.scale_of(source))
            combine = source.rater or rubric.aggregation.rater
        question = _question(rubric, source, measure)
        raters = [self._rater(judge, source, question, combine) for judge in rubric.judges_of(source)]
        return Item(source.id, source, measure, question, _grouped(raters, combine))

    def _rater(
        self, judge: JudgeSpec, source: Check | Criterion, question: Question, combine: Combination
    ) -> Rater:
        assert not isinstance(judge, RefJudge)
        if isinstance(judge, HumanJudge):
            return judge
        if isinstance(judge, PanelJudge):
            return _grouped(
                [self._rater(each, source, question, combine) for each in judge.judges], judge.combine
            )
        if instructions := getattr(judge, "instructions", None):
            question = msgspec.structs.replace(question, text=f"{question.text}\n\n{instructions}")
        sees = source.inputs if isinstance(source, Criterion) else ()
        sees = self._view(judge, sees) if self._view else sees
        screens = isinstance(source, Check) and source.action == "abort"
        clears = not isinstance(source, Check) or source.expect
        first = len(self.slots)
        for sample in range(judge.samples if isinstance(judge, LlmJudge) else 1):
            self.slots.append(Slot(len(self.slots), judge, question, sees, sample, screens, clears))
        return _grouped(list(self.slots[first:]), combine)


def _grouped(raters: list[Rater], combine: Combination) -> Rater:
    return raters[0] if len(raters) == 1 else Group(tuple(raters), combine)


def _words(rater: Slot | HumanJudge) -> Any:
    return fields_in(rater.judge if isinstance(rater, Slot) else rater, "wording")


def _question(rubric: Rubric, source: Check | Criterion, measure: Measure) -> Question:
    asked = [source.question] if isinstance(source, Check) else [source.name or source.id, source.description]
    paragraphs = [rubric.context, *asked, rubric.language and f"Language: {rubric.language}"]
    span = (measure.low, measure.high) if measure.is_numeric else None
    if span:
        paragraphs.append(f"The scale runs from {spell(span[0])} (lowest) to {spell(span[1])} (highest).")
    text = "\n\n".join(paragraph.strip() for paragraph in paragraphs if paragraph)
    if isinstance(measure, Levels):
        return Question(source.id, "level", text, measure.options, span)
    return Question(source.id, "choice" if isinstance(measure, Choice) else "yes_no", text, measure.options)
