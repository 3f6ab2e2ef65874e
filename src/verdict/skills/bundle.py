"""A skill: a folder with SKILL.md, frozen into a version that is the same on any system."""

import base64
import os
import re
import shutil
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import Path
from tempfile import mkdtemp
from typing import Annotated, Any, NamedTuple

import msgspec
from msgspec import Meta, Struct

from verdict.core.document import MAX_DOCUMENT, read_document
from verdict.core.errors import InputError, InvalidFile
from verdict.core.files import MB, decode, require_absent
from verdict.core.ids import canonical, content_id
from verdict.core.text import quoted

MAIN = "SKILL.md"
MAX_BYTES = 50 * MB
MAX_FILES = 2000

_LITTER = (
    ".ds_store",
    "__pycache__",
    "*.pyc",
    "thumbs.db",
    "desktop.ini",
    "._*",
    ".*.swp",
    "*~",
    ".git",
    ".verdict",
)
_SECRETS = re.compile(r"\.envrc|\.env(\.(?!(.*\.)?(example|sample|template)$).+)?", re.IGNORECASE)
_UNSAFE_PART = re.compile(
    r"|.*[. ]|.*[\x00-\x1f\x7f\\:].*|(con|prn|aux|nul|com\d|lpt\d)(\..*)?|git~\d", re.IGNORECASE | re.DOTALL
)
_REFERENCE_SUFFIXES = (".md", ".markdown", ".txt", ".rst", ".json", ".jsonl", ".yaml", ".yml", ".csv", ".tsv")
_SCRIPT_SUFFIXES = (
    ".py",
    ".sh",
    ".bash",
    ".zsh",
    ".js",
    ".mjs",
    ".cjs",
    ".ts",
    ".rb",
    ".pl",
    ".php",
    ".ps1",
    ".bat",
    ".cmd",
)

Content = str | bytes
"""Text, with `\\n` line ends and no byte-order mark; or the bytes of anything else."""


class Original(NamedTuple):
    """A file as a folder or a commit holds it."""

    data: bytes
    mode: int | None = None


class _FrontMatter(Struct):
    """Other keys stay in the file, unread."""

    name: Annotated[str, Meta(pattern="^[a-z0-9]+(-[a-z0-9]+)*$", max_length=64)]
    description: Annotated[str, Meta(min_length=1, max_length=1024)]
    license: Any = None


class _File(Struct, forbid_unknown_fields=True):
    text: str | None = None
    base64: bytes = b""


class _Document(Struct, forbid_unknown_fields=True):
    files: dict[str, _File]


@dataclass(frozen=True)
class Skill:
    id: str
    document: str
    """The canonical text, which is what gets stored and sent."""
    name: str
    description: str
    files: Mapping[str, Content]
    license: str | None = None
    originals: Mapping[str, Original] = field(default_factory=dict, compare=False)
    """No part of the version, and so never stored or sent."""

    def __repr__(self) -> str:
        return f"Skill({self.name}, {self.id})"

    @property
    def agent_files(self) -> dict[str, Content]:
        """Without `evals/`, which holds the answers."""
        return {path: content for path, content in self.files.items() if not is_in_evals(path)}

    def copies(self, *, for_agent: bool = False) -> dict[str, Original]:
        """The originals where there are any. Otherwise a script is executable only for an agent."""

        def made_up(data: bytes) -> Original:
            return Original(data, 0o755 if for_agent and data.startswith(b"#!") else None)

        files = self.agent_files if for_agent else self.files
        return {
            path: self.originals.get(path) or made_up(as_bytes(content)) for path, content in files.items()
        }

    def is_copied_unlike(self, other: "Skill") -> bool:
        """Whether an agent gets other bytes or execute bits. Only originals can tell."""

        def as_given(skill: Skill) -> dict[str, tuple[bytes, int]]:
            return {
                path: (data, (mode or 0) & 0o100)
                for path, (data, mode) in skill.copies(for_agent=True).items()
            }

        return bool(self.originals and other.originals) and as_given(self) != as_given(other)

    @cached_property
    def instructions(self) -> str:
        """What a model is told: SKILL.md, then the text references."""
        references = [
            f'<reference path="{path}">\n{content}\n</reference>'
            for path, content in self.agent_files.items()
            if isinstance(content, str)
            and path != MAIN
            and path.lower().endswith(_REFERENCE_SUFFIXES)
            and path not in self.executables
        ]
        return "\n\n".join([str(self.files[MAIN]), *references])

    @cached_property
    def executables(self) -> dict[str, str]:
        """The files to inspect before use, each as `script` or `binary`."""
        return {
            path: "script" if isinstance(content, str) else "binary"
            for path, content in self.files.items()
            if isinstance(content, bytes)
            or content.startswith("#!")
            or path.lower().endswith(_SCRIPT_SUFFIXES)
            or path.startswith("scripts/")
        }


def freeze_skill(entries: Iterable[tuple[str, bytes]], source: str, *, is_working: bool = False) -> Skill:
    files: dict[str, Content] = {}
    size = 0
    for path, data in entries:
        size += len(data)
        if size > MAX_BYTES or len(files) >= MAX_FILES:
            raise too_big(source)
        files[unicodedata.normalize("NFC", path)] = _content(data)
    files = dict(sorted(files.items()))
    _require_safe_paths(files, source)
    if MAIN not in files:
        raise InvalidFile.at(source, None, f"a skill needs {MAIN}, spelt exactly so, and there is none")
    front = _front_matter(files[MAIN], f"{source}/{MAIN}", is_working=is_working)
    encoded = {
        path: {"text": content}
        if isinstance(content, str)
        else {"base64": base64.b64encode(content).decode()}
        for path, content in files.items()
    }
    document = canonical({"files": encoded}).decode()
    return Skill(
        content_id("sv", document),
        document,
        front.name,
        front.description,
        files,
        front.license if isinstance(front.license, str) else None,
    )


def freeze_originals(
    entries: Iterable[tuple[str, Original]], source: str, *, is_working: bool = False
) -> Skill:
    originals = {}

    def noting() -> Iterator[tuple[str, bytes]]:
        for path, original in entries:
            originals[unicodedata.normalize("NFC", path)] = original
            yield path, original.data

    return replace(freeze_skill(noting(), source, is_working=is_working), originals=originals)


def decode_skill(document: str, source: str = "the stored skill") -> Skill:
    """The version that a canonical document really freezes to, whatever its sender claimed."""
    try:
        files = msgspec.json.decode(document, type=_Document).files
    except (ValueError, RecursionError):
        raise InvalidFile.at(source, None, "not the canonical form of a skill") from None
    return freeze_skill(
        ((path, file.base64 if file.text is None else file.text.encode()) for path, file in files.items()),
        source,
    )


def load_skill(folder: Path, is_left_out: Callable[[str], bool]) -> Skill:
    """`is_left_out` is asked of each file's and folder's path, before it is opened."""
    return freeze_originals(_walk(folder, is_left_out), str(folder), is_working=True)


def edited(skill: Skill, changes: Mapping[str, Content | None], source: str) -> Skill:
    """With some files replaced or added, and those given as None removed."""
    kept = {path: each for path, each in skill.copies().items() if path not in changes}
    new = {path: Original(as_bytes(content)) for path, content in changes.items() if content is not None}
    return freeze_originals((kept | new).items(), source)


def write_files(files: Mapping[str, Original], folder: Path) -> None:
    """A new folder, whole or not at all."""
    require_absent(folder)
    folder.parent.mkdir(parents=True, exist_ok=True)
    scratch = Path(mkdtemp(prefix=".verdict-", dir=folder.parent))
    try:
        (draft := scratch / "skill").mkdir()
        for path, (data, mode) in files.items():
            (draft / path).parent.mkdir(parents=True, exist_ok=True)
            (draft / path).write_bytes(data)
            if mode is not None:
                (draft / path).chmod(mode)
        draft.rename(folder)
    finally:
        shutil.rmtree(scratch)


def as_bytes(content: Content) -> bytes:
    return content.encode() if isinstance(content, str) else content


def is_litter(path: str) -> bool:
    return any(fnmatchcase(part, pattern) for part in path.casefold().split("/") for pattern in _LITTER)


def is_in_evals(path: str) -> bool:
    return path.casefold().startswith("evals/")


def holds_secrets(path: str) -> bool:
    return any(map(_SECRETS.fullmatch, path.split("/")))


def too_big(source: str) -> InputError:
    return InvalidFile.at(
        source, None, f"a skill may have at most {MAX_FILES:,} files and {MAX_BYTES // MB} MB"
    )


def _walk(root: Path, is_left_out: Callable[[str], bool], within: str = "") -> Iterator[tuple[str, Original]]:
    if not within and not (root / MAIN).is_file():
        return
    for entry in sorted(os.scandir(root / within), key=lambda entry: entry.name):
        path = f"{within}{entry.name}"
        if is_litter(entry.name) or is_left_out(path):
            continue
        if entry.is_dir(follow_symlinks=False):
            yield from _walk(root, is_left_out, f"{path}/")
        elif not entry.is_file(follow_symlinks=False):
            raise InvalidFile.at(
                entry.path, None, "a skill may not hold links", hint="Copy the file in instead."
            )
        elif entry.stat().st_size > MAX_BYTES:
            raise too_big(str(root))
        else:
            yield path, Original((root / path).read_bytes(), entry.stat().st_mode & 0o777)


def _content(data: bytes) -> Content:
    try:
        return data if b"\0" in data else re.sub(r"\r+\n", "\n", data.decode().lstrip("\ufeff"))
    except UnicodeDecodeError:
        return data


def _require_safe_paths(files: Mapping[str, Content], source: str) -> None:
    seen: dict[str, str] = {}
    for path in files:
        parts = path.split("/")
        if (
            len(path) > 240
            or not path.isprintable()
            or is_litter(path)
            or any(map(_UNSAFE_PART.fullmatch, parts))
        ):
            raise InvalidFile.at(
                source,
                None,
                f"the path {quoted(path)} would leave the folder, or is not valid on every system",
            )
        for depth in range(1, len(parts) + 1):
            # A folder is marked with its slash, so that it also collides with a file of its name.
            name = "/".join(parts[:depth])
            spelling = name if name == path else f"{name}/"
            if (other := seen.setdefault(name.casefold(), spelling)) != spelling:
                raise InvalidFile.at(
                    source,
                    None,
                    f"{quoted(spelling)} and {quoted(other)} would collide on some systems; rename one",
                )


def _front_matter(content: Content, name: str, *, is_working: bool) -> _FrontMatter:
    text = decode(as_bytes(content), name, MAX_BYTES)
    hint = "Start the file with `---`, a `name:` line, a `description:` line, and `---`."
    found = re.match(r"---[ \t]*\n(.*?)^---[ \t]*$", text[:MAX_DOCUMENT], re.DOTALL | re.MULTILINE)
    if not (found and found[1].strip()) or isinstance(content, bytes):
        raise InvalidFile.at(name, 1, "the front matter is missing, empty or not closed", hint=hint)
    return read_document(found[1], name, _FrontMatter, first_line=2, is_working=is_working)
