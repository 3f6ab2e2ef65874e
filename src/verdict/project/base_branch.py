"""What a pull request did to the project's files, as seen from its base commit."""

import os
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from msgspec.structs import replace

from verdict.cases.checking import CaseChecker
from verdict.core import git
from verdict.core.document import MAX_DOCUMENT
from verdict.core.errors import InputError, NotFound
from verdict.core.files import decode
from verdict.project.session import Session
from verdict.project.settings import SETTINGS_FILE, Project, Settings, parse_settings
from verdict.rubrics.plan import Plan
from verdict.rubrics.versions import load_rubric, parse_rubric


class CaseEdits(NamedTuple):
    removed: list[str]
    rewritten: list[str]
    """Their labels or their inputs changed."""
    private: frozenset[str] = frozenset()
    """At the base. A pull request cannot make them public."""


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
        self._settings = Settings()

    def predecessor(self, path: str) -> str | None:
        """A deleted rubric that shares a criterion with this new one: a rename too thorough for git to see."""
        if Path(path).is_dir():
            return None
        ids = {each.id for each in load_rubric(path).criteria}
        deleted = git.git("diff", "--relative", "--name-only", "-z", "--diff-filter=D", str(self.commit))
        for name in map(os.fsdecode, deleted.split(b"\0")):
            with suppress(InputError):
                if name.endswith((".yaml", ".yml", ".json")):
                    text = decode(git.file_at(str(self.commit), f"./{name}"), name, MAX_DOCUMENT)
                    if ids & {each.id for each in parse_rubric(text, name).criteria}:
                        return name
        return None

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
        with suppress(NotFound):
            content = git.file_at(str(self.commit), f"./{SETTINGS_FILE}", project.root)
            self._settings = parse_settings(
                decode(content, SETTINGS_FILE, MAX_DOCUMENT), f"the base's {SETTINGS_FILE}"
            )
        project.settings = replace(
            project.settings, allowed_hosts=self._settings.allowed_hosts, server=self._settings.server
        )

    def case_edits(self, session: Session, data: Path, plans: tuple[Plan, ...]) -> CaseEdits | None:
        """Deleting or relabelling the case that regressed would otherwise hide it. None if it cannot be told."""
        old, _ = self.follow(str(data))
        before = git.file_at(str(self.commit), f"./{old}") if old else None
        project = session.project
        was, now = project.file_options(Path(old or data), self._settings), project.file_options(data)
        if before is None or (was == now and before == data.read_bytes()):
            return CaseEdits([], [])
        quiet = Session(project, session.options)
        with TemporaryDirectory() as scratch, suppress(InputError):
            copy = Path(scratch, Path(old or "").name)
            copy.write_bytes(before)
            earlier, later = (
                {
                    case.id: (case.private, case.digest, case.expected, case.passed, case.split, case.tags)
                    for case in quiet.read(
                        path, CaseChecker(plans, labels_are_answers=True), select=False, saved=options
                    )
                }
                for path, options in ((copy, was), (data, now))
            )
            return CaseEdits(
                [each for each in earlier if each not in later],
                [each for each, facts in earlier.items() if later.get(each, facts) != facts],
                frozenset(each for each, facts in earlier.items() if facts[0]),
            )
        return None
