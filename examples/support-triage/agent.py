"""A small agent that needs no model: it reads the rules in the skill, and applies them to the request on stdin."""

import json
import os
import re
import sys
from pathlib import Path


def applies(rule, request):
    phrases = re.findall(r'"([^"]+)"', rule)
    if phrases and not any(phrase in request for phrase in phrases):
        return False
    limit = re.search(r"more than (\d+) days", rule)
    waits = [int(n) * (7 if unit == "week" else 1) for n, unit in re.findall(r"(\d+) (day|week)", request)]
    return limit is None or max(waits, default=0) > int(limit[1])


def triage(skill, request):
    labels = {}
    for section in skill.split("\n## ")[1:]:
        rules = re.findall(r"^- (\w+): (.*)", section, re.MULTILINE)
        labels[section.split()[0].lower()] = next(
            (label for label, rule in rules if applies(rule, request.lower())), None
        )
    return labels


if __name__ == "__main__":
    file = Path(os.environ["VERDICT_SKILL_DIR"], "SKILL.md")
    print(json.dumps(triage(file.read_text() if file.exists() else "", sys.stdin.read())))
