"""Saved keys: one per server, in a file that only the user can read."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec
from msgspec import Struct, field
from yarl import URL

from verdict.core.errors import InputError, InvalidFile
from verdict.core.files import MB, read_text, user_folder, write_text
from verdict.core.text import quoted


class Login(Struct):
    key: str
    allow_http: bool = False


class Logins(Struct):
    servers: dict[str, Login] = field(default_factory=dict)
    last: str | None = None


def _path() -> Path:
    return user_folder("config") / "logins.json"


def read_logins() -> Logins:
    if not _path().exists():
        return Logins()
    try:
        return msgspec.json.decode(read_text(_path(), MB), type=Logins)
    except ValueError:
        raise InvalidFile.at(
            str(_path()), None, "not readable", hint="Delete it, and sign in again."
        ) from None


@contextmanager
def editing_logins() -> Iterator[Logins]:
    from filelock import FileLock

    _path().parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with FileLock(_path().with_suffix(".mutex"), mode=0o600):
        logins = read_logins()
        yield logins
        write_text(_path(), msgspec.json.format(msgspec.json.encode(logins)).decode(), mode=0o600)


def normal_url(given: str) -> str:
    try:
        url = URL(given.strip())
        if url.scheme in ("http", "https") and url.host and url.user is None and url.port:
            return f"{url.origin()}{url.raw_path.rstrip('/')}"
    except ValueError:
        pass
    raise InputError(f"{quoted(given)} is not a server's URL", hint="Write it as https://host[:port].")
