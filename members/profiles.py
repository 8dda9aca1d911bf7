"""What a member says about themselves."""

import unicodedata
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from common.text import ink
from members.ages import ages_around
from members.consent import Standing, consent_of
from members.models import Gender, Member
from members.time_zones import find_time_zone

EDITABLE = [
    "display_name",
    "birth_date",
    "gender",
    "seeks",
    "age_min",
    "age_max",
    "most_matches",
    "height_cm",
    "time_zone",
]
COLUMNS = [name for name in EDITABLE if name != "seeks"] + [f"seeks_{gender}" for gender in Gender]


@transaction.atomic
def update_profile(*, member: Member, **changes: Any) -> None:
    """Change any of EDITABLE. The result has to be a whole, valid profile."""
    member.lock()
    consents = consent_of(member) != Standing.NONE
    if not consents and (changes.get("seeks") or not member.has_profile):
        message = _("Give your consent before you say whom you’d like to meet.")
        raise ValidationError(message, code="no_consent")
    if not consents:
        member.refresh_from_db()  # a withdrawal may have overtaken this request
    takes_usual_ages = not member.has_profile and changes.keys().isdisjoint(["age_min", "age_max"])
    for name, value in changes.items():
        setattr(member, name, value)
    member.display_name = _clean_name(member.display_name)
    if typed := changes.get("time_zone"):
        try:
            member.time_zone = find_time_zone(typed)
        except ValidationError as refusal:
            raise ValidationError({"time_zone": refusal}) from None
    member.clean_fields(exclude={field.name for field in Member._meta.fields} - set(COLUMNS))
    if takes_usual_ages and member.age:
        member.age_min, member.age_max = ages_around(member.age)
    if consents and not member.seeks:
        raise ValidationError({"seeks": _("Choose at least one.")})
    if member.age_max < member.age_min:
        raise ValidationError({"age_max": _("The oldest age can’t be below the youngest.")})
    member.save(update_fields=COLUMNS)


def _clean_name(typed: str) -> str:
    # Control characters and direction overrides would garble the text around a name.
    name = "".join(
        character
        for character in " ".join(unicodedata.normalize("NFC", typed).split())
        if unicodedata.category(character) != "Cc"
        and unicodedata.bidirectional(character) not in {"LRO", "RLO", "LRE", "RLE"}
    )
    return name if any(unicodedata.category(character)[0] in "LNS" for character in ink(name)) else ""
