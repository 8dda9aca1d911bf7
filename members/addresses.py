"""Email addresses as people type them, and the keyed hashes that stand in for them."""

import re
import unicodedata
from email.utils import parseaddr

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

GMAIL = {"gmail.com", "googlemail.com"}


def clean_address(typed: str) -> str:
    """The bare address in something like `Ada <MAILTO:Ada@Example.edu.>`."""
    visible = "".join(c for c in unicodedata.normalize("NFKC", typed) if unicodedata.category(c) != "Cf")
    address = parseaddr(re.sub(r"mailto:", "", visible.lower()).strip().rstrip(".,;"))[1].rstrip(".")
    try:
        validate_email(address)
        name, _at, domain = address.rpartition("@")
        return f"{name}@{clean_domain(domain)}"
    except (ValidationError, UnicodeError):
        message = _("“%(typed)s” doesn’t look like an email address.")
        raise ValidationError(message, code="invalid", params={"typed": typed.strip()[:80]}) from None


def clean_domain(typed: str) -> str:
    return typed.strip().lower().strip("@.").encode("idna").decode()


def hash_address(typed: str) -> str:
    """One hash for all spellings that reach the same mailbox: `+tags` and Gmail's dots don't count."""
    name, _at, domain = clean_address(typed).rpartition("@")
    name = name.partition("+")[0]
    if domain in GMAIL:
        name, domain = name.replace(".", ""), "gmail.com"
    return salted_hmac("address", f"{name}@{domain}", settings.ADDRESS_KEY, algorithm="sha256").hexdigest()
