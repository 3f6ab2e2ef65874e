"""When wording and policy changed together, what each did alone. It costs no call."""

from msgspec.structs import replace

from verdict.comparison.compare import Side, compare
from verdict.comparison.diff import Attribution, Diff, Effect
from verdict.rubrics.changes import with_policy_of
from verdict.rubrics.plan import Plan
from verdict.rubrics.validation import find_faults
from verdict.runs.results import Results, scorer_for


def attribute(diff: Diff, base: Results, head: Results) -> None:
    between = with_policy_of(head.plan.rubric, base.plan.rubric)
    if fault := next(find_faults(between), None):
        diff.notes.append(
            f"The base's policy does not fit the head's questions, so the two edits cannot be told apart: {fault[1]}"
        )
        return
    middle = Results(head.store, head.stored, scorer_for(head.store, Plan(between)))
    diff.attribution = Attribution(_effect(base, middle), _effect(middle, head))


def _effect(before: Results, after: Results) -> Effect:
    # On copies of the runs, whose own totals must stay as they are.
    base, head = (Side(replace(each.run), each.plan, each) for each in (before, after))
    diff = compare(base, head, same_answers=lambda: False)
    return Effect(diff.reading, diff.counts, diff.criteria)
