"""The profile step: its ways out, being under 18, and the ages that it suggests."""

import pytest
from django.urls import reverse
from django.utils import timezone

from members.ages import AGES_AROUND
from members.consent import give_consent
from members.models import Member
from tests.factories import make_staff

FORM = {"display_name": "Wren", "gender": "woman", "seeks": ["man"]}


def aged(years):
    return FORM | {"birth_date": f"{timezone.now().year - years}-01-01"}


@pytest.fixture
def newcomer(community):
    member = Member.objects.create_user("new@example.edu", community=community)
    give_consent(member=member)
    return member


def test_the_profile_step_leads_to_privacy_export_and_erasure_even_after_a_refusal(pages, newcomer):
    client = pages(newcomer)
    for page in [client.get(reverse("profile")), client.post(reverse("profile"), aged(16))]:
        for url in map(reverse, ["privacy", "export", "erase"]):
            assert f'href="{url}"' in page.text
            assert client.get(url).status_code == 200
    assert newcomer.email in client.post(reverse("export")).getvalue().decode()


def test_a_slip_in_the_year_erases_nobody(pages, newcomer):
    client = pages(newcomer)
    assert reverse("under-18") in client.post(reverse("profile"), aged(0)).text
    assert reverse("profile") in client.get(reverse("under-18")).text
    client.post(reverse("profile"), aged(20))
    newcomer.refresh_from_db()
    assert newcomer.age == 20


def test_whoever_confirms_being_under_18_has_no_account(pages, newcomer):
    page = pages(newcomer).post(reverse("under-18"), follow=True)
    assert "Your account is erased" in page.text
    assert not Member.objects.exists()


def test_an_account_with_something_to_lose_is_asked_for_its_password(pages, member):
    for account in [member, make_staff("Operator")]:
        assert pages(account).post(reverse("under-18")).url == reverse("erase")
        assert Member.objects.filter(pk=account.pk).exists()


@pytest.mark.parametrize(
    ("age", "typed", "sought"),
    [
        (18, {}, (18, 23)),
        (56, {}, (45, 67)),
        (56, {"age_min": 30}, (30, 67)),
        (56, {"age_max": 99}, (45, 99)),
    ],
)
def test_the_ages_sought_start_around_ones_own(pages, newcomer, age, typed, sought):
    client = pages(newcomer)
    form = client.get(reverse("profile")).context["form"]
    assert (form["age_min"].value(), form["age_max"].value()) == (None, None)
    client.post(reverse("profile"), aged(age) | typed)
    newcomer.refresh_from_db()
    assert (newcomer.age_min, newcomer.age_max) == sought


def test_people_of_one_age_always_seek_each_other():
    assert all(18 <= youngest <= age <= oldest <= 120 for age, (youngest, oldest) in AGES_AROUND.items())


@pytest.mark.parametrize(("typed", "zone"), [("London", "Europe/London"), ("europe/paris", "Europe/Paris")])
def test_page_and_api_take_a_time_zone_as_people_type_it(pages, api, newcomer, member, typed, zone):
    pages(newcomer).post(reverse("profile"), aged(20) | {"time_zone": typed})
    newcomer.refresh_from_db()
    assert newcomer.time_zone == zone
    assert api(member).patch(reverse("api:me"), {"time_zone": typed}).json()["time_zone"] == zone


@pytest.mark.parametrize(("given", "ages"), [({}, [25, 37]), ({"age_min": 50}, [50, 120])])
def test_an_apps_first_profile_seeks_ages_around_ones_own_unless_it_names_any(api, newcomer, given, ages):
    for changes in (aged(31) | given, {"birth_date": aged(60)["birth_date"]}):
        profile = api(newcomer).patch(reverse("api:me"), changes, format="json").json()
        assert [profile["age_min"], profile["age_max"]] == ages
