"""Withdrawing consent: what rested on it goes, and the account and its chats stay."""

from django.db import transaction
from django.utils import timezone

from contours.models import Contour
from contours.photos import discard_photo
from matching.matches.answers import lock_matches
from matching.personal_data import forget_face_and_taste
from members.consent import standing_consents
from members.models import Gender, Member


@transaction.atomic
def withdraw_consent(*, member: Member) -> None:
    lock_matches(member=member)
    standing_consents(member).update(withdrawn_at=timezone.now())
    member.seeks = []
    member.save(update_fields=[f"seeks_{gender}" for gender in Gender])
    discard_photo(member=member)
    Contour.objects.filter(member=member).delete()
    forget_face_and_taste(member=member)
