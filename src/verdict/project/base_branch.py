"""What a pull request did to the project's files, as seen from its base commit."""

import os
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from msgspec.structs import replace

from verdict.cases.checking import CaseChecker
from verdict.core.document import MAX_DOCUMENT
from verdict.core.errors import InputError, NotFound
from verdict.core.files import decode
from verdict.project import git
from verdict.project.session import Session
from verdict.project.settings import SETTINGS_FILE, Project, Settings, parse_settings
from verdict.rubrics.plan import Plan


class CaseEdits(NamedTuple):
    removed: list[str]
    rewritten: list[str]
    """Their labels or their inputs changed."""


class BaseBranch:
    def __init__(self, ref: str) -> None:
        # A checkout has the base branch only as a remote one.
        self.commit = (
            git.git_line("rev-parse", "--verify", "--quiet", f"origin/{ref}^{{commit}}")
            if ref != "HEAD"
            else None
        )
        self.commit = self.commit or git.commit_of(ref)
        fields = git.git(
            "diff", "--relative", "--name-status", "-z", "--find-renames=30%", "--diff-filter=R", self.commit
        ).split(b"\0")
        self._renames = {
            os.fsdecode(old): os.fsdecode(new) for old, new in zip(fields[1::3], fields[2::3], strict=True)
        }

    def follow(self, path: str) -> tuple[str | None, str | None]:
        """The file's or folder's path then and now, from either; None where it is absent."""
        path = Path(os.path.relpath(path)).as_posix()
        moves = {
            old.removesuffix("/SKILL.md"): new.removesuffix("/SKILL.md") for old, new in self._renames.items()
        }
        old = next((old for old, new in moves.items() if new == path), path)
        new = moves.get(path, path)
        existed = git.git_line("cat-file", "-e", f"{self.commit}:./{old}") is not None
        return old if existed else None, new if Path(new).exists() else None

    def distrust(self, project: Project) -> None:
        """Where cases and keys may go is not the pull request's to decide."""
        trusted = Settings()
        with suppress(NotFound):
            content = git.file_at(str(self.commit), f"./{SETTINGS_FILE}", project.root)
            trusted = parse_settings(
                decode(content, SETTINGS_FILE, MAX_DOCUMENT), f"the base's {SETTINGS_FILE}"
            )
        project.settings = replace(
            project.settings, allowed_hosts=trusted.allowed_hosts, server=trusted.server
        )

    def case_edits(self, session: Session, data: Path, plans: tuple[Plan, ...]) -> CaseEdits | None:
        """Deleting or relabelling the case that regressed would otherwise hide it. None if it cannot be told."""
        old, _ = self.follow(str(data))
        before = git.file_at(str(self.commit), f"./{old}") if old else None
        if before is None or before == data.read_bytes():
            return CaseEdits([], [])
        quiet = Session(session.project, session.options)
        with TemporaryDirectory() as scratch, suppress(InputError):
            copy = Path(scratch, Path(old or "").name)
            copy.write_bytes(before)
            then, now = (
                {
                    case.id: (case.digest, case.expected, case.passed, case.split, case.tags)
                    for case in quiet.read(
                        path, CaseChecker(plans, labels_are_answers=True), select=False, like=data
                    )
                }
                for path in (copy, data)
            )
            return CaseEdits(
                [each for each in then if each not in now],
                [each for each in then if now.get(each, then[each]) != then[each]],
            )
        return None
