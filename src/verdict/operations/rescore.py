"""`rescore`: a run's answers, read against corrected labels or under another policy."""

from collections.abc import Sequence

from msgspec import Struct, field

from verdict.cases.checking import CaseChecker
from verdict.cases.dataset import Dataset
from verdict.core.errors import InputError
from verdict.core.text import count, quoted
from verdict.judges.pool import make_judge
from verdict.operations.options import Options
from verdict.operations.run import prepare_rubric
from verdict.project.cases import CaseLoader, CaseSource
from verdict.project.references import Reference
from verdict.project.settings import Project
from verdict.runs.case_set import CaseSet
from verdict.runs.results import Results, open_run
from verdict.runs.runnable import Runnable
from verdict.runs.runner import Observer


class RescoreRequest(Struct, frozen=True):
    run: str
    rubric: Reference | None = None
    labels: CaseSource | None = None
    options: Options = field(default_factory=Options)


def rescore(request: RescoreRequest, project: Project, observer: Observer) -> Results:
    options, recorded = request.options, open_run(project.store, request.run)
    runnable, cases = None, None
    if request.rubric:
        resolver, pool = options.resolver(project, observer), options.pool(project, make_judge)
        runnable = prepare_rubric(
            resolver, pool, resolver.resolve(request.rubric), recorded.run.model_override
        )
        if runnable.plan_key != recorded.plan_key:
            raise InputError(
                f"{runnable.name} asks other questions or judges than {recorded.run.run_id} did",
                hint="Only a change of policy can be rescored. To ask the new questions, use `verdict diff`.",
            )
    if request.labels is not None:
        require_relabellable(recorded)
        loader = options.loader(project, observer)
        cases = relabelled(loader, recorded, read_labels(loader, request.labels, [runnable or recorded]))
    results = recorded.derive(runnable, cases)
    results.total()
    return results


def require_relabellable(results: Results) -> None:
    if results.run.challenge_id:
        raise InputError(
            "A skill's run was scored against its expected values, so it cannot be read against others",
            hint="Correct the challenge's cases, and diff the skills again. A model's outputs are reused.",
        )


def read_labels(loader: CaseLoader, source: CaseSource, sides: Sequence[Runnable | Results]) -> Dataset:
    return loader.read(source, CaseChecker([side.plan for side in sides]), select=False)


def relabelled(loader: CaseLoader, recorded: Results, labels: Dataset) -> CaseSet:
    """The run's cases, each with the labels that `labels` has under its id. It corrects labels, and takes none away."""
    run = recorded.run
    corrections = {}
    for case in labels:
        case.inputs = ()
        corrections[case.id] = case
    dataset, changed = Dataset(labels.name), []
    for _, case, _ in recorded.store.cases.with_inputs(recorded.stored.dataset.number):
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
        loader.notify(
            f"Left out: {count(len(corrections), 'case')} of {labels.name} that {run.run_id} did not judge."
        )
    return loader.keep(dataset)._replace(
        path=labels.path, selection=run.selection, filtered=run.filtered, fields=run.fields
    )
