"""Why a single sign-on did not end in a login: for the person, and for the organiser."""

import re

from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from members.models import SignOn

WORDS = {
    "cancelled": _("%(community)s didn’t let the login go ahead. If you cancelled it, nothing has changed."),
    "stale": _("That login took too long, or began in another browser. Try again from here."),
    "unreachable": _(
        "We can’t reach the login service of %(community)s just now. Try again in a few minutes."
    ),
    "failed": _(
        "The answer from %(community)s wasn’t one that we could accept. "
        "Try again, and tell the people who run this site if it keeps happening."
    ),
    "unvouched": _(
        "%(community)s didn’t confirm an email address for you. Please tell the people who run this site."
    ),
    "foreign_address": _(
        "That login’s address isn’t one that can join %(community)s here. "
        "If you have several accounts, use the one that it gave you."
    ),
    "claim_missing": _(
        "This site is open to only some people at %(community)s, and your login doesn’t list you among them. "
        "If that seems wrong, tell the people who run this site."
    ),
    "other_account": _(
        "Your mailbox has an account that this login can’t open, as it has another address or another "
        "community. Log in to it with its address and password."
    ),
    "other_identity": _(
        "Your address has an account that belongs to a different login at %(community)s. "
        "The people who run this site can sort that out."
    ),
}


class SignOnRefused(Exception):
    """`cause` is for the organiser. It may name claims, but never gives their values."""

    def __init__(self, code: str, cause: str = "") -> None:
        super().__init__(code)
        self.code, self.cause = code, cause

    def message(self, sign_on: SignOn) -> str:
        return WORDS[self.code] % {"community": sign_on.community.name}


def note_trouble(*, sign_on: SignOn, cause: str) -> None:
    """Show it in the admin, with the day but not the time, which could tell who was trying."""
    printable = "".join(filter(str.isprintable, cause[:1000]))
    trouble = re.sub(r"\S+@\S+", "…", printable)
    SignOn.objects.filter(pk=sign_on.pk).update(trouble=trouble, trouble_on=timezone.localdate())
