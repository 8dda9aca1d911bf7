import pytest
from django.urls import reverse

from members.models import Community, Pool
from tests.factories import make_community, make_staff


@pytest.fixture
def admin(pages, db):
    return pages(make_staff())


def add(admin, *domains, admission="domain"):
    typed = {
        "name": "Library",
        "admission": admission,
        "invite_code": "open sesame",
        "pool": Pool.objects.create(name="Town").pk,
        "domains-TOTAL_FORMS": len(domains),
        "domains-INITIAL_FORMS": 0,
    } | {f"domains-{place}-name": name for place, name in enumerate(domains)}
    return admin.post(reverse("admin:members_community_add"), typed)


def test_a_domain_is_stored_as_sign_up_will_look_for_it(admin):
    add(admin, " @Bücher.Example ")
    assert Community.objects.get(name="Library").domains.get().name == "xn--bcher-kva.example"


@pytest.mark.parametrize(
    ("domains", "said"),
    [
        (["dup.example.edu", "Dup.example.edu"], "dup.example.edu is listed twice."),
        (["dup.example.edu", "@dup.example.edu."], "dup.example.edu is listed twice."),
        (["Example.EDU"], "already exists"),
        ([""], "Nobody could join."),
    ],
)
def test_domains_that_cannot_work_are_refused_with_the_cause(admin, community, domains, said):
    assert said in add(admin, *domains).text
    assert list(Community.objects.all()) == [community]


@pytest.mark.parametrize("admission", ["invite", "open"])
def test_other_admissions_need_no_domain(admin, admission):
    add(admin, "", admission=admission)
    assert Community.objects.get().admission == admission


def test_the_last_domain_cannot_be_deleted(admin, community):
    domain = community.domains.get()
    typed = {name: getattr(community, name) for name in ["name", "admission", "invite_code"]} | {
        "pool": community.pool_id,
        "domains-TOTAL_FORMS": 1,
        "domains-INITIAL_FORMS": 1,
        "domains-0-id": domain.pk,
        "domains-0-name": domain.name,
        "domains-0-DELETE": "on",
    }
    page = admin.post(reverse("admin:members_community_change", args=[community.pk]), typed)
    assert "Nobody could join." in page.text
    assert community.domains.get() == domain


def test_the_list_points_out_a_community_that_was_stored_without_a_domain(admin):
    make_community()
    assert "Nobody: it has no domain" in admin.get(reverse("admin:members_community_changelist")).text
