"""What can be wrong with a rubric whose every field has the right type."""

from collections.abc import Iterable, Iterator
from typing import Any

from verdict.core.document import Fault, Location
from verdict.core.errors import suggest
from verdict.core.text import quoted, spell
from verdict.rubrics.canonical import fields_in
from verdict.rubrics.formula import FormulaError, compile_formula
from verdict.rubrics.input_schema import input_validator
from verdict.rubrics.judges import RULE_KEYS, HumanJudge, JudgeSpec, LlmJudge, PanelJudge, RefJudge, RuleJudge
from verdict.rubrics.measures import fold, measure_of
from verdict.rubrics.metrics import metric_of
from verdict.rubrics.patterns import compile_pattern
from verdict.rubrics.schema import (
    OVERALL,
    BinaryScale,
    Criterion,
    NumericScale,
    OrdinalScale,
    Rubric,
    Scale,
    members,
)
from verdict.rubrics.totals import formula_variables, is_totalled

MAX_JUDGES_PER_QUESTION = 64


def find_faults(rubric: Rubric) -> Iterator[Fault]:
    yield from _repeated_ids(rubric)
    yield from _scale_faults(rubric.scale, ("scale",))
    judge_faults = [
        fault for at, judge in written_judges(rubric) for fault in _judge_faults(rubric, judge, at)
    ]
    yield from judge_faults
    for i, criterion in enumerate(rubric.criteria):
        faults = list(_criterion_faults(rubric, criterion, ("criteria", i)))
        yield from faults or _metric_faults(rubric, criterion, ("criteria", i))
        if criterion.choices and not judge_faults:
            rules = [judge for judge in members(rubric.judges_of(criterion)) if isinstance(judge, RuleJudge)]
            if rules:
                yield ("criteria", i, "choices"), "a rule gives 0 to 1 and cannot pick a choice; use a scale"
    yield from _aggregation_faults(rubric)
    if rubric.input_schema is not None:
        try:
            input_validator(rubric.input_schema)
        except ValueError as error:
            yield ("inputSchema",), str(error).splitlines()[0]


def written_judges(rubric: Rubric) -> Iterator[tuple[Location, JudgeSpec]]:
    """Every judge in the file, used or not, with its place."""

    def within(at: Location, judge: Any) -> Iterator[tuple[Location, JudgeSpec]]:
        if isinstance(judge, tuple):
            for i, member in enumerate(judge):
                yield from within((*at, i), member)
        elif judge:
            yield at, judge
            if isinstance(judge, PanelJudge):
                yield from within((*at, "judges"), judge.judges)

    yield from within(("defaultJudge",), rubric.default_judge)
    yield from within(("checksJudge",), rubric.checks_judge)
    for name, judge in rubric.judges.items():
        yield from within(("judges", name), judge)
    for i, criterion in enumerate(rubric.criteria):
        yield from within(("criteria", i, "judge"), criterion.judge)


def _repeated_ids(rubric: Rubric) -> Iterator[Fault]:
    seen = set()
    ids = {"checks": [each.id for each in rubric.checks], "criteria": [each.id for each in rubric.criteria]}
    for section, names in ids.items():
        for i, name in enumerate(names):
            if name == OVERALL:
                yield (section, i, "id"), f"`{OVERALL}` names a case's pass or grade; choose another id"
            elif name.casefold() in seen:
                yield (
                    (section, i, "id"),
                    f"`{name}` is already the id of a criterion or check; choose another",
                )
            seen.add(name.casefold())


def _has_repeats(values: Iterable[object]) -> bool:
    listed = list(values)
    return len(set(listed)) < len(listed)


def _scale_faults(scale: Scale, at: Location) -> Iterator[Fault]:
    if isinstance(scale, NumericScale):
        if scale.max - scale.min < 1e-6:
            yield at, f"`min` ({spell(scale.min)}) must be below `max` ({spell(scale.max)})"
        elif scale.step and scale.step > scale.max - scale.min:
            yield (*at, "step"), "must not be larger than the span from `min` to `max`"
        return
    if _has_repeats(map(fold, scale.labels)):
        yield (*at, "labels"), "two labels are the same but for letter case or spaces; rename one"
    if isinstance(scale, BinaryScale) and tuple(map(fold, scale.labels)) in _REVERSED:
        yield (*at, "labels"), f"the order is [false, true]; write [{scale.labels[1]}, {scale.labels[0]}]"
    if isinstance(scale, OrdinalScale) and scale.values:
        if len(scale.values) != len(scale.labels):
            yield (*at, "values"), f"give one value for each of the {len(scale.labels)} labels"
        elif list(scale.values) != sorted(set(scale.values)):
            yield (*at, "values"), "must rise, since labels run from worst to best"


_REVERSED = {("yes", "no"), ("true", "false")}


def _criterion_faults(rubric: Rubric, criterion: Criterion, at: Location) -> Iterator[Fault]:
    scale = rubric.scale_of(criterion)
    if criterion.threshold is not None and (criterion.choices or not isinstance(scale, BinaryScale)):
        yield (
            (*at, "threshold"),
            "only a yes/no criterion has one; add `scale: { type: binary }` or remove it",
        )
    if criterion.choices:
        yield from _choice_faults(criterion, criterion.choices, at)
        return
    if criterion.values:
        yield (
            (*at, "values"),
            "these score `choices`, and there are none; an ordinal scale has its own `values`",
        )
    if faults := list(_scale_faults(scale, (*at, "scale"))):
        yield from faults if criterion.scale else ()
        return
    measure = measure_of(Criterion(criterion.id), scale)
    for key in criterion.anchors:
        if measure.label(key) is None:
            yield (*at, "anchors", key), f"not on the scale. {suggest(key, measure.labels)}"
    if _has_repeats(value for value in map(measure.label, criterion.anchors) if value is not None):
        yield (*at, "anchors"), "two anchors name the same point of the scale; keep one"
    if criterion.levels and isinstance(scale, BinaryScale):
        yield (*at, "levels"), "a yes/no criterion has none; describe its two sides under `anchors`"
    elif criterion.levels:
        for i, level in enumerate(criterion.levels):
            if not measure.low <= level.value <= measure.high:
                ends = f"{spell(measure.low)} to {spell(measure.high)}"
                yield (*at, "levels", i, "value"), f"outside the scale, {ends}; change it or set `scale`"
        if _has_repeats(level.value for level in criterion.levels):
            yield (*at, "levels"), "two levels have the same value; keep one"
        if _has_repeats(fold(level.label or level.value) for level in criterion.levels):
            yield (*at, "levels"), "two levels have the same label; rename one"


def _metric_faults(rubric: Rubric, criterion: Criterion, at: Location) -> Iterator[Fault]:
    scale = rubric.scale_of(criterion)
    try:
        if criterion.metric != "agreement" and not any(_scale_faults(scale, at)):
            metric_of(criterion.metric, measure_of(criterion, scale))
    except ValueError as error:
        yield (*at, "metric"), str(error)


def _choice_faults(criterion: Criterion, choices: dict[str, str | None], at: Location) -> Iterator[Fault]:
    for key in ("scale", "anchors", "levels"):
        if getattr(criterion, key):
            yield (*at, key), "cannot be used with `choices`; remove one of the two"
    if any(not name.strip() for name in choices):
        yield (*at, "choices"), "a choice has an empty id; name it"
    if _has_repeats(map(fold, choices)):
        yield (
            (*at, "choices"),
            "two choices differ only in letter case or spaces, which labels ignore; rename one",
        )
    for name in criterion.values:
        if name not in choices:
            yield (*at, "values", name), f"not a choice. {suggest(name, choices)}"
    if criterion.values and (unscored := [name for name in choices if name not in criterion.values]):
        yield (*at, "values"), f"every choice needs a value; add {', '.join(map(quoted, unscored[:5]))}"


def _judge_faults(rubric: Rubric, judge: JudgeSpec, at: Location) -> Iterator[Fault]:
    if isinstance(judge, RefJudge) and judge.ref not in rubric.judges:
        yield (
            (*at, "ref"),
            f"no judge is named {quoted(judge.ref)} under `judges`. {suggest(judge.ref, rubric.judges)}",
        )
    elif isinstance(judge, RefJudge | PanelJudge) and _is_boundless(rubric, judge):
        yield at, f"refers to itself, or expands to more than {MAX_JUDGES_PER_QUESTION} judges"
    elif isinstance(judge, HumanJudge) and 0 < len(judge.raters) < judge.required:
        yield (*at, "required"), f"more than the {len(judge.raters)} people under `raters`"
    elif isinstance(judge, RuleJudge):
        yield from _rule_faults(judge, at)
    elif isinstance(judge, LlmJudge) and judge.provider == "openai" and not judge.model:
        yield at, "`model` is missing; name the model that the endpoint serves"


def _is_boundless(rubric: Rubric, judge: JudgeSpec) -> bool:
    waiting = [judge]
    for _ in range(2 * MAX_JUDGES_PER_QUESTION):
        if not waiting:
            return False
        current = waiting.pop()
        if isinstance(current, PanelJudge):
            waiting += current.judges
        elif isinstance(current, RefJudge) and current.ref in rubric.judges:
            waiting.append(rubric.judges[current.ref])
    return True


def _rule_faults(rule: RuleJudge, at: Location) -> Iterator[Fault]:
    required, optional = RULE_KEYS[rule.method]
    given = fields_in(rule)
    for key in given:
        if key not in ("type", "id", "method", *required, *optional):
            yield (*at, key), f"not a key of the `{rule.method}` rule. {suggest(key, required + optional)}"
    for key in required:
        if key not in given:
            yield at, f"the `{rule.method}` rule needs `{key}`"
    if rule.method == "length" and rule.min is None and rule.max is None:
        yield at, "the `length` rule needs `min`, `max` or both"
    if rule.min is not None and rule.max is not None and rule.min > rule.max:
        yield at, "`min` must not be above `max`"
    if rule.range and rule.range[0] == rule.range[1]:
        yield (*at, "range"), "its two ends must differ"
    try:
        if rule.pattern is not None:
            compile_pattern(rule.pattern, rule.flags)
        if rule.expression is not None:
            compile_formula(rule.expression)
    except ValueError as error:
        yield (*at, "expression" if isinstance(error, FormulaError) else "pattern"), str(error)


def _aggregation_faults(rubric: Rubric) -> Iterator[Fault]:
    policy, at = rubric.aggregation, ("aggregation",)
    criteria = {criterion.id: criterion for criterion in rubric.criteria}
    for i, gate in enumerate(policy.gates):
        criterion = criteria.get(gate.criterion)
        if criterion is None:
            message = f"no criterion has the id {quoted(gate.criterion)}. {suggest(gate.criterion, criteria)}"
            yield (*at, "gates", i, "criterion"), message
        elif criterion.choices and not criterion.values:
            yield (
                (*at, "gates", i, "criterion"),
                f"`{criterion.id}` has no score to gate; give its choices `values`",
            )
        if gate.min is None and gate.max is None:
            yield (*at, "gates", i), "a gate needs `min`, `max` or both"
        elif gate.min is not None and gate.max is not None and gate.min > gate.max:
            yield (*at, "gates", i), "`min` must not be above `max`"
    if isinstance(policy.normalize, tuple) and policy.normalize[0] >= policy.normalize[1]:
        yield (*at, "normalize"), "must be [low, high] or false"
    if (policy.method == "formula") != (policy.formula is not None):
        yield (*at, "formula"), "`method: formula` and `formula` go together; give both or neither"
    elif policy.formula is not None:
        try:
            known = formula_variables(rubric)
            for name in sorted(compile_formula(policy.formula).names - known):
                yield (*at, "formula"), f"unknown name `{name}`. {suggest(name, sorted(known))}"
        except FormulaError as error:
            yield (*at, "formula"), str(error)
    elif (policy.pass_threshold is not None or policy.grades) and not any(map(is_totalled, rubric.criteria)):
        key = "grades" if policy.pass_threshold is None else "passThreshold"
        yield (
            (*at, key),
            "no criterion counts toward a total; give a choice `values`, or a criterion a weight",
        )
