"""`push`, `promote`, `rollback`, `pull` and `report`."""

from pathlib import Path

import click

from verdict.cli import options as shared
from verdict.cli.output import note, say, show, show_json
from verdict.core.text import one_line
from verdict.project.references import Resolved, Resolver
from verdict.project.remote import Remote
from verdict.runs.results import open_run
from verdict.skills.bundle import Skill
from verdict.team import promotions, versions
from verdict.team.promotions import PromotionPlan, PromotionRequest
from verdict.team.reports import report_run
from verdict.views.terminal_server import move_lines
from verdict.wire.environments import PointerChange

to_environment = click.option("--env", "environment", required=True, help="The environment to change.")


@click.command()
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=shared.PATH)
@shared.name_option
@shared.note_option
@shared.json_option
@shared.with_remote()
def push(
    remote: Remote, paths: tuple[Path, ...], name: str | None, remark: str | None, as_json: bool
) -> None:
    """Freeze rubric files or skill folders, lock them, and upload their versions."""
    if name and len(paths) > 1:
        raise click.UsageError("--name goes with one path.")
    pushed = [versions.push(shared.resolver(remote), path, name, remark) for path in paths]
    shared.show_either(
        as_json,
        pushed[0] if len(pushed) == 1 else {"versions": pushed},
        [one_line(f"Pushed {each.name}@{each.version_id}") for each in pushed],
    )


@click.command()
@click.argument("references", type=shared.REFERENCE, metavar="[REF]...", nargs=-1)
@to_environment
@click.option(
    "--from",
    "source",
    metavar="ENV",
    help="Promote what this environment runs: all of it, or the names given.",
)
@shared.name_option
@shared.note_option
@click.option(
    "--override",
    is_flag=True,
    help="As an admin, pass a protected environment without evidence. Needs --note.",
)
@shared.yes_option
@shared.json_option
@shared.with_remote()
def promote(
    remote: Remote,
    references: tuple[str, ...],
    environment: str,
    source: str | None,
    name: str | None,
    remark: str | None,
    override: bool,
    yes: bool,
    as_json: bool,
) -> None:
    """Make an environment run these versions: all of them, or none.

    \b
      verdict promote rubrics/intent.yaml --env staging
      verdict promote --from staging --env prod --note "fewer wrong hand-offs"
    """
    if not (references or source):
        raise click.UsageError("Name what to promote, or give --from.")
    if source and name:
        raise click.UsageError("With --from, give the names as arguments rather than with --name.")
    resolver = shared.resolver(remote)
    request = PromotionRequest(environment, references, source, name, remark, override)
    changes = confirm_promotion(
        promotions.plan_promotion(request, resolver), resolver, yes=yes, as_json=as_json
    )
    done = [one_line(f"{environment} now runs {each.name}@{each.to}") for each in changes]
    shared.show_either(as_json, {"changes": changes}, done or "Nothing to change.")


def confirm_promotion(
    plan: PromotionPlan, resolver: Resolver, *, yes: bool, as_json: bool
) -> list[PointerChange]:
    show((line for each in plan.previews for line in move_lines(each)), err=as_json)
    plan.require_admitted()
    shared.confirm(f"Promote to {plan.request.environment}?", yes or not plan.changes_something)
    return promotions.promote(plan, resolver)


@click.command()
@click.argument("name")
@to_environment
@shared.note_option
@shared.yes_option
@shared.json_option
@shared.with_remote()
def rollback(
    remote: Remote, name: str, environment: str, remark: str | None, yes: bool, as_json: bool
) -> None:
    """Undo the latest change that is not yet undone. After A, B, C it reaches B, then A."""
    changed = remote.project.environment(environment)
    preview = changed.preview_rollback(name)
    show(move_lines(preview), err=as_json)
    shared.confirm(f"Roll back in {environment}?", yes, only_on_a_terminal=True)
    changes = promotions.roll_back(changed, name, preview, remark)
    shared.show_either(
        as_json, {"changes": changes}, one_line(f"{environment} now runs {name}@{changes[0].to}")
    )


@click.command()
@click.argument("reference", type=shared.REFERENCE, metavar="REF")
@shared.env_option
@click.option("--to", type=shared.PATH, help="Where to write it. By default, after its name.")
@click.option("--cases", "cases_to", type=shared.PATH, help="Where to write a card's public cases.")
@click.option("--no-cases", is_flag=True, help="Leave a card's cases out.")
@shared.json_option
@shared.with_remote()
def pull(
    remote: Remote,
    reference: str,
    env: str | None,
    to: Path | None,
    cases_to: Path | None,
    no_cases: bool,
    as_json: bool,
) -> None:
    """Write a version from a server or a hub to a file, and lock it.

    REF is NAME with --env, NAME@latest, NAME@rv_… or hub:owner/slug[@rv_…].
    """
    resolver = shared.resolver(remote, env)
    resolved = resolver.fetch(reference)
    show_pulled(resolved, versions.pull(resolver, resolved, to, cases_to, with_cases=not no_cases), as_json)


def show_pulled(resolved: Resolved, written: list[Path], as_json: bool) -> None:
    executables = resolved.version.executables if isinstance(resolved.version, Skill) else {}
    if as_json:
        show_json(
            {
                "version_id": resolved.version.id,
                "written": list(map(str, written)),
                "executables": executables,
            }
        )
        return
    say("\n".join(f"Wrote {path}" for path in written))
    if executables:
        say(
            "Nothing was run. Read these before you use it:\n"
            + "\n".join(f"  {kind}  {path}" for path, kind in executables.items())
        )


@click.command()
@click.argument("run_id", metavar="RUN")
@shared.name_option
@shared.with_remote()
def report(remote: Remote, run_id: str, name: str | None) -> None:
    """Send a run's numbers to the server. Its cases, inputs and answers stay here."""
    run = open_run(remote.local.store, run_id).recount()
    note(f"Reported {run.run_id} as {report_run(shared.resolver(remote), run, name)}@{run.version_id}")
