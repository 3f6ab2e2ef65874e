"""How often each case must be run, and which differences noise does not explain. Part of decision policy 1.1.0.

1. Every case is run once on each side. Those that moved are repeated round by round, five more times.
2. If no two runs of one side ever differ, the agent is steady, and every move is real.
3. At the first that do, every case gets a few runs, and the sides are permuted within each case.
4. A case that the candidate fails nearly every time is followed up alone, so that it does not drown in the others' noise.

All of it is worked out afresh from the rollouts so far, so that any machine can take the next step, or check the last.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import Literal, NamedTuple

from verdict.comparison.permutation import Tails, within_case_test
from verdict.comparison.rollouts import Pair, RolloutScore

STEADY_RUNS = 6
RUNS_IN_ALL = 60
"""For a noisy agent, the runs a side that are spread over the cases."""
FEWEST_RUNS, MOST_RUNS, MOST_RUNS_ALONE = 2, 5, 15
NEAR_A_DECISION = 0.2
"""The last of five rounds is run only if some p is this low. That pays for the follow-ups."""

# One-sided chances, for an unchanged skill. The last three add up to 5%.
GAIN_LEVEL, LOSS_LEVEL, PARTS_LEVEL, CASES_LEVEL = 0.04, 0.025, 0.015, 0.01

GRAIN = 120
"""Scores are tested in whole parts of this, which halves, thirds, quarters and fifths all are."""


class Aspect(NamedTuple):
    """One way in which a rollout can be better or worse."""

    kind: Literal["score", "dimension", "gate", "passed"]
    name: str = ""

    def of(self, rollout: RolloutScore) -> float:
        if self.kind == "dimension":
            # One that a rollout never reached counts as lost.
            return rollout.dimensions.get(self.name, 0.0)
        if self.kind == "gate":
            return self.name not in rollout.failed_gates
        return rollout.score if self.kind == "score" else rollout.passed


SCORE, PASSED = Aspect("score"), Aspect("passed")


class CaseRollouts(NamedTuple):
    """A case's scored rollouts. Each side has at least one."""

    case: str
    base: Sequence[RolloutScore]
    head: Sequence[RolloutScore]

    @property
    def depth(self) -> int:
        return min(len(self.base), len(self.head))

    def first(self, depth: int) -> "CaseRollouts":
        return CaseRollouts(self.case, self.base[:depth], self.head[:depth])

    def means(self, figure: Callable[[RolloutScore], float]) -> tuple[float, float]:
        before, after = (math.fsum(map(figure, side)) / len(side) for side in (self.base, self.head))
        return before, after

    def parts(self, aspect: Aspect) -> tuple[tuple[int, ...], tuple[int, ...]]:
        before, after = (
            tuple(round(aspect.of(each) * GRAIN) for each in side) for side in (self.base, self.head)
        )
        return before, after


class Analysis:
    def __init__(self, pairs: Sequence[Pair], least: int) -> None:
        """`least` is the challenge's `repeats`."""
        self.pairs, self._least = pairs, least
        every = [
            CaseRollouts(pair.case, *([each for each in side if each] for side in pair.sides))
            for pair in pairs
        ]
        self.cases = [runs for runs in every if runs.depth]
        self.is_noisy = any(
            each.result != side[0].result for runs in every for side in runs[1:] for each in side
        )
        rollouts = [each for runs in self.cases for side in (runs.base, runs.head) for each in side]
        self.gates = [
            Aspect("gate", name) for name in sorted({name for each in rollouts for name in each.failed_gates})
        ]
        self.dimensions = [
            Aspect("dimension", name)
            for name in sorted({name for each in rollouts for name in each.dimensions})
        ]

    @cached_property
    def wanted(self) -> dict[str, tuple[int, int]]:
        """The next step: by case, how many rollouts each side should have had. Empty once there are enough."""
        return next(filter(None, map(self._short_of, self._steps())), {})

    @cached_property
    def is_steady(self) -> bool:
        return not self.is_noisy and all(runs.depth >= STEADY_RUNS for runs in self._moved)

    @cached_property
    def tested(self) -> list[CaseRollouts]:
        """Without the runs that a case got for how it came out, which would bias a test."""
        return self.cases if self.is_steady else [runs.first(self._depth) for runs in self.cases]

    @cached_property
    def tails(self) -> dict[Aspect, Tails]:
        return self._tests(self.tested)

    @cached_property
    def fallen(self) -> list[Aspect]:
        """What fell over all the cases by more than noise explains."""
        # Aspects that always go together, as one check and the score do, are one test.
        shapes = {aspect: tuple(runs.parts(aspect) for runs in self.tested) for aspect in self.tails}
        parts = {shapes[aspect] for aspect, tails in self.tails.items() if tails != Tails()} - {shapes[SCORE]}
        return [
            aspect
            for aspect, tails in self.tails.items()
            if tails.loss
            <= (LOSS_LEVEL if shapes[aspect] == shapes[SCORE] else PARTS_LEVEL / max(1, len(parts)))
        ]

    @cached_property
    def suspects(self) -> list[tuple[CaseRollouts, Aspect]]:
        """Where the candidate has fallen short every time, or nearly."""
        aspects = [SCORE, *self.gates]
        return [
            (runs, aspect) for runs in self.cases for aspect in aspects if _falls_short(*runs.parts(aspect))
        ]

    @cached_property
    def broken(self) -> list[tuple[CaseRollouts, Aspect]]:
        """Those of them that noise does not explain."""
        level = CASES_LEVEL / max(1, len(self.cases) * (1 + len(self.gates)))
        return [
            (runs, aspect)
            for runs, aspect in self.suspects
            if within_case_test([runs.parts(aspect)]).loss <= level
        ]

    def _steps(self) -> Iterator[dict[str, int]]:
        """By case, the scored runs a side that each step needs. A step is looked at only once those before it are done."""
        yield dict.fromkeys((pair.case for pair in self.pairs), self._least)
        if not self.is_noisy:
            yield {runs.case: min(STEADY_RUNS, runs.depth + 1) for runs in self._moved}
            return
        yield dict.fromkeys((runs.case for runs in self.cases), self._sure_depth)
        yield dict.fromkeys((runs.case for runs in self.cases), self._depth)
        if not (self.fallen or self.broken):
            yield {runs.case: min(MOST_RUNS_ALONE, runs.depth + 1) for runs, _ in self.suspects}

    def _short_of(self, needed: dict[str, int]) -> dict[str, tuple[int, int]]:
        def tries(side: Sequence[RolloutScore | None], runs: int) -> int:
            # A rollout that ended in an error is run once more.
            return max(len(side), min(2 * runs, runs + side.count(None)))

        found = {}
        for pair in self.pairs:
            runs = needed.get(pair.case, 0)
            if (both := (tries(pair.baseline, runs), tries(pair.candidate, runs))) != (
                len(pair.baseline),
                len(pair.candidate),
            ):
                found[pair.case] = both
        return found

    @cached_property
    def _moved(self) -> list[CaseRollouts]:
        return [runs for runs in self.cases if runs.base[0].result != runs.head[0].result]

    @cached_property
    def _copies(self) -> set[str]:
        """A model's output is bought once for each input, so a second case with that input is no further draw."""
        by_model = [
            pair for pair in self.pairs if pair.inputs and any(each and each.models for each in pair.baseline)
        ]
        firsts = {pair.inputs: pair.case for pair in reversed(by_model)}
        return {pair.case for pair in by_model} - set(firsts.values())

    @property
    def _full_depth(self) -> int:
        return max(self._least, FEWEST_RUNS, min(MOST_RUNS, math.ceil(RUNS_IN_ALL / max(1, len(self.cases)))))

    @property
    def _sure_depth(self) -> int:
        return max(self._least, min(self._full_depth, MOST_RUNS - 1))

    @cached_property
    def _depth(self) -> int:
        if self._sure_depth < self._full_depth:
            so_far = self._tests([runs.first(self._sure_depth) for runs in self.cases])
            if min(so_far[SCORE].gain, *(each.loss for each in so_far.values())) > NEAR_A_DECISION:
                return self._sure_depth
        return self._full_depth

    def _tests(self, cases: Sequence[CaseRollouts]) -> dict[Aspect, Tails]:
        aspects, cases = (
            [SCORE, *self.dimensions, *self.gates, PASSED],
            [runs for runs in cases if runs.case not in self._copies],
        )
        return {aspect: within_case_test(runs.parts(aspect) for runs in cases) for aspect in aspects}


class AtFaceValue(Analysis):
    """Policy 1.0.0, which took every move to be real. It remains to check what was signed under it."""

    @cached_property
    def wanted(self) -> dict[str, tuple[int, int]]:
        return {}

    @cached_property
    def is_steady(self) -> bool:
        return True


def _falls_short(base: Sequence[int], head: Sequence[int]) -> bool:
    """Whether most of the baseline's runs beat all of the candidate's. For a third of them, the loss must be large.

    A loss of over a half counts even if the candidate gets through now and then.
    """
    share = sum(each > max(head) for each in base) / len(base)
    loss = (sum(base) / len(base) - sum(head) / len(head)) / GRAIN
    return loss > 0.5 or (share > 0.5 and loss > 0.1) or (share >= 0.33 and loss >= 0.38)
