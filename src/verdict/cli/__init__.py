"""The command line: parse, call, render. A command's module is imported only when it is run."""

import gc
import os
import signal
import sys
from importlib import import_module
from typing import TYPE_CHECKING

import click

from verdict.core.errors import VerdictError

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem

# By section: each command's module and function, and its line in --help.
COMMANDS = {
    "Start": {
        "demo": ("start:demo", "Show what an edit fixed and broke, with no key."),
        "init": ("start:init", "Write a working example project."),
        "rubric": ("start:rubric", "Start a rubric, validate one, or print the schema."),
        "completion": ("start:completion", "Print a script that completes commands in your shell."),
    },
    "The loop": {
        "version": ("versions:version", "Freeze, show and verify versions."),
        "fork": ("versions:fork", "Copy a version to edit, remembering its parent."),
        "run": ("runs:run", "Judge a case file, and keep the run."),
        "diff": ("diff:diff", "Show what an edit changed, case by case."),
        "runs": ("runs:runs", "List, show, export and delete runs."),
        "rescore": ("runs:rescore", "Read a run against new labels or policy, with no call."),
        "tune": ("improving:tune", "Search thresholds over a run's answers, with no call."),
        "watch": ("people:watch", "Explore runs and comparisons in the browser."),
    },
    "Judging": {
        "eval": ("judging:evaluate", "Judge one subject."),
        "compare": ("judging:compare", "Rank subjects."),
        "check": ("judging:check", "Measure agreement with your labels."),
        "tasks": ("people:tasks", "List what waits for a person."),
        "score": ("people:score", "Answer a task."),
    },
    "Skills": {
        "agent": ("agent:agent", "Record, score and compare any command's runs."),
        "skill": ("skills:skill", "Search, pull, publish, test and draft skills."),
        "challenge": ("skills:challenge", "Keep challenges on a server."),
        "release": ("releases:release", "Sign, roll back and verify a skill's releases."),
    },
    "With a server": {
        "serve": ("server:serve", "Run the team server."),
        "worker": ("server:worker", "Run a PostgreSQL server's rollouts."),
        "login": ("accounts:login", "Sign in to a server."),
        "logout": ("accounts:logout", "Forget a server's key."),
        "keys": ("accounts:keys", "Make, list and revoke keys."),
        "member": ("accounts:member", "Add people to a workspace."),
        "project": ("environments:project", "Make, list and delete projects."),
        "env": ("environments:env", "Environments, and their history."),
        "push": ("promotions:push", "Freeze, lock and upload a version."),
        "promote": ("promotions:promote", "Make an environment run a version."),
        "rollback": ("promotions:rollback", "Undo the latest promotion."),
        "pull": ("promotions:pull", "Write a version from a server or hub to a file."),
        "report": ("promotions:report", "Send a run's numbers to the server."),
        "publish": ("hub:publish", "Publish a rubric on the hub."),
        "withdraw": ("hub:withdraw", "Take a publication off the hub."),
        "hub": ("hub:hub", "Sign in to a hub, and list your publications."),
    },
}
_BY_NAME = {name: home for section in COMMANDS.values() for name, (home, _) in section.items()}
_UNLISTED = {"action": "action:action"}


class _Root(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_BY_NAME)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if home := (_BY_NAME | _UNLISTED).get(cmd_name):
            return _load(home)
        if ctx.resilient_parsing:
            return None
        from verdict.core.errors import suggest

        raise click.UsageError(f"No such command {cmd_name!r}. {suggest(cmd_name, _BY_NAME)}", ctx)

    def shell_complete(self, ctx: click.Context, incomplete: str) -> "list[CompletionItem]":
        from click.shell_completion import CompletionItem

        # From the table, since click's own way would import every command.
        listed = [(name, summary) for section in COMMANDS.values() for name, (_, summary) in section.items()]
        commands = [
            CompletionItem(name, help=summary) for name, summary in listed if name.startswith(incomplete)
        ]
        return commands + click.Command.shell_complete(self, ctx, incomplete)

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            # As with `| head`. click would exit 1, which here means a failed gate.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            ctx.exit(141)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, section in COMMANDS.items():
            with formatter.section(title):
                formatter.write_dl([(name.ljust(10), summary) for name, (_, summary) in section.items()])


@click.group(cls=_Root)
@click.version_option(package_name="verdict-loop", prog_name="verdict")
def root() -> None:
    """Change control for AI judgement: see what an edit to a rubric or a skill fixed and broke.

    \b
    Exit codes: 0 done, 1 a gate failed, 2 bad usage or input, 3 a judge or
    server could not be used. Add --debug to any command for a traceback.
    """


def main() -> None:
    _launch(root)


def versalist() -> None:
    _launch(_load("agent:agent"))


def vskill() -> None:
    _launch(_load("skills:skill"))


def _load(home: str) -> click.Command:
    module, _, name = home.partition(":")
    command: click.Command = getattr(import_module(f"verdict.cli.{module}"), name)
    return command


def _launch(command: click.Command) -> None:
    # A command makes few cycles and many small objects, so collecting often is wasted time.
    gc.set_threshold(50_000, 20, 100)
    # So that a job that is cancelled saves its answers and ends its agents, as on Ctrl-C.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) == signal.SIG_DFL:
        signal.signal(signal.SIGHUP, signal.default_int_handler)
    for stream in (sys.stdout, sys.stderr):
        # What goes to a file or a pipe is UTF-8 whatever the locale, like every file that Verdict reads.
        encoding = stream.encoding if stream.isatty() else "utf-8"
        stream.reconfigure(encoding=encoding, errors="backslashreplace")  # type: ignore[union-attr]
    arguments = [argument for argument in sys.argv[1:] if argument != "--debug"]
    try:
        code = command.main(arguments, standalone_mode=False, help_option_names=["-h", "--help"]) or 0
    except click.ClickException as error:
        error.show()
        code = error.exit_code
    except (click.Abort, KeyboardInterrupt):
        click.echo("Interrupted.", err=True)
        code = 130
    except Exception as error:
        if "--debug" in sys.argv:
            raise
        code = _report(error)
    gc.freeze()
    sys.exit(code)


def _report(error: Exception) -> int:
    from verdict.cli.output import complain

    if isinstance(error, VerdictError):
        complain(error.message, error.hint, is_gate=error.exit_code == 1)
        return error.exit_code
    if isinstance(error, UnicodeEncodeError):
        complain("A file's name or an argument is not UTF-8", "Rename or retype it.")
        return 2
    if isinstance(error, OSError):
        place = f"{os.fsdecode(error.filename)}: " if isinstance(error.filename, str | bytes) else ""
        complain(f"{place}{error.strerror or error}", "Check the path, its permissions and the free space.")
        return 2 if place else 3
    complain(
        f"unexpected {type(error).__name__}: {error}",
        "This is a fault in Verdict. Add --debug for a traceback to report.",
    )
    return 3
