"""An earlier commit's cases or challenge, and what has been taken from them since."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Generic, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from verdict.cases.case import Case
from verdict.cases.checking import CaseChecker
from verdict.cases.dataset import Dataset
from verdict.cases.sources import CASE_FILE_SUFFIXES
from verdict.comparison.diff import Yardstick
from verdict.core import git
from verdict.core.errors import InputError
from verdict.project.cases import CaseLoader
from verdict.project.challenges import ChallengeOverrides, LoadedChallenge, load_challenge
from verdict.project.git import EarlierCommit
from verdict.project.settings import SETTINGS_FILE
from verdict.rubrics.changes import list_changes
from verdict.rubrics.measures import fold
from verdict.rubrics.plan import Plan
from verdict.skills.commands import programs_of

T = TypeVar("T", Dataset, LoadedChallenge)
Read = Callable[[CaseLoader, Path, Path | None], T]
"""Reads a file: of today, or in the given copy of the commit."""


class Past(Struct, Generic[T], frozen=True):
    edits: Yardstick
    source: T | None = None
    """What the commit had, where a change must be held to it too."""
    is_unreadable: bool = False
    note: str | None = None
    is_private: Callable[[Case], bool] | None = None
    """Whatever either commit marks as private is so in both."""

    @property
    def took_nothing(self) -> bool:
        return self.edits == Yardstick(self.edits.commit)


class History:
    """Looks at one commit, before the cases are read for judging."""

    def __init__(self, loader: CaseLoader, ref: str) -> None:
        self._loader, self._commit = loader.quietly(), EarlierCommit(ref)

    def cases(self, path: Path, plans: Sequence[Plan]) -> Past[Dataset]:
        def read(loader: CaseLoader, file: Path, copy: Path | None) -> Dataset:
            return loader.read(file, CaseChecker(plans, allows_any_label=True), past=copy)

        now = read(self._loader, path, None)
        past = self._find(path, now, read, lambda dataset: dataset)
        # Cases that were only added can still water a loss down.
        is_same = past.source and past.took_nothing and past.source.size >= now.size
        return replace(past, source=None) if is_same else past

    def challenge(self, path: Path, overrides: ChallengeOverrides) -> Past[LoadedChallenge]:
        def read(loader: CaseLoader, file: Path, copy: Path | None) -> LoadedChallenge:
            return load_challenge(loader, file, overrides, past=copy)

        now = read(self._loader, path, None)
        programs = programs_of(now.challenge.conditions.command or "", now.folder)
        now.dataset.files |= programs
        past = self._find(path, now.dataset, read, lambda loaded: loaded.dataset)
        if (before := past.source) is None:
            return past
        old, new = before.challenge, now.challenge
        runs_otherwise = old.conditions.command != new.conditions.command or self._commit.has_changed(
            programs
        )
        past.edits.conditions_changed = runs_otherwise or old.conditions != new.conditions
        # Only where, and not what: the statements of an evals.json are its cases' text.
        past.edits.evaluator_changes = [
            each.path for each in list_changes(old.evaluator, new.evaluator) if each.part != "notes"
        ]
        # The copy lacks whatever a command needs that is not committed.
        before = replace(before, folder=before.folder if runs_otherwise else now.folder)
        return replace(past, source=None if past.took_nothing else before)

    def _find(self, path: Path, now: Dataset, read: Read[T], cases: Callable[[T], Dataset]) -> Past[T]:
        """The file as it was, or else a deleted one that shared a case with it."""
        untouched = Yardstick(self._commit.id)
        if (then := self._commit.then(path)) is not None:
            if not self._has_changed(now):
                return Past(untouched)
            try:
                return self._compared(then, now, read, cases)
            except InputError:
                # Which of its cases were private cannot be told either.
                hides_all = b"private" in (self._copy / then).read_bytes().lower()
                return Past(untouched, is_unreadable=True, is_private=lambda _: hides_all)
        digests = {case.digest for case in now}
        for name in self._commit.deleted(*CASE_FILE_SUFFIXES):
            with suppress(InputError):
                if any(
                    case.digest in digests
                    for case in cases(read(self._loader, self._copy / name, self._copy))
                ):
                    return self._compared(name, now, read, cases)
        note = f"{path.name} is new, so the base commit has no yardstick to hold this change to."
        return Past(untouched, note=note)

    def _compared(self, name: str, now: Dataset, read: Read[T], cases: Callable[[T], Dataset]) -> Past[T]:
        before = read(self._loader, self._copy / name, self._copy)
        old, new = ({case.id: replace(case, inputs=()) for case in each} for each in (cases(before), now))
        private = {
            key
            for side in (old, new)
            for case in side.values()
            if case.private
            for key in (case.id, case.digest)
        }

        def is_private(case: Case) -> bool:
            return case.id in private or case.digest in private

        if any(is_private(case) and not case.private for case in old.values()):
            before = read(replace(self._loader, is_private=is_private), self._copy / name, self._copy)
        edits = Yardstick(self._commit.id)
        for case in old.values():
            case.private = is_private(case)
            if case.id not in new:
                edits.removed.append(case.shown_id)
            elif not _guards_as_much(new[case.id], case):
                edits.rewritten.append(case.shown_id)
        return Past(edits, before, is_private=is_private)

    def _has_changed(self, now: Dataset) -> bool:
        project, commit = self._loader.project, self._commit
        folders = {
            folder
            for file in now.files
            for folder in file.absolute().parents
            if folder.is_relative_to(commit.top)
        }
        settings = {folder / SETTINGS_FILE for folder in (*folders, project.root, project.outer_root)}
        return commit.has_changed(now.files | settings) or any(
            each.exists() and not commit.then(each) for each in settings
        )

    @cached_property
    def _copy(self) -> Path:
        git.copy_commit(self._commit.id, copy := self._loader.project.scratch_folder())
        return copy


def _guards_as_much(case: Case, earlier: Case) -> bool:
    """More labels and tags take nothing away."""
    labels = {name: fold(label) for name, label in case.expected.items()}
    return (
        (case.digest, case.split) == (earlier.digest, earlier.split)
        and earlier.passed in (None, case.passed)
        and all(labels.get(name) == fold(label) for name, label in earlier.expected.items())
        and set(earlier.tags) <= set(case.tags)
    )
