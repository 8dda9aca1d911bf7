import pytest
from django.test import Client
from django.urls import reverse

from notifications.models import Notice
from notifications.outbox import notify
from notifications.preferences import preferences_of, unsubscribe_url

PAGE, API = "/you/notifications/", "/api/v1/me/notifications/"


def turned_off(member):
    return {
        (kind, way) for kind, ways in preferences_of(member).items() for way, on in ways.items() if not on
    }


def test_the_page_saves_what_is_ticked(pages, member, partner):
    ticked = {kind: ["mail", "push"] for kind in preferences_of(member)} | {
        "messages": ["push"],
        "paused": [],
    }
    page = pages(member).post(PAGE, ticked, follow=True)
    assert turned_off(member) == {("messages", "mail"), ("paused", "mail"), ("paused", "push")}
    assert page.text.count(" checked") == 19
    assert turned_off(partner) == set()


def test_the_api_changes_only_what_it_is_sent(api, member):
    api(member).patch(API, {"match": {"mail": False}})
    response = api(member).patch(API, {"mutual": {"push": False}, "moderation": {"mail": False}})
    assert response.json()["match"] == {"mail": False, "push": True}
    assert turned_off(member) == {("match", "mail"), ("mutual", "push")}
    assert member.mutes.count() == 2
    assert api(member).patch(API, {"match": {"mail": "perhaps"}}).status_code == 400


def test_one_click_stops_that_kind_of_mail_with_no_login(smtp, later, member, match):
    notify(member_ids=[member.pk], kind=Notice.Kind.MATCH, key=str(match.round_id))
    later()
    [mail] = smtp.mails
    assert mail["List-Unsubscribe-Post"] == "List-Unsubscribe=One-Click"
    link, provider = mail["List-Unsubscribe"].strip(" <>"), Client(enforce_csrf_checks=True)

    assert provider.get(link).status_code == 200
    assert turned_off(member) == set()
    member.notices.all().delete()
    notify(member_ids=[member.pk], kind=Notice.Kind.MATCH, key=str(match.round_id))
    assert provider.post(link, {"List-Unsubscribe": "One-Click"}).status_code == 200
    notify(member_ids=[member.pk], kind=Notice.Kind.REMINDER, key=str(match.round_id))
    later()
    assert [mail["Subject"] for mail in smtp.mails] == ["You have a new match", "Your match is waiting"]


def test_the_link_can_stop_all_optional_mail(client, member):
    client.post(unsubscribe_url(member, "match"), {"everything": ""})
    assert turned_off(member) == {(kind, "mail") for kind in preferences_of(member)}


def test_an_altered_link_is_refused_and_a_former_members_does_not_say_that_they_left(client, member, partner):
    link = unsubscribe_url(member, "match")
    assert client.post(link.replace(member.public_id.hex, partner.public_id.hex)).status_code == 404
    before = client.post(link).text
    member.delete()
    assert client.post(link).text == before


@pytest.mark.parametrize("url", [API, "/api/v1/me/push/"])
def test_the_api_reads_in_four_queries(api, member, url, django_assert_num_queries):
    app = api(member)
    with django_assert_num_queries(4):
        assert app.get(url).status_code == 200


def test_the_page_needs_a_login_and_few_queries(client, pages, member, django_assert_num_queries):
    assert client.get(PAGE).url.startswith(reverse("account_login"))
    browser = pages(member)
    with django_assert_num_queries(4):
        browser.get(PAGE)
