import re

import pytest
from inline_snapshot import snapshot

from tests.support import ROOT, SKILL_DIFF, masked


@pytest.mark.slow
def test_the_control_plane_example(folder):
    printed = folder.run(program=str(ROOT / "examples/control-plane/run.sh")).stdout
    assert re.findall(r"earbud to: (\w+)", printed) == ["delivery", "returns", "delivery"]


@pytest.mark.installed
@pytest.mark.slow
def test_the_triage_fix_is_promoted_and_its_reverse_rejected(triage):
    assert masked(triage.run(*SKILL_DIFF, "--fail-on", "reject,manual_review").stdout) == snapshot("""\
Skill change: promote
skills/triage (sv_c6e342db) → skills/triage-v2 (sv_57a09ee7)
12 cases from cases.jsonl · no model

  The mean score rose from 0.88 to 1.00, the same way in all 6 runs of each case that moved.

  mean score      0.875 → 1.000 over 12 of 12 cases, 95% interval -0.019 to +0.269
  cases           3 better, 0 worse; one-sided p = 0.12
  rollouts        27 → 27; the agent is steady
  category        1.000 → 1.000
  priority        0.750 → 1.000
  lowest score    0.500 → 1.000
  cost a case     not known; judges, in all: $0.0000
  median latency  … s → … s

  3 fixed · 0 regressed · 9 kept

What changed (1)
  SKILL.md:24 (wording)  (none) → - high: the request mentions "refund" and a wait of more than 7 days.

Fixed (3)
  case-1  Subject: Refund not received I requested a refund 10 days ago and nothing has reached my card.
    [6 of 6 runs: 0.50, failed] {"category": "billing", │ [6 of 6 runs: 1.00] {"category": "billing",
    "priority": "medium"}                               │ "priority": "high"}
    priority: wrong → right  (expected high)
    overall: fail → pass
  case-2  Subject: Still waiting You promised my refund 3 weeks ago. Where is it?
    [6 of 6 runs: 0.50, failed] {"category": "billing", │ [6 of 6 runs: 1.00] {"category": "billing",
    "priority": "medium"}                               │ "priority": "high"}
    priority: wrong → right  (expected high)
    overall: fail → pass
  … and 1 more (--all)

0 model calls · run_… → run_…
""")
    reverse = (
        "diff",
        "--base",
        "skills/triage-v2",
        "--head",
        "skills/triage",
        "--challenge",
        "challenge.yaml",
    )
    decision = triage.json(*reverse, "--fail-on", "reject", code=1)["decision"]
    assert (decision["decision"], decision["reasons"]) == snapshot(
        (
            "reject",
            [
                "overall_score_regressed",
                "dimension_score_regressed",
                "worst_case_score_regressed",
                "candidate_added_failed_cases",
                "score_improvement_below_threshold",
                "improvement_not_significant",
            ],
        )
    )
    assert (
        triage.json("diff", "skills/triage", "--base", "none", "--challenge", "challenge.yaml")["counts"][
            "fixed"
        ]
        == 12
    )
