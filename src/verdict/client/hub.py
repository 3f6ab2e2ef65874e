"""Public cards."""

from collections.abc import Iterator

from verdict.client.connection import Endpoints, path
from verdict.wire.hub import Approved, Card, Draft, Preview, Publication


class Hub(Endpoints):
    def preview(self, draft: Draft) -> Preview:
        return self._http.post("/hub/previews", draft, Preview, repeatable=True)

    def publish(self, approved: Approved) -> Publication:
        return self._http.post("/hub/publications", approved, Publication, repeatable=True)

    def publications(self) -> Iterator[Publication]:
        """The workspace's own."""
        return self._http.pages("/hub/publications", Publication)

    def withdraw(self, publication_id: str) -> None:
        self._http.delete(path("hub", "publications", publication_id))

    def search(self, words: str, kind: str) -> Iterator[Publication]:
        return self._http.pages("/hub/cards", Publication, public=True, q=words, kind=kind)

    def card(self, owner: str, slug: str, version: str | None) -> Card:
        return self._http.get(path("hub", "cards", owner, slug), Card, public=True, version=version)

    def page_of(self, publication: Publication) -> str:
        return self._http.url + path("hub", publication.owner, publication.slug)
