import pytest
from django.contrib.auth.models import Group, Permission
from django.urls import reverse

from members.models import Community, Member
from mkq.roles import ROLES
from tests.factories import PASSWORD, make_staff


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
    typed = {"email": "Ops@example.org", "password1": PASSWORD, "password2": PASSWORD, "groups": [role.pk]}
    admin.post(reverse("admin:members_member_add"), typed)

    client.post(reverse("account_login"), {"login": "ops@example.org", "password": PASSWORD})
    assert client.get(reverse("home"), follow=True).redirect_chain[-1][0] == reverse("mfa_index")
    assert list(Member.objects.get(email="ops@example.org").groups.all()) == [role]


def test_only_an_admin_hands_out_rights(pages, member):
    clerk = make_staff("Operator")
    clerk.user_permissions.add(Permission.objects.get(codename="change_member"))
    typed = {"community": member.community_id, "is_staff": "on", "is_superuser": "on"}
    assert (
        pages(clerk).post(reverse("admin:members_member_change", args=[member.pk]), typed).status_code == 302
    )
    member.refresh_from_db()
    assert not member.is_staff
    assert not member.is_superuser


def test_a_domain_is_stored_as_sign_up_will_look_for_it(admin, community):
    typed = {
        "name": "Library",
        "admission": "domain",
        "invite_code": "open sesame",
        "pool": community.pool_id,
        "domains-TOTAL_FORMS": 1,
        "domains-INITIAL_FORMS": 0,
        "domains-0-name": " @Bücher.Example ",
    }
    admin.post(reverse("admin:members_community_add"), typed)
    assert Community.objects.get(name="Library").domains.get().name == "xn--bcher-kva.example"


@pytest.mark.parametrize("role", ROLES)
def test_every_permission_of_a_role_exists(db, role):
    granted = Group.objects.get(name=role).permissions.values_list("codename", flat=True)
    assert sorted(granted) == sorted(ROLES[role])
