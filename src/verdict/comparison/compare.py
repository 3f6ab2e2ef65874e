"""Two runs, case by case."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import zip_longest

from verdict.comparison.diff import CLASSES, CaseDiff, CriterionDiff, Diff, Difference, Kind, Row, Trend
from verdict.comparison.rows import RowJudge, overall_reading
from verdict.comparison.runs import Judged, Run, tally
from verdict.comparison.statistics import ALPHA, holm
from verdict.rubrics.changes import changed_parts, list_changes
from verdict.rubrics.plan import Plan
from verdict.rubrics.schema import OVERALL

Pair = tuple[Judged | None, Judged | None]

_RANKS = {name: rank for rank, name in enumerate(CLASSES)}
_MISSING = Row("missing")


@dataclass(frozen=True)
class Side:
    run: Run
    plan: Plan
    results: Iterable[Judged]


def compare(
    base: Side, head: Side, *, same_answers: Callable[[], bool], row_judge: type[RowJudge] = RowJudge
) -> Diff:
    """`same_answers` says whether both sides read the same answers; it is called only when that matters."""
    comparer = Comparer(base.plan, head.plan, row_judge)
    pairs = pair_by_id(tally(base.run, base.plan, base.results), tally(head.run, head.plan, head.results))
    cases = [comparer.case(*pair) for pair in pairs]
    cases.sort(key=lambda case: (case.positions[1] is None, case.positions[1] or 0, case.positions[0] or 0))
    criteria = comparer.totals()
    counts = count_classes(cases)
    kind, differences = _conditions(base, head, bool(counts["missing"]), same_answers)
    return Diff(
        kind=kind,
        differences=differences,
        reading=overall_trend(criteria.values()),
        base=base.run,
        head=head.run,
        changes=list_changes(base.plan.rubric, head.plan.rubric),
        added=comparer.added,
        removed=comparer.removed,
        rescaled=comparer.rescaled,
        unguarded=[name for name in comparer.removed + comparer.rescaled if base.run.agreement[name].of],
        counts=counts,
        criteria=criteria,
        cases=cases,
    )


def pair_by_id(base: Iterable[Judged], head: Iterable[Judged]) -> Iterator[Pair]:
    """Holds only the cases whose partner has not come yet."""
    lone_base: dict[str, Judged] = {}
    lone_head: dict[str, Judged] = {}
    for before, after in zip_longest(base, head):
        if before and after and before.case.id == after.case.id:
            yield before, after
            continue
        if before and (partner := lone_head.pop(before.case.id, None)):
            yield before, partner
        elif before:
            lone_base[before.case.id] = before
        if after and (partner := lone_base.pop(after.case.id, None)):
            yield partner, after
        elif after:
            lone_head[after.case.id] = after
    yield from ((None, after) for after in lone_head.values())
    yield from ((before, None) for before in lone_base.values())


class Comparer:
    """Classes pairs of results one at a time."""

    def __init__(self, base: Plan, head: Plan, row_judge: type[RowJudge] = RowJudge) -> None:
        old = {item.id: item for item in base.items}
        new = {item.id: item for item in head.items}
        self.added = [name for name in new if name not in old]
        self.removed = [name for name in old if name not in new]
        self.rescaled = [
            name for name in new if name in old and old[name].measure.shape != new[name].measure.shape
        ]
        self.judges = {
            name: row_judge(old[name], new[name]) for name in new if name in old and name not in self.rescaled
        }
        self._rows = [
            (name, base.positions[name], head.positions[name], judge.row)
            for name, judge in self.judges.items()
        ]
        self._by_grade = not (base.can_fail or head.can_fail)
        if not self._by_grade or base.rubric.aggregation.grades or head.rubric.aggregation.grades:
            self.judges[OVERALL] = row_judge(None, None)

    def case(self, before: Judged | None, after: Judged | None) -> CaseDiff:
        if before is None or after is None or before.case.digest != after.case.digest:
            present = after or before
            assert present
            positions = (before.position if before else None, after.position if after else None)
            return CaseDiff(
                (before if before and before.case.private else present).case.shown_id,
                "missing",
                False,
                dict.fromkeys(self.judges, _MISSING),
                positions,
                present.case.digest,
            )
        case, old, new = after.case, before.verdict, after.verdict
        case.private |= before.case.private
        labels = case.expected if case is before.case else before.case.expected | case.expected
        rows = {
            name: row(old.readings[old_at], new.readings[new_at], labels.get(name), case)
            for name, old_at, new_at, row in self._rows
        }
        if overall := self.judges.get(OVERALL):
            label = None if self._by_grade else before.case.passed if case.passed is None else case.passed
            sides = (
                overall_reading(old, by_grade=self._by_grade),
                overall_reading(new, by_grade=self._by_grade),
            )
            rows[OVERALL] = overall.row(*sides, label, case)
        # A failure counts even in a criterion that only one side has.
        rank, is_near = _RANKS["error" if old.status == "error" or new.status == "error" else "kept"], False
        for each in rows.values():
            if each.class_ != "kept":
                rank = min(rank, _RANKS[each.class_])
            elif each.near_boundary:
                is_near = True
        return CaseDiff(
            case.shown_id, CLASSES[rank], is_near, rows, (before.position, after.position), case.digest
        )

    def totals(self) -> dict[str, CriterionDiff]:
        totals = {name: judge.finish() for name, judge in self.judges.items()}
        tested = {name: each.p_value for name, each in totals.items() if each.p_value is not None}
        for name, adjusted in holm(tested).items():
            totals[name].adjusted_p_value = adjusted
            if adjusted <= ALPHA:
                totals[name].reading = "better" if totals[name].wins > totals[name].losses else "worse"
        return totals


def count_classes(cases: list[CaseDiff]) -> dict[str, int]:
    counts = dict.fromkeys(("fixed", "regressed", "kept", "changed", "asked_human", "error", "missing"), 0)
    for case in cases:
        counts[case.class_] += 1
    return counts | {"near_boundary": sum(case.near_boundary for case in cases)}


def overall_trend(criteria: Iterable[CriterionDiff]) -> Trend:
    readings = {each.reading for each in criteria}
    return "worse" if "worse" in readings else "better" if "better" in readings else "unclear"


def _conditions(
    base: Side, head: Side, cases_differ: bool, same_answers: Callable[[], bool]
) -> tuple[Kind, list[Difference]]:
    parts = changed_parts(base.plan.rubric, head.plan.rubric)
    old, new = base.run, head.run
    # A run may name fewer models only because a check kept a judge from being asked, or a criterion is new.
    old_models, new_models = set(old.models), set(new.models)
    same_judges = old.endpoints.keys() == new.endpoints.keys()
    models_differ = (
        old_models != new_models
        if same_judges and "policy" not in parts and old_models and new_models
        else not (old_models <= new_models or new_models <= old_models)
    ) or any(len(run.models) > len(run.endpoints) for run in (old, new))
    endpoints_differ = any(new.endpoints.get(judge, at) != at for judge, at in old.endpoints.items())
    is_replay = (
        "wording" not in parts and base.plan.key == head.plan.key and not cases_differ and same_answers()
    )
    found: dict[Difference, bool] = {
        "cases": cases_differ,
        "wording": "wording" in parts,
        "policy": "policy" in parts,
        "model": "model" in parts
        or old.mock != new.mock
        or (
            (models_differ or endpoints_differ)
            and not (is_replay and (old.rescored_from or new.rescored_from))
        ),
        "model_unverified": not is_replay and not (old.models_verified and new.models_verified),
        "question_format": old.question_format != new.question_format,
    }
    differences = [name for name, differs in found.items() if differs]
    if not differences:
        return "no_change", differences
    if differences == ["wording"]:
        return "rubric_change", differences
    return "policy_change" if differences == ["policy"] and is_replay else "different_conditions", differences
