"""The canonical form of a JSON value, and the ids made from it."""

import hashlib
import os
import time
from datetime import UTC, datetime
from typing import Any

import rfc8785


def canonical(value: Any) -> bytes:
    """RFC 8785: one spelling for each value, whatever its key order or number format."""
    return rfc8785.dumps(value)


def sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def digest(value: Any) -> str:
    """32 hex digits that identify a JSON value."""
    return sha256(canonical(value))[:32]


def content_id(prefix: str, document: str) -> str:
    return f"{prefix}_{sha256(document.encode())[:32]}"


def random_id(prefix: str) -> str:
    return f"{prefix}_{os.urandom(10).hex()}"


def timestamp(at: float | None = None) -> str:
    """A moment, by default now, in the one spelling that is stored and sent. It sorts as text."""
    return (
        datetime.fromtimestamp(time.time() if at is None else at, UTC)
        .isoformat(timespec="milliseconds")
        .replace("+00:00", "Z")
    )
