"""An amendment's whole story, from finding to release, and checking it without the server.

Its parts are kept as plain JSON, so that a digest covers every field, also one that this release does not know.
"""

from collections.abc import Collection
from typing import Any

import msgspec
from msgspec import Struct

from verdict.comparison.decision import POLICY, Decision, Evidence, decide
from verdict.comparison.noise import AtFaceValue
from verdict.core.errors import InputError
from verdict.rubrics.canonical import fields_of
from verdict.skills.challenge import DecisionPolicy, decode_challenge
from verdict.skills.versions import decode_version, kind_of
from verdict.wire.signing import NotVerified, Package, full_digest, verify_package

FORMAT = 1

Json = dict[str, Any]


class Trial(Struct):
    comparison: Json
    rollouts: list[Json]
    evidence: Json | None
    decision: Json | None
    """These two are None until a decision is asked for."""


class Lineage(Struct):
    format: int
    amendment: Json
    findings: list[Json]
    versions: dict[str, str]
    """The documents of the base, the candidate and the challenge, by id."""
    comparisons: list[Trial]
    releases: list[Package]
    seal: Package | None = None
    """Signs the digest of all the rest."""


def policy_document(policy: DecisionPolicy) -> Json:
    return {
        **POLICY,
        "figures": {field.key: getattr(policy, field.name) for field in fields_of(DecisionPolicy)},
    }


def policy_from(document: Json) -> DecisionPolicy:
    if document.get("id") != POLICY["id"] or document.get("version") not in ("1.0.0", POLICY["version"]):
        raise InputError(
            "The decision was made under a policy that this Verdict does not have",
            hint="Upgrade to check it.",
        )
    return msgspec.convert(document["figures"], DecisionPolicy)


def evidence_digest(
    amendment: object, findings: object, comparison: object, rollouts: object, evidence: object
) -> str:
    return full_digest(
        {
            "amendment": amendment,
            "findings": findings,
            "comparison": comparison,
            "rollouts": rollouts,
            "evidence": evidence,
        }
    )


def sealed_digest(lineage: Json) -> str:
    return full_digest({key: value for key, value in lineage.items() if key != "seal"})


def verify_file(content: Any, trusted_keys: Collection[str]) -> list[Json]:
    """A package, a release as the API gives it, or a lineage. Returns the manifests; raises NotVerified."""
    if not (
        isinstance(content, dict)
        and content.keys() & {"amendment", "seal", "package", "manifest", "signature"}
    ):
        raise InputError("This is no signed package, release or lineage")
    try:
        if content.keys() & {"amendment", "seal"}:
            return _verify_lineage(content, trusted_keys)
        manifest = verify_package(msgspec.convert(content.get("package", content), Package), trusted_keys)
    except (ValueError, LookupError, TypeError) as error:
        raise NotVerified(f"A part is missing or malformed: {error}") from None
    _require(
        content.get("release_id", manifest.get("release_id")) == manifest.get("release_id"),
        "the release's id",
    )
    return [manifest]


def _verify_lineage(content: Json, trusted_keys: Collection[str]) -> list[Json]:
    lineage = msgspec.convert(content, Lineage)
    seal = verify_package(msgspec.convert(content["seal"], Package), trusted_keys)
    _require(seal.get("lineage_digest") == sealed_digest(content), "the lineage's seal")
    for version_id, document in lineage.versions.items():
        found = (
            decode_challenge(document)
            if kind_of(version_id) == "challenge"
            else decode_version(version_id, document)
        )
        _require(found.id == version_id, f"the version {version_id}")
    decisions = {
        trial.decision["decision_id"]: _verify_decision(lineage, trial, trial.decision)
        for trial in lineage.comparisons
        if trial.decision
    }
    manifests = [verify_package(package, trusted_keys) for package in lineage.releases]
    digests = {package.manifest["release_id"]: package.manifest_digest for package in lineage.releases}
    for manifest in manifests:
        decision, amendment = decisions[manifest["decision_id"]], lineage.amendment
        for name in ("policy_digest", "evidence_digest", "approval"):
            _require(manifest[name] == decision[name], f"the release's {name}")
        outcome = decision["result"]["decision"]
        _require(
            manifest["decision"] == outcome
            and (outcome == "promote" or (outcome == "manual_review" and decision["approval"])),
            "the release's decision",
        )
        allowed = [amendment["candidate_version_id"]] + [amendment["base_version_id"]] * (
            manifest["action"] == "rollback"
        )
        _require(manifest["version_id"] in allowed, "the release's version")
        previous = manifest["previous_release_digest"]
        _require(digests.get(manifest["previous_release_id"], previous) == previous, "the chain of releases")
    return [*manifests, seal]


def _verify_decision(lineage: Lineage, trial: Trial, decision: Json) -> Json:
    comparison = trial.comparison
    _require(
        full_digest(comparison["policy"]) == comparison["policy_digest"] == decision["policy_digest"],
        "the policy's digest",
    )
    digest = evidence_digest(lineage.amendment, lineage.findings, comparison, trial.rollouts, trial.evidence)
    _require(digest == decision["evidence_digest"], "the evidence's digest")
    again = _decide_again(trial.evidence or {}, comparison["policy"])
    _require(
        (again.decision, again.reasons) == (decision["result"]["decision"], decision["result"]["reasons"]),
        "the decision",
    )
    return decision


def _decide_again(given: Json, document: Json) -> Decision:
    policy = policy_from(document)
    if document["version"] == POLICY["version"]:
        return decide(msgspec.convert(given, Evidence), policy)
    # Under 1.0.0, a side of a pair was one score.
    pairs = [pair | {side: [pair[side]] for side in ("baseline", "candidate")} for pair in given["pairs"]]
    evidence = msgspec.convert(given | {"pairs": pairs}, Evidence)
    return decide(evidence, policy, AtFaceValue(evidence.pairs, 1))


def _require(holds: object, what: str) -> None:
    if not holds:
        raise NotVerified(f"Checked again, {what} does not match")
