"""`project` and `env`."""

from itertools import islice
from pathlib import Path

import click

from verdict.cli import options as shared
from verdict.cli.output import say
from verdict.core.ids import random_id
from verdict.project.remote import Remote
from verdict.project.remote_versions import running_version
from verdict.views.terminal_server import history_lines, plain_table
from verdict.wire.environments import (
    NamedCaseFile,
    NewEnvironment,
    NewProject,
    Removal,
)


@click.group()
def project() -> None:
    """Make, list and delete projects on the server."""


@project.command("create")
@click.argument("name")
@shared.json_option
@shared.with_remote(in_project=False)
def create_project(remote: Remote, name: str, as_json: bool) -> None:
    """Make a project. Put `project: NAME` in verdict.yaml to use it."""
    shared.show_either(
        as_json, remote.server.projects.create(NewProject(name)), f"Created the project {name}"
    )


@project.command("list")
@shared.json_option
@shared.with_remote(in_project=False)
def list_projects(remote: Remote, as_json: bool) -> None:
    """The workspace's projects."""
    found = list(remote.server.projects.all())
    shared.show_either(
        as_json,
        {"projects": found},
        plain_table(([each.name, each.created_at[:10]] for each in found), "project", "made"),
    )


@project.command("delete")
@click.argument("name")
@shared.yes_option
@shared.with_remote(in_project=False)
def delete_project(remote: Remote, name: str, yes: bool) -> None:
    """Delete a project with its versions, reports and history. It must run nothing."""
    shared.confirm(f"Delete {name} with all its versions and history?", yes)
    remote.server.projects.delete(name)
    say(f"Deleted the project {name}")


@click.group()
def env() -> None:
    """Environments: which version each one runs, and how that came about."""


@env.command("create")
@click.argument("name")
@click.option("--protected", is_flag=True, help="Accept only versions with evidence.")
@shared.json_option
@shared.with_remote()
def create_environment(remote: Remote, name: str, protected: bool, as_json: bool) -> None:
    """Make an environment."""
    made = remote.project.create_environment(NewEnvironment(name, protected))
    shared.show_either(as_json, made, f"Created the {'protected ' * protected}environment {name}")


@env.command("list")
@shared.json_option
@shared.with_remote()
def list_environments(remote: Remote, as_json: bool) -> None:
    """The project's environments."""
    found = list(remote.project.environments())[::-1]
    rows = ([each.name, "protected" * each.protected, ", ".join(each.pointers)] for each in found)
    shared.show_either(as_json, {"environments": found}, plain_table(rows, "environment", "", "runs"))


@env.command("show")
@click.argument("name")
@shared.json_option
@shared.with_remote()
def show_environment(remote: Remote, name: str, as_json: bool) -> None:
    """What an environment runs."""
    info = remote.project.environment(name).info()
    lines = plain_table([each, version, info.since[each]] for each, version in info.pointers.items())
    shared.show_either(as_json, info, lines if info.pointers else f"{name} runs nothing yet")


@env.command()
@click.argument("name", required=False)
@click.option("--env", "environment", help="Only this environment.")
@click.option("--limit", type=click.IntRange(1), default=200, show_default=True, help="How many.")
@shared.json_option
@shared.with_remote()
def history(remote: Remote, name: str | None, environment: str | None, limit: int, as_json: bool) -> None:
    """Who changed what, when and why; newest first. NAME keeps to one rubric or skill."""
    changes = list(islice(remote.project.history(environment, name), limit))
    shared.show_either(as_json, {"changes": changes}, history_lines(changes))


@env.command()
@click.argument("name")
@click.option("--env", "environment", required=True, help="The environment.")
@shared.note_option
@shared.yes_option
@shared.with_remote()
def unset(remote: Remote, name: str, environment: str, remark: str | None, yes: bool) -> None:
    """Stop an environment running a rubric or skill. `rollback` undoes it."""
    changed = remote.project.environment(environment)
    removal = Removal(random_id("request"), name, running_version(changed, name), remark)
    shared.confirm(
        f"Stop running {name} ({removal.expected}) in {environment}?", yes, only_on_a_terminal=True
    )
    changed.unset(removal)
    say(f"{environment} no longer runs {name}")


@env.command("cases")
@click.argument("name")
@click.argument("file", type=shared.PATH)
@click.option("--env", "environment", required=True, help="The protected environment.")
@shared.with_remote()
def name_case_file(remote: Remote, name: str, file: Path, environment: str) -> None:
    """As an admin, name the case file on which NAME's next version must be compared."""
    body = NamedCaseFile(remote.local.known_as(file))
    remote.project.environment(environment).name_case_file(name, body)
    say(f"{environment} now needs the next version of {name} compared on {body.case_file}")


@env.command("delete")
@click.argument("name")
@shared.yes_option
@shared.with_remote()
def delete_environment(remote: Remote, name: str, yes: bool) -> None:
    """Delete an environment. Its history stays."""
    shared.confirm(f"Delete the environment {name}?", yes)
    remote.project.environment(name).delete()
    say(f"Deleted the environment {name}")
