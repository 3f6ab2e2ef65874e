"""The key that signs releases: from the environment or a file, never from the database."""

import base64
import os
from pathlib import Path

import sqlalchemy as sa
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.serialization import load_pem_private_key
from filelock import FileLock

from verdict.core.errors import InputError
from verdict.core.files import MB, read_text, write_text
from verdict.core.ids import timestamp
from verdict.server.database import Database
from verdict.server.governance.tables import signing_keys
from verdict.wire.signing import public_key_of


def load_signing_key(database: Database, data: Path) -> Ed25519PrivateKey:
    """Its public half is recorded, so that the keys of other replicas and of earlier years stay listed."""
    key = _parsed((os.environ.get("VERDICT_SIGNING_KEY") or _from_file(data)).strip())
    with database.writing("signing keys") as db:
        if not db.execute(sa.select(signing_keys).filter_by(public_key=public_key_of(key))).first():
            db.execute(signing_keys.insert().values(public_key=public_key_of(key), since=timestamp()))
    return key


def _from_file(data: Path) -> str:
    if named := os.environ.get("VERDICT_SIGNING_KEY_FILE"):
        return read_text(Path(named), MB)
    with FileLock(data / "signing.mutex"):
        if not (path := data / "signing.key").exists():
            write_text(
                path, base64.b64encode(Ed25519PrivateKey.generate().private_bytes_raw()).decode(), mode=0o600
            )
    return read_text(path, MB)


def _parsed(text: str) -> Ed25519PrivateKey:
    try:
        key = (
            load_pem_private_key(text.encode(), None)
            if text.startswith("-----")
            else Ed25519PrivateKey.from_private_bytes(base64.b64decode(text))
        )
        if isinstance(key, Ed25519PrivateKey):
            return key
    except (ValueError, TypeError):
        pass
    raise InputError(
        "The signing key is neither 32 bytes in base64 nor an Ed25519 PEM",
        hint="Make one with: openssl rand -base64 32",
    )
