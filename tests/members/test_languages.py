"""A member reads the site in the language that they chose, or else in their browser's."""

import pytest
from django.core import mail
from django.urls import reverse

from members.languages import choose_language, language_of
from members.login.security_mail import tell_owner
from members.moving import ask_to_move
from tests.factories import PASSWORD

GERMAN = {"Accept-Language": "de-AT,de;q=0.9,en;q=0.5"}


def language_of_page(client, name="home", **headers):
    page = client.get(reverse(name), headers=headers)
    assert f'<html lang="{page["Content-Language"]}"' in page.text
    return page["Content-Language"]


@pytest.mark.parametrize(
    ("accepted", "shown"),
    [("de-CH", "de"), ("es-419", "es"), ("it,fr;q=0.8", "fr"), ("en-US", "en-gb"), ("ja", "en-gb")],
)
def test_a_visitor_gets_the_nearest_language_to_their_browsers(client, db, accepted, shown):
    assert language_of_page(client, **{"Accept-Language": accepted}) == shown


def test_a_visitors_choice_wins_and_leads_back_only_within_the_site(client, db):
    chosen = client.post(reverse("language") + "?next=/accounts/login/", {"language": "fr"})
    assert chosen.url == "/accounts/login/"
    assert language_of_page(client, **GERMAN) == "fr"
    assert client.post(reverse("language") + "?next=//other.example/", {"language": ""}).url == "/"
    assert language_of_page(client, **GERMAN) == "de"


def test_a_members_choice_follows_them_to_another_browser(member, pages, api):
    pages(member).post(reverse("language"), {"language": "es"})
    assert language_of_page(pages(member), "you", **GERMAN) == "es"
    assert api(member).patch(reverse("api:me"), {"language": "tlh"}).status_code == 400
    assert api(member).patch(reverse("api:me"), {"language": ""}).json()["language"] == ""
    assert language_of_page(pages(member), "you", **GERMAN) == "de"


def test_mail_is_in_the_language_of_the_last_visit(member, pages, commit):
    language_of_page(pages(member), "you", **GERMAN)
    member.refresh_from_db()
    assert language_of(member) == "de"
    with commit():
        tell_owner(member, "password_changed")
    assert mail.outbox[-1].subject == "Dein Passwort wurde geändert"


def test_mail_that_somebody_else_causes_is_in_the_members_language(client, member, partner, commit):
    choose_language(member=member, language="de")
    with commit():
        ask_to_move(member=partner, email=member.email)
        client.post(reverse("account_signup"), {"email": member.email, "password1": PASSWORD})
    assert [sent.to for sent in mail.outbox] == [[member.email]] * 2
    assert all('<html lang="de"' in sent.alternatives[0].content for sent in mail.outbox)
