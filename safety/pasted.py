"""Finds the email addresses in whatever a member pastes: a To line, a spreadsheet's rows, a list."""

import re
import unicodedata
from dataclasses import dataclass

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from members.addresses import clean_address

SEPARATORS = re.compile(r"""[\s,;:|/\\<>()\[\]{}"“”„«»、?!]+""")
TRIMMINGS = "'`*.-–—•·"  # bullets, quotes and full stops around an address
APOSTROPHES = str.maketrans("‘’", "''")


@dataclass(frozen=True)
class Pasted:
    addresses: list[str]
    # Shown back, since such a line may be a heading or may be somebody that the member meant to name.
    lines_without_address: list[str]


def read_addresses(text: str) -> Pasted:
    """A word with an @ has to be an address: passing over a mistyped one would leave the member exposed."""
    addresses, without = [], []
    for line in unicodedata.normalize("NFKC", text).translate(APOSTROPHES).splitlines():
        closed_up = "@".join(part.strip(" ") for part in line.split("@"))
        words = [word for word in SEPARATORS.split(closed_up) if "@" in word]
        addresses += [clean_address(word.strip(TRIMMINGS)) for word in words]
        if not words and any(map(str.isalpha, line)):
            without.append(line.strip())
    if not addresses:
        raise ValidationError(
            _("We found no email address in that. Each one needs its @."), code="no_address"
        )
    return Pasted(list(dict.fromkeys(addresses)), without)
