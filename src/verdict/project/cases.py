"""Reading cases as the folder's settings and the user's flags say, and keeping them for a run."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from msgspec import Struct, field
from msgspec.structs import replace

from verdict.cases.case import Case
from verdict.cases.checking import CaseChecker
from verdict.cases.columns import IGNORE
from verdict.cases.dataset import ALL, Dataset, Selection
from verdict.cases.reading import FileOptions, collect_cases, read_cases
from verdict.core.errors import InputError
from verdict.project.outputs import mark_judged
from verdict.project.settings import Project
from verdict.rubrics.plan import Plan
from verdict.runs.case_set import CaseSet
from verdict.runs.stored_cases import StoredDataset

CaseSource = str | os.PathLike[str] | Iterable[Mapping[str, Any]]


class CaseLoader(Struct, frozen=True):
    project: Project
    notify: Callable[[str], None]
    given: FileOptions = field(default_factory=FileOptions)
    """These win over what verdict.yaml has for the file."""
    selection: Selection = ALL
    dry_run: bool = False
    is_private: Callable[[Case], bool] | None = None
    """Marks cases as private that their own file does not."""

    def quietly(self) -> "CaseLoader":
        """For a look at files that will be read again."""
        return replace(self, notify=lambda _: None)

    def read(
        self, source: CaseSource, checker: CaseChecker, *, select: bool = True, past: Path | None = None
    ) -> Dataset:
        """`past` is the copy of an earlier commit that the file lies in."""
        selection = self.selection if select else ALL
        checker.is_private = self.is_private
        if isinstance(source, str | os.PathLike):
            path, project = Path(source), self.project.as_in(past) if past else self.project
            saved, given = project.file_options(path), self.given
            options = FileOptions(
                _merged(saved.columns, given.columns),
                given.sheet or saved.sheet,
                given.encoding or saved.encoding,
                (given.records if select else None) or saved.records,
            )
            dataset = read_cases(
                path,
                checker,
                project.outer_root,
                options,
                selection,
                is_working=not past,
                holds_labels=not select,
            )
            dataset.path = project.known_as(path) if dataset.file else None
        elif not isinstance(source, Iterable):
            raise InputError(f"Cases are a path or a list of mappings, not {type(source).__name__}")
        else:
            dataset = collect_cases(source, checker, selection, self.given, holds_labels=not select)
        for warning in () if past else dataset.warnings:
            self.notify(warning)
        return dataset

    def keep(self, dataset: Dataset) -> CaseSet:
        about = dataset.name, dataset.path, dataset.selection, dataset.selection is not None
        if self.dry_run:
            unnumbered = StoredDataset(0, dataset.digest, dataset.inputs_digest, dataset.size)
            return CaseSet(unnumbered, *about, dataset.fields, unstored=dataset)
        store = self.project.store
        store.claims.add(dataset.digest)
        if dataset.file:
            mark_judged(store, dataset.file)
        return CaseSet(store.cases.add(dataset), *about, dataset.fields)

    def load(
        self,
        source: CaseSource,
        plans: Sequence[Plan],
        *,
        needs_labels: bool = False,
        is_subject: bool = False,
    ) -> CaseSet:
        """Read and keep. Only the last plan's names must match: an edit may be what mends the base's."""
        checker = CaseChecker(plans, named_by=plans[-1:], is_subject=is_subject)
        dataset = self.read(source, checker)
        if needs_labels and not checker.labelled:
            hint = "Add `expected` to the cases; in a table, name the label column with --column CRITERION=HEADER."
            raise InputError(f"{dataset.name} has no label for any criterion", hint=hint)
        return self.keep(dataset)._replace(labelled=frozenset(checker.labelled))


def _merged(
    saved: dict[str, str | tuple[str, ...]], given: dict[str, str | tuple[str, ...]]
) -> dict[str, str | tuple[str, ...]]:
    """What either sets aside is set aside."""
    lists = [each[IGNORE] for each in (saved, given) if IGNORE in each]
    ignored = tuple(path for each in lists for path in ([each] if isinstance(each, str) else each))
    return saved | given | ({IGNORE: ignored} if ignored else {})
