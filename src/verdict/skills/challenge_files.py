"""Reading a challenge.yaml, or a skill's evals/evals.json."""

from pathlib import Path
from typing import Annotated, Any, NamedTuple

from msgspec import Meta, Struct
from msgspec.structs import asdict

from verdict.cases.case import MAX_CASE
from verdict.core.document import MAX_DOCUMENT, read_document
from verdict.core.errors import InvalidFile
from verdict.core.files import read_text
from verdict.core.text import quoted
from verdict.rubrics.schema import BinaryScale, Criterion, Rubric, ServerName
from verdict.rubrics.versions import parse_rubric
from verdict.skills.challenge import Conditions

EVALS = "evals.json"


class _ChallengeFile(Conditions, frozen=True, kw_only=True):
    name: ServerName | None = None
    description: str = ""
    cases: str
    evaluator: str | None = None


class _Statement(Struct):
    text: str


class _Eval(Struct):
    prompt: Annotated[str, Meta(min_length=1)]
    id: str | None = None
    expected_output: str | None = None
    files: tuple[str, ...] = ()
    assertions: tuple[str | _Statement, ...] = ()
    expectations: tuple[str | _Statement, ...] = ()
    private: bool = False
    visibility: str | None = None


class _Evals(Struct):
    evals: Annotated[tuple[_Eval, ...], Meta(min_length=1)]


class ChallengeSource(NamedTuple):
    name: str
    description: str
    conditions: Conditions
    evaluator: Rubric
    cases: Path | list[dict[str, Any]]
    files: set[Path]
    """All that it was read from, but for a case file."""
    has_judges: bool = True
    """False for statements from evals.json, which name no judge."""


def is_statement(criterion: Criterion) -> bool:
    """Whether it was made from an evals.json. Its `name` is then the statement."""
    return criterion.id.startswith("statement_") and criterion.inputs == (criterion.id,)


def read_challenge(path: Path, *, is_working: bool = True) -> ChallengeSource:
    files: set[Path] = {path}
    if path.name == EVALS:
        return ChallengeSource("evals", "", Conditions(), *_read_evals(path, files), files, has_judges=False)
    file = read_document(read_text(path, MAX_DOCUMENT), str(path), _ChallengeFile, is_working=is_working)
    conditions = Conditions(
        **{key: value for key, value in asdict(file).items() if key in Conditions.__struct_fields__}
    )
    about, cases = (file.name or path.stem, file.description, conditions), path.parent / file.cases
    statements, records = _read_evals(cases, files) if cases.name == EVALS else (None, cases)
    if file.evaluator:
        files.add(rubric := path.parent / file.evaluator)
        evaluator = parse_rubric(read_text(rubric, MAX_DOCUMENT), str(rubric), is_working=is_working)
        return ChallengeSource(*about, evaluator, records, files)
    if statements is None:
        raise InvalidFile.at(str(path), 1, "`evaluator` is missing; name the rubric that scores the outputs")
    return ChallengeSource(*about, statements, records, files, has_judges=False)


def _read_evals(path: Path, read: set[Path]) -> tuple[Rubric, list[dict[str, Any]]]:
    """Each distinct statement is a yes/no criterion, which applies to the cases tagged with its id."""
    evals = read_document(read_text(path, MAX_DOCUMENT), str(path), _Evals).evals
    read.update([path], (path.parent.parent / name for each in evals for name in each.files))
    ids: dict[str, str] = {}
    records = []
    for number, each in enumerate(evals, 1):
        statements = [s if isinstance(s, str) else s.text for s in each.assertions + each.expectations]
        if not (statements or each.expected_output):
            raise InvalidFile.at(
                str(path),
                None,
                f"eval {each.id or number} has no assertions, expectations or expected_output",
            )
        statements = statements or [f"The output is as follows: {each.expected_output}"]
        files = [{"type": "text", "label": name, "text": _attached(path, name)} for name in each.files]
        tags = [ids.setdefault(statement, f"statement_{len(ids) + 1}") for statement in statements]
        records.append(
            {"id": each.id or number, "inputs": [{"type": "text", "text": each.prompt}, *files], "tags": tags}
            | {"private": each.private, "visibility": each.visibility}
        )
    criteria = tuple(
        Criterion(name, statement, inputs=(name,), optional=True) for statement, name in ids.items()
    )
    context = "An agent was given the task, and produced the output. Is this statement true of the output?"
    return Rubric(context=context, scale=BinaryScale(), criteria=criteria), records


def _attached(evals: Path, name: str) -> str:
    skill = evals.resolve().parent.parent
    if not (path := (skill / name).resolve()).is_relative_to(skill):
        raise InvalidFile.at(str(evals), None, f"the file {quoted(name)} is outside the skill's folder")
    return read_text(path, MAX_CASE)
