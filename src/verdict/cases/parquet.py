"""Records from Parquet, a few rows at a time. A row's number stands for its line."""

from collections.abc import Collection
from pathlib import Path
from typing import Any

import msgspec

from verdict.cases.case import MAX_CASE_FILE
from verdict.cases.documents import Records
from verdict.cases.paths import field_key
from verdict.core.errors import InputError, InvalidFile
from verdict.core.files import too_large
from verdict.core.text import one_line, quoted

ROWS_AT_ONCE = 128


def parquet_records(path: Path, name: str, ignored: Collection[str]) -> Records:
    try:
        import pyarrow as pa
        from pyarrow.parquet import ParquetFile
    except ImportError:
        hint = 'In a clone of Verdict: pip install ".[parquet]"'
        raise InputError("Parquet needs a package that is not installed", hint=hint) from None
    try:
        with ParquetFile(path) as file:
            binary = _binary_columns(file.schema, name, ignored)
            kept = [each for each in file.schema_arrow.names if each not in binary]
            row, size = 0, 0
            for batch in file.iter_batches(ROWS_AT_ONCE, columns=kept, use_threads=False):
                if (size := size + batch.nbytes) > MAX_CASE_FILE:
                    raise too_large(name, MAX_CASE_FILE)
                for record in msgspec.to_builtins(_rows(batch), str_keys=True, enc_hook=str):
                    row += 1
                    yield row, _without_nulls(record) | dict.fromkeys(binary)
    except (pa.ArrowException, OSError, KeyError, TypeError, ValueError) as error:
        raise InvalidFile.at(
            name, None, f"not a Parquet file that can be read ({one_line(str(error))})"
        ) from None


def _rows(batch: Any) -> Any:
    import pyarrow as pa

    # Python's own times have no nanoseconds.
    fields = [
        (each.name, pa.string() if pa.types.is_timestamp(each.type) else each.type) for each in batch.schema
    ]
    if (schema := pa.schema(fields)).types != batch.schema.types:
        batch = batch.cast(schema)
    return batch.to_pylist(maps_as_pydicts="strict")


def _binary_columns(schema: Any, name: str, ignored: Collection[str]) -> set[str]:
    leaves = (schema.column(at) for at in range(len(schema)))
    found = {
        each.path.partition(".")[0]
        for each in leaves
        if each.physical_type.endswith("BYTE_ARRAY") and each.logical_type.type == "NONE"
    }
    if unjudged := sorted(each for each in found if field_key(each) not in map(field_key, ignored)):
        message = f"the column {quoted(unjudged[0])} holds bytes, which no judge is shown"
        raise InvalidFile.at(name, None, message, hint="Set it aside with --column ignore=NAME.")
    return found


def _without_nulls(record: dict[str, Any]) -> dict[str, Any]:
    """Every row has every column, and every entry of `inputs` every key. A data frame spells null as NaN."""
    record = {key: None if value != value else value for key, value in record.items()}
    if isinstance(inputs := record.get("inputs"), list):
        record["inputs"] = [
            {key: value for key, value in each.items() if value is not None}
            if isinstance(each, dict)
            else each
            for each in inputs
        ]
    return record
