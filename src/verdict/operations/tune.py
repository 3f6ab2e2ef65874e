"""`tune`: from a run to the values worth changing, and a fork that has them."""

import io
from contextlib import suppress
from dataclasses import replace as replace_field
from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from verdict.comparison.runs import LabelMeanings, Run
from verdict.comparison.tuning import MIN_LABELS, Knob, Samples, mark_gains, tune_confidence, tune_threshold
from verdict.core.errors import InputError
from verdict.core.files import require_absent
from verdict.project.references import Resolved, Resolver
from verdict.project.versions import fork
from verdict.rubrics.canonical import plain
from verdict.rubrics.judges import DecisionJudge, JudgeSpec
from verdict.rubrics.measures import YesNo
from verdict.rubrics.plan import Plan, Slot
from verdict.rubrics.schema import OVERALL, Criterion, Rubric
from verdict.rubrics.scoring import Scorer
from verdict.rubrics.versions import freeze, parse_rubric
from verdict.runs.results import Results, open_run


class Tuning(Struct):
    run_id: str
    knobs: list[Knob]
    judge_calls: int = 0
    written: str | None = None

    @property
    def gains(self) -> list[Knob]:
        return [knob for knob in self.knobs if knob.improves]


class TuneRequest(Struct, frozen=True):
    run: str
    min_coverage: float | None = None
    to: Path | None = None
    """Where to write a fork with the better values, if there are any."""


def tune(request: TuneRequest, resolver: Resolver) -> tuple[Run, Tuning]:
    to = request.to
    require_absent(*filter(None, [to]))
    results = open_run(resolver.project.store, request.run)
    if to and (results.run.mock or results.run.model_override):
        raise InputError(
            f"{request.run} was not judged by the rubric's own models, so its best values would not be the rubric's",
            hint="Leave out --to.",
        )
    found = _search(results, request.min_coverage)
    if to and found.gains:
        _write_fork(resolver, results, found.gains, to)
        found.written = str(to)
    return results.run, found


def _search(results: Results, min_coverage: float | None) -> Tuning:
    """Thresholds first. Confidence and totals depend on them, so those are searched under the ones found."""
    run, rubric = results.run, results.plan.rubric
    if run.challenge_id or run.watched:
        raise InputError("Only a rubric's whole run can be tuned", hint="Make one with `verdict run`.")
    cuts = _enough(_probabilities(_read_as(results, rubric)))
    has_pass = rubric.aggregation.pass_threshold is not None and rubric.aggregation.normalize is not False
    tests = max(1, len(cuts) + has_pass + bool(min_coverage) * len(rubric.criteria))
    knobs = [
        tune_threshold(
            cuts[item.id], item.id, "threshold", item.measure.threshold, (0, 1), item.metric, item.measure
        )
        for item in results.plan.items
        if item.id in cuts and isinstance(item.measure, YesNo)
    ]
    mark_gains(knobs, tests)
    if has_pass or min_coverage:
        knobs += _later_knobs(
            _read_as(results, applied(rubric, [knob for knob in knobs if knob.improves])),
            rubric,
            has_pass,
            min_coverage,
        )
        mark_gains(knobs, tests)
    if not knobs:
        raise _nothing_to_tune(results, min_coverage)
    return Tuning(run.run_id, knobs)


def applied(rubric: Rubric, knobs: list[Knob]) -> Rubric:
    for knob in knobs:
        if knob.name == "passThreshold":
            rubric = replace(rubric, aggregation=replace(rubric.aggregation, pass_threshold=knob.best))
        else:
            checks = tuple(
                replace(each, threshold=knob.best) if each.id == knob.criterion else each
                for each in rubric.checks
            )
            criteria = tuple(
                _tuned(rubric, each, knob) if each.id == knob.criterion else each for each in rubric.criteria
            )
            rubric = replace(rubric, checks=checks, criteria=criteria)
    return rubric


def _write_fork(resolver: Resolver, results: Results, gains: list[Knob], to: Path) -> None:
    parent = resolver.of_run(results.run)
    tuned = applied(parent.rubric, gains)
    edited = replace_field(parent, version=freeze(tuned), source=_edited_source(parent, tuned, gains))
    fork(resolver, parent, to, f"tuned on {results.run.run_id}", edited=edited)


def _tuned(rubric: Rubric, criterion: Criterion, knob: Knob) -> Criterion:
    if knob.name == "threshold":
        return replace(criterion, threshold=knob.best)
    (judge,) = rubric.judges_of(criterion)
    assert isinstance(judge, DecisionJudge)
    action = "human" if judge.on_low_confidence == "accept" else judge.on_low_confidence
    return replace(criterion, judge=replace(judge, min_confidence=knob.best, on_low_confidence=action))


def _read_as(results: Results, rubric: Rubric) -> Results:
    """With every answer taken as it was given, however unsure, and none replaced by a person's."""

    def accepting(judge: JudgeSpec) -> JudgeSpec:
        return replace(judge, on_low_confidence="accept") if isinstance(judge, DecisionJudge) else judge

    return Results(results.store, results.stored, Scorer(Plan(rubric.with_judges(accepting))))


def _probabilities(results: Results) -> dict[str, Samples]:
    items = enumerate(results.plan.items)
    rows = [
        (at, item.id, LabelMeanings(item.measure), Samples())
        for at, item in items
        if isinstance(item.measure, YesNo)
    ]
    for _, case, verdict in results if rows else ():
        for at, name, meanings, samples in rows:
            reading, label = verdict.readings[at], meanings[case.expected.get(name)]
            if label is not None and reading.probabilities and not reading.by_human:
                samples.add(case, reading.probabilities[0], bool(label), reading.value == label)
    return {name: samples for _, name, _, samples in rows}


def _later_knobs(results: Results, rubric: Rubric, has_pass: bool, min_coverage: float | None) -> list[Knob]:
    policy, totals = rubric.aggregation, Samples()
    low, high = policy.normalize if isinstance(policy.normalize, tuple) else (0.0, 100.0)
    own_judges = {each.id: rubric.judges_of(each)[0] for each in rubric.criteria}
    rows = [
        (at, item, LabelMeanings(item.measure), judge.min_confidence * (judge.on_low_confidence != "accept"))
        for at, item in enumerate(results.plan.items)
        if min_coverage
        and isinstance(item.rater, Slot)
        and isinstance(judge := own_judges.get(item.id), DecisionJudge)
    ]
    confidences = {item.id: Samples() for _, item, _, _ in rows}
    for _, case, verdict in results:
        if case.passed is not None and verdict.score is not None:
            totals.add(
                case,
                0 if verdict.failed_gates else (verdict.score - low) / (high - low),
                case.passed,
                verdict.passed == case.passed,
            )
        for at, item, meanings, least in rows:
            reading, label = verdict.readings[at], meanings[case.expected.get(item.id)]
            if label is not None and reading.value is not None and reading.confidence is not None:
                confidences[item.id].add(
                    case,
                    reading.confidence,
                    item.measure.agrees(reading.value, label),
                    reading.confidence >= least,
                )
    current = {item.id: least for _, item, _, least in rows}
    knobs = [
        tune_confidence(samples, name, current[name], min_coverage or 1)
        for name, samples in _enough(confidences).items()
    ]
    if has_pass and _enough({OVERALL: totals}):
        knobs.append(
            tune_threshold(totals, OVERALL, "passThreshold", policy.pass_threshold or 0, (low, high))
        )
    return knobs


def _enough(found: dict[str, Samples]) -> dict[str, Samples]:
    return {
        name: samples
        for name, samples in found.items()
        if len(samples) >= 2 * MIN_LABELS and samples.is_graded
    }


def _nothing_to_tune(results: Results, min_coverage: float | None) -> InputError:
    run = results.recount()
    most = max((each.of for each in run.agreement.values()), default=0)
    if not any(
        0 < p < 1 for judged in results for reading in judged.verdict.readings for p in reading.probabilities
    ):
        return InputError(
            f"{run.run_id} has no probabilities to search", hint="Tuning needs a decision judge's answers."
        )
    if (
        most >= 2 * MIN_LABELS
        and not min_coverage
        and not any(isinstance(item.measure, YesNo) for item in results.plan.items)
    ):
        return InputError(
            "This rubric has no threshold to search",
            hint="To search `minConfidence`, give --min-coverage, such as 0.8.",
        )
    return InputError(
        f"Too few labels to hold any out: a threshold needs {2 * MIN_LABELS} labelled cases with distinct inputs",
        hint="Label more cases, then `verdict rescore` the run.",
    )


def _edited_source(parent: Resolved, tuned: Rubric, gains: list[Knob]) -> str | None:
    """The parent's own YAML with the new values, comments and all; None where that would not give `tuned`."""
    from ruamel.yaml import YAML
    from ruamel.yaml.error import YAMLError

    yaml, out, values = YAML(), io.StringIO(), plain(tuned)
    yaml.preserve_quotes, yaml.width = True, 1 << 30
    yaml.indent(mapping=2, sequence=4, offset=2)
    with suppress(YAMLError, InputError, LookupError, TypeError):
        document: Any = yaml.load(parent.source or "")
        for knob in gains:
            if knob.name == "passThreshold":
                document["aggregation"]["passThreshold"] = knob.best
            for section in ("checks", "criteria"):
                for entry, new in zip(document.get(section) or (), values.get(section, ()), strict=True):
                    if entry["id"] == knob.criterion:
                        entry.update(
                            {"threshold": knob.best} if knob.name == "threshold" else {"judge": new["judge"]}
                        )
        yaml.dump(document, out)
        if freeze(parse_rubric(out.getvalue(), "")).id == freeze(tuned).id and not out.getvalue().startswith(
            "{"
        ):
            return out.getvalue()
    return None
