"""The floor for a sweep: the seconds that DBOS takes to queue and run 1,000 empty jobs, set up as ours are."""

import sys
import threading
import time

from dbos import DBOS, DBOSClient, DBOSPortableJSONSerializer

from verdict.server.database import Database

database, serializer = Database(sys.argv[1]), DBOSPortableJSONSerializer()
connection = {
    "system_database_url": database.url,
    "system_database_engine": database.jobs_engine(),
    "serializer": serializer,
}
DBOS(
    config={
        "name": "bare",
        "application_version": "1",
        "use_listen_notify": False,
        "log_level": "ERROR",
        **connection,
    }
)
done = threading.Semaphore(0)


@DBOS.workflow(name="empty")
def empty(number):
    done.release()
    DBOS.wake_queue("jobs")


DBOS.launch()
DBOS.register_queue("jobs", worker_concurrency=32, polling_interval_sec=0.2)
client = DBOSClient(**connection)
time.sleep(1.5)
started = time.perf_counter()
with database.writing(None) as db:
    for number in range(1000):
        client.enqueue_in_transaction(
            db, {"workflow_name": "empty", "queue_name": "jobs", "app_version": "1"}, number
        )
DBOS.wake_queue("jobs")
for _ in range(1000):
    done.acquire()
print(time.perf_counter() - started)
DBOS.destroy(workflow_completion_timeout_sec=10)
