"""A change to a skill, from its amendment to its signed release."""

from collections.abc import Iterator

import msgspec

from verdict.client.connection import Endpoints, path
from verdict.wire.governance import (
    Amendment,
    Comparison,
    DecisionRecord,
    NewAmendment,
    NewApproval,
    NewRelease,
    NewTrial,
    Progress,
    Release,
    SigningKeys,
)


class Governance(Endpoints):
    def propose(self, amendment: NewAmendment) -> Amendment:
        return self._http.post(_path("amendments"), amendment, Amendment)

    def amendment(self, amendment_id: str) -> Amendment:
        return self._http.get(_path("amendments", amendment_id), Amendment)

    def start_trial(self, amendment_id: str, trial: NewTrial) -> Comparison:
        return self._http.post(_path("amendments", amendment_id, "trials"), trial, Comparison)

    def lineage(self, amendment_id: str) -> bytes:
        """The sealed JSON, as it was sent."""
        return bytes(self._http.get(_path("amendments", amendment_id, "export"), msgspec.Raw))

    def progress(self, comparison_id: str) -> Progress:
        return self._http.get(_path("comparisons", comparison_id), Progress)

    def decide(self, comparison_id: str) -> DecisionRecord:
        route = _path("comparisons", comparison_id, "decision")
        return self._http.post(route, None, DecisionRecord, repeatable=True)

    def decision(self, decision_id: str) -> DecisionRecord:
        return self._http.get(_path("decisions", decision_id), DecisionRecord)

    def approve(self, decision_id: str, approval: NewApproval) -> DecisionRecord:
        route = _path("decisions", decision_id, "approval")
        return self._http.post(route, approval, DecisionRecord, repeatable=True)

    def release(self, release: NewRelease) -> Release:
        return self._http.post(_path("releases"), release, Release)

    def releases(self, skill: str | None) -> Iterator[Release]:
        return self._http.pages(_path("releases"), Release, skill=skill)

    def signing_keys(self) -> SigningKeys:
        return self._http.get(_path("keys"), SigningKeys, public=True)

    def page_of(self, comparison: Comparison) -> str:
        return self._http.url + path("comparisons", comparison.comparison_id)


def _path(*parts: str) -> str:
    return path("governance", *parts)
