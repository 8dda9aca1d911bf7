"""Typed text that would show as nothing."""

import re

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

# Spaces, controls, Unicode's Default_Ignorable_Code_Point, and the few other characters that draw no ink:
# the blank Braille cell, the annotation and object marks, and the null notehead.
INVISIBLE = re.compile(
    r"""[
        \s\x00-\x1f\x7f-\x9f
        \u00ad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200b-\u200f\u202a-\u202e\u2060-\u206f
        \u3164\ufe00-\ufe0f\ufeff\uffa0\ufff0-\ufff8\U0001bca0-\U0001bca3\U0001d173-\U0001d17a
        \U000e0000-\U000e0fff
        \u2800\ufff9-\ufffc\U0001d159
    ]"""
)


def ink(text: str) -> str:
    """The characters that draw something."""
    return INVISIBLE.sub("", text)


def visible(text: str) -> str:
    """The text without surrounding spaces, or "" if none of it shows.

    Nothing is taken out of text that does show: emoji, Persian and Indic scripts need their joiners.
    """
    return text.strip() if ink(text) else ""


def validate_visible(text: str) -> None:
    if not ink(text):
        raise ValidationError(_("Use characters that can be seen."), code="blank")
