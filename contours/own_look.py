"""The hair, facial hair and glasses that a member is drawn with. Only they choose; no photo has a say."""

from dataclasses import asdict

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from contours.maths.geometry.looks import FACIAL_HAIR, GLASSES, HAIR, NO_LOOK, Look
from members.models import Member

# What is offered for each field of a Look. Any of them may also be left empty.
PARTS: dict[str, dict[str, str]] = {
    "hair": {key: choice.label for key, choice in HAIR.items()},
    "facial_hair": {key: choice.label for key, choice in FACIAL_HAIR.items()},
    "glasses": {key: choice.label for key, choice in GLASSES.items()},
}


def look_of(member: Member) -> Look:
    return Look(**member.look)


def look_shown(member: Member, *, mutual: bool) -> Look:
    """What a match sees of it. A look helps acquaintances to guess, so by default it waits for two yeses."""
    return look_of(member) if mutual or member.shows_look else NO_LOOK


def choose_look(*, member: Member, hair: str, facial_hair: str, glasses: str, shows_look: bool) -> None:
    chosen = {"hair": hair, "facial_hair": facial_hair, "glasses": glasses}
    for part, key in chosen.items():
        if key and key not in PARTS[part]:
            raise ValidationError({part: _("Choose one of the drawings that are offered.")})
    member.look, member.shows_look = chosen, shows_look
    member.save(update_fields=["look", "shows_look"])


def choices_of(member: Member) -> dict[str, str | bool]:
    """As `choose_look` takes them."""
    return asdict(look_of(member)) | {"shows_look": member.shows_look}
