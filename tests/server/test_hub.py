import json

import pytest
from inline_snapshot import snapshot

from tests.servers import numbered_rubric
from tests.stand_ins.proxy import proxy_to
from tests.support import RUBRIC, RUN, Folder, fetch
from verdict.rubrics.versions import freeze, parse_rubric

PUBLISH = ("publish", "v1.yaml", "--slug", "urgency", "--license", "cc-by-4.0")


def test_publish_pull_fork_and_withdraw(team, api, server):
    owner, run_id = api("GET /me")["owner"], team.json(*RUN)["run_id"]
    command = (*PUBLISH, "--cases", "cases.jsonl", "--case", "steady", "broken", "--run", run_id)
    with proxy_to(api.url) as proxy:
        assert team.run(*command, "--dry-run", "--hub", proxy.url).stdout.replace(owner, "OWNER") == snapshot("""\
This would be public as hub:OWNER/urgency@rv_0adcffe3e6f2dcd400d80894dfe56189, under CC-BY-4.0

The rubric
  name: Urgency
  criteria:
    - id: urgent
      name: Is it urgent?
      scale:
        type: binary

2 public cases
broken: yes
  broken [[urgent:0.9]] [[urgent@polite:0.3]]
steady: yes
  steady [[urgent:0.9]] [[urgent@polite:0.9]]

Numbers
  3/6 (50.0%) agree, with judge-1.0, in a run of 7 cases and 0 errors; not all of its cases are public.
""")
    assert "shaky" not in "".join(proxy.traffic)
    team.run(*command, code=2)
    assert team.json("hub", "list") == {"publications": []}
    published = team.json(*command, "--yes")
    reference = f"hub:{owner}/urgency@{published['version_id']}"

    stranger = Folder(team / "../stranger", team.environment | {"VERDICT_HUB_KEY": None}, team.in_process)
    stranger.run("pull", reference, "--hub", api.url)
    stranger.run("version", "verify")
    assert stranger.json("run", "-r", "urgency.yaml", "-d", "urgency.cases.jsonl")["agreement"] == {
        "urgent": {"agreed": 2, "of": 2}
    }
    stranger.run("fork", reference, "--to", "mine.yaml", "--hub", api.url)
    stranger.edit("mine.yaml", "threshold: 0.5", "threshold: 0.7")
    assert [each["path"] for each in stranger.json("version", "freeze", "mine.yaml")["changes"]] == [
        "criteria.urgent.threshold"
    ]
    assert stranger.lock["rubrics"]["mine.yaml"]["origin"] == {
        "hub": api.url,
        "ref": reference,
        "license": "CC-BY-4.0",
    }
    forker = server.team()
    publish_fork = ("publish", "mine.yaml", "--slug", "mine", "--license", "MIT", "--yes", "--hub", api.url)
    fork = stranger.json(*publish_fork, env={"VERDICT_HUB_KEY": forker.key})
    assert f"/hub/{fork['owner']}/mine" in fetch(f"{api.url}/hub/{owner}/urgency")[1]
    assert f"/hub/{owner}/urgency@" in fetch(f"{api.url}/hub/{fork['owner']}/mine")[1]

    forker(f"DELETE /hub/publications/{published['publication_id']}", status=404)
    team.run("withdraw", published["publication_id"])
    assert fetch(f"{api.url}/hub/{owner}/urgency")[0] == 410
    assert (
        "was withdrawn"
        in stranger.run("pull", reference, "--to", "again.yaml", "--hub", api.url, code=2).stderr
    )
    assert api(f"GET /hub/cards?q={owner}")["items"] == []
    server.operator(f"DELETE /hub/publications/{fork['publication_id']}")
    stranger.run(*publish_fork, env={"VERDICT_HUB_KEY": forker.key}, code=3)


def test_what_a_card_may_not_be(team):
    for rubric, message in [
        (RUBRIC.replace("    threshold: 0.5\n", ""), "explicit threshold"),
        (RUBRIC + "  - {id: second}", "one question"),
        (RUBRIC + "judges: {spare: {type: decision, apiKeyEnv: X}}", "judges.spare.apiKeyEnv"),
        (RUBRIC + f"description: use sk-{'a1' * 20}", "an API key"),
    ]:
        team.write("v1.yaml", rubric)
        assert message in team.run(*PUBLISH, "--yes", code=2).stderr
    assert (
        "SPDX" in team.run("publish", "v2.yaml", "--slug", "a", "--license", "mine", "--yes", code=2).stderr
    )


@pytest.mark.parametrize(
    "extra",
    ["defaultJudge: {type: decision, baseUrl: 'http://127.0.0.1:1'}", f"metadata: {{key: ghp_{'a' * 36}}}"],
)
def test_the_server_checks_a_card_itself(api, extra):
    version = freeze(parse_rubric(RUBRIC + extra, "r"))
    api(
        "POST /hub/previews",
        {"slug": "a", "license": "MIT", "version_id": version.id, "document": version.document},
        422,
    )


def test_only_what_was_previewed_is_published_and_pull_checks_it_again(team, api):
    version = numbered_rubric(1)
    draft = {"slug": "card", "license": "MIT", "version_id": version.id, "document": version.document}
    digest = api("POST /hub/previews", draft)["digest"]
    more = draft | {"cases": [{"id": "c", "inputs": [{"type": "text", "text": "Unseen"}]}]}
    api("POST /hub/publications", {"draft": more, "digest": digest}, 409)
    owner = api("POST /hub/publications", {"draft": draft, "digest": digest})["owner"]
    hostile = freeze(
        parse_rubric(RUBRIC + "defaultJudge: {type: decision, baseUrl: 'http://127.0.0.1:1'}", "r")
    )
    with proxy_to(api.url) as proxy:
        proxy.alter = lambda status, text: (
            status,
            json.dumps(json.loads(text) | {"version_id": hostile.id, "document": hostile.document}),
        )
        assert (
            "cannot carry"
            in team.run("fork", f"hub:{owner}/card", "--to", "mine.yaml", "--hub", proxy.url, code=2).stderr
        )
    assert not (team / "mine.yaml").exists()
    assert api.key not in proxy.traffic[0]
