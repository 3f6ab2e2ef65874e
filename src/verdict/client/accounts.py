"""Signing in, keys and members."""

from collections.abc import Iterator

from verdict.client.connection import Endpoints, path
from verdict.wire.accounts import GitHubSignIn, Identity, Key, Member, NewKey, NewMember, SignInOptions


class Accounts(Endpoints):
    def sign_in_options(self) -> SignInOptions:
        return self._http.get("/auth/options", SignInOptions, public=True)

    def sign_in_with_github(self, sign_in: GitHubSignIn) -> Key:
        return self._http.post("/auth/github", sign_in, Key, public=True)

    def identity(self) -> Identity:
        return self._http.get("/me", Identity)

    def create_key(self, key: NewKey) -> Key:
        return self._http.post("/keys", key, Key)

    def list_keys(self, workspace: str | None = None) -> Iterator[Key]:
        return self._http.pages("/keys", Key, workspace=workspace)

    def revoke_key(self, key_id: str) -> None:
        self._http.delete(path("keys", key_id))

    def add_member(self, member: NewMember) -> Member:
        return self._http.post("/members", member, Member)

    def list_members(self) -> Iterator[Member]:
        return self._http.pages("/members", Member)

    def remove_member(self, login: str) -> None:
        self._http.delete(path("members", login))
