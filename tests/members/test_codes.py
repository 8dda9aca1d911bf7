"""Whoever waits for a mailed code has a way on, however late they are."""

import time

import pytest
from django.core import mail
from django.core.cache import cache
from django.test import Client
from django.urls import reverse
from rest_framework.test import APIClient

from members.models import Member
from tests.factories import PASSWORD, mailed_code

NEW, OTHER_PASSWORD = "new@example.edu", "a quite different one"


@pytest.fixture
def wait(monkeypatch):
    def pass_minutes(minutes):
        before = time.time
        monkeypatch.setattr(time, "time", lambda: before() + 60 * minutes)

    return pass_minutes


class SignUpPage:
    start, page = "account_signup", "account_email_verification_sent"

    def __init__(self, commit):
        self.client, self.commit = Client(), commit

    def post(self, name, **typed):
        with self.commit():
            return self.client.post(reverse(name), typed, follow=True)

    def ask(self, email=NEW):
        return self.post(self.start, email=email, password1=PASSWORD)

    def resend(self):
        return self.post(self.page, action="resend")

    def enter(self, code):
        return self.post(self.page, code=code)

    def gets_in(self, code):
        self.enter(code)
        return "_auth_user_id" in self.client.session


class ResetPage(SignUpPage):
    start, page = "account_reset_password", "account_confirm_password_reset_code"

    def ask(self, email="wren@example.edu"):
        return super().ask(email)

    def gets_in(self, code):
        self.enter(code)
        self.post("account_complete_password_reset", password1=OTHER_PASSWORD, password2=OTHER_PASSWORD)
        return "_auth_user_id" in self.client.session


class SignUpApp:
    def __init__(self, commit):
        self.client, self.commit = APIClient(), commit

    def post(self, name, **typed):
        with self.commit():
            response = self.client.post(reverse(f"api:auth-{name}"), typed)
        if token := response.json().get("token"):
            self.client.credentials(HTTP_X_SESSION_TOKEN=token)
        return response

    def ask(self, email=NEW):
        return self.post("signup", email=email, password=PASSWORD)

    def resend(self):
        return self.post("email-verify-resend")

    def gets_in(self, code):
        return self.post("email-verify", key=code).json().get("logged_in", False)


class ResetApp(SignUpApp):
    def ask(self, email="wren@example.edu"):
        return self.post("password-request", email=email)

    resend = ask

    def gets_in(self, code):
        return self.post("password-reset", key=code, password=OTHER_PASSWORD).json().get("logged_in", False)


@pytest.fixture(params=[SignUpPage, ResetPage, SignUpApp, ResetApp])
def visitor(request, commit, member):
    visitor = request.param(commit)
    visitor.ask()
    return visitor


on_pages = pytest.mark.parametrize("visitor", [SignUpPage, ResetPage], indirect=True)


def last_code():
    return mailed_code(mail.outbox[-1])


def test_a_code_sent_again_lives_its_full_time(visitor, wait):
    wait(14)
    visitor.resend()
    wait(14)
    assert visitor.gets_in(last_code())


def test_asking_again_does_not_void_a_code_on_its_way(visitor):
    slow = last_code()
    visitor.resend()
    assert len(mail.outbox) == 2
    assert visitor.gets_in(slow)


def test_a_late_code_is_refused_and_another_can_be_had(visitor, wait):
    wait(16)
    assert not visitor.gets_in(last_code())
    visitor.resend()
    assert visitor.gets_in(last_code())


def test_three_wrong_tries_end_a_code_and_another_can_be_had(visitor):
    assert not any(visitor.gets_in(code) for code in ["BBBB-BBBB"] * 3 + [last_code()])
    visitor.resend()
    assert visitor.gets_in(last_code())


def test_a_code_cannot_be_kept_alive_for_ever(visitor, wait):
    first = last_code()
    for _ in range(5):
        wait(13)
        visitor.resend()
    assert not visitor.gets_in(first)
    assert visitor.gets_in(last_code())


def test_the_code_for_one_address_never_serves_for_another(visitor, partner):
    own = last_code()
    visitor.ask(partner.email if isinstance(visitor, ResetPage | ResetApp) else "other@example.edu")
    assert not visitor.gets_in(own)
    assert visitor.gets_in(last_code())


def test_a_reset_code_is_not_repeated_once_the_password_has_changed(commit, member):
    visitor = ResetPage(commit)
    visitor.ask()
    seen = last_code()
    member.set_password("changed from elsewhere")
    member.save()
    visitor.resend()
    assert not visitor.gets_in(seen)


def test_a_refused_resend_says_why_and_leaves_the_code_alone(commit, member):
    for visitor in [SignUpPage(commit), ResetPage(commit), SignUpApp(commit)]:
        cache.clear()
        visitor.ask("app@example.edu") if isinstance(visitor, SignUpApp) else visitor.ask()
        *_, refused = (visitor.resend() for _ in range(5))
        assert "only so many codes" in refused.text
        assert visitor.gets_in(last_code())


@on_pages
def test_a_page_whose_code_has_run_out_offers_another(visitor):
    *_, page = (visitor.enter("BBBB-BBBB").text for _ in range(3))
    assert "Send a new code" in page
    assert "failed login" not in page


@on_pages
def test_going_back_to_the_codes_page_afterwards_complains_of_nothing(visitor):
    assert visitor.gets_in(last_code())
    for name in [visitor.page, "account_complete_password_reset"]:
        page = visitor.client.get(reverse(name), follow=True)
        assert page.redirect_chain[0][0] == reverse("home")
        assert "expired" not in page.text


def test_the_login_link_in_the_already_signed_up_mail_works(commit, member):
    visitor = SignUpPage(commit)
    visitor.ask(member.email)
    assert visitor.client.get(reverse("account_login")).status_code == 200
    visitor.post("account_login", login=member.email, password=PASSWORD)
    assert visitor.client.session["_auth_user_id"] == str(member.pk)


def test_a_resend_never_confirms_an_account_that_somebody_else_made_since(commit, community):
    visitor = SignUpPage(commit)
    visitor.ask()
    own = last_code()
    Member.objects.all().delete()
    SignUpPage(commit).post("account_signup", email=NEW, password1="a stranger chose this")
    visitor.resend()
    assert not visitor.gets_in(own)
