"""What someone saw and let through, for one pair of versions. It lapses when what was seen changes."""

from collections.abc import Iterator

from msgspec import Struct, field
from msgspec.structs import replace

from verdict.comparison.details import Review
from verdict.comparison.diff import CaseDiff, Diff, Row
from verdict.comparison.explaining import REJECTIONS
from verdict.comparison.rows import PASS_FAIL
from verdict.comparison.unchecked import Guarded, list_unchecked
from verdict.comparison.undecided import count_undecided
from verdict.core.text import count, one_line
from verdict.rubrics.plan import Plan
from verdict.rubrics.readings import Value


class Acceptance(Struct, omit_defaults=True):
    base: str
    head: str
    regressions: dict[str, list[str]] = field(default_factory=dict)
    """By a case's id and the start of its digest: each criterion with its two answers and its label.

    Release 0.1 wrote the criterion alone.
    """
    undecided: dict[str, list[str]] = field(default_factory=dict)
    """The same for rows without an answer."""
    dropped: list[str] = field(default_factory=list)
    """The criteria and checks that no longer guard as they did."""
    unchecked: list[str] = field(default_factory=list)
    """All else, as it was worded."""

    @property
    def summary(self) -> str:
        others = len(self.dropped) + len(self.unchecked)
        parts = [
            f"the regressions of {count(len(self.regressions), 'case')}",
            self.undecided and count(len(self.undecided), "undecided case"),
            others and count(others, "other finding"),
        ]
        return ", ".join(each for each in parts if isinstance(each, str))

    def __bool__(self) -> bool:
        return bool(self.regressions or self.undecided or self.dropped or self.unchecked)


def accepting(review: Review, earlier: Acceptance) -> Acceptance:
    """All that stops a gate in this diff. What was accepted on other cases, such as another file's, still stands."""
    diffs = review.diff.comparisons
    seen = {_case_key(case) for diff in diffs for case in diff.cases}
    regressions, undecided = (
        {key: rows for key, rows in each.items() if key not in seen}
        for each in (earlier.regressions, earlier.undecided)
    )
    dropped, others = set(earlier.dropped), set(earlier.unchecked)
    for diff, head in _with_plans(review):
        too_many = {each.name for each in diff.unchecked if each.kind == "undecided"}
        for case, name, row in _troubled_rows(diff):
            line = _described(name, row, head)
            if row.class_ == "regressed" and row.excused != "unstable":
                regressions[_case_key(case)] = sorted({*regressions.get(_case_key(case), ()), line})
            elif row.undecided and name in too_many:
                undecided[_case_key(case)] = sorted({*undecided.get(_case_key(case), ()), line})
        dropped.update(each.name for each in diff.unchecked if each.kind == "lost_guard")
        others.update(_without_rows(diff), rejections(diff) if diff is review.diff else bad_readings(diff))
    return Acceptance(earlier.base, earlier.head, regressions, undecided, sorted(dropped), sorted(others))


def excuse(review: Review, acceptance: Acceptance) -> None:
    """Mark exactly what was accepted, and list what is unchecked without it."""
    for diff, head in _with_plans(review):
        _excuse(diff, head, acceptance)
        readings = rejections(diff) if diff is review.diff else bad_readings(diff)
        diff.accepted += [each for each in readings if each in acceptance.unchecked]


def _excuse(diff: Diff, head: Plan, acceptance: Acceptance) -> None:
    coverage, before, whole = (
        diff.coverage,
        diff.unchecked,
        set(_without_rows(diff)) & set(acceptance.unchecked),
    )
    recounted = set()
    for case, name, row in _troubled_rows(diff):
        key = _case_key(case)
        lines = *acceptance.regressions.get(key, ()), *acceptance.undecided.get(key, ())
        if (
            lines
            and not row.excused
            and (_described(name, row, head) in lines or (name in lines and row.class_ == "regressed"))
        ):
            case.rows[name] = replace(row, excused="accepted")
            recounted.add(name)
    count_undecided(coverage, diff.cases, recounted, is_skill=bool(diff.head.challenge_id))
    waived = {(each.kind, each.name) for each in before if each.why in whole}
    diff.coverage = replace(
        coverage,
        rows={
            name: Guarded(each.of, 0) if ("undecided", name) in waived else each
            for name, each in coverage.rows.items()
        },
        unlabelled={
            name: each for name, each in coverage.unlabelled.items() if ("undecided", name) not in waived
        },
        lost_guards=[each for each in coverage.lost_guards if each.name not in acceptance.dropped],
        idle_gates={
            name: cases for name, cases in coverage.idle_gates.items() if ("idle_gate", name) not in waived
        },
        replaced_models=[each for each in coverage.replaced_models if ("replaced_model", each) not in waived],
        lacks_yardstick=coverage.lacks_yardstick and ("yardstick", "") not in waived,
        shut_gates=[name for name in coverage.shut_gates if ("idle_gate", name) not in waived],
        broken_rollouts=None if ("errors", "") in waived else coverage.broken_rollouts,
    )
    diff.unchecked = list_unchecked(diff.coverage)
    still = {(each.kind, each.name) for each in diff.unchecked}
    diff.accepted = [each.why for each in before if (each.kind, each.name) not in still]


def rejections(diff: Diff) -> list[str]:
    if diff.decision is None or diff.decision.decision != "reject":
        return []
    return [
        f"the decision is reject ({', '.join(each for each in diff.decision.reasons if each in REJECTIONS)})"
    ]


def bad_readings(earlier: Diff) -> list[str]:
    """By a yardstick that was wrong, an honest correction reads badly, so there any reading can be accepted."""
    found = [f"`{name}` is worse" for name, each in earlier.criteria.items() if each.reading == "worse"]
    if earlier.decision and earlier.decision.decision != "promote":
        found.append(f"the decision is {earlier.decision.decision}")
    return [f"by the base's yardstick, {each}" for each in found]


def _with_plans(review: Review) -> list[tuple[Diff, Plan]]:
    return [(each.diff, each.plans[1]) for each in (review, review.earlier) if each]


def _troubled_rows(diff: Diff) -> Iterator[tuple[CaseDiff, str, Row]]:
    for case in diff.cases:
        for name, row in case.rows.items():
            if row.undecided or row.class_ == "regressed":
                yield case, name, row


def _without_rows(diff: Diff) -> Iterator[str]:
    """What is unchecked, and cannot be accepted row by row or guard by guard."""
    for each in diff.unchecked:
        if each.kind != "lost_guard" and not (each.kind == "undecided" and each.name in diff.criteria):
            yield each.why


def _case_key(case: CaseDiff) -> str:
    """With its inputs' digest, because another file may use the same id for another case."""
    return f"{case.id} ({case.digest[:8]})"


def _described(name: str, row: Row, head: Plan) -> str:
    measure = head.items[head.positions[name]].measure if name in head.positions else PASS_FAIL

    def shown(value: Value | None) -> str:
        if value is None:
            return {"asked_human": "waiting", "error": "error", "missing": "missing"}.get(
                row.class_, "nothing"
            )
        # To the step, so that a judge's last digits do not matter.
        return one_line(value, 80) if isinstance(value, str) else measure.show(measure.category(value))

    answers = f"{name}: {shown(row.base)} → {shown(row.head)}"
    return answers if row.expected is None else f"{answers}, expected {shown(row.expected)}"
