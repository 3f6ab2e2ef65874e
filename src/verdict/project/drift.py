"""Whether a locked rubric is still judged as it was when the lock was written."""

from verdict.comparison.runs import Run
from verdict.core.errors import GateFailed
from verdict.core.text import short
from verdict.project.references import Resolved, Resolver
from verdict.runs.runnable import Runnable


class Drift:
    """Each finding is a warning, or with `strict` a failure."""

    def __init__(self, resolver: Resolver, file: Resolved, runnable: Runnable, *, strict: bool) -> None:
        self._entry, self._notify = resolver.lock_entry(file), resolver.notify
        self._runnable, self._strict = runnable, strict

    def before_judging(self) -> None:
        entry, runnable = self._entry, self._runnable
        if entry is None:
            return
        if entry.version_id != runnable.version_id:
            changed = f"{runnable.name} has changed since its lock ({short(entry.version_id)}, now {short(runnable.version_id)})."
            self._found(changed, f"If the edit is meant: verdict version freeze {runnable.name}")
        elif entry.questions and not runnable.mock and entry.questions != runnable.plan.question_digests():
            self._found(f"The questions sent for {runnable.name} differ from those of its locked run.")

    def after_judging(self, run: Run) -> None:
        locked = self._entry.models if self._entry else []
        if locked and not (run.mock or run.model_override) and not set(run.models) <= set(locked):
            self._found(
                f"The provider now names the model {', '.join(run.models)}; the lock has {', '.join(locked)}."
            )

    def _found(
        self, message: str, hint: str = "Run your cases again with `verdict run` to update the lock."
    ) -> None:
        if self._strict:
            raise GateFailed(message, hint=hint)
        self._notify(f"warning: {message} {hint}")


def record_in_lock(resolver: Resolver, file: Resolved, runnable: Runnable, run: Run) -> None:
    """A real run of a locked version says which questions and models it stands for."""
    if run.mock or run.model_override or run.errors == run.cases:
        return
    if file.path is None or resolver.lock_entry(file) is None:
        return
    with resolver.project.lock.editing() as lock:
        entry = lock.rubrics.get(resolver.project.relative(file.path))
        if entry and entry.version_id == run.version_id:
            if entry.models and run.models and entry.models != run.models:
                resolver.notify(
                    f"verdict.lock now records {', '.join(run.models)} in place of {', '.join(entry.models)}."
                )
            entry.questions, entry.models = runnable.plan.question_digests(), run.models or entry.models
