"""Rollouts as DBOS jobs: the same code inside `verdict serve` and in any number of workers."""

import logging
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import sqlalchemy as sa
from dbos import DBOS, DBOSClient, DBOSPortableJSONSerializer, EnqueueOptions
from filelock import FileLock

from verdict.core.ids import random_id, timestamp
from verdict.server.calls import Call, Site, number_setting
from verdict.server.governance.rounds import start_next_rounds
from verdict.server.sweeps.tables import rollouts, workers
from verdict.server.sweeps.worker import RolloutWorker

QUEUE = WORKFLOW = "rollout"
JOBS_VERSION = "1"
"""Constant: DBOS's default changes with the code, and would strand the jobs queued before an upgrade."""
POLL_SECONDS = 0.2
HEARTBEAT_SECONDS = 1
SILENCE_SECONDS = 5
FORGET_SECONDS = 300

_log = logging.getLogger("verdict")


@contextmanager
def running_jobs(site: Site, concurrency: int) -> Iterator[None]:
    """Lets `site` queue rollouts, and runs up to `concurrency` of them here."""
    database, serializer = site.database, DBOSPortableJSONSerializer()
    # On SQLite a restart finds its own unfinished jobs by this id. On PostgreSQL the other workers do.
    worker_id = "embedded" if database.is_sqlite else random_id("worker")
    worker, engine, stopped = RolloutWorker(database), database.jobs_engine(), threading.Event()
    round_may_have_ended = threading.Event()
    retention = number_setting("VERDICT_TRACE_DAYS", 30) * 24 * 3600
    DBOS(
        config={
            "name": "verdict",
            "system_database_url": database.url,
            "system_database_engine": engine,
            "application_version": JOBS_VERSION,
            "executor_id": worker_id,
            "serializer": serializer,
            "use_listen_notify": False,
            "enable_otlp": False,
            "log_level": "ERROR",
        }
    )

    @DBOS.workflow(name=WORKFLOW)
    def run(rollout_id: str, sweep: int) -> None:
        try:
            if worker.run(rollout_id, sweep):
                round_may_have_ended.set()
        finally:
            DBOS.wake_queue(QUEUE)

    def enqueue(call: Call, jobs: Sequence[tuple[str, int]]) -> None:
        for rollout_id, sweep in jobs:
            options: EnqueueOptions = {
                "workflow_name": WORKFLOW,
                "queue_name": QUEUE,
                "workflow_id": rollout_id,
                "app_version": JOBS_VERSION,
            }
            client.enqueue_in_transaction(call.db, options, rollout_id, sweep)
        if concurrency:
            call.after_commit.append(lambda: DBOS.wake_queue(QUEUE))

    DBOS.listen_queues([QUEUE] if concurrency else [])
    _beat(site, worker_id)
    with FileLock(site.data / "jobs.mutex"):
        DBOS.launch()
    if concurrency:
        DBOS.register_queue(QUEUE, worker_concurrency=concurrency, polling_interval_sec=POLL_SECONDS)
    client = DBOSClient(
        system_database_url=database.url, system_database_engine=engine, serializer=serializer
    )
    site.enqueue = enqueue
    threading.Thread(target=_keep_house, args=(site, worker_id, retention, stopped), daemon=True).start()
    threading.Thread(
        target=_keep_rounds_going, args=(site, round_may_have_ended, stopped), daemon=True
    ).start()
    try:
        yield
    finally:
        stopped.set()
        DBOS.destroy(workflow_completion_timeout_sec=10)


def _keep_rounds_going(site: Site, wake: threading.Event, stopped: threading.Event) -> None:
    """It also looks unasked, for a worker that died just as a round ended."""
    while not stopped.is_set():
        wake.clear()
        try:
            start_next_rounds(site)
        except Exception as error:  # The database may be restarting.
            _log.warning("The next rounds are put off: %s", getattr(error, "orig", error))
        wake.wait(HEARTBEAT_SECONDS)


def _keep_house(site: Site, worker_id: str, retention: int, stopped: threading.Event) -> None:
    next_purge = 0.0
    while True:
        try:
            if not site.database.is_sqlite:
                _beat(site, worker_id)
                _recover_the_silent(site)
            if time.time() > next_purge:
                _purge_traces(site, retention)
                next_purge = time.time() + min(3600, retention)
        except Exception as error:  # The database may be restarting, and this thread must outlive that.
            _log.warning("Housekeeping is put off: %s", getattr(error, "orig", error))
        if stopped.wait(HEARTBEAT_SECONDS):
            return


def _beat(site: Site, worker_id: str) -> None:
    with site.database.writing(None) as db:
        if not db.execute(workers.update().filter_by(id=worker_id).values(seen_at=time.time())).rowcount:
            db.execute(workers.insert().values(id=worker_id, seen_at=time.time()))


def _recover_the_silent(site: Site) -> None:
    """DBOS does not notice a dead worker. Taking a slow one for dead costs a repeated call, and nothing else."""
    with site.database.writing(None) as db:
        silent = list(
            db.scalars(sa.select(workers.c.id).where(workers.c.seen_at < time.time() - SILENCE_SECONDS))
        )
        if silent:
            DBOS.recover_workflows(silent)
            db.execute(workers.delete().where(workers.c.seen_at < time.time() - FORGET_SECONDS))


def _purge_traces(site: Site, retention: int) -> None:
    is_old = rollouts.c.trace.is_not(None), rollouts.c.completed_at < timestamp(time.time() - retention)
    with site.database.writing(None) as db:
        db.execute(rollouts.update().where(*is_old).values(trace=None))
