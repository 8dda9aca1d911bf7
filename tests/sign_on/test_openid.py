"""Single sign-on by OpenID Connect, against a real provider."""

import uuid
from datetime import date

import pytest
import requests
from django.core import mail
from django.test import Client
from django.urls import reverse
from rest_framework.test import APIClient

from harness.servers import free_port
from members.addresses import hash_address
from members.blocks import blocked_between
from members.consent import give_consent
from members.mailboxes import link_mailboxes
from members.models import Identity, Member, SignOn
from members.sign_on.claims import GOOGLE, vouched_addresses
from members.sign_on.refusals import SignOnRefused
from tests.factories import (
    APP_SECRET,
    PASSWORD,
    TOTP,
    app_code,
    mailed_code,
    make_community,
    make_match,
    make_member,
    make_staff,
)
from tests.promises.tables import every_table, holding
from tests.sign_on.steps import onward_from, who

ADA = "ada@example.edu"


@pytest.fixture
def sign_on(community, provider):
    return SignOn.objects.create(
        community=community,
        use="offered",
        url=provider.url,
        issuer=provider.url,
        client_id="mkq",
        client_secret="s3cret",
    )


@pytest.fixture
def arrive(sign_on, provider, commit):
    """Go to the provider and back. Returns the client, with the last page's text as `.said`."""

    def log_in(email=ADA, subject=None, **claims):
        client, subject = Client(), subject or uuid.uuid4().hex
        claims = {"email": email, "email_verified": True} | claims
        provider.add(subject, **{name: value for name, value in claims.items() if value is not None})
        onward = onward_from(client, sign_on)
        client.back = requests.post(onward, {"sub": subject}, allow_redirects=False).headers["Location"]
        with commit():
            client.said = client.get(client.back, follow=True).text
        return client

    return log_in


def change(sign_on, **fields):
    SignOn.objects.filter(pk=sign_on.pk).update(**fields)


def test_a_newcomer_gets_an_account_and_no_claim_is_kept(arrive, community):
    client = arrive(subject="subject-of-ada", department="Engines")
    ada = who(client)
    assert (ada.email, ada.community, ada.has_usable_password()) == (ADA, community, False)
    assert ada.confirmed_at
    assert client.get(reverse("profile")).url == reverse("consent")
    assert holding("subject-of-ada", every_table()) == holding("Engines", every_table()) == set()
    assert who(arrive("renamed@example.edu", "subject-of-ada")) == ada
    assert client.get(client.back).url == reverse("home")
    assert "another browser" in Client().get(client.back, follow=True).text


@pytest.mark.parametrize(
    ("claims", "trusted", "joins"),
    [
        ({}, False, True),
        ({"email_verified": None, "xms_edov": True}, False, True),
        ({"email_verified": None}, True, True),
        ({"email_verified": None}, False, False),
        ({"email_verified": False}, True, False),
        ({"email_verified": None, "xms_edov": False}, True, False),
    ],
)
def test_only_a_vouched_address_opens_its_account(arrive, sign_on, member, claims, trusted, joins):
    change(sign_on, trusts_addresses=trusted)
    assert who(arrive(member.email.title(), **claims)) == (member if joins else None)
    assert (Member.objects.count(), len(mail.outbox)) == (1, int(joins))


def test_a_provider_opens_no_account_but_its_own_communitys_at_the_very_address(arrive, community, member):
    other = make_community(domain="law.example.edu")
    theirs, invited = make_member(other, email="a@law.example.edu"), make_member(other, email="b@example.edu")
    for email in [theirs.email, invited.email, "wren+1@example.edu", "ｗren@example.edu", "c@example.org"]:
        assert who(arrive(email)) is None
    assert (Member.objects.count(), Identity.objects.count()) == (3, 0)


def test_an_address_that_was_handed_on_does_not_open_the_old_account(arrive, pages):
    ada = who(arrive())
    assert "a different login" in arrive().said
    untying = {"action": "untie_sign_on", "_selected_action": ada.pk}
    pages(make_staff()).post(reverse("admin:members_member_changelist"), untying)
    assert who(arrive()) == ada


def test_a_strangers_unconfirmed_password_is_gone(arrive, client):
    client.post(reverse("account_signup"), {"email": ADA, "password1": PASSWORD})
    assert Member.objects.get().has_usable_password()
    assert not who(arrive()).has_usable_password()


def test_a_private_google_account_is_not_vouched_for(sign_on):
    sign_on.issuer, claims = GOOGLE, {"email": ADA, "email_verified": True}
    assert vouched_addresses(sign_on, claims | {"hd": "example.edu"}) == [ADA]
    with pytest.raises(SignOnRefused):
        vouched_addresses(sign_on, claims)


def test_the_required_claim_is_asked_for_at_every_login(arrive, sign_on):
    change(sign_on, required_claim="affiliation", accepted_values="Student, phd")
    for held in [["member", "student"], "member student", "student@example.edu"]:
        assert who(arrive(subject="ada", affiliation=held))
    for held in [None, "staff", "student@example.org"]:
        assert who(arrive(subject="ada", affiliation=held)) is None
    sign_on.refresh_from_db()
    assert "affiliation" in sign_on.trouble
    assert "example" not in sign_on.trouble


def dating(client):
    """The member, once they have consented and written a profile."""
    member = who(client)
    member.display_name, member.birth_date = "Ada", date(2000, 1, 1)
    member.gender, member.seeks = "woman", ["man"]
    member.save()
    give_consent(member=member)
    assert not member.has_usable_password()
    return member


def erase(client, commit):
    with commit():
        typing = client.post(client.post(reverse("erase")).url, {"recipient": ADA}).url
    client.post(typing, {"code": mailed_code(mail.outbox[-1])})
    assert not Member.objects.filter(email=ADA).exists()


def test_a_ban_holds_at_once_under_a_new_address_and_after_erasure(arrive, pages, commit):
    client = arrive(subject="ada")
    dating(client)
    assert client.get(reverse("profile")).status_code == 200
    ban = {"address_hash": ADA, "action": "ban", "days": 7}
    pages(make_staff("Moderator")).post(reverse("admin:safety_decision_add"), ban)
    for banned in [client, arrive(subject="ada"), arrive("renamed@example.edu", "ada")]:
        assert banned.get(reverse("profile")).url == reverse("restricted")
    erase(client, commit)
    for email in [ADA, "ada+new@example.edu"]:
        again = arrive(email)
        assert again.get(reverse("profile")).url == reverse("restricted")
        who(again).delete()


@pytest.mark.parametrize("ada_blocks", [True, False])
def test_a_block_holds_after_erasure_and_a_new_login(arrive, pages, partner, outsider, commit, ada_blocks):
    client = arrive()
    ada = dating(client)
    match = make_match(ada, partner, mutual=True)
    assert not blocked_between(ada, partner)
    (client if ada_blocks else pages(partner)).post(reverse("block", args=[match.public_id]))
    assert blocked_between(ada, partner)
    erase(client, commit)
    returned = who(arrive())
    assert (blocked_between(returned, partner), blocked_between(returned, outsider)) == (True, False)


def test_a_member_who_moved_away_gets_no_second_account(arrive, community):
    moved = make_member(community, email="ada@example.org")
    link_mailboxes([hash_address(ADA), hash_address(moved.email)])
    client = arrive()
    assert who(client) is None
    assert "that it has moved to" in client.said
    assert (Member.objects.get(), Identity.objects.count()) == (moved, 0)


def test_a_second_factor_is_still_asked_for(arrive, member):
    TOTP.activate(member, APP_SECRET)
    client = arrive(member.email)
    assert who(client) is None
    client.post(reverse("mfa_authenticate"), {"code": app_code()})
    assert who(client) == member


def test_a_mailed_code_stands_in_for_the_password(arrive, commit):
    client = arrive()
    assert len(client.post(reverse("export")).json()["single_sign_on"]) == 1
    ask = reverse("account_request_reauthentication_code")
    assert client.get(reverse("mfa_activate_totp")).url.startswith(ask)
    asking = client.post(reverse("erase")).url
    assert Member.objects.exists()
    with commit():
        typing = client.post(asking, {"recipient": ADA}).url
    assert ADA in client.get(typing).text
    client.post(typing, {"code": mailed_code(mail.outbox[-1])})
    assert (Member.objects.count(), Identity.objects.count()) == (0, 0)
    assert holding(ADA, every_table()) == set()


def test_a_member_with_a_password_is_offered_no_code(pages, member):
    asked = pages(member).post(reverse("account_request_reauthentication_code"), {"recipient": member.email})
    assert asked.url == reverse("account_reauthenticate")


def test_a_member_without_a_password_can_choose_one(arrive, commit):
    client = arrive()
    with commit():
        typing = client.post(reverse("account_reset_password"), {"email": ADA}).url
    choosing = client.post(typing, {"code": mailed_code(mail.outbox[-1])}).url
    client.post(choosing, {"password1": PASSWORD, "password2": PASSWORD})
    assert Member.objects.get().check_password(PASSWORD)


def test_the_only_way_in_answers_members_and_strangers_alike(arrive, sign_on, member, commit):
    change(sign_on, use="only")

    def told(email):
        typed = {"email": email, "password": PASSWORD}
        with commit():
            replies = [
                APIClient().post(f"/api/v1/auth/{step}/", typed)
                for step in ["login", "signup", "password/request"]
            ]
        return [(reply.status_code, reply.json().get("errors")) for reply in replies], mail.outbox.pop().body

    replies, letter = told(member.email)
    assert (replies, letter) == told("nobody@example.edu")
    assert [errors[0]["code"] for _status, errors in replies[:2]] == ["sign_on_only"] * 2
    assert "has its own login" in letter
    page = Client().post(reverse("account_login"), {"login": member.email, "password": PASSWORD})
    assert "has its own login" in page.text
    assert who(arrive(member.email)) == member


def test_admins_and_personal_addresses_keep_their_passwords(sign_on, community):
    change(sign_on, use="only")
    for email, is_admin in [(ADA, True), ("ada@example.org", False)]:
        member, client = (
            make_member(community, email=email, is_staff=is_admin, is_superuser=is_admin),
            Client(),
        )
        client.post(reverse("account_login"), {"login": email, "password": PASSWORD})
        assert who(client) == member


def test_a_provider_that_is_down_is_said_to_be(sign_on, client):
    change(sign_on, url=f"http://127.0.0.1:{free_port()}")
    assert "can’t reach" in client.post(reverse("sign-on", args=[sign_on.pk]), follow=True).text


def test_an_admin_sets_it_up(pages, community, provider):
    admin = pages(make_staff())
    url = admin.post(
        reverse("admin:members_signon_add"), {"community": community.pk, "protocol": "openid_connect"}
    ).url
    assert f"/accounts/sso/{community.pk}/callback/" in admin.get(url).text
    typed = {"use": "offered", "url": f" {provider.url}/ ", "client_id": "mkq", "client_secret": "s3cret"}
    assert "status 404" in admin.post(url, typed | {"url": f"{provider.url}/wrong"}).text
    assert "begins with https" in admin.post(url, typed | {"url": "localhost"}).text
    assert "without this" in admin.post(url, typed | {"client_secret": ""}).text
    assert admin.post(url, typed).status_code == 302
    assert SignOn.objects.get().issuer.rstrip("/") == provider.url
    assert "s3cret" not in admin.get(url).text
    assert "learns that you log in" in Client().get(reverse("account_login")).text
