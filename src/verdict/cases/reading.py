"""A case file, read once and checked whole."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from msgspec import field
from msgspec.structs import replace

from verdict.cases import sources
from verdict.cases.case import Case
from verdict.cases.checking import CaseChecker
from verdict.cases.columns import Columns, parse_columns
from verdict.cases.dataset import ALL, Dataset, Selection
from verdict.cases.documents import Records, json_records, yaml_records
from verdict.cases.fields import FieldMap
from verdict.cases.leftovers import UnjudgedField
from verdict.cases.parquet import parquet_records
from verdict.cases.paths import field_key
from verdict.cases.records import BadRecord, RecordReader
from verdict.cases.sources import Source, open_source, open_text
from verdict.cases.tables import TableReader
from verdict.core.errors import MAX_PROBLEMS_SHOWN, InvalidFile, Problem
from verdict.core.text import count, quoted
from verdict.rubrics.parts import Section
from verdict.rubrics.readings import Value


class FileOptions(Section, frozen=True):
    """How to read one case file."""

    columns: dict[str, str | tuple[str, ...]] = field(default_factory=dict)
    sheet: str | None = None
    encoding: str | None = None
    records: str | None = None


def read_cases(
    path: Path,
    checker: CaseChecker,
    project: Path,
    options: FileOptions | None = None,
    selection: Selection = ALL,
    *,
    is_working: bool = True,
    holds_labels: bool = False,
) -> Dataset:
    """Raises `InvalidFile` with the first twenty faults.

    A file that `holds_labels` for other cases need not have their shape: it may be an export.
    """
    options, folder = options or FileOptions(), path.parent.resolve()
    # A case file kept outside the project may still use the files beside it.
    reader = RecordReader(folder, project if folder.is_relative_to(project) else folder)
    columns = given = parse_columns(options.columns, checker.measures)
    with open_source(path) as source:
        table = TableReader(source.name, columns, checker.input_fields)
        if source.suffix in sources.TEXT_TABLES + sources.WORKBOOKS:
            columns = replace(columns, input=None, labels={}, details={}, criteria={})
        fields, dataset = (
            FieldMap(columns, checker, is_lenient=holds_labels, is_working=is_working),
            Dataset(Path(source.name).name),
        )
        case_keys = {
            "input",
            "inputs",
            *checker.input_fields,
            *(field_key(each.partition(".")[0]) for each in columns.inputs),
        }
        if options.records and source.suffix not in sources.JSON and not holds_labels:
            raise InvalidFile.at(source.name, None, "--records is for JSON", hint="Leave it out.")
        with _records(source, options, table, columns, case_keys, is_working=is_working) as records:
            _collect(source.name, dataset, records, fields, reader, checker, selection)
    # A table's reader has renamed its input column.
    dataset.fields = [given.input or each if each == "input" else each for each in dataset.fields]
    dataset.file = None if path == sources.STDIN else path
    dataset.files = {*filter(None, [dataset.file]), *reader.files}
    dataset.warnings += table.warnings()
    unlabelled = [name for name in checker.measures if name not in checker.labelled]
    if table.unused_columns and unlabelled:
        dataset.warnings.append(
            f"These columns match no criterion: {', '.join(map(quoted, table.unused_columns[:10]))}. "
            f"If one holds labels, say so: --column {unlabelled[0]}={quoted(table.unused_columns[0])[1:-1]}"
        )
    return dataset


def collect_cases(
    records: Iterable[Mapping[str, Any]],
    checker: CaseChecker,
    selection: Selection = ALL,
    options: FileOptions | None = None,
    *,
    holds_labels: bool = False,
) -> Dataset:
    """The same for records that are already in memory. A fault's line is its record's number."""
    numbered = (
        (number, dict(each) if isinstance(each, Mapping) else each) for number, each in enumerate(records, 1)
    )
    columns = parse_columns(options.columns if options else {}, checker.measures)
    fields = FieldMap(columns, checker, is_lenient=holds_labels)
    return _collect("cases", Dataset("cases"), numbered, fields, RecordReader(), checker, selection)


@contextmanager
def _records(
    source: Source,
    options: FileOptions,
    table: TableReader,
    columns: Columns,
    case_keys: set[str],
    *,
    is_working: bool,
) -> Iterator[Records]:
    name, path, suffix = source
    if suffix in sources.WORKBOOKS:
        yield table.from_workbook(path, options.sheet)
    elif suffix in sources.PARQUET:
        yield parquet_records(path, name, columns.ignored)
    else:
        with open_text(source, options.encoding) as file:
            if suffix in sources.TEXT_TABLES:
                yield table.from_text(file, tabs_first=suffix != ".csv")
            elif suffix in sources.YAML:
                yield yaml_records(file, name, is_working=is_working)
            else:
                yield json_records(
                    file, name, may_be_document=suffix == ".json", within=options.records, case_keys=case_keys
                )


def _collect(
    name: str,
    dataset: Dataset,
    records: Records,
    fields: FieldMap,
    reader: RecordReader,
    checker: CaseChecker,
    selection: Selection,
) -> Dataset:
    input_size = 0
    problems: list[Problem] = []
    identities = _Identities(checker)
    everything = not selection
    try:
        for line, record in records:
            try:
                if isinstance(record, BadRecord):
                    raise record
                case = reader.case(fields.apply(record))
                input_size += sum(len(each.as_text()) for each in case.inputs) if case.extra else 0
                faults = checker.faults(case)
                identities.admit(case, line)
                if everything or selection.takes(case, dataset.size):
                    dataset.add(case)
            except UnjudgedField as fault:
                raise InvalidFile.at(name, line, str(fault), hint=fault.hint) from None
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
    if absent := fields.unmatched():
        raise InvalidFile([Problem(name, None, what) for what in absent], hint="Check --column.")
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
    dataset.fields = fields.judged
    dataset.warnings += [
        *unmatched,
        *checker.warnings(),
        *fields.warnings(input_size),
        *identities.warnings(name),
    ]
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
