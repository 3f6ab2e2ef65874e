"""The cases that a run is on."""

from typing import NamedTuple

from verdict.cases.dataset import Dataset
from verdict.comparison.runs import Run
from verdict.runs.stored_cases import StoredDataset


class CaseSet(NamedTuple):
    stored: StoredDataset
    name: str
    path: str | None
    selection: str | None
    filtered: bool
    fields: list[str]
    labelled: frozenset[str] = frozenset()
    """The criteria that have labels, where the cases were just read."""
    unstored: Dataset | None = None
    """The cases of a dry run, which leaves no text behind."""

    def describe(self, run: Run) -> None:
        run.dataset, run.dataset_digest, run.dataset_path = self.name, self.stored.digest, self.path
        run.filtered, run.selection, run.fields = self.filtered, self.selection, self.fields
