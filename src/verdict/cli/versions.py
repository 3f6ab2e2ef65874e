"""`version` and `fork`."""

from collections.abc import Sequence
from pathlib import Path

import click

from verdict.cli import options as shared
from verdict.cli.output import note, say, show, show_json
from verdict.core.errors import GateFailed
from verdict.core.text import count, one_line, short
from verdict.project import versions
from verdict.project.remote import Remote
from verdict.rubrics.canonical import plain
from verdict.runs.stored_versions import VersionEntry
from verdict.skills.bundle import Skill
from verdict.views.terminal import bold, change_lines, dim, table, tinted


@click.group()
def version() -> None:
    """Freeze, show and verify versions. A version's id is a digest of its content."""


@version.command()
@click.argument("path", type=shared.PATH)
@click.option("--note", "remark", help="Why it changed.")
@shared.json_option
def freeze(path: Path, remark: str | None, as_json: bool) -> None:
    """Store the version of a rubric file or a skill folder, and record it in verdict.lock."""
    resolver = shared.resolver()
    frozen = versions.freeze_file(resolver, resolver.file(path), remark)
    if as_json:
        show_json(frozen)
        return
    show(f"{bold(frozen.version_id)}  {one_line(frozen.path)}")
    if frozen.changes is None:
        note(f"Its parent, {frozen.parent_id}, is not on this machine, so the changes cannot be listed.")
    elif frozen.parent_id:
        show(
            [
                dim(f"{count(len(frozen.changes), 'change')} from {frozen.parent_id}"),
                *change_lines(frozen.changes),
            ]
        )


@version.command("show")
@click.argument("reference", type=shared.REFERENCE, metavar="REF")
@shared.json_option
def show_one(reference: str, as_json: bool) -> None:
    """A version's id, parent and content."""
    project = shared.project()
    found = shared.resolver().resolve(reference)
    entry = project.store.versions.find(found.version.id)
    parent_id, remark = (entry.parent_id, entry.note) if entry else (None, None)
    if as_json:
        show_json(
            {
                "version_id": found.version.id,
                "parent_id": parent_id,
                "note": remark,
                **(
                    {"files": list(found.skill.files)}
                    if isinstance(found.version, Skill)
                    else {"rubric": plain(found.rubric)}
                ),
            }
        )
        return
    facts = {"version": found.version.id, "parent": parent_id, "note": remark and one_line(remark)}
    say(
        "".join(f"# {name}: {fact}\n" for name, fact in facts.items() if fact)
        + versions.file_text(found, None).rstrip()
    )


@version.command("list")
@shared.json_option
def list_versions(as_json: bool) -> None:
    """Every version on this machine, newest first."""
    _show_entries(shared.project().store.versions.newest_first(), as_json)


@version.command()
@click.argument("reference", type=shared.REFERENCE, metavar="REF")
@shared.json_option
def log(reference: str, as_json: bool) -> None:
    """A version and its ancestors."""
    _show_entries(versions.ancestry(shared.resolver(), reference), as_json)


@version.command()
@click.argument("reference", type=shared.REFERENCE, metavar="REF")
@click.option(
    "-o", "--to", type=shared.PATH, help="Write this new file (.yaml or .json) instead of printing."
)
def export(reference: str, to: Path | None) -> None:
    """A file that freezes to the same version."""
    found = shared.resolver().resolve(reference)
    if to:
        versions.export(found, to)
    else:
        click.echo(versions.file_text(found, None), nl=False)


@version.command()
@click.argument("reference", metavar="NAME@VERSION")
@shared.yes_option
@shared.with_remote()
def delete(remote: Remote, reference: str, yes: bool) -> None:
    """Delete a version from the server. No environment may be running it."""
    name, _, version_id = reference.partition("@")
    if not version_id.startswith(("rv_", "sv_")):
        raise click.UsageError("Write NAME@rv_….")
    shared.confirm(f"Delete {reference} from the server?", yes, only_on_a_terminal=True)
    remote.project.delete_version(name, version_id)
    say(f"Deleted {reference}")


@version.command()
@click.argument("paths", metavar="[PATH]...", nargs=-1, type=shared.PATH)
@shared.json_option
def verify(paths: tuple[Path, ...], as_json: bool) -> None:
    """Fail if a locked file no longer freezes to its locked version."""
    checked = versions.verify(shared.resolver(), list(paths))
    faulty = [each for each in checked if each.problem]
    if as_json:
        show_json({"ok": not faulty, "files": checked})
    else:
        rows = [
            [one_line(each.path), tinted(one_line(each.problem or "ok"), "fail" if each.problem else "pass")]
            for each in checked
        ]
        show(table(rows, indent=""))
    if faulty:
        names = ", ".join(each.path for each in faulty)
        raise GateFailed(
            f"Not as locked: {names}", hint=f"If the edit is meant: verdict version freeze {faulty[0].path}"
        )


@click.command()
@click.argument("reference", type=shared.REFERENCE, metavar="REF")
@click.option("--to", required=True, type=shared.PATH, help="The new file.")
@click.option("--note", "remark", help="What the edit is for.")
@shared.env_option
@shared.json_option
@shared.with_remote()
def fork(
    remote: Remote, reference: str, env: str | None, to: Path, remark: str | None, as_json: bool
) -> None:
    """Copy a version to a new file, and record it there as the parent."""
    resolver = shared.resolver(remote, env)
    parent = resolver.resolve(reference)
    versions.fork(resolver, parent, to, remark)
    if as_json:
        show_json({"path": str(to), "parent_id": parent.version.id})
    else:
        say(f"Forked {parent.version.id} to {to}")
        say(f"Edit it, then: verdict diff {to} {'--challenge FILE' if to.is_dir() else '-d CASES'}")


def _show_entries(entries: Sequence[VersionEntry], as_json: bool) -> None:
    if as_json:
        show_json({"versions": [{"version_id": each.id} | each._asdict() for each in entries]})
    elif entries:
        rows = [
            [
                each.id,
                each.created_at[:10],
                one_line(each.name, 40),
                short(each.parent_id or ""),
                one_line(each.note or ""),
            ]
            for each in entries
        ]
        show(table(rows, ["version", "frozen", "name", "parent", "note"], indent=""))
    else:
        note("No versions yet. Make one with `verdict version freeze FILE`.")
