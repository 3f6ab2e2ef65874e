"""Run a command, then print its seconds and its peak memory in kilobytes on stderr."""

import os
import sys
import time

started = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ), 0)
print(
    time.perf_counter() - started,
    usage.ru_maxrss / (1024 if sys.platform == "darwin" else 1),
    file=sys.stderr,
)
sys.exit(os.waitstatus_to_exitcode(status))
