"""Reviewing each rubric or skill that the workflow names, as the pull request leaves it."""

import os
from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from verdict.comparison.diff import Diff
from verdict.comparison.gate import is_strict
from verdict.comparison.runs import Run, require_answers
from verdict.core.errors import GateFailed, InputError, VerdictError
from verdict.core.text import count
from verdict.engine.rollout import NO_SKILL
from verdict.operations.diff import diff
from verdict.operations.diff.gate import conditions_of
from verdict.operations.diff.request import DiffRequest
from verdict.operations.run import RunRequest, run
from verdict.project.references import Resolver
from verdict.project.settings import Project
from verdict.project.versions import verify
from verdict.pull_request import job
from verdict.pull_request.base_branch import BaseBranch, base_of
from verdict.pull_request.comments import comment_on
from verdict.pull_request.reviewed import Reviewed
from verdict.runs.runner import Observer
from verdict.skills.bundle import MAIN
from verdict.team.reports import send_report
from verdict.views.commands import diff_again
from verdict.views.markdown import code, diff_markdown, run_markdown
from verdict.views.terminal_diff import diff_lines
from verdict.views.terminal_runs import run_lines


class ReviewRequest(Struct, frozen=True):
    inputs: job.ActionInputs
    diff: DiffRequest | InputError
    """What is asked of every path, with its head yet to be set; or the fault in the inputs, which each comment then names."""


def review_pull_request(request: ReviewRequest, observer: Observer) -> Iterator[Reviewed]:
    """Each path's outcome, once it is in the job's summary and in its comment."""
    inputs, event = request.inputs, job.read_event()
    base_ref = inputs.base_ref or base_of(event)
    if not (inputs.paths and base_ref):
        raise InputError("The action needs `rubric`, and outside a pull request `base-ref`")
    base, outcomes = BaseBranch(base_ref), []
    for path in inputs.paths:
        outcomes.append(reviewed := Reviewed(path))
        try:
            _review(request, base, reviewed, observer)
        except VerdictError as error:
            reviewed.fail(error)
            reviewed.say_only(f"Not compared: {code(path)}")
        job.add_to_summary(reviewed.markdown)
        if inputs.is_on("comment", default=True):
            subject = [reviewed.subject or path, inputs.data, inputs.challenge, inputs.args]
            comment_on(event, inputs.github_token, subject, reviewed.markdown, observer.note)
        yield reviewed
    kinds = ",".join(dict.fromkeys(each.kind for each in outcomes))
    job.set_outputs(kind=kinds, regressed=sum(each.regressed for each in outcomes))


def _review(request: ReviewRequest, base: BaseBranch, reviewed: Reviewed, observer: Observer) -> None:
    path, new = reviewed.path, base.now(reviewed.path)
    old = reviewed.subject = base.then(path) or (new and base.predecessor(new))
    if isinstance(asked := request.diff, InputError):
        raise asked
    conditions = conditions_of(asked)
    if new is None:
        _deleted(reviewed, was_there=old is not None, is_guarded=is_strict(conditions))
        return
    for file in (new, asked.cases, asked.challenge):
        if isinstance(file, str | os.PathLike) and base.leaves(Path(file)):
            raise InputError(f"{file} is a link that leaves the repository")
    with Project(owner_of=Path(new)) as project:
        base.distrust(project)
        review = _PathReview(request.inputs, asked, project, observer, reviewed, new)
        if request.inputs.is_on("verify-lock"):
            review.require_locked()
        if old is None and not (Path(new).is_dir() or Path(new).name == MAIN):
            review.first_run(conditions)
        else:
            reviewed.remarks += (
                [f"Renamed from {code(old)}."] if old and old not in base.spellings(new) else []
            )
            review.compare(NO_SKILL if old is None else f"git:{base.id}:{old}", base.id)


def _deleted(reviewed: Reviewed, *, was_there: bool, is_guarded: bool) -> None:
    if not was_there:
        raise InputError(
            f"{reviewed.path} is in neither the pull request nor its base", hint="Check the `rubric` input."
        )
    if is_guarded:
        hint = "If that is meant, take it out of the workflow too."
        reviewed.fail(GateFailed("its labelled criteria are gone", hint=hint))
    reviewed.kind = "deleted"
    reviewed.say_only(f"This pull request deletes {code(reviewed.path)}")


class _PathReview(Struct, frozen=True):
    inputs: job.ActionInputs
    asked: DiffRequest
    project: Project
    observer: Observer
    reviewed: Reviewed
    path: str
    """Where it is now."""

    def require_locked(self) -> None:
        path = Path(self.path)
        hint = f"Run `verdict version freeze {path}`, and commit verdict.lock."
        if self.project.relative(path) not in self.project.lock.read().entries:
            raise GateFailed(f"{path} is not in verdict.lock", hint=hint)
        if problem := verify(self._resolver, [path])[0].problem:
            raise GateFailed(f"{path} {problem}", hint=hint)

    def first_run(self, conditions: list[str]) -> None:
        asked, reviewed = self.asked, self.reviewed
        if asked.cases is None:
            raise InputError("The action needs `data`")
        request = RunRequest(self.path, asked.cases, asked.options, updates_lock=False)
        first = run(request, self.project, self.observer)[0].run
        reviewed.kind, reviewed.lines = "new_rubric", list(run_lines(first))
        self._report(first)
        try:
            require_answers(first)
            if first.errors and "error" in conditions:
                raise GateFailed(f"{count(first.errors, 'case')}: error")
            if first.unchecked and is_strict(conditions):
                raise GateFailed("; ".join(f"unchecked: {each.why}" for each in first.unchecked))
        except VerdictError as error:
            reviewed.fail(error)
        reviewed.markdown = run_markdown(first, "New rubric: nothing to compare it with", reviewed.remarks)

    def compare(self, base: str, commit: str) -> None:
        asked, inputs, reviewed = self.asked, self.inputs, self.reviewed
        request = replace(asked, base=asked.base or base, head=self.path, yardstick=asked.yardstick or commit)
        result = diff(request, self.project, self.observer)
        found = result.review.diff
        for each in found.comparisons:
            each.base.name = "base"
        reviewed.kind, reviewed.lines = found.kind, list(diff_lines(result.review))
        reviewed.regressed = max(each.counts["regressed"] for each in found.comparisons)
        self._report(found)
        sides = ["--base", base, "--head", f"./{os.path.relpath(self.path)}"]
        try:
            result.enforce(
                diff_again([*sides, *inputs.source_flags, "--yardstick", commit, *inputs.other_flags])
            )
        except VerdictError as error:
            reviewed.fail(error)
        reviewed.markdown = diff_markdown(result.review, reviewed.remarks)

    @property
    def _resolver(self) -> Resolver:
        return self.asked.options.resolver(self.project, self.observer)

    def _report(self, result: Run | Diff) -> None:
        try:
            if self.inputs.is_on("report") and not self.asked.challenge:
                send_report(self._resolver, result, self.inputs.name or None)
        except VerdictError as error:
            self.reviewed.remarks.append(f"The report could not be sent: {code(error.message)}")
