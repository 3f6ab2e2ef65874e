"""A service that routes messages with whatever rubric `prod` runs. It reads them from stdin."""

import sys

import verdict

# A second suits a demonstration. The default is a minute.
prod = verdict.environment(project="support-bot", environment="prod", refresh_seconds=1)

for message in sys.stdin:
    current = prod.rubric("support")
    result = verdict.evaluate(current.rubric, message.strip())
    print(current.version_id, current.source, result.criteria["team"].value, flush=True)
