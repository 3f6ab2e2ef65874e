import pytest
from playwright.sync_api import expect

from tests.support import CASES, DIFF, RUN, SKILL_DIFF, fetch, overflows, watching, yes_no_case


@pytest.fixture
def url(project):
    with watching(project) as address:
        yield address


def test_a_reviewer_sees_the_reading_and_the_regressions_first(project, url, page):
    page.goto(f"{url}/compare")
    expect(page.locator("h1")).to_have_text("No runs yet")
    hostile = yes_no_case("<script>alert(1)</script>" + "x" * 300, 0.1, 0.9, "yes")
    project.write(
        "cases.jsonl", [*CASES, hostile, *(yes_no_case(f"more-{i}", 0.1, 0.9, "yes") for i in range(30))]
    )
    project.run(*DIFF)
    expect(page.locator("h1")).to_have_text("better", timeout=20_000)
    first = page.locator("article").first
    expect(first).to_contain_text("broken")
    expect(first.locator(".bars")).to_contain_text(["0.90", "0.30"])
    expect(page.locator("mark").last).to_contain_text("polite")
    page.get_by_role("link", name="Fixed 33").click()
    expect(page.locator("article")).to_have_count(25)
    page.get_by_role("link", name="Next").click()
    expect(page.locator("article")).to_have_count(8)
    page.get_by_role("searchbox").fill("<SCRIPT>")
    page.keyboard.press("Enter")
    expect(page.locator("article")).to_contain_text(["<script>alert(1)</script>"])
    page.set_viewport_size({"width": 375, "height": 800})
    assert not overflows(page)
    page.get_by_role("link", name="Runs").click()
    expect(page.locator(".chart circle")).to_have_count(2)
    assert not overflows(page)


def test_a_person_answers_and_corrects_labels(project, url, page):
    project.write(
        "v2.yaml",
        (project / "v2.yaml").read_text()
        + "defaultJudge: {type: decision, minConfidence: 0.2, onLowConfidence: human}",
    )
    project.run(*DIFF)
    page.goto(f"{url}/compare")
    waiting = page.locator("article.asked_human")
    waiting.get_by_label("Answer", exact=True).select_option("yes")
    waiting.get_by_role("button", name="Answer").click()
    expect(waiting).to_have_count(0)
    expect(page.locator("article", has_text="shaky")).to_contain_text("human")
    broken = page.locator("article.regressed")
    broken.get_by_text("Correct the label").click()
    broken.get_by_role("combobox").select_option("no")
    broken.get_by_role("button", name="Save label").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the case file").click()
    download.value.save_as(project / "labels.jsonl")
    diff = project.json(*DIFF, "--labels", "labels.jsonl")
    assert (diff["counts"]["regressed"], diff["counts"]["fixed"], diff["judge_calls"]) == (0, 3, 0)


def test_the_html_file_needs_nothing_else(project, page):
    project.run(*DIFF, "--html", "diff.html")
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    page.goto((project / "diff.html").as_uri())
    expect(page.locator("h2").first).to_have_text("Regressed (1)")
    assert len(requested) == 1


def test_only_its_own_pages_are_answered(project, url):
    run_id = project.json(*RUN)["run_id"]
    label = f"{url}/label?head={run_id}"
    assert fetch(url, Host="rebound.example")[0] == 403
    assert fetch(label, b"position=0&criterion=urgent&value=no", Origin="http://other.example")[0] == 403
    assert [
        fetch(label, form)[0] for form in (b"position=99", b"position=0&criterion=urgent&value=perhaps")
    ] == [404, 400]
    assert [fetch(f"{url}/compare?{query}")[0] for query in ("head=nope", "page=-1&class=%00", "")] == [
        404,
        200,
        200,
    ]
    assert "default-src 'none'" in fetch(url)[2]["Content-Security-Policy"]
    assert "--port" in project.run("watch", "--port", url.rpartition(":")[2], code=3).stderr


def test_a_skills_outputs_stand_side_by_side(triage, page):
    triage.run(*SKILL_DIFF)
    with watching(triage) as address:
        page.goto(f"{address}/compare")
        expect(page.locator("h1")).to_have_text("promote")
        expect(page.locator("article").first.locator("pre")).to_contain_text(["medium", "high"])


def test_the_trade_off_is_plotted(project, url, page):
    project.write("cases.jsonl", [yes_no_case(f"c{i}", i / 100, label=i >= 80) for i in range(100)])
    project.run(*RUN)
    page.goto(f"{url}/tune")
    expect(page.locator("h2")).to_contain_text("0.5 → 0.8")
    expect(page.locator(".chart polyline")).to_have_count(3)
