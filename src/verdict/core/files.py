"""Reading users' files within a limit, and writing them whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal, TextIO

from verdict.core.errors import InputError, InvalidFile

MB = 1 << 20


def require_file(path: Path, limit: int) -> None:
    if not path.exists():
        raise InvalidFile.at(str(path), None, "no such file", hint="Check the path and the current folder.")
    if path.is_dir():
        raise InvalidFile.at(str(path), None, "this is a folder, and a file is needed")
    if path.stat().st_size > limit:
        raise too_large(str(path), limit)


def too_large(name: str, limit: int) -> InvalidFile:
    return InvalidFile.at(
        name, None, f"larger than the limit of {limit // MB:,} MB", hint="Split or shorten it."
    )


def read_text(path: Path, limit: int) -> str:
    """UTF-8 text with its byte-order mark dropped and its line ends made `\\n`."""
    require_file(path, limit)
    with path.open("rb") as file:
        return decode(file.read(limit + 1), str(path), limit)


def decode(data: bytes, name: str, limit: int) -> str:
    if len(data) > limit:
        raise too_large(name, limit)
    try:
        return data.decode("utf-8-sig").replace("\r\n", "\n")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InvalidFile.at(name, line, "not UTF-8 text", hint="Save the file as UTF-8.") from None


@contextmanager
def replacing(path: Path, *, mode: int = 0o666) -> Iterator[TextIO]:
    """Write a file so that a reader, or a crash, finds the old content or all of the new."""
    if path.exists() and not path.is_file():
        # Such as /dev/stdout, which a rename would destroy.
        with path.open("w", encoding="utf-8", newline="") as device:
            yield device
        return
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.urandom(4).hex()}.tmp")
    try:
        descriptor = os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode)
        with os.fdopen(descriptor, "w", encoding="utf-8", newline="") as file:
            yield file
            file.flush()
            os.fsync(descriptor)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_text(path: Path, text: str, *, mode: int = 0o666) -> None:
    with replacing(path, mode=mode) as file:
        file.write(text)


def require_absent(*paths: Path) -> None:
    for path in paths:
        if path.exists() or path.is_symlink():
            raise InputError(f"{path} already exists", hint="Choose another name, or remove it first.")


def user_folder(purpose: Literal["cache", "config"]) -> Path:
    """Where this user's caches, or saved keys, go."""
    if chosen := os.environ.get(f"VERDICT_{purpose.upper()}_DIR"):
        return Path(chosen)
    from platformdirs import user_cache_path, user_config_path

    return (user_cache_path if purpose == "cache" else user_config_path)("verdict", appauthor=False)
