"""The pull-request action's logic. actions/diff/action.yml passes its inputs in the environment."""

import os
import re
import shlex
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import click
import msgspec

from verdict.cli import options as shared
from verdict.cli.diff import DiffFlags, diff, enforce, make_review
from verdict.cli.output import TerminalObserver, complain, note, show
from verdict.cli.runs import send_report
from verdict.comparison.diff import Diff
from verdict.comparison.gate import is_strict
from verdict.comparison.runs import Run
from verdict.core import loop
from verdict.core.errors import GateFailed, InputError, InvalidFile, Unavailable, VerdictError
from verdict.core.text import count
from verdict.engine.rollout import NO_SKILL
from verdict.operations.run import run_targets
from verdict.operations.session import Session, require_answers
from verdict.project import versions
from verdict.project.git import BaseBranch, base_of
from verdict.pull_request.comments import Comments
from verdict.skills.bundle import MAIN
from verdict.views.markdown import code, diff_markdown, run_markdown
from verdict.views.terminal_diff import diff_lines
from verdict.views.terminal_runs import run_lines

SUMMARY_LIMIT = 1 << 20


@dataclass
class _Reviewed:
    kind: str = "error"
    subject: str | None = None
    """Its path at the base, which a rename during the pull request leaves as it is."""
    markdown: str = ""
    regressed: int = 0
    failure: VerdictError | None = None
    remarks: list[str] = field(default_factory=list)

    def fail(self, failure: VerdictError) -> None:
        self.failure = failure
        # A fault in a case file quotes the case, which may be private, and so may a judge's error.
        is_discreet = isinstance(failure, GateFailed) or (
            isinstance(failure, InputError) and not isinstance(failure, InvalidFile)
        )
        why = (
            code(failure.message, 600)
            if is_discreet
            else "a file is invalid, or a judge could not be used. See the job's log."
        )
        advice, colon, command = (failure.hint or "").partition(": verdict ") if is_discreet else ("", "", "")
        way_out = (
            f"{advice}: {code(f'verdict {command}', 2000, exactly=True)}"
            if colon
            else advice and code(advice, 600)
        )
        self.remarks[:0] = filter(None, [f"❌ **This check fails:** {why}", way_out])


@click.command()
@click.pass_context
def action(context: click.Context) -> None:
    """Review the rubrics that a pull request changes. Run by actions/diff."""
    event = _event()
    base_ref = _input("base-ref") or base_of(event)
    paths = [path.strip() for path in re.split(r"[,\n]", _input("rubric")) if path.strip()]
    paths = [each for path in paths for each in ([path] if Path(path).exists() else path.split())]
    if not (paths and base_ref):
        raise InputError("The action needs `rubric`, and outside a pull request `base-ref`")
    base = BaseBranch(base_ref)
    outcomes = []
    for path in paths:
        outcomes.append(reviewed := _Reviewed())
        try:
            _review(base, path, reviewed)
        except VerdictError as error:
            reviewed.fail(error)
            reviewed.markdown = "\n\n> ".join([f"### Not compared: {code(path)}", *reviewed.remarks]) + "\n"
        if failure := reviewed.failure:
            complain(f"{path}: {failure.message}", failure.hint, is_gate=isinstance(failure, GateFailed))
        _append("GITHUB_STEP_SUMMARY", reviewed.markdown)
        if _flag("comment", default=True):
            _comment(
                event,
                [reviewed.subject or path, *map(_input, ("data", "challenge", "args"))],
                reviewed.markdown,
            )
    kinds = ",".join(dict.fromkeys(each.kind for each in outcomes))
    _append("GITHUB_OUTPUT", f"kind={kinds}\nregressed={sum(each.regressed for each in outcomes)}")
    context.exit(max((each.failure.exit_code for each in outcomes if each.failure), default=0))


def _review(base: BaseBranch, path: str, reviewed: _Reviewed) -> None:
    new = base.now(path)
    old = reviewed.subject = base.then(path) or (new and base.predecessor(new))
    project = shared.project(new)
    base.distrust(project)
    arguments = [
        "--base",
        f"git:{base.commit}:{old}" if old is not None else NO_SKILL,
        "--head",
        f"./{os.path.relpath(new or path)}",
    ]
    arguments += [
        word
        for name in ("data", "challenge", "confirm")
        if _input(name)
        for word in (f"--{name}", _input(name))
    ]
    arguments += ["--yardstick", base.commit, *["--mock"] * _flag("mock"), *shlex.split(_input("args"))]
    parameters = diff.make_context("diff", [*arguments, "--fail-on", _input("fail-on")]).params
    flags = DiffFlags.take(parameters)._replace(head=new)
    parameters |= {
        "hub": _input("server") or parameters["hub"],
        "project": _input("project") or parameters["project"],
    }
    session = Session(project, parameters, TerminalObserver())  # type: ignore[arg-type]
    session.resolver.remote.key = _input("server-key")
    if new is None:
        if old is None:
            raise InputError(
                f"{path} is in neither the pull request nor its base", hint="Check the `rubric` input."
            )
        if is_strict(flags.fail_on):
            reviewed.fail(
                GateFailed(
                    "its labelled criteria are gone",
                    hint="If that is meant, take it out of the workflow too.",
                )
            )
        reviewed.kind = "deleted"
        reviewed.markdown = (
            "\n\n> ".join([f"### This pull request deletes {code(path)}", *reviewed.remarks]) + "\n"
        )
        return
    for file in (Path(new), flags.data, flags.challenge):
        if file and base.leaves(file):
            raise InputError(f"{file} is a link that leaves the repository")
    if _flag("verify-lock"):
        _require_locked(session, Path(new))
    if old is None and not (Path(new).is_dir() or Path(new).name == MAIN):
        _first_run(session, new, flags, reviewed)
    else:
        reviewed.remarks += [f"Renamed from {code(old)}."] if old and old not in base.spellings(new) else []
        _compare(session, flags, arguments, reviewed)


def _require_locked(session: Session, path: Path) -> None:
    hint = f"Run `verdict version freeze {path}`, and commit verdict.lock."
    if session.project.relative(path) not in session.project.lock.read().entries:
        raise GateFailed(f"{path} is not in verdict.lock", hint=hint)
    if problem := versions.verify(session.resolver, [path])[0].problem:
        raise GateFailed(f"{path} {problem}", hint=hint)


def _first_run(session: Session, path: str, flags: DiffFlags, reviewed: _Reviewed) -> None:
    if flags.data is None:
        raise InputError("The action needs `data`")
    run = run_targets(session, [session.target(session.resolver.resolve(path))], flags.data)[0].run
    show(run_lines(run))
    _report(session, run, flags, reviewed)
    try:
        require_answers(run)
        if run.errors and "error" in flags.fail_on:
            raise GateFailed(f"{count(run.errors, 'case')}: error")
        if run.unchecked and is_strict(flags.fail_on):
            raise GateFailed("; ".join(f"unchecked: {each.why}" for each in run.unchecked))
    except VerdictError as error:
        reviewed.fail(error)
    reviewed.kind = "new_rubric"
    reviewed.markdown = run_markdown(run, "New rubric: nothing to compare it with", reviewed.remarks)


def _compare(session: Session, flags: DiffFlags, arguments: list[str], reviewed: _Reviewed) -> None:
    review = make_review(session, flags)
    for each in review.diff.comparisons:
        each.base.name = "base"
    show(diff_lines(review))
    _report(session, review.diff, flags, reviewed)
    try:
        enforce(review.diff, flags.fail_on, arguments)
    except VerdictError as error:
        reviewed.fail(error)
    reviewed.kind, reviewed.regressed = (
        review.diff.kind,
        max(each.counts["regressed"] for each in review.diff.comparisons),
    )
    reviewed.markdown = diff_markdown(review, reviewed.remarks)


def _report(session: Session, result: Run | Diff, flags: DiffFlags, reviewed: _Reviewed) -> None:
    try:
        if (_flag("report") or flags.report) and not flags.challenge:
            send_report(session, result, _input("name") or flags.name)
    except VerdictError as error:
        reviewed.remarks.append(f"The report could not be sent: {code(error.message)}")


def _comment(event: dict[str, Any], subject: list[str], markdown: str) -> None:
    number = event.get("pull_request", {}).get("number") or event.get("number")
    token = _input("github-token") or os.environ.get("GITHUB_TOKEN")
    if not (number and token):
        note("No comment: this is no pull request, or there is no token. The job's summary has the result.")
        return
    comments = Comments(os.environ["GITHUB_API_URL"], os.environ["GITHUB_REPOSITORY"], number, token)
    try:
        loop.wait(comments.put(subject, markdown))
    except Unavailable as error:
        note(f"The comment was not posted. {error} The job's summary has the result.")


def _event() -> dict[str, Any]:
    path = os.environ.get("GITHUB_EVENT_PATH")
    return msgspec.json.decode(Path(path).read_bytes(), type=dict[str, Any]) if path else {}


def _input(name: str) -> str:
    return os.environ.get(f"VERDICT_ACTION_{name.upper().replace('-', '_')}", "").strip()


def _flag(name: str, *, default: bool = False) -> bool:
    given = _input(name).lower()
    if given not in ("", "true", "false"):
        raise InputError(f"The input `{name}` must be true or false")
    return given == "true" if given else default


def _append(variable: str, text: str) -> None:
    if name := os.environ.get(variable):
        with Path(name).open("ab") as file:
            # Past its limit, GitHub would drop the whole summary.
            if file.tell() + len(content := f"{text}\n".encode()) <= SUMMARY_LIMIT:
                file.write(content)
