"""An earlier commit's cases or challenge. Deleting or relabelling what an edit broke would otherwise hide it."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace as replace_field

from verdict.cases.case import Case
from verdict.cases.checking import CaseChecker
from verdict.cases.dataset import Dataset
from verdict.comparison.diff import Yardstick
from verdict.core import git
from verdict.core.errors import InputError
from verdict.project.base_branch import BaseBranch
from verdict.project.session import Session
from verdict.project.settings import SETTINGS_FILE
from verdict.project.trials import Trial
from verdict.rubrics.changes import list_changes
from verdict.rubrics.measures import fold
from verdict.rubrics.plan import Plan


class Earlier(NamedTuple):
    edits: Yardstick
    source: Dataset | Trial | None
    """None where it could not be read."""


class Past:
    """Looking also keeps private whatever either commit marks so, and so comes before the cases are read for judging."""

    def __init__(self, session: Session, ref: str) -> None:
        self._session, self._base = session, BaseBranch(ref)

    def cases(self, path: Path, plans: Sequence[Plan]) -> Earlier | None:
        """None if they guard all that they did."""
        session = self._session.quietly()
        now = session.read(path, CaseChecker(plans, labels_are_answers=True))
        if (found := self._copied(path, now)) is None:
            return None
        try:
            before = session.read(found[0], CaseChecker(plans, labels_are_answers=True), past=found[1])
        except InputError:
            return self._unreadable(found[0])
        edits = self._case_edits(before, now)
        return Earlier(edits, before) if edits.removed or edits.rewritten else None

    def challenge(self, path: Path) -> Earlier | None:
        session = self._session.quietly()
        now = Trial.load(session, path)
        if (found := self._copied(path, now.dataset)) is None:
            return None
        try:
            before = Trial.load(session, found[0], past=found[1])
        except InputError:
            return self._unreadable(found[0])
        old, new = before.challenge, now.challenge
        edits = self._case_edits(before.dataset, now.dataset)
        edits.conditions_changed = old.conditions != new.conditions
        changes = [each for each in list_changes(old.evaluator, new.evaluator) if each.part != "notes"]
        # Only where, and not what: the statements of an evals.json are its cases' text.
        edits.evaluator_changes = [each.path for each in changes]
        # The copy lacks whatever a command needs that is not committed.
        folder = now.folder if old.conditions.command == new.conditions.command else before.folder
        is_edited = edits.removed or edits.rewritten or edits.conditions_changed or changes
        return Earlier(edits, replace(before, session=self._session, folder=folder)) if is_edited else None

    def _copied(self, path: Path, now: Dataset) -> tuple[Path, Path] | None:
        """The file in a copy of the commit, and that copy; None if it is new, or all that it rests on is unchanged."""
        project = self._session.project
        settings = {
            folder / SETTINGS_FILE
            for file in now.files
            for folder in file.absolute().parents
            if folder.is_relative_to(self._base.top)
        }
        settings |= {project.root / SETTINGS_FILE, project.outer_root / SETTINGS_FILE}
        has_changed = self._base.has_changed(now.files | settings) or any(
            each.exists() and not self._base.then(each) for each in settings
        )
        if not has_changed or (then := self._base.then(path)) is None:
            return None
        copy = project.scratch_folder()
        git.copy_commit(self._base.commit, copy)
        return copy / then, copy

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
