"""Passkeys in a real browser, and the safety pages in the states that only using them reaches."""

from django.urls import reverse
from playwright.sync_api import expect

from chat.messages import send_message
from matching.matches.fetching import match_for
from tests.browser.test_every_page import inspect
from tests.chat.sockets import make_couple
from tests.factories import PASSWORD, make_community, make_member, make_staff


def press(page, name):
    page.get_by_role("button", name=name, exact=True).or_(page.get_by_role("link", name=name)).first.click()


def check(page, heading, name):
    expect(page.get_by_text(heading).first).to_be_visible()
    page.wait_for_load_state()
    assert list(inspect(page, f"safety-{name}")) == []


def test_a_member_adds_a_passkey_and_logs_in_with_it(site, visit):
    member = make_member(make_community(), "Wren")
    # A passkey is tied to a host's name, so an IP address will not do.
    page = visit(None, f"http://localhost:{site.port}{reverse('mfa_index')}")
    browser = page.context.new_cdp_session(page)
    browser.send("WebAuthn.enable")
    abilities = dict.fromkeys(["hasResidentKey", "hasUserVerification", "isUserVerified"], True)
    options = {"protocol": "ctap2", "transport": "internal", **abilities}
    browser.send("WebAuthn.addVirtualAuthenticator", {"options": options})

    def log_in_by_password():
        page.get_by_label("Email").fill(member.email)
        page.get_by_label("Password").fill(PASSWORD)
        press(page, "Log in")

    def log_out():
        page.context.clear_cookies()
        page.goto(f"http://localhost:{site.port}{reverse('account_login')}")

    log_in_by_password()
    press(page, "Use an authenticator app")
    page.get_by_label("Password").fill(PASSWORD)
    press(page, "Continue")
    check(page, "Scan this", "app")
    page.goto(f"http://localhost:{site.port}{reverse('mfa_add_webauthn')}")
    check(page, "What to call it", "add-passkey")
    press(page, "Add")
    check(page, "Your recovery codes", "recovery-codes")
    press(page, "I’ve saved them")
    check(page, "Remove “My passkey”", "factors")

    log_out()
    press(page, "Use a passkey")
    expect(page.get_by_role("navigation", name="Main")).to_be_visible()
    log_out()
    log_in_by_password()
    check(page, "One more step", "second-step")
    press(page, "Use your passkey instead")
    expect(page.get_by_role("navigation", name="Main")).to_be_visible()


def test_a_report_goes_from_a_chat_to_a_moderator_and_a_warning_comes_back(site, visit):
    wren, rowan, match = make_couple()
    for sender, text in [(wren, "I’d rather not, thanks."), (rowan, "Come on.\nDon’t be boring.")]:
        send_message(side=match_for(sender, match.public_id), text=text)
    page = visit(wren, reverse("never-match"))
    page.get_by_label("Email addresses").fill("Ada <ada@example.edu>; bo@example.org\nmy brother")
    press(page, "Add")
    check(page, "2 addresses on your list", "listed")

    page.goto(reverse("report", args=[match.public_id]))
    page.get_by_label("Harassment or hate").check()
    page.get_by_label("Tell us more").fill("He won’t take no for an answer.")
    check(page, "Report Rowan", "report")
    press(page, "Send report")
    expect(page.get_by_text("A moderator will read your report.")).to_be_visible()
    page.goto(reverse("past-matches"))
    check(page, "Waiting for a moderator", "past-matches")

    queue = f"{reverse('admin:safety_report_changelist')}?q={rowan.email}"
    desk = visit(make_staff("Moderator"), queue, reduced_motion="reduce")  # axe would catch links in mid-fade
    desk.locator("#result_list tbody a").click()
    check(desk, "Don’t be boring", "case")
    desk.get_by_label("Warn", exact=True).check()
    desk.get_by_label("Message to the member").fill("A no is a no.")
    press(desk, "Decide")
    expect(desk.get_by_text("is decided")).to_be_visible()
    check(visit(rowan, reverse("decisions")), "A no is a no.", "warning")
