"""Reports: numbers only. Each field is listed here and filled by name, so nothing else can leave with them."""

from typing import Annotated, Any, Literal, cast

from msgspec import Meta, Struct

from verdict.comparison.diff import Diff, Difference, Kind, Trend
from verdict.comparison.gate import yardstick_reasons
from verdict.comparison.runs import Run
from verdict.comparison.unchecked import Coverage, Unchecked, list_unchecked
from verdict.rubrics.parts import Identifier
from verdict.wire.base import Count, Name, RequestBody, VersionId

Short = Annotated[str, Meta(max_length=255)]
CaseFile = Annotated[str, Meta(min_length=1, max_length=1000, pattern="^[^\\x00]+$")]
RunId = Annotated[str, Meta(pattern="^run_[0-9a-f]{20}$")]


class Agreed(RequestBody):
    agreed: Count
    of: Count


class RunNumbers(RequestBody, omit_defaults=False):
    run_id: RunId
    version_id: VersionId
    dataset: Short
    """The case file's name."""
    dataset_digest: Annotated[str, Meta(pattern="^[0-9a-f]{32}$")]
    filtered: bool
    own_models: bool
    """False when `--model` re-pointed the judges."""
    models: Annotated[list[Short], Meta(max_length=64)]
    cases: Count
    errors: Count
    needs_human: Count
    passed: Count
    failed: Count
    mean_score: float | None
    agreement: dict[Identifier, Agreed]
    input_tokens: Count
    output_tokens: Count
    dataset_path: CaseFile | None = None
    """From the root of its project."""
    coverage: Coverage | None = None
    """None in what release 0.1 reported, which is no evidence for a protected environment."""

    @property
    def case_file(self) -> str:
        return self.dataset_path or self.dataset


class CriterionNumbers(RequestBody):
    of: Count
    base_agreed: Count
    head_agreed: Count
    fixed: Count
    regressed: Count
    reading: Trend
    metric_fell: bool | None = None
    """For a criterion with a `metric` of its own: whether that fell, or was bought with balanced accuracy."""


class ComparisonNumbers(RequestBody):
    base: RunNumbers
    kind: Kind
    differences: Annotated[list[Difference], Meta(max_length=8)]
    reading: Trend
    counts: dict[
        Literal["fixed", "regressed", "kept", "changed", "asked_human", "error", "missing", "near_boundary"],
        Count,
    ]
    criteria: dict[Identifier, CriterionNumbers]
    coverage: Coverage | None = None
    """Less what was accepted."""
    accepted: Count = 0
    """The rows and other findings that the lock lets through."""
    yardstick_findings: Count | None = None
    """What fails on the cases as an earlier commit had them. None if no commit was looked at."""
    unguarded: list[Identifier] = []  # noqa: RUF012 (msgspec copies it)
    """Only in what release 0.1 reported."""


class Provenance(RequestBody):
    commit: Annotated[str, Meta(pattern="^[0-9a-f]{7,64}$")] | None = None
    branch: Short | None = None
    ci_url: Annotated[str, Meta(pattern="^https?://", max_length=500)] | None = None


class NewReport(RequestBody):
    name: Name
    run: RunNumbers
    provenance: Provenance
    comparison: ComparisonNumbers | None = None
    """With `run` as its head."""
    is_base: bool = False
    """The old side of a comparison, which must not become the name's latest version."""
    document: str | None = None
    """The version, for a server that lacks it."""


class Report(Struct):
    run: RunNumbers
    comparison: ComparisonNumbers | None
    provenance: Provenance
    actor: str
    at: str

    @property
    def unchecked(self) -> list[Unchecked]:
        return list_unchecked((self.comparison or self.run).coverage or Coverage())


def run_numbers(run: Run) -> RunNumbers:
    return RunNumbers(
        run_id=run.run_id,
        version_id=run.version_id,
        dataset=run.dataset[:255],
        dataset_digest=run.dataset_digest,
        filtered=run.filtered,
        own_models=run.model_override is None,
        models=[model[:255] for model in run.models],
        cases=run.cases,
        errors=run.errors,
        needs_human=run.needs_human,
        passed=run.passed,
        failed=run.failed,
        mean_score=run.mean_score,
        agreement={name: Agreed(each.agreed, each.of) for name, each in run.agreement.items()},
        input_tokens=run.usage.input_tokens,
        output_tokens=run.usage.output_tokens,
        dataset_path=run.dataset_path,
        coverage=run.coverage,
    )


def comparison_numbers(diff: Diff) -> ComparisonNumbers:
    criteria = {
        name: CriterionNumbers(
            each.of,
            each.base_agreed,
            each.head_agreed,
            each.fixed,
            each.regressed,
            each.reading,
            each.metric_fell,
        )
        for name, each in diff.criteria.items()
    }
    return ComparisonNumbers(
        run_numbers(diff.base),
        diff.kind,
        diff.differences,
        diff.reading,
        cast(Any, diff.counts),
        criteria,
        diff.coverage,
        len(diff.accepted)
        + sum(row.excused == "accepted" for case in diff.cases for row in case.rows.values()),
        len(yardstick_reasons(diff)) if diff.yardstick else None,
    )
