"""`init`, `demo` and `rubric`."""

import os
import shutil
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import msgspec
from click.shell_completion import shell_complete

import verdict
from verdict.cli import options as shared
from verdict.cli.diff import diff
from verdict.cli.output import note, say, show_json
from verdict.core.errors import InputError, InvalidFile, Problem
from verdict.core.files import require_absent, write_text
from verdict.project.references import from_file
from verdict.project.versions import file_text
from verdict.rubrics.schema import Rubric

PACKAGED = Path(verdict.__file__).with_name("examples")
EXAMPLE = PACKAGED / "support"
BASE, HEAD, CASES = "rubrics/support.yaml", "rubrics/support-v2.yaml", "cases.jsonl"


@click.command()
@click.argument("folder", metavar="[DIR]", default=".", type=shared.PATH)
def init(folder: Path) -> None:
    """Write a working project: two versions of a support rubric, and labelled cases."""
    names = [path.relative_to(EXAMPLE) for path in sorted(EXAMPLE.rglob("*")) if path.is_file()]
    require_absent(*(folder / name for name in names))
    shutil.copytree(EXAMPLE, folder, copy_function=shutil.copyfile, dirs_exist_ok=True)
    for name in names:
        say(f"Wrote {folder / name}")
    move = "" if folder == Path() else f"cd {folder} && "
    say(f"\nNext: {move}verdict diff --base {BASE} --head {HEAD} -d {CASES}")


@click.command()
@click.option("--all", "everything", is_flag=True, help="Show every change and every case that moved.")
@shared.json_option
@click.pass_context
def demo(context: click.Context, everything: bool, as_json: bool) -> None:
    """Compare the example's two rubrics with the local judge. The first use downloads its model (90 MB)."""
    folder = Path(context.with_resource(TemporaryDirectory(prefix="verdict-demo-")))
    shutil.copytree(EXAMPLE, folder, dirs_exist_ok=True)
    os.environ.pop("VERDICT_DATA_DIR", None)
    context.with_resource(chdir(folder))
    flags = ["--base", BASE, "--head", HEAD, "-d", CASES] + ["--all"] * everything + ["--json"] * as_json
    with diff.make_context("diff", flags) as inner:
        diff.invoke(inner)
    note("\nThe example's cases are model-labelled. To edit it yourself: verdict init my-project")


@click.group()
def rubric() -> None:
    """Start a rubric, validate one, or print the schema."""


@rubric.command("init")
@click.argument("path", default="rubric.yaml", type=shared.PATH)
def init_rubric(path: Path) -> None:
    """Write a starter rubric with each kind of question."""
    require_absent(path)
    write_text(path, file_text(from_file(PACKAGED / "starter.yaml"), path))
    say(f'Wrote {path}\nTry it: verdict eval -r {path} -i "text:My parcel has not come"')


@rubric.command()
@click.argument("paths", metavar="FILE...", nargs=-1, required=True, type=shared.PATH)
@shared.json_option
def validate(paths: tuple[Path, ...], as_json: bool) -> None:
    """Report every fault, with its line."""
    valid: dict[str, str] = {}
    faults: list[InvalidFile] = []
    for path in paths:
        try:
            valid[str(path)] = from_file(path).version.id
        except InvalidFile as error:
            faults.append(error)
    problems: list[Problem] = [problem for error in faults for problem in error.problems]
    if as_json:
        show_json({"valid": not faults, "versions": valid, "problems": [each._asdict() for each in problems]})
    else:
        for name, version_id in valid.items():
            say(f"{name} is valid ({version_id})")
    if faults:
        raise InputError("\n".join(map(str, problems)), hint=faults[0].hint)


@rubric.command()
def schema() -> None:
    """Print the JSON Schema of a rubric file, for editors."""
    show_json({"$schema": "https://json-schema.org/draft/2020-12/schema"} | msgspec.json.schema(Rubric))


@click.command()
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.pass_context
def completion(context: click.Context, shell: str) -> None:
    """Print a script that completes commands, flags and paths.

    \b
      eval "$(verdict completion bash)"     in ~/.bashrc; likewise for zsh
      verdict completion fish | source      in config.fish
    """
    shell_complete(context.find_root().command, {}, "verdict", "_VERDICT_COMPLETE", f"{shell}_source")
