import pytest
from bs4 import BeautifulSoup
from django.urls import reverse
from django.utils import timezone

from members.models import Ban, Member
from notifications.models import Notice
from safety import retention
from safety.erasure import erase_own_account
from safety.models import Decision
from safety.tasks import clear_old_evidence
from tests.factories import PASSWORD, make_staff

ADD, TRAIL = "admin:safety_decision_add", "admin:safety_decision_changelist"


@pytest.fixture
def desk(pages, db):
    return pages(make_staff("Moderator"))


def filled_in(desk, address, action):
    """The form as a browser would send it from a page that has just loaded."""
    token = str(desk.get(reverse(ADD)).context["csrf_token"])
    return {
        "csrfmiddlewaretoken": token,
        "address_hash": address,
        "action": action,
        "days": 7,
        "message": "No.",
    }


def send(desk, form):
    return desk.post(reverse(ADD), form, follow=True)


def lift_links(desk):
    page = BeautifulSoup(desk.get(reverse(TRAIL)).text, "html.parser")
    return [link["href"] for link in page.select(".field-in_force a")]


def test_a_mistyped_address_is_shown_and_lifted_without_typing_it_again(desk):
    page = send(desk, filled_in(desk, " Wern@Example.edu", "ban"))
    assert "Recorded. Banned: wern@example.edu" in page.text
    assert '<td class="field-about">wern@example.edu</td>' in page.text

    [link] = lift_links(desk)
    assert "Restriction lifted: wern@example.edu" in desk.post(link, follow=True).text
    assert not Ban.objects.exists()
    assert lift_links(desk) == []
    assert "not in force any more" in desk.post(link, follow=True).text


def test_only_the_latest_restriction_is_in_force(desk, member):
    for action in ["suspend", "ban", "warn"]:
        send(desk, filled_in(desk, member.email, action))
    ban = Decision.objects.get(action="ban")
    assert lift_links(desk) == [reverse("admin:safety_decision_lift", args=[ban.pk])]
    desk.post(lift_links(desk)[0])
    assert Member.objects.get(pk=member.pk).in_good_standing


def test_the_address_is_exported_and_forgotten_alike_with_or_without_an_account(desk, pages, member):
    typed = {member.email, "nobody@example.edu"}
    for address in typed:
        send(desk, filled_in(desk, address, "ban"))
    assert pages(member).get("/api/v1/me/export/").json()["decisions"][0]["address"] == member.email
    erase_own_account(member=member, password=PASSWORD)
    clear_old_evidence()
    assert set(Decision.objects.values_list("address", flat=True)) == typed
    Decision.objects.update(created_at=timezone.now() - retention.TYPED_ADDRESS)
    clear_old_evidence()
    assert set(Decision.objects.values_list("address", flat=True)) == {""}
    assert len(lift_links(desk)) == 2


def test_a_form_that_is_sent_twice_records_and_mails_once(desk, member):
    form = filled_in(desk, member.email, "warn")
    desk.post(reverse(ADD), form)
    assert send(desk, form).text.count("Recorded. Warned: wren@example.edu") == 1
    assert Decision.objects.count() == Notice.objects.filter(kind=Notice.Kind.MODERATION).count() == 1


def test_the_same_decision_from_a_new_page_is_a_new_one(desk, member):
    for _ in range(2):
        send(desk, filled_in(desk, member.email, "warn"))
    assert Decision.objects.count() == 2


def test_a_refused_form_can_be_sent_again(desk, member):
    form = filled_in(desk, member.email, "lift")
    assert "neither suspended nor banned" in send(desk, form).text
    send(desk, filled_in(desk, member.email, "ban"))
    assert "Recorded. Restriction lifted" in send(desk, form).text
