"""Keys, sign-in and members."""

from typing import Annotated

from msgspec import Meta, Struct

from verdict.wire.base import Id, Name, RequestBody, Scope

Scopes = Annotated[list[Scope], Meta(min_length=1, max_length=32)]


class NewKey(RequestBody):
    name: Annotated[str, Meta(min_length=1, max_length=100)]
    scopes: Scopes
    workspace: Name | None = None


class Key(Struct, omit_defaults=True):
    id: str
    name: str
    workspace: str
    scopes: list[str]
    created_at: str
    revoked_at: str | None = None
    key: str | None = None
    """Given once, when it is made."""


class Identity(Struct):
    key_id: str
    actor: str
    workspace: str
    owner: str
    """The name that it publishes under."""
    scopes: list[str]


class GitHubApp(Struct):
    client_id: str
    url: str


class SignInOptions(Struct):
    github: GitHubApp | None


class GitHubSignIn(RequestBody):
    access_token: Annotated[str, Meta(min_length=1, max_length=1000)]
    workspace: Name | None = None


class NewMember(RequestBody):
    login: Id
    scopes: Scopes


class Member(Struct):
    login: str
    github_id: int
    scopes: list[str]
