"""How often a diff reads `better` or `worse` when both sides are one noisy judge. Run with -s for the figures."""

import os
import random
from collections import Counter

import pytest

from verdict.cases.case import Case
from verdict.comparison.compare import Comparer
from verdict.comparison.runs import Judged
from verdict.comparison.trends import overall_trend
from verdict.rubrics.plan import Plan
from verdict.rubrics.readings import Verdict
from verdict.rubrics.versions import parse_rubric

DIFFS = int(os.environ.get("SIMULATED_DIFFS", 200))
YES_NO = "scale: {type: binary}"
SCALE = "scale: {type: numeric, min: 1, max: 5}"
CHOICE = "choices: {a: ~, b: ~, c: ~, d: ~, e: ~, f: ~}"
LABELS = {YES_NO: [False, True], SCALE: [1.0, 2.0, 3.0, 4.0, 5.0], CHOICE: list("abcdef")}
SITUATIONS = {
    "yes/no, 40 cases": (40, False, [(YES_NO, "agreement")]),
    "yes/no with a rare label, 300 cases, splits": (300, True, [(YES_NO, "agreement")]),
    "six options, 300 cases, splits": (300, True, [(CHOICE, "agreement")]),
    "a scale, 100 cases": (100, False, [(SCALE, "agreement")]),
    "all three together, 150 cases, splits": (150, True, [(each, "agreement") for each in LABELS]),
    "five metrics together, 100 cases": (
        100,
        False,
        [(YES_NO, "recall"), (YES_NO, "precision"), (YES_NO, "f1"), (CHOICE, "balanced"), (SCALE, "error")],
    ),
}


def simulate(size, has_splits, criteria, draws):
    listed = ", ".join(
        f"{{id: q{at}, {kind}, metric: {metric}}}" for at, (kind, metric) in enumerate(criteria)
    )
    plan = Plan(parse_rubric(f"criteria: [{listed}]", "r.yaml"))
    readings = [
        {each: item.measure.read(item.measure.answer(each)) for each in LABELS[kind]}
        for item, (kind, _) in zip(plan.items, criteria, strict=True)
    ]

    def answers(case, skill):
        given = zip(case.expected.values(), readings, strict=True)
        return Verdict(
            [known[label if draws.random() < skill else draws.choice([*known])] for label, known in given]
        )

    for _ in range(DIFFS):
        comparer = Comparer(plan, plan)
        for at in range(size):
            # Each label is a third as common as the one before it.
            labels = {
                f"q{i}": draws.choices([*known], [3**-k for k in range(len(known))])[0]
                for i, known in enumerate(readings)
            }
            case = Case(
                str(at),
                str(at),
                labels,
                split=("development", "development", "evaluation")[at % 3] if has_splits else None,
            )
            skill = draws.choice((0.95, 0.8, 0.2))
            comparer.case(*(Judged(at, case, answers(case, skill)) for _ in range(2)))
        yield overall_trend(comparer.totals().values())


@pytest.mark.slow
@pytest.mark.parametrize("name", SITUATIONS)
def test_with_no_true_change_each_reading_comes_at_most_one_time_in_forty(name):
    readings = Counter(simulate(*SITUATIONS[name], random.Random(0)))
    print(f"{name}: {readings['better'] / DIFFS:.2%} better, {readings['worse'] / DIFFS:.2%} worse")
    chance = 2 * (0.025 * 0.975 / DIFFS) ** 0.5
    assert max(readings["better"], readings["worse"]) / DIFFS <= 0.025 + chance
