"""Counting a diff's undecided rows for the rule, less any that were accepted."""

from collections import Counter
from collections.abc import Collection, Sequence

from verdict.comparison.diff import CaseDiff
from verdict.comparison.unchecked import SEVERAL, Coverage, Guarded
from verdict.rubrics.readings import Value


def count_undecided(
    coverage: Coverage, cases: Sequence[CaseDiff], names: Collection[str], *, is_skill: bool
) -> None:
    """For those criteria, whose numbers of labelled rows `coverage` already has. All of a skill's count as one label."""
    for name in names:
        labelled: Counter[Value | None] = Counter()
        undecided = labelled.copy()
        for case in cases:
            if (row := case.rows[name]).undecided or row.right is not None:
                label = is_skill or row.expected
                labelled[label] += 1
                undecided[label] += row.undecided and not row.excused
        coverage.unlabelled.pop(name, None)
        if without_label := undecided.pop(None, 0):
            coverage.unlabelled[name] = Guarded(len(cases), without_label)
        if name in coverage.rows:
            thin = [(labelled[label], rows) for label, rows in undecided.items() if rows >= SEVERAL]
            thinnest = max(thin, key=lambda each: each[1] / each[0], default=(0, 0))
            coverage.rows[name] = Guarded(coverage.rows[name].of, undecided.total(), thinnest)
