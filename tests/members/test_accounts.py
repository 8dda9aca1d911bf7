import re
from datetime import timedelta

import pytest
from django.core import mail
from django.db import IntegrityError
from django.test import Client
from django.urls import reverse
from django.utils import timezone
from rest_framework.test import APIClient

from members.addresses import hash_address
from members.models import Ban, Community, Member
from members.tasks import clear_stale_accounts
from tests.factories import PASSWORD, mailed_code, make_community


@pytest.fixture
def sign_up(client, commit, community):
    def post(email, **fields):
        client.logout()
        with commit():
            return client.post(reverse("account_signup"), {"email": email, "password1": PASSWORD, **fields})

    return post


def confirm(client, code):
    return client.post(reverse("account_email_verification_sent"), {"code": code}, follow=True)


def test_a_mailed_code_confirms_the_address_and_leads_to_the_profile(client, sign_up, community):
    sign_up("new@example.edu")
    assert client.get(reverse("profile")).url.startswith(reverse("account_login"))
    assert Member.objects.get().confirmed_at is None

    response = confirm(client, mailed_code(mail.outbox[-1]))

    assert response.redirect_chain[-1][0] == reverse("consent")
    member = Member.objects.get()
    assert member.confirmed_at is not None
    assert (member.community, member.address_hash) == (community, hash_address("new@example.edu"))


@pytest.mark.parametrize("retype", [str.lower, lambda code: re.sub(r"\W", "", code), " {} ".format])
def test_the_code_may_be_typed_loosely(client, sign_up, retype):
    sign_up("new@example.edu")
    confirm(client, retype(mailed_code(mail.outbox[-1])))
    assert Member.objects.get().confirmed_at is not None


def test_a_wrong_code_confirms_nothing(client, sign_up):
    sign_up("new@example.edu")
    confirm(client, "BBBB-BBBB")
    assert Member.objects.get().confirmed_at is None


@pytest.mark.parametrize(
    ("email", "admitted"),
    [
        (" New@Example.EDU ", True),
        ("new@cs.example.edu", True),
        ("new@notexample.edu", False),
        ("new@example.edu.example.com", False),
        ("example.edu@example.com", False),
    ],
)
def test_a_domain_admits_itself_and_its_subdomains(sign_up, email, admitted):
    sign_up(email)
    assert Member.objects.filter(email=email.strip().lower()).exists() == admitted


def test_the_most_specific_domain_names_the_community(sign_up):
    medics = make_community(domain="med.example.edu")
    sign_up("new@wards.med.example.edu")
    assert Member.objects.get().community == medics


def test_an_invite_code_admits_however_it_is_typed(sign_up):
    club = make_community(admission=Community.Admission.INVITE, invite_code="CHESSCLUB")
    assert "know that invite code" in sign_up("new@example.com", invite_code="checkers").text
    sign_up("new@example.com", invite_code=" chess-club ")
    assert Member.objects.get().community == club


def test_a_domain_communitys_unused_invite_code_admits_nobody(sign_up, community):
    make_community(admission=Community.Admission.INVITE)
    sign_up("new@example.com", invite_code=community.invite_code)
    assert not Member.objects.exists()


def test_an_open_community_takes_whoever_has_no_other(sign_up, community):
    town = make_community(admission=Community.Admission.OPEN)
    sign_up("new@example.com")
    sign_up("new@example.edu")
    assert [member.community for member in Member.objects.order_by("pk")] == [town, community]


def test_an_address_has_one_account_whatever_its_case(sign_up, member):
    sign_up(member.email.upper())
    assert Member.objects.count() == 1
    with pytest.raises(IntegrityError):
        Member.objects.create(email=member.email.upper())


def test_an_abandoned_sign_up_gives_way_to_the_next(client, sign_up):
    sign_up("new@example.edu", password1="a stranger chose this")
    sign_up("new@example.edu")
    confirm(client, mailed_code(mail.outbox[-1]))
    member = Member.objects.get()
    assert member.confirmed_at is not None
    assert member.check_password(PASSWORD)


def test_a_strangers_later_sign_up_leaves_no_password_on_the_account(client, sign_up):
    sign_up("new@example.edu")
    code = mailed_code(mail.outbox[-1])
    Client().post(
        reverse("account_signup"), {"email": "new@example.edu", "password1": "a stranger chose this"}
    )
    confirm(client, code)
    assert Member.objects.exclude(confirmed_at=None).get().check_password(PASSWORD)


def test_a_lost_code_can_be_sent_again(client, sign_up, commit):
    sign_up("new@example.edu")
    with commit():
        client.post(reverse("account_email_verification_sent"), {"action": "resend"})
    _lost, again = mail.outbox
    confirm(client, mailed_code(again))
    assert Member.objects.get().confirmed_at is not None


def test_signing_up_and_logging_in_does_not_show_whether_an_address_was_free(client, sign_up, member):
    def attempt(email):
        sign_up(email, password1="a stranger chose this")
        client.logout()
        login = client.post(reverse("account_login"), {"login": email, "password": "a stranger chose this"})
        return login.status_code, login.context["form"].errors

    assert attempt("free@example.edu") == attempt(member.email)


def test_a_ban_waits_for_any_spelling_of_the_address(client, sign_up):
    Ban.objects.create(address_hash=hash_address("new@example.edu"))
    sign_up("New+again@example.edu")
    assert confirm(client, mailed_code(mail.outbox[-1])).redirect_chain[-1][0] == reverse("restricted")


def test_login_ignores_the_case_of_the_address(client, member):
    response = client.post(reverse("account_login"), {"login": member.email.upper(), "password": PASSWORD})
    assert response.url == reverse("home")


def test_the_admins_login_is_the_sites_own(client, db):
    assert client.get(reverse("admin:login")).url.startswith(reverse("account_login"))


def test_guessing_a_password_is_cut_short(client, member):
    for guess in [*"abcde", PASSWORD]:
        response = client.post(reverse("account_login"), {"login": member.email, "password": guess})
    assert "Too many failed login attempts" in response.text


def test_a_mailed_code_resets_the_password(client, member, commit):
    with commit():
        client.post(reverse("account_reset_password"), {"email": member.email})
    client.post(reverse("account_confirm_password_reset_code"), {"code": mailed_code(mail.outbox[-1])})
    new = "a quite different one"
    client.post(reverse("account_complete_password_reset"), {"password1": new, "password2": new})

    member.refresh_from_db()
    assert member.check_password(new)
    assert client.get(reverse("you")).status_code == 200


def test_an_app_signs_up_uses_its_token_and_logs_out(community, commit):
    app = APIClient()
    with commit():
        pending = app.post(reverse("api:auth-signup"), {"email": "new@example.edu", "password": PASSWORD})
    app.credentials(HTTP_X_SESSION_TOKEN=pending.json()["token"])
    assert app.get(reverse("api:me")).status_code == 401

    confirmed = app.post(reverse("api:auth-email-verify"), {"key": mailed_code(mail.outbox[-1])})
    app.credentials(HTTP_X_SESSION_TOKEN=confirmed.json()["token"])
    assert app.get(reverse("api:me")).json()["community"] == community.name

    app.delete(reverse("api:auth-session"))
    assert app.get(reverse("api:me")).status_code == 401
    stale = app.post(reverse("api:auth-login"), {"email": "new@example.edu", "password": PASSWORD})
    assert (stale.status_code, stale.json()["errors"][0]["code"]) == (410, "token_expired")


def test_an_app_resets_a_password_and_cannot_skip_a_step(member, commit):
    app = APIClient()
    assert app.post(reverse("api:auth-login-code"), {"code": "123456"}).status_code == 401
    with commit():
        pending = app.post(reverse("api:auth-password-request"), {"email": member.email})
    app.credentials(HTTP_X_SESSION_TOKEN=pending.json()["token"])
    reset = {"key": mailed_code(mail.outbox[-1]), "password": "a quite different one"}
    assert app.post(reverse("api:auth-password-reset"), reset).json()["logged_in"] is True


def test_an_app_is_held_to_the_same_admission(community):
    response = APIClient().post(
        reverse("api:auth-signup"), {"email": "new@example.com", "password": PASSWORD}
    )
    assert [(error["code"], error["param"]) for error in response.json()["errors"]] == [
        ("no_community", "email")
    ]


def test_an_account_that_is_never_confirmed_is_cleared(sign_up, member):
    sign_up("old@example.edu")
    Member.objects.update(joined_at=timezone.now() - timedelta(days=3))
    sign_up("new@example.edu")
    clear_stale_accounts()
    assert set(Member.objects.values_list("email", flat=True)) == {member.email, "new@example.edu"}
