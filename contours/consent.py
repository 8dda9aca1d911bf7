"""A member's consent to having their face traced."""

from contours.models import Consent
from members.models import Member

# Raise this when the words in templates/contours/consent.html change in substance.
CONSENT_VERSION = 1


def has_consented(member: Member) -> bool:
    return Consent.objects.filter(member=member, version=CONSENT_VERSION).exists()


def give_consent(*, member: Member) -> None:
    Consent.objects.get_or_create(member=member, version=CONSENT_VERSION)
