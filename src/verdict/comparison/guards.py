"""The guards that an edit took away: labelled criteria, checks and gates."""

import math
from collections.abc import Collection, Iterator, Mapping

from verdict.comparison.unchecked import Loss, LostGuard
from verdict.rubrics.measures import Choice, fold
from verdict.rubrics.plan import Item, Plan
from verdict.rubrics.readings import Value
from verdict.rubrics.schema import Check, Criterion


def lost_guards(
    base: Plan, head: Plan, labelled: Collection[str], labels: Mapping[str, Collection[Value | None]]
) -> list[LostGuard]:
    """`labelled` are the criteria that have labels on either side, and `labels` those seen for each shared one."""
    new, gates_before, gates = {item.id: item for item in head.items}, _live_gates(base), _live_gates(head)
    # Labels that were renamed with their criterion leave the old name bare, and the new one labelled.
    has_successor = any(name in labelled for name in new.keys() - base.positions.keys())
    found = []
    for old in base.items:
        old_gates = {bound for name, bound in gates_before if name == old.id}
        is_guard = old.id in labelled or isinstance(old.source, Check) or bool(old_gates)
        how: Loss | None
        if (item := new.get(old.id)) is None:
            how = "removed" if is_guard else "renamed" if has_successor else None
        elif item.measure.shape != old.measure.shape:
            how = "rescaled" if is_guard else None
        elif any((old.id, bound) not in gates for bound in old_gates):
            how = "gate"
        else:
            how = next(_weakenings(old, item, old.id in labelled, labels.get(old.id, ())), None)
        found += [LostGuard(old.id, how)] if how else []
    return found


def _weakenings(old: Item, new: Item, is_labelled: bool, labels: Collection[Value | None]) -> Iterator[Loss]:
    was, now = old.source, new.source
    if isinstance(was, Check) and not (
        isinstance(now, Check) and now.expect == was.expect and (was.action == "flag" or now.action != "flag")
    ):
        yield "check"
    if is_labelled and old.metric != new.metric:
        yield "metric"
    if isinstance(old.measure, Choice):
        before, after = ({*map(fold, item.measure.labels)} for item in (old, new))
        used = {fold(label) for label in labels if label is not None}
        if before - after - used and (after - before) & used:
            yield "options"


def _live_gates(plan: Plan) -> set[tuple[str, str]]:
    """Each bound that some answer could breach, or for a choice each option that does."""
    found = set()
    for gate in plan.rubric.aggregation.gates:
        item = plan.items[plan.positions[gate.criterion]]
        assert isinstance(item.source, Criterion)
        scores = item.source.values or {"lowest": item.measure.low, "highest": item.measure.high}
        low, high = -math.inf if gate.min is None else gate.min, math.inf if gate.max is None else gate.max
        found |= {(item.id, name) for name, score in scores.items() if not low <= score <= high}
    return found
