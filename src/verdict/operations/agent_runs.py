"""The terminal loop: record a command's run, score it with a verifier, compare two."""

import re
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

import msgspec
from msgspec import Struct, field

from verdict.comparison.diff import CaseDiff
from verdict.comparison.runs import Run
from verdict.comparison.skills import compare_scores
from verdict.core import git
from verdict.core.errors import InputError, Unavailable
from verdict.core.ids import digest, random_id, sha256, timestamp
from verdict.core.processes import run_process
from verdict.core.text import quoted
from verdict.rubrics.parts import Quantity
from verdict.runs.stored_agent_runs import AgentRun, AgentRuns, Verification

# An indented object, or one on a line.
_JSON_LINES = re.compile(r"^\{\r?\n(?:[ \t].*+\n)*+\}|^[ \t]*+\{.*+", re.MULTILINE)
_STRAY_SCORE = re.compile(r"""[{,]\s*+["']score["']\s*+:""")


class _CaseScore(Struct):
    id: str | int
    score: Quantity


class _Scores(Struct):
    score: Quantity
    dimensions: dict[str, Quantity] = field(default_factory=dict)
    cases: list[_CaseScore] = field(default_factory=list)


class AgentComparison(Struct):
    status: Literal["regressed", "below_threshold", "improved", "unchanged"]
    delta: float
    baseline: str
    candidate: str
    scores: tuple[float, float]
    dimensions: dict[str, tuple[float, float]]
    counts: dict[str, int]
    cases: list[CaseDiff]
    """Those that moved."""


def run_agent(store: AgentRuns, command: str, label: str | None, timeout: float) -> AgentRun:
    started, status = timestamp(), git.git_line("status", "--porcelain")
    commit, branch = (
        git.git_line("rev-parse", "--verify", "--quiet", "HEAD"),
        git.git_line("branch", "--show-current"),
    )
    done = run_process(command, "", timeout)
    dirty = None if status is None else bool(status)
    run = AgentRun(
        random_id("run"),
        label,
        command,
        started,
        done.exit_code,
        done.failure,
        round(done.seconds, 3),
        commit,
        branch,
        dirty,
        done.output,
    )
    store.save(run)
    return run


def evaluate_run(
    store: AgentRuns, reference: str, command: str, timeout: float
) -> tuple[AgentRun, Verification]:
    run = store.get(reference)
    verification = _verify(run, command, timeout)
    if verification.error:
        kept = "The run keeps its earlier evaluation." if run.evaluation else None
        raise Unavailable(f"The verifier failed: {verification.error}", hint=kept)
    run.evaluation = verification
    store.save(run)
    return run, verification


def _verify(run: AgentRun, command: str, timeout: float) -> Verification:
    _require_finished(run)
    verifier = digest([command, _named_files(command)])
    with TemporaryDirectory() as scratch:
        (output := Path(scratch, "output")).write_text(run.output, encoding="utf-8")
        done = run_process(command, run.output, timeout, environment={"VERDICT_RUN_OUTPUT": str(output)})
    verification = Verification(command, verifier, done.exit_code)
    if done.cut_short or done.exit_code not in (0, 1):
        verification.error = done.failure
    elif scores := _last_scores(done.output):
        _take_scores(verification, scores)
    elif done.exit_code == 0 and _STRAY_SCORE.search(done.output):
        verification.error = (
            'it prints a score that cannot be read; print {"score": …} as JSON, on a line of its own'
        )
    else:
        verification.score = 1.0 - done.exit_code
    return verification


def compare_agent_runs(baseline: AgentRun, candidate: AgentRun, min_delta: float) -> AgentComparison:
    (before, old), (after, new) = _scored(baseline), _scored(candidate)
    if before.verifier != after.verifier:
        what = "command" if before.command != after.command else "files"
        raise InputError(
            f"The two runs had different verifiers: their {what} differ",
            hint="Evaluate both again with the same one.",
        )
    delta = round(new - old, 9)
    is_short = not delta >= min_delta or (after.exit_code == 1 and not after.gave_score)
    status: Literal["regressed", "below_threshold", "improved", "unchanged"] = (
        "regressed"
        if delta < 0
        else "below_threshold"
        if is_short
        else "improved"
        if delta > 0
        else "unchanged"
    )
    first, second = (
        Run(run_id=run.run_id, version_id="", name=run.label or "", created_at=run.created_at)
        for run in (baseline, candidate)
    )
    diff = compare_scores((first, second), (before.cases, after.cases))
    dimensions = {
        name: (score, after.dimensions[name])
        for name, score in before.dimensions.items()
        if name in after.dimensions
    }
    moved = [case for case in diff.cases if case.class_ != "kept"]
    return AgentComparison(
        status, delta, baseline.run_id, candidate.run_id, (old, new), dimensions, diff.counts, moved
    )


def _last_scores(output: str) -> str | None:
    """Whatever else the verifier prints, before or after."""
    return next((each for each in reversed(_JSON_LINES.findall(output)) if '"score"' in each), None)


def _take_scores(verification: Verification, line: str) -> None:
    try:
        given = msgspec.json.decode(line, type=_Scores)
    except (ValueError, RecursionError) as error:
        verification.error = f"its score is not valid: {error}"
        return
    verification.cases = {str(case.id): case.score for case in given.cases}
    if len(verification.cases) < len(given.cases):
        verification.error = "its `cases` hold the same id twice"
    else:
        verification.score, verification.gave_score, verification.dimensions = (
            given.score,
            True,
            given.dimensions,
        )


def _named_files(command: str) -> dict[str, str]:
    found, folder = {}, Path()
    words = ["".join(each) for each in re.findall(r"""'([^']+)'|"([^"]+)"|([^\s;|&<>='"]+)""", command)]
    for before, word in pairwise(["", *words]):
        with suppress(OSError, ValueError):
            if before == "cd":
                folder /= word
            elif (path := folder / word).is_file():
                found[str(path)] = sha256(path.read_bytes())
    return found


def _require_finished(run: AgentRun) -> None:
    if run.error:
        raise InputError(
            f"{quoted(run.label or run.run_id)} failed, so it has no score: {run.error}",
            hint="Mend it, and run it again.",
        )


def _scored(run: AgentRun) -> tuple[Verification, float]:
    _require_finished(run)
    if run.evaluation is None or run.evaluation.score is None:
        raise InputError(
            f"{quoted(run.label or run.run_id)} has no evaluation",
            hint=f"verdict agent evaluate --run {run.run_id} --command …",
        )
    return run.evaluation, run.evaluation.score
