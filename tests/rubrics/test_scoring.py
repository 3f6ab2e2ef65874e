from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from verdict.rubrics.answers import Answer, Failure
from verdict.rubrics.formula import FormulaError, compile_formula
from verdict.rubrics.plan import Plan
from verdict.rubrics.scoring import Scorer
from verdict.rubrics.versions import parse_rubric


def scorer(criteria, rest=""):
    return Scorer(Plan(parse_rubric(f"criteria: [{criteria}]\n{rest}", "r.yaml")))


def odds(*probabilities):
    return Answer(tuple(map(float, probabilities)))


def at(position):
    return Answer(position=position)


def read(criterion, *answers):
    return scorer(f"{{id: q, {criterion}}}").verdict(answers).readings[0]


@pytest.mark.parametrize(
    ("p", "value", "margin", "confidence"),
    [(0.6, True, 0, 0), (0.8, True, 0.2, 0.5), (0.15, False, 0.45, 0.75), (0.7 - 0.1, True, 0, 0)],
)
def test_yes_or_no(p, value, margin, confidence):
    reading = read("scale: {type: binary}, threshold: 0.6", odds(p))
    assert (reading.value, reading.margin, reading.confidence) == (value, margin, pytest.approx(confidence))


def test_a_choice_is_the_likeliest_and_ties_go_to_the_first_declared():
    choices = "choices: {z: ~, a: ~, m: ~}, values: {z: 2, a: 1, m: 0}"
    tie, clear = read(choices, odds(0.4, 0.4, 0.2)), read(choices, Answer((0.1, 0.7, 0.2), 0.33))
    assert (tie.value, tie.score, tie.margin, tie.confidence) == ("z", 2, 0, 0.4)
    assert (clear.value, clear.margin, clear.confidence) == ("a", 0.5, 0.33)


@pytest.mark.parametrize(
    ("criterion", "levels", "value"),
    [
        ("scale: {type: numeric, min: 1, max: 3}", (0.1, 0.5, 0.4), 2.3),
        ("scale: {type: numeric, min: 1, max: 3, step: 0.5}", (0, 0, 0.4, 0.6, 0), 2.5),
        ("anchors: {10: top, 0: bottom}", (0.25, 0.75), 7.5),
        ("levels: [{value: 8}, {value: 2}], anchors: {0: x, 1: y}", (0.5, 0.5), 5),
        ("scale: {type: ordinal, labels: [bad, ok, good], values: [0, 1, 10]}", (0.1, 0.5, 0.4), "ok"),
        ("weight: 1", (0,) * 9 + (0.96,), 10),
    ],
)
def test_levels_are_weighted_and_snapped(criterion, levels, value):
    assert read(criterion, odds(*levels)).value == value


def test_a_number_agrees_within_half_a_step():
    wide = scorer("{id: q}").plan.items[0].measure
    narrow = scorer("{id: q, scale: {type: numeric, max: 1}}").plan.items[0].measure
    assert [
        wide.agrees(7.5, 7),
        wide.agrees(7.51, 7),
        narrow.agrees(0.75, 0.7),
        narrow.agrees(0.76, 0.7),
    ] == [True, False] * 2


@pytest.mark.parametrize(
    ("aggregation", "total"),
    [
        ("method: weighted_mean", 47.5),
        ("method: mean", 56.67),
        ("method: median", 50),
        ("method: min", 20),
        ("method: max, normalize: [1, 5]", 5),
        ("method: weighted_sum, normalize: false", 19),
        ("method: geometric_mean, precision: 0", 38),
        ("method: formula, formula: 'a > 1 and b_present ? a_n * a_w + t_p_x / 10 + t_y : 0'", 48),
    ],
)
def test_totals(aggregation, total):
    criteria = "{id: a, weight: 2}, {id: b}, {id: c}, {id: t, choices: {x: ~, y: ~}}, {id: z, weight: 0}"
    verdict = scorer(criteria, f"aggregation: {{{aggregation}}}").verdict(
        [at(0.2), at(0.5), at(1), odds(0.8, 0.2), at(0)]
    )
    assert verdict.score == total


@pytest.mark.parametrize(
    ("missing", "optional", "expected"),
    [
        ("exclude", False, (80, True)),
        ("zero", False, (40, False)),
        ("fail", False, (80, False)),
        ("fail", True, (80, True)),
    ],
)
def test_a_criterion_with_nothing_to_judge(missing, optional, expected):
    policy = f"aggregation: {{missing: {missing}, passThreshold: 80}}"
    verdict = scorer(f"{{id: a}}, {{id: b, optional: {optional}}}", policy).verdict([at(0.8), None])
    assert (verdict.score, verdict.passed) == expected


def test_a_failure_is_never_a_score_unless_a_gate_has_already_failed():
    gated = scorer(
        "{id: a}, {id: b}",
        "aggregation: {missing: zero, gates: [{criterion: a, min: 5}], grades: [{label: A, min: 0}]}",
    )
    open_, failed = gated.verdict([at(0.9), Failure("down")]), gated.verdict([at(0.1), Failure("down")])
    assert (open_.status, open_.score, open_.passed, open_.grade) == ("error", None, None, None)
    assert (failed.score, failed.passed) == (None, False)


@pytest.mark.parametrize(
    ("action", "passed", "score"), [("flag", True, 90), ("fail", False, 90), ("abort", False, None)]
)
def test_checks(action, passed, score):
    checks = f"checks: [{{id: spam, question: Spam, expect: false, action: {action}, message: Junk}}]"
    verdict = scorer("{id: a}", checks).verdict([odds(0.9), at(0.9)])
    assert (verdict.passed, verdict.score, verdict.reasons) == (passed, score, ("Junk",))


@pytest.mark.parametrize(
    ("how", "value"), [("mean", False), ("median", True), ("majority", True), ("min", False), ("max", True)]
)
def test_a_panel(how, value):
    panel = f"scale: {{type: binary}}, judge: {{type: panel, combine: {how}, judges: [{'{type: decision}, ' * 3}]}}"
    assert read(panel, odds(0.6), odds(0.0), odds(0.7)).value is value
    assert read(panel, odds(0.6), Failure("down"), odds(0.7)).status == "error"


@given(st.floats(0, 1), st.floats(0.01, 0.99), st.floats(0.01, 0.99))
def test_a_higher_threshold_never_adds_a_yes(p, one, other):
    low, high = (read(f"scale: {{type: binary}}, threshold: {t}", odds(p)) for t in sorted((one, other)))
    assert low.value >= high.value
    assert 0 <= low.confidence <= 1 + 1e-6


@pytest.mark.parametrize(
    ("source", "value"),
    [
        ("1 + 2 * 3 ^ 2", 19),
        ("-2 ^ 2", -4),
        ("2 ^ 3 ^ 2", 512),
        ("7 % 4 - 1 - 1", 1),
        ("not 0 and (0 or 2)", 1),
        ("0.1 + 0.2 == 0.3", 1),
        ("if(notes.or_else > 1, 5, 1 / 0)", 5),
        ("clamp(9) + scale(5, 0, 10) + round(2.5) + avg(1, 3) + min(4)", 10.5),
    ],
)
def test_formulas(source, value):
    assert compile_formula(source)({"notes.or_else": 2}) == value


@pytest.mark.parametrize(
    "source",
    [
        "__import__('os')",
        "1 +",
        "abs(1, 2)",
        "9 ^ 9 ^ 9",
        "1 / 0",
        "sqrt(-1)",
        "x",
        "-" * 5000 + "1",
        "round(1, 9999)",
    ],
    ids=range(9),
)
def test_bad_formulas(source):
    with pytest.raises(FormulaError):
        compile_formula(source)({})


@given(
    st.lists(
        st.sampled_from([*"+-*/%^()?:,<", "1e308", "0", "x", "round(", "log(", "floor(", " and ", " not "]),
        max_size=12,
    )
)
def test_a_formula_gives_a_finite_number_or_a_formula_error(pieces):
    with suppress(FormulaError):
        assert abs(compile_formula("".join(pieces))({"x": 2})) < float("inf")
