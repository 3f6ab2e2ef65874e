"""Runs the action's real steps as a GitHub runner would, in a pull request on a real repository.

For a test that is not marked `installed`, the step that only starts `verdict action` runs it in process.
"""

import json
import re
import sys
from types import SimpleNamespace

from ruamel.yaml import YAML

from tests.support import ROOT

ACTION = YAML(typ="safe").load(ROOT / "actions/diff/action.yml")


def run_action(repository, github, base, code=0, event=None, **given):
    temp = repository.path.parent / "runner"
    temp.mkdir(exist_ok=True)
    head = {"sha": "f" * 40, "ref": "edit"}
    files = {
        "EVENT_PATH": json.dumps(
            event or {"pull_request": {"number": 7, "base": {"sha": base}, "head": head}}
        ),
        "OUTPUT": "",
        "STEP_SUMMARY": "",
    }
    for name, content in files.items():
        (temp / name).write_text(content)
    environment = {f"GITHUB_{name}": str(temp / name) for name in files} | {
        "GITHUB_ACTIONS": "true",
        "GITHUB_API_URL": github.url,
        "GITHUB_SERVER_URL": github.url,
        "GITHUB_REPOSITORY": "team/repo",
        "GITHUB_HEAD_REF": "edit",
        "GITHUB_RUN_ID": "99",
        "RUNNER_TEMP": str(temp),
    }
    inputs = {name: each.get("default", "") for name, each in ACTION["inputs"].items()}
    inputs |= {"github-token": "job-token", "cli": "verdict", "rubric": "v1.yaml", "data": "cases.jsonl"}
    inputs |= {name.replace("_", "-"): value for name, value in given.items()}
    assert inputs.keys() == ACTION["inputs"].keys()
    context = {f"inputs.{name}": value for name, value in inputs.items()}
    context |= {
        "github.action_path": str(ROOT / "actions/diff"),
        "steps.python.outputs.python-path": sys.executable,
    }
    log = ""
    for step in ACTION["runs"]["steps"]:
        if "run" in step and not ("if" in step and inputs["cli"]):
            assert "${{" not in step["run"]
            own = {
                name: re.sub(r"\$\{\{ (\S+) \}\}", lambda m: context[m[1]], value)
                for name, value in step["env"].items()
            }
            expected = code if step.get("id") == "review" else 0
            if repository.in_process and step.get("id") == "review" and inputs["cli"] == "verdict":
                store = {"VERDICT_DATA_DIR": str(temp / "verdict")}
                done = repository.run("action", env=environment | own | store, code=code)
            else:
                done = repository.run(
                    "-eo", "pipefail", "-c", step["run"], program="bash", env=environment | own, code=expected
                )
            log += done.stdout + done.stderr
    outputs = dict(line.split("=", 1) for line in (temp / "OUTPUT").read_text().splitlines())
    return SimpleNamespace(log=log, outputs=outputs, summary=(temp / "STEP_SUMMARY").read_text())
