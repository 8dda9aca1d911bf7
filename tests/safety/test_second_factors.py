import pytest
from django.core.management import CommandError, call_command
from django.urls import reverse
from django.utils import timezone
from rest_framework.test import APIClient

from members.login.second_factors import has_second_factor, remove_second_factors
from members.models import Member
from members.staff import is_working_staff
from tests.factories import PASSWORD, app_code, mailed_code, make_staff


@pytest.fixture
def operator(db):
    return make_staff("Operator")


def lands_on(client, url):
    return client.get(url, follow=True).request["PATH_INFO"]


def test_staff_without_a_second_factor_are_led_to_set_one_up(pages, api, operator):
    remove_second_factors(member=operator)
    assert api(operator).get(reverse("api:pools")).status_code == 403
    client = pages(operator)
    assert lands_on(client, reverse("admin:index")) == reverse("mfa_index")

    client.post(reverse("account_reauthenticate"), {"password": PASSWORD})
    code = app_code(client.get(reverse("mfa_activate_totp")).context["form"].secret)
    codes = client.post(reverse("mfa_activate_totp"), {"code": f"{code[:3]} {code[3:]}"}, follow=True)
    assert len(codes.context["unused_codes"]) == 10
    assert lands_on(client, reverse("admin:index")) == reverse("admin:index")
    assert api(operator).get(reverse("api:pools")).status_code == 200


def test_the_demo_asks_for_no_second_factor(rf, operator, settings):
    remove_second_factors(member=operator)
    settings.DEMO, request = True, rf.get("/")
    request.user = operator
    assert is_working_staff(request)


def test_banned_staff_lose_the_admin(pages, api, operator):
    Member.objects.update(banned_at=timezone.now())
    assert lands_on(pages(operator), reverse("admin:index")) == reverse("restricted")
    assert api(operator).get(reverse("api:pools")).status_code == 403


def test_a_password_alone_does_not_log_staff_in(client, operator):
    client.post(reverse("account_login"), {"login": operator.email, "password": PASSWORD})
    client.post(reverse("mfa_authenticate"), {"code": "12345"})
    assert lands_on(client, reverse("admin:index")) != reverse("admin:index")
    client.post(reverse("account_login"), {"login": operator.email, "password": PASSWORD})
    client.post(reverse("mfa_authenticate"), {"code": app_code()})
    assert lands_on(client, reverse("admin:index")) == reverse("admin:index")


def test_nor_does_a_password_reset(client, operator, commit, mailoutbox):
    with commit():
        client.post(reverse("account_reset_password"), {"email": operator.email})
    client.post(reverse("account_confirm_password_reset_code"), {"code": mailed_code(mailoutbox[0])})
    chosen = dict.fromkeys(["password1", "password2"], "another sheet of paper")
    assert client.post(reverse("account_complete_password_reset"), chosen).url == reverse("mfa_authenticate")


def test_an_app_sends_the_code_after_the_password(operator):
    first = (
        APIClient().post(reverse("api:auth-login"), {"email": operator.email, "password": PASSWORD}).json()
    )
    halfway = APIClient(headers={"X-Session-Token": first["token"]})
    assert not first["logged_in"]
    assert halfway.get(reverse("api:pools")).status_code == 401
    token = halfway.post(reverse("api:auth-login-code"), {"code": app_code()}).json()["token"]
    assert APIClient(headers={"X-Session-Token": token}).get(reverse("api:pools")).status_code == 200


def test_a_lost_second_factor_is_removed_by_an_admin_or_on_the_server(pages, operator):
    admin = make_staff()
    chosen = {"action": "remove_factors", "_selected_action": [operator.pk]}
    pages(admin).post(reverse("admin:members_member_changelist"), chosen)
    assert (has_second_factor(operator), has_second_factor(admin)) == (False, True)
    call_command("remove_second_factors", admin.email.upper())
    assert not has_second_factor(admin)
    with pytest.raises(CommandError, match="No account"):
        call_command("remove_second_factors", "nobody@example.org")
