"""The hosted loop, one request at a time."""

import uuid

from tests.support import wait_until, write_model_challenge

FINISHED = ("completed", "failed", "cancelled")


class Hosted:
    def __init__(self, folder, api, count=6, **settings):
        self.folder, self.api = folder, api
        self.cases = write_model_challenge(folder, count, **settings)
        self.cases[-1]["visibility"] = "private"
        published = folder.json("skill", "publish", "skills/triage")
        self.skill_id, self.base = published["skill_id"], published["version_id"]
        self.push_cases()
        self.fix = (folder / "skills/triage-v2/SKILL.md").read_text()

    def push_cases(self, name="triage"):
        self.folder.write("cases.jsonl", self.cases)
        pushed = self.folder.json("challenge", "push", "challenge.yaml", "--name", name)
        self.challenge = pushed["environment_version_id"]

    def episode(self, version_id, **more):
        body = {"skill_version_id": version_id, "environment_version_id": self.challenge, **more}
        return self.api("POST /episodes", body, 201)["episode_id"]

    def sweep_body(self, version_id, cases=None, **more):
        shared = {"episode_id": self.episode(version_id), "environment_version_id": self.challenge}
        targets = [shared | {"task_key": case["id"], "input": case["input"]} for case in cases or self.cases]
        return {
            "idempotency_key": uuid.uuid4().hex,
            "targets": targets,
            "models": ["m-1"],
            "seed": 0,
            "defer_execution": True,
        } | more

    def sweep(self, version_id, cases=None, **more):
        return self.read(self.api("POST /corpus/sweeps", self.sweep_body(version_id, cases, **more), 202))

    def read(self, sweep):
        return self.api(f"GET /corpus/sweeps/{sweep['sweep_id']}")

    def finished(self, sweep):
        return wait_until(lambda: (found := self.read(sweep))["status"] in FINISHED and found, 120)

    def first_rollout(self):
        sweep = self.finished(self.sweep(self.base, self.cases[:1], defer_execution=False))
        return self.api(f"GET /corpus/rollouts/{sweep['rollouts'][0]['rollout_id']}")

    def finding(self, rollout):
        body = {
            "trace_event_id": rollout["trace"][-1]["trace_event_id"],
            "case_input": rollout["input"],
            "review_note": "Should be high.",
        }
        return self.api(
            f"GET /governance/findings/{self.api('POST /governance/findings', body, 201)['finding_id']}"
        )

    def amendment_body(self, text=None, **more):
        body = {
            "finding_id": None,
            "parent_id": None,
            "resource_type": "skill",
            "resource_id": self.skill_id,
            "base_version_id": self.base,
        }
        return (
            body
            | {"proposed_content": {"skill_md": text or self.fix}, "rationale": "Overdue refunds are high."}
            | more
        )

    def amend(self, text=None, **more):
        return self.api("POST /governance/amendments", self.amendment_body(text, **more), 201)

    def registration(self, amendment, baseline, candidate, saved=None):
        pairs = [
            {
                "case_id": (saved or {}).get(old["task_key"], old["task_key"]),
                "baseline_rollout_id": old["rollout_id"],
                "candidate_rollout_id": new["rollout_id"],
            }
            for old, new in zip(baseline["rollouts"], candidate["rollouts"], strict=True)
        ]
        return {"amendment_id": amendment["amendment_id"], "pairs": pairs}

    def decide(self, amendment):
        comparison = self.api(
            f"POST /governance/amendments/{amendment['amendment_id']}/trials", {"challenge": "triage"}
        )
        route = f"/governance/comparisons/{comparison['comparison_id']}/decision"
        return wait_until(lambda: (reply := self.api.request("POST", route))[0] == 200 and reply[1])

    def release(self, decision, previous=None, action="promote", status=None):
        body = {
            "decision_id": decision["decision_id"],
            "previous_release_id": previous and previous["release_id"],
            "action": action,
        }
        return self.api("POST /governance/releases", body, status)

    @property
    def public_key(self):
        return self.api("GET /governance/keys")["keys"][0]["public_key"]


def on(server, project, **options):
    api = server.team()
    project.environment |= {"VERDICT_HUB_KEY": None, "VERSALIST_API_KEY": api.key, "VERDICT_HUB_URL": api.url}
    return Hosted(project, api, **options)
