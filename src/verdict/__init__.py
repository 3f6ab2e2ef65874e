"""Change control for AI judgement. The names below load on first use, so that the import is instant."""

from importlib import import_module

TYPE_CHECKING = False
if TYPE_CHECKING:
    from verdict.api import diff, diff_async, environment, evaluate, evaluate_async, run, run_async
    from verdict.client.environment import Environment
    from verdict.comparison.diff import Diff
    from verdict.comparison.runs import Run
    from verdict.core.errors import VerdictError
    from verdict.rubrics.evaluation import Evaluation
    from verdict.rubrics.schema import Rubric
    from verdict.rubrics.versions import load_rubric

__all__ = [
    "Diff",
    "Environment",
    "Evaluation",
    "Rubric",
    "Run",
    "VerdictError",
    "diff",
    "diff_async",
    "environment",
    "evaluate",
    "evaluate_async",
    "load_rubric",
    "run",
    "run_async",
]

_HOMES = {
    "Diff": "comparison.diff",
    "Environment": "client.environment",
    "Run": "comparison.runs",
    "VerdictError": "core.errors",
    "Evaluation": "rubrics.evaluation",
    "Rubric": "rubrics.schema",
    "load_rubric": "rubrics.versions",
    **dict.fromkeys(
        ("diff", "diff_async", "environment", "evaluate", "evaluate_async", "run", "run_async"), "api"
    ),
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'verdict' has no attribute {name!r}")
        value = globals()[name] = getattr(import_module(f"verdict.{_HOMES[name]}"), name)
        return value
