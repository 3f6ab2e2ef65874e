"""Opening a case file of any format, packed or not, or stdin."""

import gzip
import json
import re
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import IO, NamedTuple, TextIO

from verdict.cases.case import MAX_CASE_FILE
from verdict.core.errors import InputError, InvalidFile
from verdict.core.files import MB, require_file, too_large
from verdict.core.text import quoted

JSON = (".jsonl", ".ndjson", ".json")
YAML = (".yaml", ".yml")
TEXT_TABLES = (".csv", ".tsv", ".txt")
WORKBOOKS = (".xlsx", ".xlsm")
PARQUET = (".parquet",)
_FORMATS = JSON + YAML + TEXT_TABLES + WORKBOOKS + PARQUET
CASE_FILE_SUFFIXES = _FORMATS + tuple(f"{each}.gz" for each in _FORMATS)
STDIN = Path("-")


class Source(NamedTuple):
    name: str
    """What messages call it."""
    path: Path
    """Of its plain bytes, which can be read more than once."""
    suffix: str


@contextmanager
def open_source(path: Path) -> Iterator[Source]:
    if path == STDIN:
        with _copy(sys.stdin.buffer, "stdin", "") as copy:
            yield Source("stdin", copy, _suffix_by_content(copy))
        return
    require_file(path, MAX_CASE_FILE)
    name, is_packed = str(path), path.suffix.lower() == ".gz"
    suffix = (Path(path.stem) if is_packed else path).suffix.lower()
    if suffix not in _FORMATS:
        hint = (
            "Save it as .jsonl, .json, .yaml, .csv, .tsv, .xlsx or .parquet, with or without .gz after that."
        )
        raise InvalidFile.at(name, None, f"cases are not read from {suffix or 'such'} files", hint=hint)
    if not is_packed:
        yield Source(name, path, suffix)
        return
    with gzip.open(path) as packed, _copy(packed, name, suffix) as copy:
        yield Source(name, copy, suffix)


@contextmanager
def open_text(source: Source, encoding: str | None) -> Iterator[TextIO]:
    """Without `encoding`, a byte-order mark names it, or else it is UTF-8."""
    if encoding is None or encoding.lower() in ("utf-8", "utf8"):
        with source.path.open("rb") as start:
            encoding = json.detect_encoding(start.read(4))
    try:
        file = source.path.open(encoding=encoding)
    except LookupError:
        raise InputError(
            f"No encoding is named {quoted(encoding)}", hint="Try utf-8, utf-16 or cp1252."
        ) from None
    try:
        with file:
            yield file
    except UnicodeError:
        hint = "Save it as UTF-8, or name its encoding: --encoding cp1252 (Excel's CSV)."
        raise InvalidFile.at(
            source.name, None, f"not {encoding.removesuffix('-sig')} text", hint=hint
        ) from None


@contextmanager
def _copy(stream: IO[bytes] | gzip.GzipFile, name: str, suffix: str) -> Iterator[Path]:
    with NamedTemporaryFile(prefix="verdict-", suffix=suffix) as copy:
        try:
            while chunk := stream.read(MB):
                if copy.tell() + len(chunk) > MAX_CASE_FILE:
                    raise too_large(name, MAX_CASE_FILE)
                copy.write(chunk)
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise InvalidFile.at(name, None, f"not a whole gzip file ({error})") from None
        copy.flush()
        yield Path(copy.name)


def _suffix_by_content(path: Path) -> str:
    with path.open("rb") as file:
        start = file.read(4096).lstrip(b"\xef\xbb\xbf \t\r\n")
    if start.startswith((b"\x1f\x8b", b"PAR1", b"PK\x03\x04")):
        raise InvalidFile.at(
            "stdin", None, "this is a packed file, and stdin takes text", hint="Name the file instead."
        )
    if start.startswith((b"{", b"[")):
        return ".json"
    return ".yaml" if re.match(rb"(?:#.*\s+)*(?:- |---)", start) else ".csv"
