import re
from datetime import date

import pytest
from playwright.sync_api import expect

from harness.site import Site
from tests.browser.journey import Pointer
from tests.live import PHONE


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    # The database that it is told of does not exist: the demo must not even look.
    with Site(tmp_path_factory.mktemp("demo"), database_url="postgres:///real", MKQ_DEMO="1") as running:
        yield running


def arrive(browser, url):
    page = browser.new_page(viewport=PHONE)
    page.goto(url)
    return Pointer(page)


@pytest.mark.slow
def test_a_newcomer_gets_from_sign_up_to_a_chat_without_leaving_the_browser(demo, browser):
    visitor = arrive(browser, demo.url)
    visitor.sign_up("visitor@example.com")
    code = visitor.page.locator("#demo-mail h2")
    expect(code).to_contain_text("-")
    visitor.confirm(code.inner_text())
    visitor.agree()
    visitor.describe("Visitor", date(2000, 2, 29), "Non-binary", "Women")
    visitor.get_drawn()
    visitor.rate_ten()
    visitor.press("Skip the wait")
    visitor.press("Turn over the first card")
    visitor.sees("Would you like to meet?")
    if not visitor.page.get_by_text("Demo member").count():  # it is Ash, for whom nobody answers
        visitor.press("Decide later, and see the next card")
    visitor.press("Yes")
    expect(visitor.page.get_by_text("Demo member")).to_be_visible()
    visitor.press("Open the chat")
    visitor.say("Hello?")
    visitor.reads("generated demo member")
    assert [path.name for path in demo.data_dir.iterdir()] == ["demo"]


def test_the_two_ready_logins_can_chat_with_each_other(demo, browser):
    ash, bay = arrive(browser, f"{demo.url}/demo/"), arrive(browser, f"{demo.url}/demo/")
    for person, name in [(ash, "Demo Ash"), (bay, "Demo Bay")]:
        person.page.get_by_role("button", name=name).click()
        person.press("Chats")
        person.page.get_by_role("link", name="Say hello").click()
    ash.say("Is this thing on?")
    bay.reads("Is this thing on?")
    assert "ash@demo.example" in demo.logs()


def test_the_dashboard_opens_with_past_rounds(demo, browser):
    admin = arrive(browser, f"{demo.url}/demo/")
    admin.page.get_by_role("button", name="admin@demo.example").click()
    admin.page.wait_for_url("**/admin/")
    admin.page.goto(f"{demo.url}/admin/matching/round/dashboard/")
    # Another test may have run a fourth.
    admin.sees(re.compile("The latest [34] rounds"))
