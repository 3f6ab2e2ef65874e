"""`action`, which actions/diff runs."""

from dataclasses import replace

import click

from verdict.cli.diff import diff, request_of
from verdict.cli.output import TerminalObserver, complain, show
from verdict.core.errors import GateFailed, InputError
from verdict.pull_request.job import ActionInputs, read_inputs
from verdict.pull_request.review import ReviewRequest, review_pull_request


@click.command()
@click.pass_context
def action(context: click.Context) -> None:
    """Review the rubrics that a pull request changes. Run by actions/diff."""
    code = 0
    for reviewed in review_pull_request(_request(read_inputs()), TerminalObserver()):
        if reviewed.lines:
            show(reviewed.lines)
        if failure := reviewed.failure:
            complain(
                f"{reviewed.path}: {failure.message}", failure.hint, is_gate=isinstance(failure, GateFailed)
            )
            code = max(code, failure.exit_code)
    context.exit(code)


def _request(inputs: ActionInputs) -> ReviewRequest:
    """`args` holds flags of `diff`. An input of the action's own wins over its flag."""
    try:
        arguments = ["--head", ".", *inputs.source_flags, *inputs.other_flags, "--fail-on", inputs.fail_on]
        flags = diff.make_context("diff", arguments).params
        server = {"hub": inputs.server, "project": inputs.project, "key": inputs.server_key}
        asked = request_of(flags | {name: value for name, value in server.items() if value})
    except InputError as fault:
        return ReviewRequest(inputs, fault)
    switches = {**inputs.switches, "report": "true"} if flags["report"] else inputs.switches
    return ReviewRequest(replace(inputs, switches=switches, name=inputs.name or flags["name"] or ""), asked)
