import pytest
from bs4 import BeautifulSoup
from django.contrib.auth.models import Group, Permission
from django.urls import reverse

from matching.models.rounds import Reason
from matching.models.tastes import Taste
from matching.rounds.status import round_status
from members.models import Member
from mkq.staff.permissions import ROLES
from tests.factories import PASSWORD, make_member, make_staff


@pytest.fixture
def admin(pages, db):
    return pages(make_staff())


@pytest.mark.parametrize("term", [" WREN@example.edu ", "wren"])
def test_a_member_is_found_by_address_or_name(admin, member, partner, term):
    found = admin.get(reverse("admin:members_member_changelist"), {"q": term}).context["cl"].result_list
    assert list(found) == [member]


def test_a_members_page_does_not_say_whom_they_seek(admin, member):
    page = admin.get(reverse("admin:members_member_change", args=[member.pk])).text
    assert member.email in page
    assert "seek" not in page.lower()


@pytest.mark.parametrize(
    ("query", "status"),
    [
        ("gender__exact=man", 200),
        ("state=paused", 200),
        ("seeks_man=1", 400),
        ("password__startswith=p", 400),
    ],
)
def test_the_list_filters_only_on_what_it_offers(admin, community, query, status):
    url = reverse("admin:members_member_changelist")
    assert admin.get(f"{url}?community__id__exact={community.pk}&{query}").status_code == status


def test_an_admin_adds_staff_who_can_log_in(admin, client):
    role = Group.objects.get(name="Operator")
    typed = {"email": "Ops@example.org", "password1": PASSWORD, "password2": PASSWORD, "role": "operator"}
    admin.post(reverse("admin:members_member_add"), typed)

    client.post(reverse("account_login"), {"login": "ops@example.org", "password": PASSWORD})
    assert client.get(reverse("home"), follow=True).redirect_chain[-1][0] == reverse("mfa_index")
    assert list(Member.objects.get(email="ops@example.org").groups.all()) == [role]


def test_only_an_admin_hands_out_rights(pages, member):
    clerk = make_staff("Operator")
    clerk.user_permissions.add(Permission.objects.get(codename="change_member"))
    typed = {"community": member.community_id, "is_staff": "on", "is_superuser": "on", "role": "admin"}
    assert (
        pages(clerk).post(reverse("admin:members_member_change", args=[member.pk]), typed).status_code == 302
    )
    member.refresh_from_db()
    assert not member.is_staff
    assert not member.is_superuser


@pytest.mark.parametrize("role", ROLES)
def test_every_permission_of_a_role_exists(db, role):
    granted = Group.objects.get(name=role).permissions.values_list("codename", flat=True)
    assert sorted(granted) == sorted(ROLES[role])


def act(admin, action, *members):
    typed = {"action": action, "_selected_action": [member.pk for member in members]}
    page = admin.post(reverse("admin:members_member_changelist"), typed, follow=True)
    return [str(message) for message in page.context["messages"]]


def state_of(admin, member):
    page = admin.get(reverse("admin:members_member_changelist"), {"q": member.email})
    return BeautifulSoup(page.text, "html.parser").select_one(".field-state").text


def test_only_somebody_who_has_finished_joining_reads_active(admin, community, member):
    newcomer = Member.objects.create_user("new@example.edu", community=community)
    assert state_of(admin, newcomer) == "Joining: no profile yet"
    assert state_of(admin, make_member(community, contour=False)) == "Joining: no contour yet"
    assert state_of(admin, member) == "Joining: too few ratings"
    Taste.objects.update_or_create(member=member, defaults={"ratings": 10})
    assert state_of(admin, member) == "Active"


def test_a_member_cannot_end_an_admins_pause(admin, pages, member):
    assert act(admin, "pause", member) == ["1 member is paused until an admin lifts it."]
    pages(member).post(reverse("resume"))
    member.refresh_from_db()
    assert round_status(member).reason == Reason.PAUSED_BY_ADMIN
    assert state_of(admin, member) == "Paused by an admin"


def test_an_admin_cannot_end_a_members_own_pause(admin, pages, member, partner):
    pages(member).post(reverse("pause"))
    act(admin, "pause", member)
    assert act(admin, "resume", member, partner) == [
        "The admin’s pause is lifted for 1 member.",
        "Not paused by an admin: 1.",
        "Still on a pause of their own, which only they can end: 1.",
    ]
    member.refresh_from_db()
    assert round_status(member).reason == Reason.PAUSED


def test_removing_second_factors_says_who_had_any(admin, member):
    assert act(admin, "remove_factors", make_staff("Operator"), member) == [
        "1 member can now log in with their password alone.",
        "Had no passkey or app: 1.",
    ]
