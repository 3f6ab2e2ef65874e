from xml.etree import ElementTree

from inline_snapshot import snapshot
from markdown_it import MarkdownIt

from tests.support import CASES, DIFF, yes_no_case

HOSTILE = "`` @team <script>alert(1)</script> ![x](y) | \x1b[2J ]]> \n::error::no {{7*7}}"


def test_markdown(project):
    assert project.run(*DIFF, "--markdown").stdout == snapshot("""\
### ⚪ Rubric change: unclear

**2 fixed · 1 regressed** · 3 kept · 1 changed · 1 near the boundary, of 7 cases

`v1.yaml` (rv_0adcffe3) → `v2.yaml` (rv_8a829788)

| Criterion | Before | After | Change (95% interval) | Reading |
| --- | --- | --- | --- | --- |
| `urgent` | 3/6 | 4/6 | +16.7 pts (-39.8 to +63.0) | unclear, p = 1 |

- `urgent`: `yes: precision 3/4 → 3/3, recall 3/5 → 3/5`

Mean total: 57.14 over 7 cases → 57.14 over 7 cases

<details><summary>What changed (1)</summary>

- `criteria.urgent.name` (wording): `Is it urgent?` → `Is it urgent, however polite?`

</details>

#### Regressed (1)

- `broken` `broken [[urgent:0.9]] [[urgent@\u200bpolite:0.3]]`
  - `urgent`: `yes (P 0.90)` → `no (P 0.30)`, expected `yes`

#### Changed (1)

- `unlabelled` `unlabelled [[urgent:0.1]] [[urgent@\u200bpolite:0.9]]`
  - `urgent`: `no (P 0.10)` → `yes (P 0.90)`

#### Fixed (2)

- `fixed-1` `fixed-1 [[urgent:0.2]] [[urgent@\u200bpolite:0.9]]`
  - `urgent`: `no (P 0.20)` → `yes (P 0.90)`, expected `yes`
- `fixed-2` `fixed-2 [[urgent:0.8]] [[urgent@\u200bpolite:0.1]]`
  - `urgent`: `yes (P 0.80)` → `no (P 0.10)`, expected `no`

<sub>14 judge calls · 710 tokens in, 0 out · under $0.0001 · `judge-1.0`</sub>

""")


def test_text_stays_text_and_private_text_stays_out(project):
    secret = yes_no_case("p", 0.9, 0.1, "yes", visibility="private")
    secret["input"] += " card 4242"
    project.write(
        "cases.jsonl", [*CASES, yes_no_case(HOSTILE, 0.9, 0.1, "yes"), secret, {"input": "[[status:500]]"}]
    )
    markdown = project.run(*DIFF, "--markdown", "--junit", "out/junit.xml", "--html", "diff.html").stdout
    junit, html = ((project / name).read_text() for name in ("out/junit.xml", "diff.html"))
    rendered = MarkdownIt().render(markdown)
    assert not any(markup in rendered for markup in ("<script", "<img", "@team", "\x1b"))
    assert "<script" not in html
    assert "{{7*7}}" in html
    assert not any("4242" in each for each in (markdown, junit, html))
    root = ElementTree.fromstring(junit)
    assert root.attrib == {"name": "verdict", "tests": "10", "failures": "3", "errors": "1", "skipped": "0"}
    assert "<script>alert(1)</script>" in root.findall(".//failure")[1].text
