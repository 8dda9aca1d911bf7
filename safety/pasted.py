"""Finds the email addresses in whatever a member pastes: a To line, a spreadsheet's rows, a list."""

import re
import unicodedata
from dataclasses import dataclass

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from members.addresses import clean_address

SEPARATORS = re.compile(r"""[\s,;:|/\\<>()\[\]{}"“”„«»、?!]+""")
TRIMMINGS = "'`*.-–—•·\u200b\ufeff"  # bullets, quotes and full stops around an address
APOSTROPHES = str.maketrans("‘’", "''")
SPACED_AT = re.compile(r"(?<! ) *@ +")
HANDLE_OR_ADDRESS = re.compile(r"(?<!\S)\S+ +@\w[\w-]*\.[\w.-]+")  # ada @uni.example, or Ada @ada.byron
HEADER = re.compile(r"\s*(to|cc|bcc|from):", re.IGNORECASE)
BETWEEN_CELLS = re.compile(r"[,;|]")


@dataclass(frozen=True)
class Pasted:
    addresses: list[str]
    # Lines, and names within a line. Shown back, since each may be a heading or may be somebody that
    # the member meant to name.
    lines_without_address: list[str]


def read_addresses(text: str) -> Pasted:
    """A mistyped address is refused: passing over it would leave the member exposed."""
    lines = unicodedata.normalize("NFKC", text).translate(APOSTROPHES).splitlines()
    is_mail = any(map(HEADER.match, lines))  # whose To line may run on over several
    is_table = sum(bool(BETWEEN_CELLS.search(line)) for line in lines) > 1
    addresses: list[str] = []
    without: list[str] = []
    for line in lines:
        addresses += map(clean_address, _addresses_in(line))
        for person in _people_in(line, is_table=is_table, is_mail=is_mail):
            if _addresses_in(person):
                without += HANDLE_OR_ADDRESS.findall(person)
            elif any(map(str.isalpha, person)):
                without.append(person.strip())
    if not addresses:
        message = _("We found no email address in that. Each needs a name, an @ and a domain.")
        raise ValidationError(message, code="no_address")
    return Pasted(list(dict.fromkeys(addresses)), list(dict.fromkeys(without)))


def _addresses_in(text: str) -> list[str]:
    """A word that starts with its @ is a handle, and no attempt at an address."""
    words = (word.strip(TRIMMINGS) for word in SEPARATORS.split(SPACED_AT.sub("@", text)))
    return [word for word in words if word.find("@") > 0]


def _people_in(line: str, *, is_table: bool, is_mail: bool) -> list[str]:
    """A table's row is about one person. Any other line may name several, as a mail's To line does."""
    header, found = HEADER.match(line), len(_addresses_in(line))
    is_row = not is_mail and ("\t" in line or (is_table and found == 1))
    if not header and (not found or (is_row and "<" not in line)):
        return [line]
    names = line[header.end() :] if header else line
    # Where semicolons part the people, a comma belongs to a name: Lovelace, Ada.
    between = ";" if ";" in names else ","
    return re.findall(rf'(?:"[^"]*"|[^{between}])+', names)
