"""The options of every operation that judges cases, named as on the command line."""

from collections.abc import Mapping, Sequence
from typing import TypedDict

from verdict.cases.case import Split


class Options(TypedDict, total=False):
    model: str | None
    """Re-points every decision judge: `local`, a provider, or `provider:model`."""
    judge: str | None
    command: str | None
    """For a skill, `model` or `command` runs it, and `judge` re-points the evaluator's decision judges."""
    mock: bool
    concurrency: int | None
    rerun: bool
    offline: bool
    max_calls: int | None

    env: str | None
    """Reads a bare name as the version that this environment runs."""
    hub: str | None
    project: str | None

    split: Split | None
    tags: Sequence[str]
    limit: int | None

    columns: Mapping[str, str]
    """For a table: from `input` or a criterion's id to the header that holds it."""
    sheet: str | None
    encoding: str | None
