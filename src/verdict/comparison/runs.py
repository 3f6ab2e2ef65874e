"""The record of a run: its conditions and its totals, and nothing of any case."""

from typing import Any, NamedTuple

from msgspec import Struct, field

from verdict.cases.case import Case
from verdict.comparison.privacy import redacted_case, redacted_verdict
from verdict.comparison.unchecked import Coverage, Unchecked
from verdict.core.errors import Unavailable
from verdict.rubrics.answers import QUESTION_FORMAT
from verdict.rubrics.measures import Measure
from verdict.rubrics.readings import Value, Verdict


class Judged(NamedTuple):
    position: int
    case: Case
    verdict: Verdict

    def redacted(self, shown_id: str) -> "Judged":
        return Judged(self.position, redacted_case(self.case, shown_id), redacted_verdict(self.verdict))


class Agreement(Struct):
    """Among the labelled cases that were decided."""

    agreed: int = 0
    of: int = 0


class Usage(Struct):
    input_tokens: int = 0
    output_tokens: int = 0
    cost: float | None = 0.0
    """USD; None when some call has no known price."""

    def __add__(self, other: "Usage") -> "Usage":
        cost = None if self.cost is None or other.cost is None else round(self.cost + other.cost, 9)
        return Usage(self.input_tokens + other.input_tokens, self.output_tokens + other.output_tokens, cost)


class Run(Struct, kw_only=True):
    """Stored as JSON: a field added later needs a default."""

    run_id: str
    version_id: str
    name: str
    """What the rubric or skill was called on the command line."""
    created_at: str
    complete: bool = False
    dataset: str = ""
    dataset_digest: str = ""
    dataset_path: str | None = None
    """From the root of the file's project."""
    fields: list[str] = field(default_factory=list)
    """Those of the file that were judged. Empty where it has nothing but `input` or `inputs` to judge."""
    filtered: bool = False
    selection: str | None = None
    """How the cases were filtered, such as `--limit 10 of 40 cases`."""
    watched: list[str] | None = None
    """Set under --stop-early: the criteria whose test decided when to stop."""
    mock: bool = False
    model_override: str | None = None
    question_format: int = QUESTION_FORMAT
    models: list[str] = field(default_factory=list)
    """As the providers named them."""
    models_verified: bool = True
    """Whether each of those names holds a version."""
    endpoints: dict[str, str] = field(default_factory=dict)
    """By provider and model, a digest of where it was asked."""
    answered_at: dict[str, str] = field(default_factory=dict)
    """By the same names, when the oldest of its answers was given."""
    rescored_from: str | None = None
    challenge_id: str | None = None
    """Set for a skill's run, whose `agreement` counts full marks."""

    judge_calls: int = 0
    questions_asked: int = 0
    usage: Usage = field(default_factory=Usage)
    judge_cost: float | None = 0.0
    """For a skill's run, the evaluator's part of the cost; None when one of its judges has no price."""
    seconds: float = 0.0

    cases: int = 0
    errors: int = 0
    first_error: str | None = None
    needs_human: int = 0
    by_human: int = 0
    """Rows that a person answered."""
    passed: int = 0
    failed: int = 0
    scored: int = 0
    mean_score: float | None = None
    agreement: dict[str, Agreement] = field(default_factory=dict)
    """The judges' own."""
    people_agreement: dict[str, Agreement] = field(default_factory=dict)
    coverage: Coverage = field(default_factory=Coverage)
    unchecked: list[Unchecked] = field(default_factory=list)

    @property
    def answer_times(self) -> dict[str, str]:
        """Runs stored by release 0.1 have only their own date."""
        return self.answered_at or dict.fromkeys(self.endpoints, self.created_at)


class LabelMeanings(dict[Any, Value | None]):
    """What each label means to one measure, worked out once per spelling."""

    def __init__(self, measure: Measure) -> None:
        super().__init__({None: None})
        self._measure = measure

    def __missing__(self, label: Value) -> Value | None:
        meaning = self._measure.label(label)
        # As keys, 1.0 and True are the same, and as labels they are not.
        if not (type(label) is float and label in (0, 1)):
            self[label] = meaning
        return meaning


def require_answers(*runs: Run) -> None:
    for run in runs:
        if 0 < run.errors == run.cases:
            raise Unavailable(
                f"Every case ({run.cases:,}) ended in an error with {run.name}. The first: {run.first_error}"
            )
