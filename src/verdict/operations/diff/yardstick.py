"""An earlier commit's cases or challenge. Deleting or relabelling what an edit broke would otherwise hide it."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, TypeVar

from msgspec.structs import replace as replace_field

from verdict.cases.case import Case
from verdict.cases.checking import CaseChecker
from verdict.cases.dataset import CASE_FILE_SUFFIXES, Dataset
from verdict.comparison.diff import Yardstick
from verdict.core import git
from verdict.core.errors import InputError
from verdict.operations.challenges import LoadedChallenge
from verdict.operations.session import Session
from verdict.project.git import BaseBranch
from verdict.project.settings import SETTINGS_FILE
from verdict.rubrics.changes import list_changes
from verdict.rubrics.measures import fold
from verdict.rubrics.plan import Plan
from verdict.skills.commands import programs_of

T = TypeVar("T", Dataset, LoadedChallenge)


class Earlier(NamedTuple):
    edits: Yardstick
    source: Dataset | LoadedChallenge | None
    """None where it could not be read."""

    @property
    def took_nothing(self) -> bool:
        """Cases that were only added can still water a loss down."""
        return self.source is not None and self.edits == Yardstick(self.edits.commit)


class Past:
    """Looking also keeps private whatever either commit marks so, and so comes before the cases are read for judging."""

    def __init__(self, session: Session, ref: str) -> None:
        self._session, self._base = session, BaseBranch(ref)
        self._quiet = session.quietly()
        self.commit = self._base.commit
        self.notes: list[str] = []

    def cases(self, path: Path, plans: Sequence[Plan]) -> Earlier | None:
        """None if they are the same."""

        def read(file: Path, past: Path | None = None) -> Dataset:
            return self._quiet.read(file, CaseChecker(plans, labels_are_answers=True), past=past)

        now = read(path)
        if not isinstance(before := self._find(path, now, read, lambda dataset: dataset), Dataset):
            return before
        edits = self._case_edits(before, now)
        return Earlier(edits, before) if edits.removed or edits.rewritten or before.size < now.size else None

    def challenge(self, path: Path) -> Earlier | None:
        def read(file: Path, past: Path | None = None) -> LoadedChallenge:
            return LoadedChallenge.load(self._quiet, file, past=past)

        now = read(path)
        programs = programs_of(now.challenge.conditions.command or "", now.folder)
        now.dataset.files |= programs
        if not isinstance(
            before := self._find(path, now.dataset, read, lambda trial: trial.dataset), LoadedChallenge
        ):
            return before
        old, new = before.challenge, now.challenge
        edits = self._case_edits(before.dataset, now.dataset)
        runs_otherwise = old.conditions.command != new.conditions.command or self._base.has_changed(programs)
        edits.conditions_changed = runs_otherwise or old.conditions != new.conditions
        # Only where, and not what: the statements of an evals.json are its cases' text.
        edits.evaluator_changes = [
            each.path for each in list_changes(old.evaluator, new.evaluator) if each.part != "notes"
        ]
        # The copy lacks whatever a command needs that is not committed.
        earlier = Earlier(
            edits,
            replace(before, session=self._session, folder=before.folder if runs_otherwise else now.folder),
        )
        return None if earlier.took_nothing else earlier

    def _find(
        self, path: Path, now: Dataset, read: Callable[[Path, Path], T], cases: Callable[[T], Dataset]
    ) -> T | Earlier | None:
        """The file as it was, or else a deleted one that shared a case with it. None if nothing that it rests on changed."""
        if (then := self._base.then(path)) is not None:
            if not self._has_changed(now):
                return None
            try:
                return read(self._copy / then, self._copy)
            except InputError:
                return self._unreadable(self._copy / then)
        digests = {case.digest for case in now}
        for name in self._base.deleted(*CASE_FILE_SUFFIXES):
            with suppress(InputError):
                found = read(self._copy / name, self._copy)
                if any(case.digest in digests for case in cases(found)):
                    return found
        self.notes.append(f"{path.name} is new, so the base commit has no yardstick to hold this change to.")
        return None

    def _has_changed(self, now: Dataset) -> bool:
        project, base = self._session.project, self._base
        folders = {
            folder
            for file in now.files
            for folder in file.absolute().parents
            if folder.is_relative_to(base.top)
        }
        settings = {folder / SETTINGS_FILE for folder in (*folders, project.root, project.outer_root)}
        return base.has_changed(now.files | settings) or any(
            each.exists() and not base.then(each) for each in settings
        )

    @cached_property
    def _copy(self) -> Path:
        git.copy_commit(self._base.commit, copy := self._session.project.scratch_folder())
        return copy

    def _unreadable(self, path: Path) -> Earlier:
        # Which of its cases were private cannot be told either.
        if b"private" in path.read_bytes().lower():
            self._session.is_private = lambda _: True
        return Earlier(Yardstick(self._base.commit), None)

    def _case_edits(self, before: Dataset, now: Dataset) -> Yardstick:
        old, new = ({case.id: replace_field(case, inputs=()) for case in each} for each in (before, now))
        private = {
            key
            for side in (old, new)
            for case in side.values()
            if case.private
            for key in (case.id, case.digest)
        }
        self._session.is_private = lambda case: case.id in private or case.digest in private
        edits = Yardstick(self._base.commit)
        for case in old.values():
            case.private = self._session.is_private(case)
            if case.id not in new:
                edits.removed.append(case.shown_id)
            elif not _guards_as_much(new[case.id], case):
                edits.rewritten.append(case.shown_id)
        return edits


def _guards_as_much(case: Case, earlier: Case) -> bool:
    """More labels and tags take nothing away."""
    labels = {name: fold(label) for name, label in case.expected.items()}
    return (
        (case.digest, case.split) == (earlier.digest, earlier.split)
        and earlier.passed in (None, case.passed)
        and all(labels.get(name) == fold(label) for name, label in earlier.expected.items())
        and set(earlier.tags) <= set(case.tags)
    )
