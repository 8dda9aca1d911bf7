"""One mailbox gets one account."""

import pytest
from django.conf import settings
from django.core import mail
from django.test import Client
from django.urls import reverse
from django.utils.crypto import salted_hmac
from rest_framework.test import APIClient

from members.addresses import hash_address
from members.models import Member
from tests.factories import PASSWORD, mailed_code, make_member


@pytest.fixture
def sign_up(commit, community):
    def in_a_new_browser(email):
        browser = Client()
        with commit():
            browser.post(reverse("account_signup"), {"email": email, "password1": PASSWORD})
        return browser, mail.outbox[-1]

    return in_a_new_browser


def confirm(browser, sent):
    return browser.post(reverse("account_email_verification_sent"), {"code": mailed_code(sent)}, follow=True)


def test_another_spelling_makes_no_account_and_the_owner_is_told_which_to_use(sign_up, member):
    _browser, sent = sign_up("wren+1@example.edu")
    assert Member.objects.get() == member
    assert sent.to == [member.email]
    assert f"Log in as {member.email}" in sent.body


def test_of_two_spellings_that_wait_for_codes_only_the_first_to_type_one_joins(sign_up):
    one, other = sign_up("ada+1@example.edu"), sign_up("ada+2@example.edu")
    confirm(*other)
    refused = confirm(*one)
    assert refused.redirect_chain[-1][0] == reverse("account_login")
    assert "already has an account" in refused.text
    assert Member.objects.get().email == "ada+2@example.edu"


def test_resetting_the_password_of_a_waiting_spelling_makes_no_second_account(sign_up, commit, community):
    sign_up("ada+1@example.edu")
    member, app = make_member(community, email="ada@example.edu"), APIClient()
    with commit():
        token = app.post(reverse("api:auth-password-request"), {"email": "ada+1@example.edu"}).json()["token"]
    typed = {"key": mailed_code(mail.outbox[-1]), "password": PASSWORD}
    answer = app.post(reverse("api:auth-password-reset"), typed, headers={"X-Session-Token": token})
    assert answer.status_code == 401
    assert Member.objects.get() == member


def test_accounts_that_already_share_a_mailbox_each_log_in(sign_up, member):
    twin = make_member(member.community, email="wren+1@example.edu")
    for account in (member, twin):
        browser = Client()
        browser.post(reverse("account_login"), {"login": account.email, "password": PASSWORD})
        assert browser.get(reverse("api:me")).json()["email"] == account.email
    assert sign_up(twin.email)[1].to == [twin.email]


def test_the_hash_is_the_one_that_stored_blocks_and_bans_were_made_with():
    stored = salted_hmac("address", "ada@gmail.com", settings.ADDRESS_KEY, algorithm="sha256").hexdigest()
    assert hash_address("A.da+1@googlemail.com") == stored
