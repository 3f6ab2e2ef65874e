"""`tasks`, `score` and `watch`."""

import getpass
from itertools import islice

import click

from verdict.cli import options as shared
from verdict.cli.output import note, say, show, show_json
from verdict.core.text import one_line
from verdict.operations.tasks import answer_task, find_task, find_tasks
from verdict.views.terminal import bold, dim


@click.command()
@click.argument("run_id", metavar="[RUN]", required=False)
@click.option("--limit", type=click.IntRange(1), default=100, show_default=True, help="How many.")
@shared.private_option
@shared.json_option
def tasks(run_id: str | None, limit: int, shows_private: bool, as_json: bool) -> None:
    """List what waits for a person, in one run or in all."""
    waiting = list(islice(find_tasks(shared.project().store, run_id), limit + 1))
    listed = [
        {
            "task_id": task.id,
            "run_id": task.results.run.run_id,
            "case_id": task.judged.case.shown_id,
            "criterion": task.item.id,
            "question": task.instructions,
            "answers": task.item.measure.labels,
            "raters": task.raters,
            "text": task.results.text_at(task.judged.position, shows_private=shows_private),
        }
        for task in waiting[:limit]
    ]
    if as_json:
        show_json({"tasks": listed, "more": len(waiting) > limit})
        return
    for task, each in zip(waiting, listed, strict=False):
        who = f" · for {', '.join(task.raters)}" if task.raters else ""
        show(f"{bold(task.id)}  {one_line(task.instructions)}")
        show(f"  {dim(one_line(task.judged.case.shown_id))}  {one_line(str(each['text']), 1000)}")
        show(dim(f"  {one_line(' | '.join(task.item.measure.labels) + who, 400)}\n"))
    more = "There are more (--limit). " if len(waiting) > limit else ""
    note(
        f"{more}Answer with `verdict score TASK ANSWER`, or in `verdict watch`."
        if waiting
        else "Nothing waits for a person."
    )


@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("task_id", metavar="TASK")
@click.argument("answer")
@click.option("--rater", "--as", help="Who answers. By default your login name.")
@click.option("--note", "remark", help="Why.")
def score(task_id: str, answer: str, rater: str | None, remark: str | None) -> None:
    """Answer a task, or correct your answer. Runs and diffs then use it, marked as human."""
    task, rater = find_task(shared.project().store, task_id), rater or getpass.getuser()
    answer_task(task, answer, rater, remark)
    say(f"Recorded {rater}'s answer to `{task.item.id}` for the case {one_line(task.judged.case.shown_id)}")


@click.command()
@click.option(
    "--port", type=click.IntRange(0, 65535), default=4600, show_default=True, help="0 takes a free one."
)
def watch(port: int) -> None:
    """Browse runs and comparisons on this machine. The pages follow new runs."""
    from verdict.watch.app import serve

    serve(shared.project(), port, lambda url: say(f"Watching at {url}/compare"))
