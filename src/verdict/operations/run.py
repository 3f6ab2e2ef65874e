"""`run` and `rescore`."""

from collections.abc import Sequence

from verdict.cases.checking import CaseChecker
from verdict.cases.dataset import Dataset
from verdict.core.errors import InputError
from verdict.core.text import count, quoted
from verdict.operations.session import CaseSet, CaseSource, Runnable, Session
from verdict.project.references import Reference
from verdict.runs.results import Results


def run_targets(
    session: Session,
    targets: Sequence[Runnable],
    source: CaseSource,
    *,
    needs_labels: bool = False,
    is_subject: bool = False,
) -> list[Results]:
    runs = session.judge(
        targets,
        session.cases(
            source, [target.plan for target in targets], needs_labels=needs_labels, is_subject=is_subject
        ),
    )
    for results in runs:
        results.total()
    return runs


def run_and_lock(session: Session, targets: Sequence[Runnable], source: CaseSource) -> list[Results]:
    runs = run_targets(session, targets, source)
    _record_in_lock(session, targets[0], runs[0])
    return runs


def rescore(
    session: Session, recorded: Results, rubric: Reference | None, source: CaseSource | None
) -> Results:
    """Read a run's answers against corrected labels, under another policy, or both."""
    target = session.target(session.resolver.resolve(rubric), recorded.run.model_override) if rubric else None
    if target and target.plan_key != recorded.stored.plan_key:
        hint = "Only a change of policy can be rescored. To ask the new questions, use `verdict diff`."
        raise InputError(
            f"{target.name} asks other questions or judges than {recorded.run.run_id} did", hint=hint
        )
    labels = None if source is None else read_labels(session, source, [target or recorded])
    results = session.derive(recorded, target, relabelled(session, recorded, labels) if labels else None)
    results.total()
    return results


def read_labels(session: Session, source: CaseSource, sides: Sequence[Runnable | Results]) -> Dataset:
    if any(isinstance(side, Results) and side.run.challenge_id for side in sides):
        raise InputError(
            "A skill's run was scored against its expected values, so it cannot be read against others",
            hint="Correct the challenge's cases, and diff the skills again. A model's outputs are reused.",
        )
    return session.read(source, CaseChecker([side.plan for side in sides]), select=False)


def relabelled(session: Session, recorded: Results, labels: Dataset) -> CaseSet:
    """The run's cases, each with the labels that `labels` has under its id. It corrects labels, and takes none away."""
    run = recorded.run
    corrections = {}
    for case in labels:
        case.inputs = ()
        corrections[case.id] = case
    dataset, changed = Dataset(labels.name), []
    for _, case, _ in session.project.store.cases.with_inputs(recorded.stored.dataset.number):
        correction = corrections.pop(case.id, case)
        if correction.digest != case.digest:
            changed.append((correction if correction.private else case).shown_id)
        case.expected, case.split = case.expected | correction.expected, correction.split or case.split
        case.passed = case.passed if correction.passed is None else correction.passed
        case.private |= correction.private
        dataset.add(case)
    hint = "Stored answers hold only for the inputs that were judged. Run the new cases instead."
    if changed:
        named = ", ".join(map(quoted, changed[:5]))
        raise InputError(
            f"{labels.name} changes the inputs of {count(len(changed), 'case')}: {named}", hint=hint
        )
    if len(corrections) == labels.size:
        raise InputError(f"{labels.name} has none of the cases of {run.run_id}", hint=hint)
    if corrections:
        session.observer.note(
            f"Left out: {count(len(corrections), 'case')} of {labels.name} that {run.run_id} did not judge."
        )
    return session.keep(dataset)._replace(path=labels.path, selection=run.selection, filtered=run.filtered)


def _record_in_lock(session: Session, target: Runnable, results: Results) -> None:
    run, file = results.run, target.resolved
    if run.mock or run.model_override or run.errors == run.cases or not (file and file.path):
        return
    if session.resolver.lock_entry(file) is None:
        return
    with session.project.lock.editing() as lock:
        entry = lock.rubrics.get(session.project.relative(file.path))
        if entry and entry.version_id == run.version_id:
            if entry.models and run.models and entry.models != run.models:
                session.observer.note(
                    f"verdict.lock now records {', '.join(run.models)} in place of {', '.join(entry.models)}."
                )
            entry.questions, entry.models = target.plan.question_digests(), run.models or entry.models
