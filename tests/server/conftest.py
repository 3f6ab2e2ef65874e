import uuid
from types import SimpleNamespace

import pytest

from tests.server.hosted import Hosted
from tests.servers import numbered_rubric


@pytest.fixture
def hosted(team, api):
    return Hosted(team, api)


@pytest.fixture
def populated(api, hosted, server_github):
    """One of everything: the value for each path parameter, and a valid body for each route that names an object."""
    api.promote(first := api.push(1), None)
    api.promote(second := api.push(2), first)
    upload = {"name": "intent", "version_id": second, "document": numbered_rubric(2).document}
    draft = {"slug": "card", "license": "MIT", "version_id": second, "document": upload["document"]}
    publication = api(
        "POST /hub/publications", {"draft": draft, "digest": api("POST /hub/previews", draft)["digest"]}
    )
    server_github.user = {"id": uuid.uuid4().int % 10**9, "login": (login := f"user-{uuid.uuid4().hex[:8]}")}
    api("POST /auth/github", {"access_token": "gho_ours"})
    api("POST /members", {"login": login, "scopes": ["report"]})
    counts = dict.fromkeys(
        ("cases", "errors", "needs_human", "passed", "failed", "input_tokens", "output_tokens"), 0
    )
    run = counts | {
        "run_id": f"run_{'0' * 20}",
        "version_id": second,
        "dataset": "",
        "dataset_digest": "0" * 32,
    }
    run |= {"filtered": False, "own_models": True, "models": [], "mean_score": None, "agreement": {}}
    change = {"request_id": "r", "name": "intent", "expected": second}
    rollout = hosted.first_rollout()
    finding = hosted.finding(rollout)
    amendment = hosted.amend(finding_id=finding["finding_id"])
    decision = hosted.decide(amendment)
    hosted.release(decision)
    sweeps = hosted.sweep(hosted.base), hosted.sweep(amendment["candidate_version_id"])
    found = rollout | finding | decision | sweeps[0]
    hosted_ids = {name: found[name] for name in found if name.endswith("_id")} | {
        "skill": hosted.skill_id,
        "challenge": "triage",
    }
    return SimpleNamespace(
        ids=hosted_ids
        | {
            "project": "bot",
            "environment": "prod",
            "name": "intent",
            "version": "latest",
            "version_id": second,
            "key_id": api("GET /keys")["items"][0]["id"],
            "login": login,
            "publication_id": publication["publication_id"],
        },
        bodies={
            "upload_version": upload,
            "add_report": {"name": "intent", "run": run, "provenance": {}},
            "create_environment": {"name": "other"},
            "preview_promotion": {"pointers": {"intent": first}},
            "promote": api.promotion(first, second),
            "roll_back": change | {"undoes": 1},
            "unset": change,
            "name_case_file": {"case_file": "cases.jsonl"},
            "create_episode": {"skill_version_id": hosted.base, "environment_version_id": hosted.challenge},
            "create_sweep": hosted.sweep_body(hosted.base),
            "create_finding": {
                "trace_event_id": rollout["trace"][0]["trace_event_id"],
                "case_input": "x",
                "review_note": "x",
            },
            "create_amendment": hosted.amendment_body(),
            "register_comparison": hosted.registration(amendment, *sweeps),
            "start_trial": {"challenge": "triage"},
            "approve": {"note": "x"},
            "correct_finding": {"expected": {}, "note": "x"},
            "withdraw_finding": {"note": "x"},
            "create_release": {
                "decision_id": decision["decision_id"],
                "previous_release_id": None,
                "action": "promote",
            },
        },
    )
