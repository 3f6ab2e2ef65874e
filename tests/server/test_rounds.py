"""On a server, the further rollouts belong to the registered comparison."""

import json

from tests.server.hosted import on
from tests.stand_ins.proxy import proxy_to
from tests.support import SKILL_DIFF, wait_until

RIGHT = '[[reply:{"priority": "high"}]]'


def make_noisy(hosted, before, after):
    script = f"{RIGHT} [[slip:{before}]] [[slip@OVERDUE:{after}]]"
    hosted.cases = [
        {"id": f"c{i}", "input": f"{i} {script}", "expected": {"priority": "high"}} for i in range(8)
    ]
    hosted.push_cases()


def register(hosted, amendment):
    sweeps = [hosted.sweep(version) for version in (hosted.base, amendment["candidate_version_id"])]
    comparison = hosted.api("POST /governance/comparisons", hosted.registration(amendment, *sweeps))
    return sweeps, comparison["comparison_id"]


def test_polling_both_sweeps_is_enough_and_the_lineage_holds_every_rollout(hosted, api, team, judge):
    make_noisy(hosted, 0.6, 0.05)
    amendment = hosted.amend()
    sweeps, comparison_id = register(hosted, amendment)
    assert [len(hosted.finished(sweep)["rollouts"]) for sweep in sweeps] == [8, 8]
    decision = api(f"POST /governance/comparisons/{comparison_id}/decision")
    assert (decision["result"]["decision"], judge.requests) == ("promote", 80)
    assert team.json(*SKILL_DIFF)["decision"]["why"] == decision["result"]["why"]

    hosted.release(decision)
    lineage = api(f"GET /governance/amendments/{amendment['amendment_id']}/export")
    assert len(lineage["comparisons"][0]["rollouts"]) == 80
    team.write("lineage.json", json.dumps(lineage))
    team.run("release", "verify", "lineage.json", "--key", hosted.public_key)


def test_noise_is_not_promoted_and_trying_until_it_is_does_not_help(hosted):
    make_noisy(hosted, 0.3, 0.3)
    amendment = hosted.amend()
    assert hosted.decide(amendment)["result"]["decision"] == "manual_review"
    assert "earlier_comparison_not_promoted" in hosted.decide(amendment)["result"]["reasons"]


def test_a_base_that_is_not_what_its_id_says_is_refused(hosted, api, team):
    with proxy_to(api.url) as proxy:
        proxy.alter = lambda status, text: (status, text.replace("Be brief.", "Be rude."))
        test = ("skill", "test", "skills/triage-v2", "--challenge", "triage", "--hub", proxy.url)
        assert "refused" in team.run(*test, code=2).stderr


def test_cancelling_the_repeats_decides_nothing(hosted, api, judge):
    judge.set(latency_ms=300)
    sweeps, comparison_id = register(hosted, hosted.amend())
    wait_until(lambda: judge.requests > 12)
    assert api(f"POST /corpus/sweeps/{sweeps[1]['sweep_id']}/cancel")["counts"]["completed"] == 6
    hosted.finished(sweeps[0])
    assert (
        api(f"POST /governance/comparisons/{comparison_id}/decision")["result"]["reasons"][0]
        == "evidence_incomplete"
    )
    assert judge.requests < 22


def test_the_rounds_outlive_the_server_and_a_command_fetches_their_decision(own_server, project, judge):
    hosted = on(own_server.start("--concurrency", 4), project)
    make_noisy(hosted, 0.6, 0.05)
    judge.set(latency_ms=100)
    with project.start("skill", "test", "skills/triage-v2", "--challenge", "triage") as waiting:
        wait_until(lambda: judge.requests >= 24)
        own_server.kill()
        command = waiting.communicate()[1].rpartition(": verdict ")[2].split()
    own_server.start()
    result = project.json(*command, "--fail-on", "manual_review")["result"]
    assert (result["figures"]["rollouts"], judge.requests <= 80 + 4) == ([40, 40], True)
    assert "Traceback" not in own_server.log
