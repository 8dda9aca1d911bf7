from playwright.sync_api import expect

from tests.chat.sockets import App, make_couple
from tests.live import violations


def test_the_inbox_follows_a_swap_and_a_typo_can_be_corrected_after_it(site, visit):
    wren, rowan, match = make_couple()
    inbox, page = visit(rowan, "/chats/"), visit(wren, f"/chats/{match.public_id}/")
    field = page.get_by_label("Your number, handle or email")
    page.get_by_role("button", name="Options").click()
    page.get_by_role("button", name="Swap contact details").click()
    field.fill("@wrne")
    field.press("Enter")
    expect(inbox.get_by_role("link", name="Wren")).to_contain_text("Offers to swap contact details")
    assert "@wrne" not in inbox.content()

    App(site, rowan).call("PUT", f"chats/{match.public_id}/contact", contact="@rowan")
    expect(inbox.get_by_role("link", name="Wren")).to_contain_text("You’ve swapped contact details")
    inbox.get_by_role("link", name="Wren").click()
    page.get_by_role("button", name="@rowan").click()
    page.get_by_role("button", name="Correct my details").click()
    expect(field).to_have_value("@wrne")
    assert violations(page) == []
    field.fill("\u200b")
    field.press("Enter")
    expect(page.get_by_role("dialog").get_by_role("alert")).to_have_text("Write something first.")
    field.fill("@wren")
    field.press("Enter")
    expect(page.get_by_role("definition")).to_have_text(["@rowan", "@wren"])
    expect(inbox.get_by_role("button", name="You’ve swapped: @wren")).to_be_visible()
