import json

import click
import jsonschema_rs

from tests.support import RUBRIC
from verdict.cli import root
from verdict.core.nodes import YamlReader


def test_the_demo_fixes_some_cases_and_breaks_a_few_with_a_real_model(folder):
    diff = folder.json("demo")
    assert (diff["kind"], diff["reading"], len(diff["cases"])) == ("rubric_change", "better", 96)
    assert diff["counts"]["fixed"] > 2 * diff["counts"]["regressed"] > 0
    assert list(folder.path.iterdir()) == []


def test_init_writes_a_project_and_overwrites_nothing(folder):
    folder.run("init")
    assert "already exists" in folder.run("init", code=2).stderr
    folder.edit("rubrics/support.yaml", "Which team should", "Who should", to="renamed.yaml")
    diff = folder.json(
        "diff",
        "--base",
        "rubrics/support.yaml",
        "--head",
        "renamed.yaml",
        "-d",
        "cases.jsonl",
    )
    assert (diff["counts"]["kept"], diff["judge_calls"]) == (96, 96)
    assert "does not read" in diff["notes"][0]


def test_the_local_judge_says_what_to_add(project):
    assert (
        "needs a description"
        in project.run("run", "-r", "v1.yaml", "-d", "cases.jsonl", "--model", "local", code=2).stderr
    )


def test_the_local_judge_reads_a_long_text_to_its_end(folder):
    folder.write("r.yaml", "criteria: [{id: topic, choices: {weather: ~, football: ~}}]")
    text = "It is raining today. " * 60 + "The striker scored a goal in the football match. " * 400
    folder.write("c.jsonl", [{"input": text, "expected": {"topic": "football"}}])
    run = folder.json("run", "-r", "r.yaml", "-d", "c.jsonl", "--model", "local")
    assert run["agreement"]["topic"] == {"agreed": 1, "of": 1}
    assert run["models"][0].startswith("all-MiniLM-L6-v2@")


def test_the_starter_is_valid_and_meets_the_schema(folder):
    folder.run("rubric", "init")
    folder.run("rubric", "validate", "rubric.yaml")
    validator = jsonschema_rs.validator_for(json.loads(folder.run("rubric", "schema").stdout))
    assert validator.is_valid(
        YamlReader((folder / "rubric.yaml").read_text(), "r", 1 << 20).document().plain()
    )
    assert not validator.is_valid({"criteria": [{"id": "a", "treshold": 1}]})
    folder.write("bad.yaml", RUBRIC.replace("threshold", "treshold"))
    assert "bad.yaml:7" in folder.run("rubric", "validate", "bad.yaml", code=2).stderr


def test_help_and_import_load_nothing_heavy(folder):
    loaded = folder.python("""
        import sys, verdict, verdict.cli
        verdict.cli.root.main(["--help"], standalone_mode=False)
        print(sorted({"aiohttp", "msgspec", "rich", "asyncio", "ruamel"} & set(sys.modules)))
    """)
    assert loaded.endswith("[]\n")
    assert "Did you mean `diff`" in folder.run("dif", code=2).stderr


def test_shell_completion(folder):
    script = '''eval "$(verdict completion bash)"
        COMP_WORDS=($1); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _verdict_completion verdict; echo "${COMPREPLY[@]}"'''
    for typed, offered in (
        ("verdict pro", "project promote"),
        ("verdict diff --fa", "--fail-on"),
        ("verdict version fr", "freeze"),
    ):
        assert folder.run("-c", script, "bash", typed, program="bash").stdout.strip() == offered


def test_every_command_has_help_for_itself_and_its_flags():
    def walk(command):
        yield command
        if isinstance(command, click.Group):
            context = click.Context(command)
            for name in command.list_commands(context):
                yield from walk(command.get_command(context, name))

    commands = list(walk(root))
    assert len(commands) > 70
    assert [each.name for each in commands if not each.help] == []
    options = [
        (each.name, option) for each in commands for option in each.params if isinstance(option, click.Option)
    ]
    assert [(name, option.name) for name, option in options if not (option.help or option.hidden)] == []
