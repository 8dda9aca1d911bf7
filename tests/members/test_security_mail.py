"""A changed password or second factor is mailed to its owner, whichever way it was changed."""

import getpass

import pytest
from allauth.mfa.models import Authenticator
from django.core import mail
from django.core.management import call_command
from django.urls import reverse

from tests.factories import PASSWORD, app_code, mailed_code

NEW = "a quite different one"


@pytest.fixture
def told(member, commit):
    """The subjects of the mail that a call sends, all of which goes to the member."""

    def subjects(action, *args):
        mail.outbox.clear()
        with commit():
            action(*args)
        assert all(sent.to == [member.email] for sent in mail.outbox)
        return [sent.subject for sent in mail.outbox]

    return subjects


@pytest.fixture
def logged_in(client, member):
    client.force_login(member)
    client.post(reverse("account_reauthenticate"), {"password": PASSWORD})
    return client


def test_a_password_changed_on_the_page_is_mailed(logged_in, told):
    typed = {"oldpassword": PASSWORD, "password1": NEW, "password2": NEW}
    url = reverse("account_change_password")
    assert told(logged_in.post, url, typed | {"oldpassword": "a guess"}) == []
    assert told(logged_in.post, url, typed) == ["Your password was changed"]
    assert reverse("account_reset_password") in mail.outbox[0].body


def test_a_password_changed_in_an_app_is_mailed(api, member, told):
    typed = {"current_password": PASSWORD, "new_password": NEW}
    assert told(api(member).post, reverse("api:auth-password-change"), typed) == ["Your password was changed"]


def test_a_password_changed_by_command_is_mailed(member, told, monkeypatch):
    monkeypatch.setattr(getpass, "getpass", lambda prompt: NEW)
    assert told(call_command, "changepassword", member.email.upper()) == ["Your password was changed"]


def test_a_reset_is_mailed(client, member, told):
    told(client.post, reverse("account_reset_password"), {"email": member.email})
    client.post(reverse("account_confirm_password_reset_code"), {"code": mailed_code(mail.outbox[-1])})
    typed = {"password1": NEW, "password2": NEW}
    assert told(client.post, reverse("account_complete_password_reset"), typed) == ["Your password was reset"]


def test_an_apps_key_survives_a_reload_and_adding_and_removing_it_are_mailed(logged_in, told):
    url = reverse("mfa_activate_totp")
    scanned = logged_in.get(url).context["form"].secret
    reloaded = logged_in.get(url).context["form"]
    assert (reloaded.secret, reloaded.errors) == (scanned, {})

    assert told(logged_in.post, url, {"code": app_code(scanned)}) == [
        "An authenticator app was added to your account"
    ]
    assert told(logged_in.post, reverse("mfa_generate_recovery_codes")) == [
        "Your recovery codes were replaced"
    ]
    assert told(logged_in.post, reverse("mfa_deactivate_totp")) == ["Your authenticator app was removed"]
    assert logged_in.get(url).context["form"].secret != scanned


def test_a_removed_passkey_is_mailed(logged_in, member, told):
    passkey = Authenticator.objects.create(user=member, type="webauthn", data={"name": "Phone"})
    url = reverse("mfa_remove_webauthn", args=[passkey.pk])
    assert told(logged_in.post, url) == ["A passkey was removed from your account"]


def test_second_factors_removed_by_command_are_mailed_once(member, told):
    Authenticator.objects.create(user=member, type="webauthn", data={})
    first, second = (told(call_command, "remove_second_factors", member.email) for _ in range(2))
    assert (first, second) == (["An admin removed your passkeys and codes"], [])
