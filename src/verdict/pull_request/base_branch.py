"""The commit that a pull request is measured from, which is trusted where the pull request is not."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from verdict.core import git
from verdict.core.document import MAX_DOCUMENT
from verdict.core.errors import InputError
from verdict.core.files import decode
from verdict.project.git import EarlierCommit
from verdict.project.settings import SETTINGS_FILE, Project, Settings, parse_settings
from verdict.rubrics.versions import load_rubric, parse_rubric
from verdict.skills.bundle import MAIN


def base_of(event: dict[str, Any]) -> str | None:
    """The commit that the checkout differs from by this pull request alone."""
    if group := event.get("merge_group"):
        return str(group["base_sha"])
    pull = event.get("pull_request", {})
    if not (named := pull.get("base", {}).get("sha")):
        return None
    named = git.commit_of(named)
    checked_out, *parents = (git.git_line("rev-list", "--parents", "--max-count=1", "HEAD") or "").split()
    # GitHub merges into the branch as it is now, which may be newer than the event says.
    is_test_merge = len(parents) == 2 and checked_out != pull.get("head", {}).get("sha")
    if is_test_merge and git.git_line("merge-base", "--is-ancestor", named, parents[0]) is not None:
        return parents[0]
    return git.git_line("merge-base", named, "HEAD") or named


class BaseBranch(EarlierCommit):
    def leaves(self, path: Path) -> bool:
        """Whether a link takes a path in the repository out of it."""
        given, *followed = (each.startswith("../") for each in self.spellings(path))
        return not given and any(followed)

    def predecessor(self, path: str) -> str | None:
        """A rename too thorough for git to see: the one deleted skill, or a deleted rubric with one of these criteria."""
        if Path(path).is_dir() or Path(path).name == MAIN:
            skills = [name.removesuffix(f"/{MAIN}") for name in self.deleted(f"/{MAIN}")]
            return skills[0] if len(skills) == 1 else None
        ids = {each.id for each in load_rubric(path).criteria}
        for name in self.deleted(".yaml", ".yml", ".json"):
            with suppress(InputError):
                if ids & {each.id for each in parse_rubric(self._text(name), name).criteria}:
                    return name
        return None

    def distrust(self, project: Project) -> None:
        """Where cases and keys may go is not the pull request's to decide."""
        own, outer = (self._settings(root) for root in (project.root, project.outer_root))
        hosts = own.allowed_hosts + outer.allowed_hosts
        project.settings = replace(project.settings, allowed_hosts=hosts, server=own.server or outer.server)

    def _settings(self, root: Path) -> Settings:
        then = self.then(root / SETTINGS_FILE)
        return parse_settings(self._text(then), f"the base's {SETTINGS_FILE}") if then else Settings()

    def _text(self, name: str) -> str:
        entry = git.find(self.id, name)
        return decode(git.content_of(entry), name, MAX_DOCUMENT) if entry else ""
