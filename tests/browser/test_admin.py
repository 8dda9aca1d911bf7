"""The admin as an organiser uses it."""

from django.urls import reverse
from playwright.sync_api import expect

from members.models import Member
from members.staff import Role, role_of
from notifications.models import Notice
from safety.models import Decision
from tests.browser.test_every_page import inspect
from tests.factories import make_community, make_member, make_staff


def test_a_double_click_bans_once_and_the_ban_is_lifted_from_its_line(site, visit):
    member = make_member(make_community())
    # Without motion, since axe would catch links in mid-fade.
    page = visit(make_staff("Moderator"), reverse("admin:safety_decision_add"), reduced_motion="reduce")
    page.get_by_label("Email address").fill(member.email)
    page.get_by_label("Ban", exact=True).check()

    def after_an_earlier_click(route):
        """The server has both clicks' requests, and the browser only the second one's answer."""
        route.fetch(max_redirects=0)
        route.continue_()

    page.route("**/decision/add/", after_an_earlier_click, times=1)
    page.get_by_role("button", name="Decide").click()
    expect(page.get_by_text(f"Recorded. Banned: {member.email}")).to_have_count(1)
    assert Decision.objects.filter(address=member.email).count() == 1
    assert Notice.objects.filter(member=member, kind=Notice.Kind.MODERATION).count() == 1

    page.get_by_role("row").filter(has_text=member.email).get_by_role("link", name="Lift…").click()
    page.wait_for_load_state()
    assert list(inspect(page, "admin-lift")) == []
    page.get_by_role("button", name="Lift it").click()
    expect(page.get_by_text(f"Restriction lifted: {member.email}")).to_be_visible()
    assert Member.objects.get(pk=member.pk).in_good_standing


def test_an_admin_gives_a_role_with_one_choice(site, visit):
    member = make_member(make_community())
    page = visit(make_staff(), reverse("admin:members_member_change", args=[member.pk]))
    expect(page.get_by_label("Not staff")).to_be_checked()
    page.get_by_label("Sets schedules and runs rounds").check()
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.get_by_role("row").filter(has_text=member.email)).to_contain_text("Operator")
    assert role_of(Member.objects.get(pk=member.pk)) == Role.OPERATOR
