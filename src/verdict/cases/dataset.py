"""A case file, read once and checked whole. The cases wait in a spool, so memory stays flat."""

import hashlib
import pickle
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import Any, NamedTuple

import msgspec
from msgspec import field

from verdict.cases.case import MAX_CASE, MAX_CASE_FILE, Case, Split
from verdict.cases.checking import CaseChecker
from verdict.cases.documents import TOO_LARGE, Records, json_records, yaml_records
from verdict.cases.inputs import Input
from verdict.cases.records import BadRecord, RecordReader
from verdict.cases.tables import TableReader
from verdict.core.errors import MAX_PROBLEMS_SHOWN, InputError, InvalidFile, Problem
from verdict.core.files import MB, require_file
from verdict.core.text import count, quoted
from verdict.rubrics.parts import Section
from verdict.rubrics.readings import Value

_JSON = (".jsonl", ".ndjson", ".json")
_YAML = (".yaml", ".yml")
_TEXT_TABLES = (".csv", ".tsv")
_WORKBOOKS = (".xlsx", ".xlsm")
CASE_FILE_SUFFIXES = _JSON + _YAML + _TEXT_TABLES + _WORKBOOKS

_encode = msgspec.json.Encoder().encode
decode_case = msgspec.json.Decoder(Case).decode
decode_inputs = msgspec.json.Decoder(tuple[Input, ...]).decode


class FileOptions(Section, frozen=True):
    """How to read one case file."""

    columns: dict[str, str] = field(default_factory=dict)
    sheet: str | None = None
    encoding: str | None = None


@dataclass(frozen=True)
class Selection:
    split: Split | None = None
    tags: tuple[str, ...] = ()
    """A case needs any one of them."""
    limit: int | None = None

    def __bool__(self) -> bool:
        return bool(self.split or self.tags or self.limit)

    def __str__(self) -> str:
        flags = ("split", self.split), *(("tag", tag) for tag in self.tags), ("limit", self.limit)
        return " ".join(f"--{flag} {value}" for flag, value in flags if value)

    def takes(self, case: Case, taken: int) -> bool:
        return (
            (self.limit is None or taken < self.limit)
            and self.split in (None, case.split)
            and (
                not self.tags
                or not {tag.casefold() for tag in case.tags}.isdisjoint(map(str.casefold, self.tags))
            )
        )


ALL = Selection()


class EncodedCase(NamedTuple):
    id: str
    digest: str
    facts: bytes
    """The case as JSON, without its inputs."""
    inputs: bytes


class Dataset:
    def __init__(self, name: str) -> None:
        self.name = name
        self.path: str | None = None
        """From the root of its project."""
        self.selection: str | None = None
        """How its cases were filtered, if they were."""
        self.files: set[Path] = set()
        """All that it was read from."""
        self.file: Path | None = None
        self.size = 0
        self.warnings: list[str] = []
        self._all, self._judged = hashlib.sha256(), hashlib.sha256()
        self._spool = SpooledTemporaryFile(16 * MB)  # noqa: SIM115 (closed with the dataset)
        self._batch: list[tuple[str, str, bytes, bytes]] = []
        self._batch_bytes = 0

    def __del__(self) -> None:
        self._spool.close()

    def add(self, case: Case) -> None:
        """Takes the inputs out of `case`."""
        inputs, case.inputs = _encode(case.inputs), ()
        facts = _encode(case)
        if len(inputs) + len(facts) > MAX_CASE + 256:
            raise BadRecord(TOO_LARGE)
        self._all.update(facts)
        self._judged.update(f"{case.digest}{case.id}\n".encode())
        self._batch.append((case.id, case.digest, facts, inputs))
        self._batch_bytes += len(inputs) + len(facts)
        self.size += 1
        if self._batch_bytes > MB:
            self._spool.seek(0, 2)
            pickle.dump(self._batch, self._spool)
            self._batch, self._batch_bytes = [], 0

    @property
    def digest(self) -> str:
        """Of everything, labels included."""
        return self._all.hexdigest()[:32]

    @property
    def inputs_digest(self) -> str:
        """Of the ids and inputs in order: equal for two datasets whose answers line up."""
        return self._judged.hexdigest()[:32]

    def batches(self) -> Iterator[list[EncodedCase]]:
        end, at = self._spool.seek(0, 2), 0
        while at < end:
            self._spool.seek(at)
            batch = pickle.load(self._spool)
            at = self._spool.tell()
            yield list(map(EncodedCase._make, batch))
        yield list(map(EncodedCase._make, self._batch))

    def numbered(self) -> Iterator[tuple[int, Case, int]]:
        """Each case's position, the case, and its size in bytes."""
        for position, encoded in enumerate(each for batch in self.batches() for each in batch):
            case = decode_case(encoded.facts)
            case.inputs = decode_inputs(encoded.inputs)
            yield position, case, len(encoded.inputs)

    def __iter__(self) -> Iterator[Case]:
        return (case for _, case, _ in self.numbered())


def read_cases(
    path: Path,
    checker: CaseChecker,
    project: Path,
    options: FileOptions | None = None,
    selection: Selection = ALL,
    *,
    is_working: bool = True,
) -> Dataset:
    """Raises `InvalidFile` with the first twenty faults."""
    options = options or FileOptions()
    require_file(path, MAX_CASE_FILE)
    table = TableReader(str(path), checker.measures, options.columns)
    folder = path.parent.resolve()
    # A case file kept outside the project may still use the files beside it.
    reader = RecordReader(folder, project if folder.is_relative_to(project) else folder)
    with _records(path, options, table, is_working=is_working) as records:
        dataset = _collect(str(path), Dataset(path.name), records, reader, checker, selection)
    dataset.file, dataset.files = path, {path, *reader.files}
    dataset.warnings += table.warnings()
    unlabelled = [name for name in checker.measures if name not in checker.labelled]
    if table.unused_columns and unlabelled:
        dataset.warnings.append(
            f"These columns match no criterion: {', '.join(map(quoted, table.unused_columns[:10]))}. "
            f"If one holds labels, say so: --column {unlabelled[0]}={quoted(table.unused_columns[0])[1:-1]}"
        )
    return dataset


def collect_cases(
    records: Iterable[Mapping[str, Any]], checker: CaseChecker, selection: Selection = ALL
) -> Dataset:
    """The same for records that are already in memory. A fault's line is its record's number."""
    numbered = (
        (number, dict(each) if isinstance(each, Mapping) else each) for number, each in enumerate(records, 1)
    )
    return _collect("cases", Dataset("cases"), numbered, RecordReader(), checker, selection)


def is_table(path: Path) -> bool:
    return path.suffix.lower() in _TEXT_TABLES + _WORKBOOKS


@contextmanager
def _records(path: Path, options: FileOptions, table: TableReader, *, is_working: bool) -> Iterator[Records]:
    suffix, name = path.suffix.lower(), str(path)
    if suffix not in CASE_FILE_SUFFIXES:
        hint = "Save it as .jsonl, .json, .yaml, .csv, .tsv or .xlsx."
        raise InvalidFile.at(name, None, f"cases are not read from {suffix or 'such'} files", hint=hint)
    if options.columns and not is_table(path):
        raise InvalidFile.at(
            name, None, "--column is for tables", hint="Here, use the keys `input` and `expected`."
        )
    if suffix in _WORKBOOKS:
        yield table.from_workbook(path, options.sheet)
        return
    encoding = options.encoding or "utf-8"
    try:
        file = path.open(encoding="utf-8-sig" if encoding.lower() in ("utf-8", "utf8") else encoding)
    except LookupError:
        raise InputError(
            f"No encoding is named {quoted(encoding)}", hint="Try utf-8, utf-16 or cp1252."
        ) from None
    try:
        with file:
            if suffix in _TEXT_TABLES:
                yield table.from_text(file, tabs_first=suffix == ".tsv")
            else:
                yield (
                    json_records(file, name)
                    if suffix in _JSON
                    else yaml_records(file, name, is_working=is_working)
                )
    except UnicodeError:
        hint = "Save it as UTF-8, or name its encoding: --encoding cp1252 (Excel's CSV) or --encoding utf-16."
        raise InvalidFile.at(name, None, f"not {encoding} text", hint=hint) from None


def _collect(
    name: str,
    dataset: Dataset,
    records: Records,
    reader: RecordReader,
    checker: CaseChecker,
    selection: Selection,
) -> Dataset:
    problems: list[Problem] = []
    identities = _Identities(checker)
    everything = not selection
    try:
        for line, record in records:
            try:
                if isinstance(record, BadRecord):
                    raise record
                case = reader.case(record)
                faults = checker.faults(case)
                identities.admit(case, line)
                if everything or selection.takes(case, dataset.size):
                    dataset.add(case)
            except BadRecord as fault:
                faults = [str(fault)]
            except (TypeError, AttributeError):
                faults = ["a case holds only JSON values, under keys that are text"]
            except UnicodeEncodeError:
                faults = ["a \\u escape is half of a character; remove or complete it"]
            if faults:
                problems += [Problem(name, line, fault) for fault in faults]
                if len(problems) >= MAX_PROBLEMS_SHOWN:
                    raise InvalidFile(
                        [], hint=f"These are the first {MAX_PROBLEMS_SHOWN} faults; there may be more."
                    )
    except InvalidFile as error:
        raise InvalidFile((problems + error.problems)[:MAX_PROBLEMS_SHOWN], hint=error.hint) from None
    if problems:
        raise InvalidFile(problems)
    if not identities.lines:
        raise InvalidFile.at(name, None, "the file holds no cases", hint="Add at least one.")
    unmatched = dict(checker.names.unmatched())
    if refused := [Problem(name, None, what) for what, is_allowed in unmatched.items() if not is_allowed]:
        hint = "Correct the name in the rubric or in the cases. If they may lack it, make the criterion `optional`."
        raise InvalidFile(refused[:MAX_PROBLEMS_SHOWN], hint=hint)
    if not dataset.size:
        message = f"none of its {count(len(identities.lines), 'case')} matches the filter"
        raise InvalidFile.at(
            name, None, message, hint="Check --split and --tag against the cases' `split` and `tags`."
        )
    dataset.selection = f"{selection} of {count(len(identities.lines), 'case')}" if selection else None
    dataset.warnings += [*unmatched, *checker.warnings(), *identities.warnings(name)]
    return dataset


class _Identities:
    """Gives ids to cases that lack one, and notices repeats."""

    def __init__(self, checker: CaseChecker) -> None:
        self._checker = checker
        self.lines: dict[str, int] = {}
        self._first: dict[str, tuple[int, tuple[tuple[str, Value], ...]]] = {}
        self._label_sets: dict[tuple[tuple[str, Value], ...], tuple[tuple[str, Value], ...]] = {}
        self._repeats: dict[str, int] = {}
        self._conflicts: list[tuple[int, int]] = []

    def admit(self, case: Case, line: int) -> None:
        if not case.id:
            repeat = self._repeats[case.digest] = self._repeats.get(case.digest, 0) + 1
            case.id = case.digest[:12] if repeat == 1 else f"{case.digest[:12]}-{repeat}"
        if case.id in self.lines:
            raise BadRecord(
                f"the id {quoted(case.shown_id)} is also at line {self.lines[case.id]}; give each case its own"
            )
        self.lines[case.id] = line
        if first := self._first.get(case.digest):
            if self._checker.disagree(dict(first[1]), case.expected):
                self._conflicts.append((first[0], line))
        else:
            labels = tuple(case.expected.items())
            self._first[case.digest] = line, self._label_sets.setdefault(labels, labels)

    def warnings(self, name: str) -> list[str]:
        if not self._conflicts:
            return []
        pairs = "; ".join(f"lines {first} and {second}" for first, second in self._conflicts[:5])
        more = f"; and {len(self._conflicts) - 5:,} more" if len(self._conflicts) > 5 else ""
        return [f"{name}: the same input has conflicting labels at {pairs}{more}."]
