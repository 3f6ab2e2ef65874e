"""The GitHub Actions job: its event, its inputs and its files. actions/diff/action.yml passes the inputs in the environment."""

import os
import re
import shlex
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import msgspec

from verdict.core.errors import InputError

SUMMARY_LIMIT = 1 << 20


@dataclass(frozen=True)
class ActionInputs:
    paths: list[str]
    base_ref: str
    data: str
    challenge: str
    confirm: str
    fail_on: str
    args: str
    switches: Mapping[str, str]
    """As they were typed, so that a bad one fails only what it is for."""
    name: str
    server: str
    project: str
    server_key: str = field(repr=False)
    github_token: str = field(repr=False)

    def is_on(self, name: str, *, default: bool = False) -> bool:
        given = self.switches[name].lower()
        if given not in ("", "true", "false"):
            raise InputError(f"The input `{name}` must be true or false")
        return given == "true" if given else default

    @property
    def source_flags(self) -> list[str]:
        given = {"--data": self.data, "--challenge": self.challenge, "--confirm": self.confirm}
        return [word for flag, value in given.items() if value for word in (flag, value)]

    @property
    def other_flags(self) -> list[str]:
        return [*["--mock"] * self.is_on("mock"), *shlex.split(self.args)]


def read_inputs() -> ActionInputs:
    listed = [path.strip() for path in re.split(r"[,\n]", _input("rubric")) if path.strip()]
    return ActionInputs(
        paths=[each for path in listed for each in ([path] if Path(path).exists() else path.split())],
        base_ref=_input("base-ref"),
        data=_input("data"),
        challenge=_input("challenge"),
        confirm=_input("confirm"),
        fail_on=_input("fail-on"),
        args=_input("args"),
        switches={name: _input(name) for name in ("mock", "verify-lock", "comment", "report")},
        name=_input("name"),
        server=_input("server"),
        project=_input("project"),
        server_key=_input("server-key"),
        github_token=_input("github-token") or os.environ.get("GITHUB_TOKEN", ""),
    )


def read_event() -> dict[str, Any]:
    path = os.environ.get("GITHUB_EVENT_PATH")
    return msgspec.json.decode(Path(path).read_bytes(), type=dict[str, Any]) if path else {}


def add_to_summary(markdown: str) -> None:
    _append("GITHUB_STEP_SUMMARY", markdown)


def set_outputs(**outputs: object) -> None:
    _append("GITHUB_OUTPUT", "\n".join(f"{name}={value}" for name, value in outputs.items()))


def _input(name: str) -> str:
    return os.environ.get(f"VERDICT_ACTION_{name.upper().replace('-', '_')}", "").strip()


def _append(variable: str, text: str) -> None:
    if name := os.environ.get(variable):
        with Path(name).open("ab") as file:
            # Past its limit, GitHub would drop the whole summary.
            if file.tell() + len(content := f"{text}\n".encode()) <= SUMMARY_LIMIT:
                file.write(content)
