"""Whether a locked rubric is still judged as it was when the lock was written."""

from verdict.comparison.runs import Run
from verdict.core.errors import GateFailed
from verdict.core.text import short
from verdict.operations.session import Runnable, Session


class Drift:
    """Each finding is a warning, or with `strict` a failure."""

    def __init__(self, session: Session, target: Runnable, *, strict: bool) -> None:
        self._session, self._target, self._strict = session, target, strict
        self._entry = session.resolver.lock_entry(target.resolved) if target.resolved else None

    def before_judging(self) -> None:
        entry, target = self._entry, self._target
        if entry is None:
            return
        if entry.version_id != target.version_id:
            changed = f"{target.name} has changed since its lock ({short(entry.version_id)}, now {short(target.version_id)})."
            self._found(changed, f"If the edit is meant: verdict version freeze {target.name}")
        elif entry.questions and not target.mock and entry.questions != target.plan.question_digests():
            self._found(f"The questions sent for {target.name} differ from those of its locked run.")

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
        self._session.observer.note(f"warning: {message} {hint}")
