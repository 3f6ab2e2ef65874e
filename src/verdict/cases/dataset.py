"""Cases that were read and checked. They wait in a spool, so memory stays flat."""

import hashlib
import pickle
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import NamedTuple

import msgspec

from verdict.cases.case import MAX_CASE, Case, Split
from verdict.cases.documents import TOO_LARGE
from verdict.cases.inputs import Input
from verdict.cases.records import BadRecord
from verdict.core.files import MB

_encode = msgspec.json.Encoder().encode
decode_case = msgspec.json.Decoder(Case).decode
decode_inputs = msgspec.json.Decoder(tuple[Input, ...]).decode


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
        self.fields: list[str] = []
        """Those that hold its inputs, where the file has others too."""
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
