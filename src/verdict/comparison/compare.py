"""Two runs, case by case."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import zip_longest

from msgspec.structs import replace

from verdict.comparison.diff import CLASSES, CaseDiff, CriterionDiff, Diff, Difference, Kind, Row
from verdict.comparison.guards import lost_guards
from verdict.comparison.rows import RowJudge, overall_reading
from verdict.comparison.runs import Judged, Run
from verdict.comparison.tally import tally
from verdict.comparison.trends import overall_trend, read_trends
from verdict.comparison.unchecked import Coverage, list_unchecked
from verdict.comparison.undecided import count_undecided
from verdict.rubrics.changes import changed_parts, list_changes
from verdict.rubrics.plan import Plan
from verdict.rubrics.schema import OVERALL
from verdict.rubrics.scoring import NOTHING_TO_JUDGE

BothSides = tuple[Judged | None, Judged | None]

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
    coverage = _coverage(base, head, comparer, cases)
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
        coverage=coverage,
        unchecked=list_unchecked(coverage),
        counts=counts,
        criteria=criteria,
        cases=cases,
    )


def _coverage(base: Side, head: Side, comparer: "Comparer", cases: list[CaseDiff]) -> Coverage:
    ledgers = {name: judge.ledger for name, judge in comparer.judges.items()}
    for name, ledger in ledgers.items():
        # With no paired answer at all, what the head decided alone shows nothing about the change.
        if ledger.totals.head_decided and not ledger.labels:
            for case in cases:
                if (
                    (row := case.rows[name]).head is not None
                    and row.expected is not None
                    and not row.undecided
                ):
                    case.rows[name] = replace(row, undecided=True)
                    ledger.undecided += 1
    old, new = base.run.coverage, head.run.coverage
    rows = {name: ledger.guarded for name, ledger in ledgers.items() if ledger.guarded.of}
    rows |= {name: new.rows[name] for name in comparer.added + comparer.rescaled if name in new.rows}
    labels = {name: ledger.labels for name, ledger in ledgers.items()}
    # A base that was named is there to be compared with today's model. One that was read again is not.
    replaced = {*new.replaced_models, *(old.replaced_models if base.run.rescored_from else ())}
    coverage = Coverage(
        rows,
        {name: new.unlabelled[name] for name in comparer.added + comparer.rescaled if name in new.unlabelled},
        lost_guards(base.plan, head.plan, {*old.rows, *new.rows}, labels),
        dict(Counter(new.idle_gates) + comparer.dropped_gates),
        sorted(replaced),
    )
    count_undecided(
        coverage,
        cases,
        [name for name, each in ledgers.items() if each.undecided or each.has_undecided],
        is_skill=bool(head.run.challenge_id),
    )
    return coverage


def pair_by_id(base: Iterable[Judged], head: Iterable[Judged]) -> Iterator[BothSides]:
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
            name: row_judge(old[name], new[name], name in base.guards)
            for name in new
            if name in old and name not in self.rescaled
        }
        self._rows = [
            (name, base.positions[name], head.positions[name], judge.row)
            for name, judge in self.judges.items()
        ]
        gated = {gate.criterion for gate in base.rubric.aggregation.gates} & self.judges.keys()
        self._gated = [(name, base.positions[name], head.positions[name]) for name in sorted(gated)]
        self.dropped_gates: Counter[str] = Counter()
        """The cases that a gate judged in the base, and that the head lets by as having nothing to judge."""
        self._by_grade = not (base.can_fail or head.can_fail)
        if not self._by_grade or base.rubric.aggregation.grades or head.rubric.aggregation.grades:
            self.judges[OVERALL] = row_judge(None, None)

    def case(self, before: Judged | None, after: Judged | None) -> CaseDiff:
        if before is None or after is None or before.case.digest != after.case.digest:
            return self._missing(before, after)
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
        for name, old_at, new_at in self._gated:
            if new.readings[new_at] is NOTHING_TO_JUDGE and old.readings[old_at].value is not None:
                self.dropped_gates[name] += name not in new.idle_gates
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
        subjects = {name: judge.ledger.counts() for name, judge in self.judges.items()}
        read_trends(subjects)
        return {name: subject.totals for name, subject in subjects.items()}

    def _missing(self, before: Judged | None, after: Judged | None) -> CaseDiff:
        present = before if before and (after is None or before.case.private) else after
        assert present
        rows = dict.fromkeys(self.judges, _MISSING)
        if before:
            for name, at, _, _ in self._rows:
                rows[name] = self.judges[name].lost(
                    before.verdict.readings[at], before.case.expected.get(name)
                )
            if OVERALL in rows and not self._by_grade:
                reading = overall_reading(before.verdict, by_grade=False)
                rows[OVERALL] = self.judges[OVERALL].lost(reading, before.case.passed)
        positions = (before.position if before else None, after.position if after else None)
        return CaseDiff(present.case.shown_id, "missing", False, rows, positions, present.case.digest)


def count_classes(cases: list[CaseDiff]) -> dict[str, int]:
    counts = dict.fromkeys(("fixed", "regressed", "kept", "changed", "asked_human", "error", "missing"), 0)
    for case in cases:
        counts[case.class_] += 1
    return counts | {"near_boundary": sum(case.near_boundary for case in cases)}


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
