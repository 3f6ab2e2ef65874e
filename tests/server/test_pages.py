import re
import uuid

from playwright.sync_api import expect

from tests.servers import sign_in
from tests.support import DIFF, RUN, fetch, overflows

MARKUP = "<img src=x onerror=alert(1)>"


def test_promote_and_roll_back_in_the_browser(team, api, page):
    team.run("push", "v1.yaml", "--name", "intent")
    team.run("promote", "v1.yaml", "--env", "prod", "--yes", "--note", MARKUP)
    team.run(*DIFF, "--report", "--name", "intent")
    first = api("GET /projects/bot/environments/prod")["pointers"]
    sign_in(page, api)
    page.get_by_role("link", name="bot").click()
    expect(page.locator("main")).to_contain_text(MARKUP)
    page.get_by_role("link", name="intent", exact=True).click()
    page.locator("tbody a").first.click()
    expect(page.locator("main")).to_contain_text("2 fixed and 1 regressed")
    page.get_by_role("link", name="Promote to prod").click()
    expect(page.locator("mark").last).to_contain_text("polite")
    page.set_viewport_size({"width": 375, "height": 800})
    assert not overflows(page)
    page.get_by_label("Note").fill("From the page")
    page.keyboard.press("Enter")
    expect(page.locator("main")).to_contain_text("From the page")
    assert not overflows(page)
    page.get_by_role("link", name="Roll back intent in prod").click()
    page.get_by_role("button", name="Roll back").click()
    page.get_by_role("link", name="All history").click()
    expect(page.locator("tbody tr")).to_have_count(3)
    assert api("GET /projects/bot/environments/prod")["pointers"] == first

    cookie = f"verdict_session={page.context.cookies()[0]['value']}"
    assert fetch(f"{api.url}/projects/bot/move", b"environment=prod&name=intent", Cookie=cookie)[0] == 403
    page.get_by_role("button", name="Sign out").click()
    assert "Sign in with a key" in fetch(f"{api.url}/projects/bot", Cookie=cookie)[1]


def test_a_page_has_only_its_keys_scopes_and_workspace(api, server, server_github, page):
    version = api.push(1)
    sign_in(page, api.with_scopes("read:rubrics"))
    assert page.goto(f"{api.url}/projects/bot/move?environment=prod&name=intent&to={version}").status == 403
    page.context.clear_cookies()
    server_github.user, server_github.polls = {"id": uuid.uuid4().int % 10**9, "login": "visitor"}, []
    page.goto(api.url)
    page.get_by_role("button", name="Sign in with GitHub").click()
    page.get_by_role("button", name="I have entered it").click()
    expect(page.locator("main")).to_contain_text("No projects yet")
    assert page.goto(f"{api.url}/projects/bot").status == 404


def test_the_hub_needs_no_account_and_no_script(team, api, browser):
    slug = f"card-{uuid.uuid4().hex[:8]}"
    team.write("cases.jsonl", [{"id": "c", "input": f"{MARKUP} [[urgent:1]]", "expected": {"urgent": True}}])
    run_id = team.json(*RUN)["run_id"]
    team.run(
        "publish",
        "v1.yaml",
        "--slug",
        slug,
        "--license",
        "MIT",
        "--cases",
        "cases.jsonl",
        "--case",
        "c",
        "--run",
        run_id,
        "--yes",
    )
    with browser.new_context(java_script_enabled=False, viewport={"width": 375, "height": 800}) as context:
        page = context.new_page()
        page.goto(f"{api.url}/hub")
        page.get_by_role("searchbox").fill(slug.upper())
        page.keyboard.press("Enter")
        page.wait_for_url("**?q=*")
        page.get_by_role("link", name="Urgency").click()
        for words in (
            "Is it urgent?",
            MARKUP,
            "1/1 (100.0%)",
            "all of its cases are public",
            "verdict pull hub:",
            "verdict fork hub:",
        ):
            expect(page.locator("main")).to_contain_text(words)


def test_from_a_failed_run_to_a_release_in_the_browser(hosted, api, team, page, tmp_path):
    def click(name, role="link"):
        page.get_by_role(role, name=name, exact=True).first.click()

    sign_in(page, api)
    click("Challenges")
    click("triage")
    click("Start a run", "button")
    expect(page.locator("main")).to_contain_text("6 completed", timeout=20_000)
    expect(page.locator("tr", has_text="case-0")).to_contain_text("wrong answer")
    click("case-0")
    page.get_by_text("Review failure as an evaluation case").click()
    page.get_by_label("Review note").fill(MARKUP)
    click("Save reviewed case", "button")
    expect(page.get_by_role("status")).to_contain_text("Reviewed finding and evaluation case saved")
    for value, button, words in (
        ("low", "Correct", "low"),
        ("", "Withdraw", "Withdrawn"),
        ("", "Correct", "overrides no expected"),
    ):
        page.get_by_text("Correct or withdraw it").click()
        page.get_by_label("Expected priority").fill(value)
        page.get_by_label("Why").fill(MARKUP)
        click(button, "button")
        expect(page.locator("section").first).to_contain_text(words)
    page.get_by_label("SKILL.md").fill(hosted.fix)
    page.get_by_label("Rationale").fill("Overdue is high")
    click("Register and run the comparison", "button")
    click("Request the decision", "button")
    expect(page.locator("h1")).to_have_text("promote")
    expect(page.locator("article").first.locator("pre")).to_contain_text(["medium", "High"])
    expect(page.get_by_role("link", name="case-0")).to_have_attribute("href", re.compile("/findings/"))
    page.set_viewport_size({"width": 375, "height": 800})
    assert not overflows(page)
    click("Release", "button")
    click("Roll back", "button")
    expect(page.locator("tbody tr")).to_contain_text(["rollback", "promote"])
    with page.expect_download() as download:
        click("Signed lineage")
    assert (
        team.run("release", "verify", download.value.path(), "--key", hosted.public_key).stdout.count(
            "Verified"
        )
        == 3
    )
    click("Runs")
    click("Open side by side", "button")
    expect(page.locator("article.fixed")).to_have_count(1)
    click("Learn")
    expect(page.get_by_role("link", name="Download the signed certificate")).to_have_count(1)
