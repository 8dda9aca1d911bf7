"""A member's consent to the use of their face, their ratings and the genders that they seek."""

from enum import StrEnum

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from members.models import Consent, Member
from organiser.site import site_settings

# Raise this when the words in templates/members/consent_words.html change in substance.
CONSENT_VERSION = 2


class Standing(StrEnum):
    NONE = "none"  # never given, or withdrawn
    EARLIER = "earlier"  # given to earlier words. It holds, and the member is asked again.
    CURRENT = "current"


def current_words() -> tuple[int, int]:
    return CONSENT_VERSION, site_settings().consent_wording_id or 0


def current_version() -> str:
    return "{}.{}".format(*current_words())


def standing_consents(member: Member) -> QuerySet[Consent]:
    return member.consents.filter(withdrawn_at=None)


def consent_of(member: Member) -> Standing:
    agreed = set(standing_consents(member).values_list("version", "wording"))
    return Standing.CURRENT if current_words() in agreed else Standing.EARLIER if agreed else Standing.NONE


def has_consented(member: Member) -> bool:
    """To today's words."""
    return consent_of(member) == Standing.CURRENT


@transaction.atomic
def give_consent(*, member: Member, version: str = "") -> None:
    """`version` names the words that the member was shown, which may have changed since."""
    if version and version != current_version():
        message = _("These words changed while you were reading. Please read them again.")
        raise ValidationError(message, code="words_changed")
    own, wording = current_words()
    member.lock()
    Consent.objects.get_or_create(member=member, version=own, wording=wording, withdrawn_at=None)


def step_before_dating(member: Member) -> str | None:
    """The name of the page that a member has to see first, if any. Chats never wait for it."""
    if not has_consented(member):
        return "consent"
    return None if member.seeks else "profile"
