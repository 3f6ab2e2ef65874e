"""`agent`, also installed as `versalist`."""

import click
import msgspec

from verdict.cli import options as shared
from verdict.cli.output import show, show_json
from verdict.core.errors import GateFailed, Unavailable
from verdict.core.text import count, one_line, spell
from verdict.operations import agent_runs
from verdict.views.terminal import bold, more, table, tinted
from verdict.views.wording import worst_first

timeout_option = click.option(
    "--timeout",
    type=shared.NumberRange(0, min_open=True),
    default=600,
    show_default=True,
    help="Seconds, after which its whole process group is ended.",
)
CASES_SHOWN = 20


@click.group()
def agent() -> None:
    """Record any command's run, score it with a verifier, and compare two runs. Nothing leaves this machine."""


@agent.command()
@click.option("--command", required=True, help="A shell command. What it prints is the run's output.")
@click.option("--label", help="A name to find the run by, such as baseline.")
@timeout_option
@shared.json_option
def run(command: str, label: str | None, timeout: float, as_json: bool) -> None:
    """Run a command, and record its output, exit status, time and git state."""
    recorded = agent_runs.run_agent(shared.project().store.agent_runs, command, label, timeout)
    size = count(len(recorded.output.splitlines()), "line")
    shared.show_either(
        as_json,
        recorded,
        f"{bold(recorded.run_id)}  {one_line(label or command)}: exit {recorded.exit_code}, {size}, {recorded.seconds:.1f} s",
    )
    if recorded.error:
        raise Unavailable(f"The run failed: {recorded.error}")


@agent.command()
@click.option("--run", "reference", default="latest", show_default=True, help="A run's id or label.")
@click.option(
    "--command", required=True, help="The verifier. It gets the output on stdin and at $VERDICT_RUN_OUTPUT."
)
@timeout_option
@shared.json_option
def evaluate(reference: str, command: str, timeout: float, as_json: bool) -> None:
    """Score a run: by the `score` in the verifier's last line of JSON, else 1 for exit 0 and 0 for exit 1."""
    recorded, result = agent_runs.evaluate_run(shared.project().store.agent_runs, reference, command, timeout)
    lines = [
        f"{bold(recorded.run_id)}  score {spell(result.score)}",
        *table([one_line(name), spell(score)] for name, score in result.dimensions.items()),
    ]
    shared.show_either(as_json, {"run_id": recorded.run_id} | msgspec.to_builtins(result), lines)


@agent.command()
@click.option("--baseline", required=True, help="A run's id or label.")
@click.option("--candidate", required=True, help="A run's id or label.")
@click.option(
    "--min-delta", type=float, default=0, show_default=True, help="The least rise in score that passes."
)
@shared.json_option
def compare(baseline: str, candidate: str, min_delta: float, as_json: bool) -> None:
    """Compare two runs that had the same verifier. Exits 1 on `regressed` or `below_threshold`."""
    store = shared.project().store.agent_runs
    result = agent_runs.compare_agent_runs(store.get(baseline), store.get(candidate), min_delta)
    rows = [[one_line(name), f"{old:g} → {new:g}"] for name, (old, new) in result.dimensions.items()]
    for case in worst_first(result.cases)[:CASES_SHOWN]:
        row = case.rows["score"]
        rows.append(
            [
                one_line(case.id, 60),
                "" if row.base is None else f"{spell(row.base)} → {spell(row.head)}",
                tinted(case.class_, case.class_),
            ]
        )
    scores = "{:g} → {:g}".format(*result.scores)
    headline = f"{tinted(result.status, result.status, bold=True)}  {scores} ({result.delta:+g})"
    if as_json:
        show_json(result)
    else:
        show([headline, *table(rows), *more(len(result.cases) - CASES_SHOWN, "--json")])
    if result.status in ("regressed", "below_threshold"):
        raise GateFailed(f"The candidate is {result.status}")
