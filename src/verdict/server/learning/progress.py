"""An activity is complete the first time that an account really does it."""

from typing import Literal

from verdict.core.ids import timestamp
from verdict.server.calls import Call
from verdict.server.learning.tables import activities

Activity = Literal["push", "promotion", "finding", "release"]


def completed(call: Call) -> dict[str, str]:
    """When each activity was first done."""
    return {row.name: row.at for row in call.all(activities, learner=_learner(call))}


def complete(call: Call, activity: Activity) -> None:
    if activity not in completed(call):
        call.insert(activities, learner=_learner(call), name=activity, at=timestamp())


def _learner(call: Call) -> str:
    caller = call.caller
    return f"key {caller.key}" if caller.account is None else f"account {caller.account}"
