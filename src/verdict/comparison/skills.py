"""Comparing agents' work. No label says what the judge should answer, so a row moves when its score does."""

from collections.abc import Iterable, Iterator, Mapping

from msgspec.structs import replace

from verdict.cases.case import Case
from verdict.comparison.cells import Cell
from verdict.comparison.compare import Side, compare
from verdict.comparison.decision import Evidence
from verdict.comparison.diff import CaseDiff, Diff, Difference, Row
from verdict.comparison.rollouts import Pair, scored_repeats
from verdict.comparison.rows import RowJudge, moved, undecided_class
from verdict.comparison.runs import Judged, Run
from verdict.comparison.statistics import ALPHA, sign_test
from verdict.comparison.unchecked import SEVERAL, list_unchecked
from verdict.core.ids import digest
from verdict.core.text import spell
from verdict.rubrics.answers import Answer
from verdict.rubrics.changes import Change
from verdict.rubrics.metrics import AGREEMENT
from verdict.rubrics.plan import Item, Plan
from verdict.rubrics.readings import Reading, Value
from verdict.rubrics.schema import Criterion, NumericScale, Rubric
from verdict.rubrics.scoring import NOTHING_TO_JUDGE, Scorer
from verdict.skills.bundle import is_in_evals


class ScoreRowJudge(RowJudge):
    """`agreed` counts full marks."""

    def __init__(self, base: Item | None, head: Item | None, is_guard: bool = False) -> None:
        super().__init__(base, head)
        self._item = head
        self.ledger.metric = AGREEMENT

    def row(self, before: Reading, after: Reading, given: Value | None, case: Case) -> Row:
        item = self._item
        old, new = (
            item.merit(each) if item else float(each.value) if isinstance(each.value, bool) else None
            for each in (before, after)
        )
        expected = None if given is None or item is None else _reference(given, case)
        is_undecided = "error" in (before.status, after.status) or (
            old is not None and after is NOTHING_TO_JUDGE
        )
        self.ledger.undecided += is_undecided
        if undecided := undecided_class(before, after):
            return Row(undecided, before.value, after.value, expected, undecided=is_undecided)
        if old is None and new is None:
            return super().row(before, after, None, case)
        gain = (new or 0.0) - (old or 0.0)
        if old is None or new is None:
            self.ledger.add_unpaired(before, after, "kept", False)
        else:
            # On a numeric scale, a move within one step is a judge's noise.
            if self.head.is_numeric and self.head.category(before.score or 0.0) == self.head.category(
                after.score or 0.0
            ):
                gain = 0.0
            # With no label to be, full marks are spelt as None.
            cell = Cell(
                case.split,
                None,
                None if old == 1 else False,
                None if new == 1 else False,
                (gain > 0) - (gain < 0),
            )
            self.ledger.add(cell, moved(gain), case.digest)
        return Row(moved(gain), before.value, after.value, expected, new == 1, undecided=is_undecided)

    def lost(self, before: Reading, given: Value | None) -> Row:
        self.ledger.undecided += before.score is not None
        return Row("missing", before.value, undecided=before.score is not None)


def _reference(given: Value, case: Case) -> str:
    """A private one is known only by a digest, which still tells when it changes."""
    return f"private-{digest([case.digest, spell(given)])[:8]}" if case.private else spell(given)


def compare_skills(
    base: Side, head: Side, changes: list[Change], least_repeats: int = 1
) -> tuple[Diff, Evidence]:
    """The diff with every move at face value, and the evidence for a decision, whose pairs are in the same order."""
    noted: tuple[dict[int | None, Pair], ...] = {}, {}

    def noting(at: int, side: Side) -> Iterator[Judged]:
        for judged in side.results:
            noted[at][judged.position] = pair = Pair(judged.case.id, [], [], judged.case.digest)
            pair.sides[at].extend(scored_repeats(judged.verdict, side.plan))
            yield judged

    def paired(case: CaseDiff) -> Pair:
        old, new = (side.get(position) for side, position in zip(noted, case.positions, strict=True))
        pair = new or old
        assert pair
        return replace(pair, baseline=old.baseline) if old and old.inputs == pair.inputs else pair

    diff = compare(
        Side(base.run, base.plan, noting(0, base)),
        Side(head.run, head.plan, noting(1, head)),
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
    pairs = list(map(paired, diff.cases))
    diff.coverage.broken_rollouts = _lopsided_errors(pairs)
    at_zero = _always_zero(pairs)
    gated = {gate.criterion for gate in head.plan.rubric.aggregation.gates if gate.max is None}
    diff.coverage.shut_gates = [name for name in at_zero if name in gated]
    diff.notes += [
        f"`{name}` scored 0 in every rollout of both sides. Check its rule."
        for name in at_zero
        if name not in gated
    ]
    diff.unchecked = list_unchecked(diff.coverage)
    return diff, Evidence(
        pairs,
        None if None in costs else sum(cost or 0.0 for cost in costs),
        covers_challenge=not (base.run.filtered or head.run.filtered),
        unchecked=[each.why for each in diff.unchecked],
        least_repeats=least_repeats,
        is_same_for_agent=is_same_for_agent(changes),
    )


def is_same_for_agent(changes: Iterable[Change]) -> bool:
    return all(is_in_evals(change.path) for change in changes)


def _always_zero(pairs: list[Pair]) -> list[str]:
    """As a rule with a misspelt path or keyword is."""
    best: dict[str, float] = {}
    for rollout in (each for pair in pairs for side in pair.sides for each in side if each):
        for name, score in rollout.dimensions.items():
            best[name] = max(best.get(name, 0.0), score)
    return [name for name, score in best.items() if not score]


def _lopsided_errors(pairs: list[Pair]) -> tuple[int, int] | None:
    """A candidate that breaks just where it would have failed must not gain by it."""
    before, after = (sum(pair.sides[at].count(None) for pair in pairs) for at in (0, 1))
    breaks_a_case = any(
        pair.baseline and all(pair.baseline) and len(pair.candidate) > 1 and not any(pair.candidate)
        for pair in pairs
    )
    return (
        (before, after)
        if breaks_a_case or (after >= SEVERAL and not before) or sign_test(after, before) <= ALPHA
        else None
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
