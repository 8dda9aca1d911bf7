"""Promise 5: whatever a stranger does with an address, the site answers as it would for any other."""

import re

import pytest
from django.core.cache import cache
from django.test import Client
from django.urls import reverse
from rest_framework.test import APIClient

from members.models import Member
from safety.moderation import decide
from tests.factories import make_member, make_staff

# The stranger knows no member's password, and reads nobody's mail.
CHOSEN, WRONG_CODE = "a stranger's own words", "BCDF-GHJK"


class OnPages:
    def __init__(self, address):
        self.address, self.client = address, Client()

    def post(self, name, **typed):
        response = self.client.post(reverse(name), typed, follow=True)
        page = re.sub(r'"\w{64}"', "", response.text)  # CSRF tokens
        cookies = sorted(name for name, cookie in self.client.cookies.items() if cookie.value)
        return response.status_code, response.redirect_chain, cookies, page

    def sign_up(self):
        return self.post("account_signup", email=self.address, password1=CHOSEN)

    def confirm(self):
        return self.post("account_email_verification_sent", code=WRONG_CODE)

    def resend(self):
        return self.post("account_email_verification_sent", action="resend")

    def log_in(self):
        return self.post("account_login", login=self.address, password=CHOSEN)

    def ask_to_reset(self):
        return self.post("account_reset_password", email=self.address)

    def reset(self):
        return self.post("account_confirm_password_reset_code", code=WRONG_CODE)


class InAnApp:
    def __init__(self, address):
        self.address, self.token = address, None

    def post(self, name, **typed):
        client = APIClient(headers={"X-Session-Token": self.token} if self.token else {})
        response = client.post(reverse(f"api:auth-{name}"), typed)
        answer = response.json()
        if token := answer.get("token"):
            answer["token"], self.token = "same" if token == self.token else len(token), token
        return response.status_code, answer

    def sign_up(self):
        return self.post("signup", email=self.address, password=CHOSEN)

    def confirm(self):
        return self.post("email-verify", key=WRONG_CODE)

    def resend(self):
        return self.post("email-verify-resend")

    def log_in(self):
        return self.post("login", email=self.address, password=CHOSEN)

    def ask_to_reset(self):
        return self.post("password-request", email=self.address)

    def reset(self):
        return self.post("password-reset", key=WRONG_CODE, password=CHOSEN)


# A step that starts with 2: is taken on a second device. `wait` lets the rate limits lapse.
PROBES = [
    "sign_up confirm confirm confirm confirm log_in",
    "sign_up resend wait resend confirm wait resend wait resend wait resend",
    "sign_up sign_up wait sign_up confirm",
    "sign_up 2:sign_up 2:confirm confirm resend",
    "sign_up wait 2:sign_up confirm wait resend 2:confirm wait 2:resend",
    "sign_up 2:log_in 2:ask_to_reset 2:reset 2:reset 2:reset 2:reset confirm",
    "log_in log_in log_in log_in log_in log_in log_in",
    "ask_to_reset reset reset reset reset",
    "ask_to_reset ask_to_reset ask_to_reset ask_to_reset ask_to_reset ask_to_reset",
    "ask_to_reset 2:sign_up reset 2:resend",
    "sign_up 2:ask_to_reset wait sign_up 2:reset 2:reset",
]


@pytest.fixture
def addresses(community):
    member, banned = (make_member(community, contour=False) for _ in range(2))
    moderator = make_staff("Moderator")
    Member.objects.filter(pk=moderator.pk).update(email="staff@example.edu")
    moderator.emailaddress_set.update(email="staff@example.edu")
    decide(moderator=moderator, address_hash=banned.address_hash, action="ban")
    OnPages("abandoned@example.edu").sign_up()
    others = ["staff@example.edu", "abandoned@example.edu", member.email.replace("@", "+tag@")]
    return ["unknown@example.edu", member.email, banned.email, *others]


def answers(stranger, probe, address):
    cache.clear()
    devices = {"": stranger(address), "2": stranger(address)}
    for step in probe.split():
        device, _colon, action = step.rpartition(":")
        yield (
            step,
            str(cache.clear() if action == "wait" else getattr(devices[device], action)()).replace(
                address, ""
            ),
        )


@pytest.mark.parametrize("probe", PROBES)
@pytest.mark.parametrize("stranger", [OnPages, InAnApp])
def test_the_site_answers_alike_for_every_address(stranger, probe, addresses):
    unknown, *known = (list(answers(stranger, probe, address)) for address in addresses)
    assert unknown[0][1].startswith(("(200", "(400"))
    for address, got in zip(addresses[1:], known, strict=True):
        assert got == unknown, address
