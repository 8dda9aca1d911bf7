import re

import pytest
from django.core.cache import cache
from django.test import Client
from django.urls import reverse

from tests.factories import PASSWORD

ADDRESS = "new@example.edu"


@pytest.fixture
def ask(community, commit, smtp):
    """Post a form in a new browser. Returns the browser and the plain text of the mail that follows."""

    def post(page, **data):
        cache.clear()  # the rate limits
        client, before = Client(), len(smtp.mails)
        with commit():
            client.post(reverse(page), data)
        [mail] = smtp.mails[before:]
        text, html = (mail.get_body([form]).get_content() for form in ["plain", "html"])
        assert text.splitlines()[0] in html
        return client, text

    return post


def type_code(client, page, text):
    code = re.search(r"^ {4}(\S+)", text, re.MULTILINE)[1]
    return client.post(reverse(page), {"code": code})


def test_the_sign_up_code_stands_on_a_line_of_its_own_and_works(ask):
    client, text = ask("account_signup", email=ADDRESS, password1=PASSWORD)
    type_code(client, "account_email_verification_sent", text)
    assert "_auth_user_id" in client.session


def test_somebody_who_never_typed_their_code_gets_a_new_one(ask):
    ask("account_signup", email=ADDRESS, password1=PASSWORD)
    client, text = ask("account_signup", email=ADDRESS, password1=PASSWORD)
    type_code(client, "account_email_verification_sent", text)
    assert "_auth_user_id" in client.session


def test_a_member_who_signs_up_again_is_pointed_to_the_login(ask, member):
    _, text = ask("account_signup", email=member.email, password1=PASSWORD)
    assert f"Log in: http://localhost:8000{reverse('account_login')}" in text


def test_the_reset_code_works(ask, member):
    client, text = ask("account_reset_password", email=member.email)
    form = type_code(client, "account_confirm_password_reset_code", text).url
    client.post(form, {"password1": "another sheet of paper", "password2": "another sheet of paper"})
    assert "_auth_user_id" in client.session


def test_a_reset_for_an_unknown_address_invites_them_to_sign_up(ask):
    _, text = ask("account_reset_password", email=ADDRESS)
    assert reverse("account_signup") in text
