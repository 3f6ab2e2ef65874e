"""A reading says what people care about: rare labels, distance, a metric of their own, and held-out cases."""

import pytest

from tests.support import DIFF, RUBRIC, yes_no_case

WORSE = (*DIFF, "--fail-on", "worse")


def cases(*groups):
    """Each group is a count, the two answers, the label and any more keys."""
    return [
        yes_no_case(f"c{at}-{i}", before, after, label, **(more[0] if more else {}))
        for at, (count, before, after, label, *more) in enumerate(groups)
        for i in range(count)
    ]


def set_metric(project, metric):
    for name, question in (("v1.yaml", "urgent?"), ("v2.yaml", "polite?")):
        project.write(name, RUBRIC.replace("urgent?", question) + f"    metric: {metric}\n")


def test_missing_every_rare_case_is_worse_though_agreement_rose(project):
    project.write("cases.jsonl", cases((10, 0.9, 0.1, "yes"), (40, 0.9, 0.1, "no"), (250, 0.1, 0.1, "no")))
    shown = project.run(*WORSE, code=1).stdout
    assert all(
        words in shown
        for words in ("260/300 → 290/300", "the recall of yes fell: 10/10 → 0/10", "precision 10/50 → 0/0")
    )


def test_too_few_to_be_sure_is_at_least_not_better(project):
    project.write("cases.jsonl", cases((6, 0.9, 0.1, "yes"), (40, 0.9, 0.1, "no"), (250, 0.1, 0.1, "no")))
    assert project.json(*WORSE)["reading"] == "unclear"


@pytest.mark.parametrize(("lost", "kept", "cleared"), [(12, 88, 60), (12, 28, 200)])
def test_a_small_fall_or_a_fair_trade_is_named_and_still_better(project, lost, kept, cleared):
    groups = (lost, 0.9, 0.1, "yes"), (kept, 0.9, 0.9, "yes"), (cleared, 0.9, 0.1, "no"), (50, 0.1, 0.1, "no")
    project.write("cases.jsonl", cases(*groups))
    urgent = project.json(*WORSE)["criteria"]["urgent"]
    assert (urgent["reading"], [each["label"] for each in urgent["fallen_labels"]]) == ("better", ["yes"])


@pytest.mark.parametrize(
    ("scale", "label"),
    [("{type: numeric, min: 1, max: 5}", 5), ("{type: ordinal, labels: [a, b, c, d, e]}", "e")],
)
def test_moving_further_from_the_label_regresses(project, scale, label):
    for name, question in (("v1.yaml", "Good?"), ("v2.yaml", "Good and polite?")):
        project.write(name, f"criteria: [{{id: q, name: '{question}', scale: {scale}}}]")
    project.write(
        "cases.jsonl",
        [{"input": f"{i} [[q:3=1]] [[q@polite:0=1]]", "expected": {"q": label}} for i in range(8)],
    )
    diff = project.json(*WORSE, code=1)
    assert (diff["counts"]["regressed"], diff["criteria"]["q"]["figures"]) == (8, [1, 4])
    assert "mean error 1 → 4" in project.run(*DIFF).stdout
    assert (
        project.json("diff", "--base", "v2.yaml", "--head", "v1.yaml", "-d", "cases.jsonl")["reading"]
        == "better"
    )

    check = ("check", "-r", "v1.yaml", "-d", "cases.jsonl", "--max-error")
    assert project.json(*check, 1)["criteria"]["q"]["mean_error"] == 1
    assert "off by 1 on average" in project.run(*check, 0.5, code=1).stderr


@pytest.mark.parametrize(
    ("metric", "reading"),
    [
        ("agreement", "worse"),
        ("balanced", "better"),
        ("recall", "better"),
        ("{recall: no}", "worse"),
        ("precision", "worse"),
        ("f1", "unclear"),
    ],
)
def test_the_metric_decides(project, metric, reading):
    set_metric(project, metric)
    project.write(
        "cases.jsonl",
        cases((12, 0.1, 0.9, "yes"), (18, 0.9, 0.9, "yes"), (32, 0.1, 0.9, "no"), (400, 0.1, 0.1, "no")),
    )
    assert project.json(*DIFF)["reading"] == reading


def test_yes_to_everything_does_not_win_on_recall(project):
    set_metric(project, "recall")
    project.write("cases.jsonl", cases((10, 0.1, 0.9, "yes"), (40, 0.9, 0.9, "yes"), (50, 0.1, 0.9, "no")))
    assert "balanced accuracy fell" in project.run(*DIFF).stdout
    assert project.json(*DIFF)["reading"] == "unclear"
    check = ("check", "-r", "v1.yaml", "-d", "cases.jsonl", "--min-agreement")
    project.run(*check, 0.8)
    assert "recall of yes of 80.0%" in project.run(*check, 0.85, code=1).stderr


@pytest.mark.parametrize(
    ("criterion", "message"),
    [
        ("choices: {a: ~, b: ~}, metric: recall", "metric: { recall: LABEL }"),
        ("choices: {spam: ~, ham: ~}, metric: {recall: spma}", "Did you mean `spam`?"),
        ("scale: {type: binary}, metric: error", "numeric or ordinal"),
        ("metric: accuracy", "Use one of: agreement"),
        ("metric: {balanced: 1}", "takes no label"),
    ],
)
def test_a_metric_that_does_not_fit_is_refused(folder, criterion, message):
    folder.write("r.yaml", f"criteria: [{{id: q, {criterion}}}]")
    assert message in folder.run("rubric", "validate", "r.yaml", code=2).stderr


@pytest.mark.parametrize(
    ("fixed", "regressed", "reading"), [(2, 1, "unclear"), (9, 0, "better"), (0, 9, "worse")]
)
def test_a_gain_must_hold_on_the_evaluation_split(project, fixed, regressed, reading):
    tuned, held_out = {"split": "development"}, {"split": "evaluation"}
    groups = (
        (40, 0.1, 0.9, "yes", tuned),
        (fixed, 0.1, 0.9, "yes", held_out),
        (regressed, 0.9, 0.1, "yes", held_out),
    )
    project.write("cases.jsonl", cases(*groups, (60, 0.9, 0.9, "yes", held_out)))
    diff = project.json(*DIFF)
    assert (diff["reading"], diff["criteria"]["urgent"]["splits"]["evaluation"]["reading"]) == (
        reading,
        reading,
    )
    assert "development: 0/40 → 40/40" in project.run(*DIFF, "--markdown").stdout


def test_check_by_tag(project):
    project.write(
        "cases.jsonl",
        cases((3, 0.9, 0.9, "yes", {"tags": ["de", "long"]}), (1, 0.1, 0.1, "yes", {"tags": ["de"]})),
    )
    urgent = project.json("check", "-r", "v1.yaml", "-d", "cases.jsonl", "--by", "tag")["criteria"]["urgent"]
    assert {tag: (each["agreed"], each["of"]) for tag, each in urgent["tags"].items()} == {
        "de": (3, 4),
        "long": (3, 3),
    }
    assert urgent["labels"]["yes"]["recall"] == {"agreed": 3, "of": 4, "interval": [0.300642, 0.954413]}
