"""What tests and benchmarks share: the stand-in judge, and a project folder to run commands in."""

import json
import os
import re
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager
from pathlib import Path
from textwrap import dedent

from tests.in_process import own_command, run_in_process

ROOT = Path(__file__).parent.parent
BIN = Path(sys.executable).parent
THOROUGH = bool(os.environ.get("TEST_THOROUGH"))
"""Whether the slow tests run too, and the property tests at their full size."""

_OURS = re.compile(
    r"(VERDICT|VERSALIST|TYPESAFE|SYSTEMONE|CLOUDFLARE|OPENROUTER|OPENAI|GOOGLE|GEMINI|ANTHROPIC|GITHUB|GIT)_(?!SSL)|CI$|PYTHONDONTWRITEBYTECODE"
)


def clean_environment():
    """Without the developer's own keys, servers and CI variables."""
    kept = {name: value for name, value in os.environ.items() if not _OURS.match(name)}
    return kept | {
        "PATH": f"{BIN}{os.pathsep}{kept['PATH']}",
        "COLUMNS": "110",
        "GIT_CONFIG_GLOBAL": os.devnull,
    }


class StandInJudge:
    def __init__(self, port):
        self.port = port
        self.url = f"http://127.0.0.1:{port}"

    def set(self, **settings):
        """Also resets the counters."""
        urllib.request.urlopen(f"{self.url}/control", json.dumps(settings).encode()).close()

    @property
    def stats(self):
        with urllib.request.urlopen(f"{self.url}/stats") as reply:
            return json.load(reply)

    @property
    def requests(self):
        return self.stats["requests"]

    @property
    def environment(self):
        plain = ("TYPESAFE", "CLOUDFLARE", "OPENROUTER", "GOOGLE_GEMINI", "ANTHROPIC")
        keys = ("TYPESAFE", "OPENROUTER", "OPENAI", "GEMINI", "ANTHROPIC")
        return (
            {f"{name}_BASE_URL": self.url for name in plain}
            | {f"{name}_BASE_URL": f"{self.url}/v1" for name in ("SYSTEMONE", "OPENAI")}
            | {f"{name}_API_KEY": f"secret-{name.lower()}" for name in keys}
            | {"CLOUDFLARE_API_TOKEN": "secret-cloudflare", "CLOUDFLARE_ACCOUNT_ID": "acct"}
        )


@contextmanager
def stand_in_judge():
    with subprocess.Popen(
        [sys.executable, ROOT / "tests/stand_ins/judge.py"], stdout=subprocess.PIPE
    ) as process:
        try:
            yield StandInJudge(int(process.stdout.readline()))
        finally:
            process.kill()


class Folder:
    def __init__(self, path, environment, in_process=False):
        self.in_process = in_process
        self.path = path
        self.environment = environment
        path.mkdir(parents=True, exist_ok=True)

    def __truediv__(self, name):
        return self.path / name

    def write(self, name, content):
        path = self.path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, list):
            content = "".join(json.dumps(record) + "\n" for record in content)
        path.write_bytes(content if isinstance(content, bytes) else dedent(content).lstrip("\n").encode())
        return path

    def edit(self, name, old, new, to=None):
        text = (self.path / name).read_text()
        assert old in text
        self.write(to or name, text.replace(old, new))

    def start(self, *arguments, program="verdict", env=None, **options):
        environment = self._environment(env)
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "stdin": subprocess.PIPE} | options
        return subprocess.Popen(
            [program, *map(str, arguments)], cwd=self.path, env=environment, text=True, **options
        )

    def run(self, *arguments, code=0, stdin="", program="verdict", env=None, **options):
        """Run a command, and check its exit code."""
        if self.in_process and not options and (words := own_command([program, *map(str, arguments)])):
            found, out, err = run_in_process(words, self.path, self._environment(env), stdin)
        else:
            with self.start(*arguments, program=program, env=env, **options) as process:
                try:
                    out, err = process.communicate(stdin, timeout=180)
                finally:
                    process.kill()
            found = process.returncode
        assert found == code, f"exit {found}\n{out}\n{err}"
        assert "Traceback" not in err
        assert "unexpected" not in err
        return subprocess.CompletedProcess(arguments, code, out, err)

    def _environment(self, changes):
        return {
            name: value for name, value in (self.environment | (changes or {})).items() if value is not None
        }

    def json(self, *arguments, **options):
        return json.loads(self.run(*arguments, "--json", **options).stdout)

    def python(self, source, **options):
        return self.run("-c", dedent(source), program="python", **options).stdout

    def git(self, *arguments):
        identity = (
            "-c",
            "user.name=Test",
            "-c",
            "user.email=test@example.invalid",
            "-c",
            "init.defaultBranch=main",
        )
        return self.run(*identity, *arguments, program="git").stdout.strip()

    def commit(self):
        if not (self / ".git").exists():
            self.git("init")
        self.git("add", "-A")
        self.git("commit", "--allow-empty", "-m", "Edit")
        return self.git("rev-parse", "HEAD")

    @property
    def lock(self):
        return json.loads((self / "verdict.lock").read_text())


def wait_until(holds, seconds=60):
    deadline = time.monotonic() + seconds
    while not (found := holds()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.02)
    return found


def masked(text):
    text = re.sub(r"run_[0-9a-f]+", "run_…", text)
    return re.sub(r"\d+\.\d+ s", "… s", text)


def yes_no_case(name, before, after=None, label=None, **more):
    """A case that `urgent` answers with `before`, and with `after` once its wording says "polite"."""
    script = f"[[urgent:{before}]]" + (f" [[urgent@polite:{after}]]" if after is not None else "")
    return {"id": name, "input": f"{name} {script}", "expected": {"urgent": label}, **more}


RUBRIC = """\
# Kept by forks.
name: Urgency
criteria:
  - id: urgent
    name: Is it urgent?
    scale: { type: binary }
    threshold: 0.5
"""

CASES = [
    yes_no_case("fixed-1", 0.2, 0.9, "yes"),
    yes_no_case("fixed-2", 0.8, 0.1, "no"),
    yes_no_case("broken", 0.9, 0.3, "yes"),
    yes_no_case("steady", 0.9, 0.9, "yes"),
    yes_no_case("shaky", 0.9, 0.55, "yes"),
    yes_no_case("still-wrong", 0.1, 0.1, "yes"),
    yes_no_case("unlabelled", 0.1, 0.9),
]

DIFF = ("diff", "--base", "v1.yaml", "--head", "v2.yaml", "-d", "cases.jsonl")
RUN = ("run", "-r", "v1.yaml", "-d", "cases.jsonl")


@contextmanager
def watching(folder):
    with folder.start("watch", "--port", 0) as process:
        try:
            yield re.search(r"http://[\d.:]+", process.stdout.readline())[0]
        finally:
            process.kill()


def fetch(url, body=None, method=None, **headers):
    """The status, the text and the headers, whatever the status."""
    data = json.dumps(body).encode() if isinstance(body, dict | list) else body
    request = urllib.request.Request(
        url, data, {k.replace("_", "-"): v for k, v in headers.items()}, method=method
    )
    try:
        reply = urllib.request.urlopen(request)
    except urllib.error.HTTPError as error:
        reply = error
    with reply:
        return reply.status, reply.read().decode(), reply.headers


def overflows(page):
    return page.evaluate("document.documentElement.scrollWidth > innerWidth")


SKILL_DIFF = (
    "diff",
    "--base",
    "skills/triage",
    "--head",
    "skills/triage-v2",
    "--challenge",
    "challenge.yaml",
)


def write_model_challenge(folder, count=6, **settings):
    """Two skills, and a challenge on which the stand-in gets `case-0` right only for the one that says OVERDUE."""
    for name, rule in (("triage", "Be brief."), ("triage-v2", "Be brief.\nOVERDUE is high.")):
        folder.write(
            f"skills/{name}/SKILL.md", f"---\nname: triage\ndescription: Sets priority.\n---\n{rule}\n"
        )
    folder.write(
        "evaluator.yaml",
        "scale: {type: binary}\ncriteria: [{id: priority, judge: {type: benchmark, method: match, path: priority}}]",
    )
    right, wrong = '{"priority": "High"}', '{"priority": "medium"}'
    scripts = [f"[[reply:{wrong}]] [[reply@OVERDUE:{right}]]", *[f"[[reply:{right}]]"] * (count - 1)]
    cases = [
        {"id": f"case-{i}", "input": f"Request {i} {script}", "expected": {"priority": "high"}}
        for i, script in enumerate(scripts)
    ]
    folder.write("cases.jsonl", cases)
    challenge = {
        "name": "triage",
        "cases": "cases.jsonl",
        "evaluator": "evaluator.yaml",
        "model": "openai:m-1",
        "prices": {"input": 2, "output": 8},
    }
    folder.write(
        "challenge.yaml",
        json.dumps({key: value for key, value in (challenge | settings).items() if value is not None}),
    )
    return cases
