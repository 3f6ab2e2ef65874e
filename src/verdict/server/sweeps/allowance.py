"""What the operator lets hosted runs call. The API checks it to refuse early, and each worker checks it again."""

import os
from fnmatch import fnmatchcase

from verdict.core.errors import InputError
from verdict.judges.access import Access
from verdict.judges.local import DEFAULT_MODEL
from verdict.judges.pool import JudgePool
from verdict.rubrics.judges import HumanJudge
from verdict.rubrics.schema import Check, Criterion, Rubric, members

ALLOWED_MODELS = "VERDICT_ALLOWED_MODELS"


def require_allowed_model(name: str) -> None:
    """`name` is `provider:model`. The list may use bare model names and `*`."""
    listed = os.environ.get(ALLOWED_MODELS, "").replace(",", " ").split()
    # Any other local model would have the server read a folder, or download a stranger's files.
    needs_listing = name.startswith("local:") and name != f"local:{DEFAULT_MODEL}"
    is_listed = any(
        fnmatchcase(each, pattern) for pattern in listed for each in (name, name.partition(":")[2])
    )
    if (listed or needs_listing) and not is_listed:
        raise InputError(
            f"this server does not allow the model {name}",
            hint=f"Its operator lists models in {ALLOWED_MODELS}.",
        )


def require_allowed_evaluator(evaluator: Rubric) -> None:
    pool = JudgePool(Access())
    items: list[Check | Criterion] = [*evaluator.checks, *evaluator.criteria]
    for spec in (each for item in items for each in members(evaluator.judges_of(item))):
        if isinstance(spec, HumanJudge) or spec.api_key_env:
            raise InputError("a hosted evaluator uses the operator's keys; remove `apiKeyEnv`")
        judge = pool.judge(spec)
        if judge.name == "mock":
            raise InputError("a mock judge's answers are made up, and cannot be evidence for a release")
        if judge.is_model and not judge.name.startswith("http:"):
            require_allowed_model(judge.name)
