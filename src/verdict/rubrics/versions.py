"""Reading a rubric, and freezing it into a version."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec

from verdict.core.document import MAX_DOCUMENT, read_document, read_value
from verdict.core.errors import InvalidFile
from verdict.core.files import read_text, too_large
from verdict.core.ids import canonical, content_id
from verdict.core.nodes import to_yaml
from verdict.rubrics.canonical import normalized, plain
from verdict.rubrics.schema import Rubric
from verdict.rubrics.validation import find_faults


@dataclass(frozen=True)
class RubricVersion:
    id: str
    document: str
    """The canonical text, which is what gets stored and sent."""
    rubric: Rubric


def parse_rubric(text: str, name: str, *, is_working: bool = False) -> Rubric:
    return read_document(text, name, Rubric, find_faults, is_working=is_working)


def load_rubric(path: str | Path) -> Rubric:
    """Read a YAML or JSON rubric file, or raise `InvalidFile` with every fault and its line."""
    return parse_rubric(read_text(Path(path), MAX_DOCUMENT), str(path), is_working=True)


def freeze(rubric: Rubric) -> RubricVersion:
    content = plain(normalized(rubric))
    content.pop("id", None)
    for criterion in content["criteria"]:
        if "choices" in criterion:
            # RFC 8785 sorts keys, and the order of choices breaks ties.
            criterion["choices"] = list(criterion["choices"].items())
    document = canonical(content).decode()
    return RubricVersion(content_id("rv", document), document, rubric)


def decode_rubric(document: str, name: str = "the stored rubric") -> RubricVersion:
    """The version that a canonical document really freezes to, whatever its sender claimed."""
    if len(document) > 2 * MAX_DOCUMENT:
        raise too_large(name, MAX_DOCUMENT)
    try:
        content: dict[str, Any] = msgspec.json.decode(document, type=dict[str, Any])
        for criterion in content.get("criteria", ()):
            if "choices" in criterion:
                criterion["choices"] = dict(criterion["choices"])
    except (ValueError, TypeError, RecursionError):
        raise InvalidFile.at(name, None, "not the canonical form of a rubric") from None
    return freeze(read_value(content, name, Rubric, find_faults))


def render(rubric: Rubric, path: Path | None = None) -> str:
    """A file that freezes to the same version: JSON for a `.json` path, else YAML."""
    if path and path.suffix.lower() == ".json":
        return msgspec.json.format(msgspec.json.encode(plain(rubric))).decode() + "\n"
    return to_yaml(plain(rubric))
