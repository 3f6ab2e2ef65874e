"""The guards that an edit took away: labelled criteria, checks and gates."""

from collections.abc import Collection, Iterator, Mapping

from verdict.comparison.unchecked import Loss, LostGuard
from verdict.rubrics.measures import Choice, fold
from verdict.rubrics.plan import Item, Plan
from verdict.rubrics.readings import Value
from verdict.rubrics.schema import Check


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
    if isinstance(old.source, Check) and (
        not isinstance(new.source, Check) or (old.source.action != "flag" and new.source.action == "flag")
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
    """Each bound that some answer could breach."""
    found = set()
    for gate in plan.rubric.aggregation.gates:
        measure = plan.items[plan.positions[gate.criterion]].measure
        if gate.min is not None and gate.min > measure.low:
            found.add((gate.criterion, "min"))
        if gate.max is not None and gate.max < measure.high:
            found.add((gate.criterion, "max"))
    return found
