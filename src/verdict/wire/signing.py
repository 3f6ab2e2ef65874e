"""Signed packages: Ed25519 over a manifest's RFC 8785 bytes."""

import base64
from collections.abc import Collection
from typing import TYPE_CHECKING, Any

import msgspec
from msgspec import Struct

from verdict.core.errors import GateFailed, InputError
from verdict.core.ids import canonical, sha256

if TYPE_CHECKING:
    from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey


class Package(Struct):
    manifest: dict[str, Any]
    manifest_digest: str
    signature: str
    public_key: str


class NotVerified(GateFailed):
    """Something that was signed or digested has changed."""


def full_digest(value: Any) -> str:
    return sha256(canonical(msgspec.json.decode(msgspec.json.encode(value))))


def public_key_of(key: "Ed25519PrivateKey") -> str:
    return _text(key.public_key().public_bytes_raw())


def sign(manifest: dict[str, Any], key: "Ed25519PrivateKey") -> Package:
    content = canonical(manifest)
    return Package(manifest, sha256(content), _text(key.sign(content)), public_key_of(key))


def verify_package(package: Package, trusted_keys: Collection[str]) -> dict[str, Any]:
    """Returns the manifest. The package's own key only says which of the trusted ones to try."""
    from cryptography.exceptions import InvalidSignature
    from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

    if bad := [key for key in trusted_keys if len(_bytes(key)) != 32]:
        raise InputError(
            f"{bad[0][:60]!r} is neither a file nor a base64 Ed25519 public key",
            hint="`verdict release keys` prints the server's.",
        )
    if package.public_key not in trusted_keys:
        raise NotVerified("It was signed with another key than the one that you trust")
    content = canonical(package.manifest)
    if sha256(content) != package.manifest_digest:
        raise NotVerified("The manifest does not match its digest")
    try:
        Ed25519PublicKey.from_public_bytes(_bytes(package.public_key)).verify(
            _bytes(package.signature), content
        )
    except InvalidSignature:
        raise NotVerified("The signature does not match the manifest") from None
    return package.manifest


def _text(data: bytes) -> str:
    return base64.b64encode(data).decode()


def _bytes(text: str) -> bytes:
    """Empty unless `text` is the one base64 spelling of its bytes."""
    try:
        data = base64.b64decode(text, validate=True)
    except ValueError:
        return b""
    return data if _text(data) == text else b""
