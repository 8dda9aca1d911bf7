"""Each account has one role, and a site always keeps an admin."""

import pytest
from django.urls import reverse
from django.utils import timezone

from members.models import Member
from members.staff import EXPLANATIONS, Role, role_of
from safety.models import Decision
from tests.factories import PASSWORD, make_staff

ONLY_ADMIN = "This is the site’s only admin."
SECTIONS = {"safety_report", "matching_schedule", "members_member"}


@pytest.fixture
def ada(db):
    return make_staff()


def give(client, member, role):
    typed = {"community": member.community_id or "", "role": role}
    return client.post(reverse("admin:members_member_change", args=[member.pk]), typed, follow=True)


def role_now(member):
    return role_of(Member.objects.get(pk=member.pk))


@pytest.mark.parametrize(
    ("role", "opens"),
    [
        (Role.NONE, set()),
        (Role.MODERATOR, {"safety_report"}),
        (Role.OPERATOR, {"matching_schedule"}),
        (Role.BOTH, {"safety_report", "matching_schedule"}),
        (Role.ADMIN, SECTIONS),
    ],
)
def test_a_role_opens_its_own_sections_and_shows_in_the_list(pages, ada, role, opens):
    colleague = make_staff("Moderator")
    listing = give(pages(ada), colleague, role).text
    assert f'<td class="field-role_name">{role.label}</td>' in listing
    assert role_now(colleague) == role
    theirs = pages(colleague)
    assert {s for s in SECTIONS if theirs.get(reverse(f"admin:{s}_changelist")).status_code == 200} == opens


def test_each_role_is_explained_and_there_is_no_other_switch(pages, ada, member):
    page = pages(ada).get(reverse("admin:members_member_change", args=[member.pk]))
    assert all(str(EXPLANATIONS[role]) in page.text for role in Role)
    assert set(page.context["adminform"].form.fields) == {"community", "role"}


def test_a_group_that_was_given_without_staff_reads_as_no_role(member, ada):
    member.groups.set(make_staff("Operator").groups.all())
    assert role_of(member) == Role.NONE


@pytest.mark.parametrize("role", [role for role in Role if role != Role.ADMIN])
def test_the_only_admin_keeps_their_role(pages, ada, role):
    assert ONLY_ADMIN in give(pages(ada), ada, role).text
    assert role_now(ada) == Role.ADMIN


@pytest.mark.parametrize("lack", [{"is_staff": False}, {"banned_at": timezone.now()}, {"confirmed_at": None}])
def test_an_admin_who_cannot_get_in_is_no_successor(pages, ada, lack):
    Member.objects.filter(pk=make_staff().pk).update(**lack)
    assert ONLY_ADMIN in give(pages(ada), ada, Role.NONE).text


@pytest.mark.parametrize("role", [Role.NONE, Role.OPERATOR])
def test_one_of_two_admins_steps_down_and_lands_on_a_page_that_opens(pages, ada, role):
    make_staff()
    page = give(pages(ada), ada, role)
    assert page.status_code == 200
    assert f"Your role is now “{role.label}”." in page.text
    assert role_now(ada) == role


@pytest.mark.parametrize("route", ["page", "api", "admin"])
def test_an_admin_erases_themselves_only_if_another_remains(pages, api, ada, route):
    def erase():
        if route == "api":
            return api(ada).post("/api/v1/me/erase/", {"password": PASSWORD}, format="json")
        url = reverse("erase") if route == "page" else reverse("admin:members_member_erase", args=[ada.pk])
        return pages(ada).post(url, {"password": PASSWORD, "note": "I am leaving"}, follow=True)

    assert ONLY_ADMIN in erase().text
    assert role_now(ada) == Role.ADMIN
    assert not Decision.objects.exists()

    successor = make_staff()
    assert erase().status_code in {200, 204}
    assert list(Member.objects.all()) == [successor]


def test_an_account_with_neither_role_nor_community_has_a_way_on(pages, db):
    page = pages(Member.objects.create_user("former@example.org")).get(reverse("home"), follow=True)
    assert (page.status_code, page.request["PATH_INFO"]) == (200, reverse("no-community"))
    assert all(reverse(way) in page.text for way in ["erase", "account_logout"])
