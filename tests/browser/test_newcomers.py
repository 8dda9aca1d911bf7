from datetime import date

from django.utils import timezone
from playwright.sync_api import expect

from members.models import Member
from tests.browser.journey import Pointer
from tests.browser.test_every_page import inspect
from tests.factories import mailed_code, make_community


def test_a_newcomer_goes_back_sees_ages_around_their_own_and_leaves_as_under_18(site, visit):
    email, year = "young@newcomers.example", timezone.now().year
    make_community(domain="newcomers.example")
    page = visit()
    newcomer = Pointer(page)
    newcomer.sign_up(email)
    newcomer.confirm(mailed_code(site.mailbox.wait_for(email)))
    newcomer.sees("Before you start")
    page.go_back()
    newcomer.sees("Before you start")
    expect(page.get_by_text("expired")).to_have_count(0)
    newcomer.agree()
    newcomer.sees("First, the basics")

    newcomer.write_date("Birth date", date(year - 56, 1, 1))
    expect(page.get_by_label("From age")).to_have_attribute("placeholder", "45")
    expect(page.get_by_label("To age")).to_have_attribute("placeholder", "67")

    newcomer.describe("Wren", date(year - 16, 1, 1), "Woman", "Men")
    expect(page.get_by_text("You have to be 18 or over")).to_be_visible()
    assert list(inspect(page, "too-young")) == []
    newcomer.press("tell us, and we’ll erase your account")
    newcomer.sees("Are you under 18?")
    assert list(inspect(page, "under-18")) == []
    newcomer.press("I’m under 18: erase my account")
    expect(page.get_by_text("Your account is erased")).to_be_visible()
    assert not Member.objects.filter(email=email).exists()
