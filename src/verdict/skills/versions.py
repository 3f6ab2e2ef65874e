"""A version of either kind: the code that freezes, stores and promotes them is the same."""

from difflib import SequenceMatcher
from typing import Literal, TypeAlias

from verdict.core.errors import InputError
from verdict.core.text import short
from verdict.rubrics.changes import Change, list_changes
from verdict.rubrics.versions import RubricVersion, decode_rubric
from verdict.skills.bundle import Content, Skill, as_bytes, decode_skill, is_in_evals

Version: TypeAlias = RubricVersion | Skill
Kind = Literal["rubric", "skill", "challenge"]

_MAX_LINES_COMPARED = 4000


class WrongDocument(InputError):
    """A document does not freeze to the id that came with it."""


def kind_of(version_id: str) -> Kind:
    return (
        "skill" if version_id.startswith("sv_") else "challenge" if version_id.startswith("cv_") else "rubric"
    )


def decode_version(version_id: str, document: str) -> Version:
    version = (decode_skill if kind_of(version_id) == "skill" else decode_rubric)(document, short(version_id))
    if version.id != version_id:
        raise WrongDocument(f"The document sent as {version_id} freezes to {version.id}, so it is refused")
    return version


def changes_between(before: Version, after: Version) -> list[Change]:
    if isinstance(before, Skill) and isinstance(after, Skill):
        return skill_changes(before, after)
    if isinstance(before, RubricVersion) and isinstance(after, RubricVersion):
        return list_changes(before.rubric, after.rubric)
    raise InputError("A rubric cannot be compared with a skill")


def skill_changes(before: Skill | None, after: Skill | None) -> list[Change]:
    """One change per run of lines that differs. Files under evals/ may hold private cases, so only their sizes show."""
    old, new = (skill.files if skill else {} for skill in (before, after))
    changes = []
    for path in sorted({*old, *new}):
        was, now = old.get(path), new.get(path)
        if was == now:
            continue
        if (
            isinstance(was, str)
            and isinstance(now, str)
            and (was + now).count("\n") < _MAX_LINES_COMPARED
            and not is_in_evals(path)
        ):
            a, b = was.split("\n"), now.split("\n")
            changes += [
                Change(
                    f"{path}:{j + 1}", "wording", "\n".join(a[i:i_end]) or None, "\n".join(b[j:j_end]) or None
                )
                for step, i, i_end, j, j_end in SequenceMatcher(None, a, b).get_opcodes()
                if step != "equal"
            ]
        else:
            changes.append(Change(path, "wording", _summary(was), _summary(now)))
    return changes


def _summary(content: Content | None) -> str | None:
    return None if content is None else f"({len(as_bytes(content)):,} bytes)"
