"""Holding a change to an earlier commit's cases too. Deleting or relabelling what it broke would otherwise hide it."""

from collections.abc import Callable
from dataclasses import replace

from verdict.comparison.details import Review
from verdict.comparison.diff import Diff
from verdict.comparison.unchecked import list_unchecked
from verdict.operations.diff.history import Past, T


def review_with_yardstick(
    past: Past[T] | None, on_own: Callable[[], Review], on_earlier: Callable[[T], Review | None]
) -> Review:
    if past is None:
        return on_own()
    if past.source and not past.took_nothing:
        # The yardstick first, so that `latest` is a run on the cases as they are now.
        earlier, review = on_earlier(past.source), on_own()
    else:
        review = on_own()
        earlier = on_earlier(past.source) if past.source and _has_losses(review.diff) else None
        # With cases only added, it matters only where they watered a loss down.
        if earlier and not (earlier.diff.unchecked or earlier.diff.reading == "worse"):
            earlier = None
    diff = review.diff
    diff.yardstick = past.edits
    diff.notes += filter(None, [past.note])
    if earlier:
        diff.yardstick.diff = earlier.diff
        diff.judge_calls += earlier.diff.judge_calls
        diff.questions_asked += earlier.diff.questions_asked
        diff.usage += earlier.diff.usage
    elif past.is_unreadable and diff.base.version_id != diff.head.version_id:
        diff.coverage.lacks_yardstick = True
        diff.unchecked = list_unchecked(diff.coverage)
    return replace(review, earlier=earlier)


def _has_losses(diff: Diff) -> bool:
    return any(
        row.undecided or row.class_ == "regressed" for case in diff.cases for row in case.rows.values()
    )
