from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from harness.servers import wait_until
from tests.factories import make_community, make_member


def test_a_member_rates_by_tap_and_key_through_a_lost_connection_and_sees_their_type(visit):
    member = make_member(make_community())
    page = visit(member, "/rate/")
    tally, contour = page.locator("#tally"), page.locator("#stage path").first

    def values():
        return list(member.ratings.order_by("pk").values_list("value", flat=True))

    def press(key, then):
        expect(page.locator("#stage")).to_have_attribute("aria-busy", "false")
        page.keyboard.press(key)
        expect(tally).to_have_text(then)

    def check_accessibility():
        results = Axe().run(page)
        assert results.violations_count == 0, results.generate_report()

    expect(page.locator("#rating")).to_be_focused()
    expect(page.locator("#meter")).to_be_in_viewport()
    check_accessibility()
    page.get_by_role("button", name="6").evaluate("button => { button.click(); button.click(); }")
    expect(page.locator("#stage")).to_have_attribute("aria-busy", "false")
    expect(tally).to_have_text("1 of 10")
    press("2", then="2 of 10")
    press("u", then="1 of 10")
    skipped = contour.get_attribute("d")
    press("s", then="1 of 10")
    expect(contour).not_to_have_attribute("d", skipped)
    wait_until(lambda: values() == [6], what="the undo")

    page.context.set_offline(True)
    press("3", then="1 of 10")
    expect(page.get_by_text("Ratings waiting to be saved: 1")).to_be_visible()
    page.context.set_offline(False)
    expect(tally).to_have_text("2 of 10")
    for count, key in enumerate("71245614", start=3):
        press(key, then=f"{count} of 10" if count < 10 else "10 rated")
    page.get_by_role("link", name="See your type").click()
    assert values() == [6, 3, 7, 1, 2, 4, 5, 6, 1, 4]

    portrait = page.locator("#portrait path").last
    expect(page.get_by_role("slider")).to_have_value("100")
    check_accessibility()
    ideal = portrait.bounding_box()
    page.get_by_role("slider").press("Home")
    assert portrait.bounding_box() != ideal
