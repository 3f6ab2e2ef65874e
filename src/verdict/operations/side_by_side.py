"""One rubric on several models, and where they disagree."""

from collections.abc import Sequence

from msgspec import Struct

from verdict.comparison.details import SideAnswer
from verdict.comparison.runs import Run
from verdict.runs.results import Results


class ModelDisagreement(Struct, gc=False):
    id: str
    criterion: str
    answers: dict[str, str]
    position: int


class SideBySide(Struct):
    runs: list[Run]
    disagreements: list[ModelDisagreement]


def side_by_side(runs: Sequence[Results]) -> SideBySide:
    found = []
    for same_case in zip(*runs, strict=True):
        for at, item in enumerate(runs[0].plan.items):
            readings = [judged.verdict.readings[at] for judged in same_case]
            if len({item.measure.category(each.value) for each in readings if each.value is not None}) > 1:
                answers = {
                    str(results.run.model_override): SideAnswer(item.measure, each).answer
                    for results, each in zip(runs, readings, strict=True)
                }
                found.append(
                    ModelDisagreement(same_case[0].case.shown_id, item.id, answers, same_case[0].position)
                )
    return SideBySide([results.run for results in runs], found)
