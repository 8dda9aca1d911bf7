"""The members whose pages are timed, each in the state that some page needs. Django has to be set up."""

import itertools
from datetime import timedelta
from urllib.parse import urlsplit

from allauth.mfa.models import Authenticator
from allauth.mfa.recovery_codes.internal.auth import RecoveryCodes
from allauth.mfa.totp.internal.auth import TOTP, generate_totp_secret
from django.conf import settings
from django.test import Client
from django.urls import reverse

from about.editing import MOST_INTERESTS, MOST_PROMPTS, update_about
from about.models import Topic
from benchmarks.web.visitor import PASSWORD
from contours.own_look import PARTS, choose_look
from members.models import Member
from members.moving import ask_to_move


def token_of(member: Member) -> str:
    client = Client()
    client.force_login(member)
    return str(client.session.session_key)


def token_with_password_typed(member: Member) -> str:
    """Some pages ask for the password again. It counts as just typed for as long as a run can last."""
    client = Client(headers={"Host": urlsplit(settings.SITE_URL).netloc})
    client.force_login(member)
    client.post(reverse("account_reauthenticate"), {"password": PASSWORD})
    session = client.session
    session["account_authentication_methods"][-1]["at"] += timedelta(hours=2).total_seconds()
    session.save()
    return str(session.session_key)


def dress(members: list[Member]) -> None:
    """Each shows a look from the start, and has said all that can be said, in common with the others."""
    topics = {kind: list(Topic.objects.filter(kind=kind).values_list("pk", flat=True)) for kind in Topic.Kind}
    looks = zip(*(itertools.cycle(choices) for choices in PARTS.values()), strict=True)
    for member, (hair, facial_hair, glasses) in zip(members, looks, strict=False):
        choose_look(member=member, hair=hair, facial_hair=facial_hair, glasses=glasses, shows_look=True)
        update_about(
            member=member,
            languages=["en", "de"],
            interests=topics[Topic.Kind.INTEREST][:MOST_INTERESTS],
            questions=[{"question": pk, "option": 0} for pk in topics[Topic.Kind.QUESTION]],
            prompts=[
                {"prompt": pk, "text": "A long walk, and then soup."}
                for pk in topics[Topic.Kind.PROMPT][:MOST_PROMPTS]
            ],
        )


def guard(member: Member) -> Authenticator:
    """Give them every second step. Returns the passkey."""
    TOTP.activate(member, generate_totp_secret())
    RecoveryCodes.activate(member)
    return Authenticator.objects.create(user=member, type="webauthn", data={"name": "Phone"})


def tokens_by_state(*, member: Member, unmatched: Member, guarded: Member, banned: Member) -> dict[str, str]:
    ask_to_move(member=member, email="elsewhere@example.org")
    Member.objects.filter(pk=banned.pk).update(banned_at=banned.confirmed_at)
    admin = Member.objects.create_superuser("admin@example.org")
    TOTP.activate(admin, generate_totp_secret())
    viewers = {
        "unmatched": unmatched,
        "banned": banned,
        "newcomer": Member.objects.create_user("newcomer@example.org"),
        "admin": admin,
    }
    return {state: token_of(viewer) for state, viewer in viewers.items()} | {
        "member": token_with_password_typed(member),
        "guarded": token_with_password_typed(guarded),
        "stranger": "",
    }
