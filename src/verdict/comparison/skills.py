"""Comparing agents' work. No label says what the judge should answer, so a row moves when its score does."""

from collections.abc import Iterable, Iterator, Mapping

from verdict.cases.case import Case
from verdict.comparison.compare import Side, compare
from verdict.comparison.decision import Evidence, Pair, Scored, scored
from verdict.comparison.diff import Class, Diff, Difference, Row
from verdict.comparison.rows import RowJudge, undecided_class
from verdict.comparison.runs import Judged, Run
from verdict.core.text import spell
from verdict.rubrics.answers import Answer
from verdict.rubrics.changes import Change
from verdict.rubrics.plan import Item, Plan
from verdict.rubrics.readings import Reading, Value
from verdict.rubrics.schema import Criterion, NumericScale, Rubric
from verdict.rubrics.scoring import Scorer


class ScoreRowJudge(RowJudge):
    """`agreed` counts full marks."""

    def __init__(self, base: Item | None, head: Item | None) -> None:
        super().__init__(base, head)
        self._item = head

    def row(self, before: Reading, after: Reading, given: Value | None, case: Case) -> Row:
        item = self._item
        old, new = (
            item.merit(each) if item else float(each.value) if isinstance(each.value, bool) else None
            for each in (before, after)
        )
        expected = None if given is None or item is None or case.private else spell(given)
        if undecided := undecided_class(before, after):
            return Row(undecided, before.value, after.value, expected)
        if old is None and new is None:
            return super().row(before, after, None, case)
        self.totals.base_decided += old is not None
        self.totals.head_decided += new is not None
        gain = (new or 0.0) - (old or 0.0)
        if old is not None and new is not None:
            # On a numeric scale, a move within one step is a judge's noise.
            if self.head.is_numeric and self.head.category(before.score or 0.0) == self.head.category(
                after.score or 0.0
            ):
                gain = 0.0
            self.count(old == 1, new == 1, case.digest, (gain > 0) - (gain < 0))
        name: Class = "fixed" if gain > 0 else "regressed" if gain < 0 else "kept"
        return Row(name, before.value, after.value, expected, new == 1)


def compare_skills(base: Side, head: Side, changes: list[Change]) -> tuple[Diff, Evidence]:
    """The diff, and the evidence for a decision."""
    baseline: dict[str, Scored | None] = {}
    candidate: dict[str, Scored | None] = {}

    def noting(side: Side, into: dict[str, Scored | None]) -> Iterator[Judged]:
        for judged in side.results:
            into[judged.case.id] = scored(judged.verdict, side.plan)
            yield judged

    diff = compare(
        Side(base.run, base.plan, noting(base, baseline)),
        Side(head.run, head.plan, noting(head, candidate)),
        same_answers=lambda: False,
        row_judge=ScoreRowJudge,
    )
    others: list[Difference] = [name for name in diff.differences if name != "model_unverified"]
    if base.run.challenge_id != head.run.challenge_id and not others:
        others = ["policy"]
    is_edited = base.run.version_id != head.run.version_id
    diff.kind = "different_conditions" if others else "skill_change" if is_edited else "no_change"
    diff.differences, diff.changes = ["skill", *others] if is_edited else others, changes
    costs = base.run.judge_cost, head.run.judge_cost
    return diff, Evidence(
        [Pair(case, baseline.get(case), candidate.get(case)) for case in baseline | candidate],
        None if None in costs else sum(cost or 0.0 for cost in costs),
        covers_challenge=not (base.run.filtered or head.run.filtered),
    )


def compare_scores(runs: tuple[Run, Run], scores: tuple[Mapping[str, float], Mapping[str, float]]) -> Diff:
    """The same for bare scores by case id, as a verifier gives them."""
    every = [0.0, 1.0, *scores[0].values(), *scores[1].values()]
    plan = Plan(Rubric(criteria=(Criterion("score", scale=NumericScale(min(every), max(every), 1e-6)),)))
    scorer, measure = Scorer(plan), plan.items[0].measure

    def results(by_case: Mapping[str, float]) -> Iterable[Judged]:
        for position, (case, score) in enumerate(by_case.items()):
            yield Judged(
                position, Case(case, case), scorer.verdict([Answer(position=measure.fraction(score))])
            )

    base, head = (Side(run, plan, results(each)) for run, each in zip(runs, scores, strict=True))
    return compare(base, head, same_answers=lambda: False, row_judge=ScoreRowJudge)
