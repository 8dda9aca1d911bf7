"""Reading what a provider says: who this is, which address it vouches for, and whether they may come in."""

import re
from contextlib import suppress
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from members.addresses import clean_address
from members.joining import community_admitting
from members.models import Community, SignOn
from members.sign_on.refusals import SignOnRefused

Claims = dict[str, Any]

GOOGLE = "https://accounts.google.com"
NAME_ID = "NameID"

# SAML sends these by number, and people know them by name.
FORMAL_NAMES = {
    "mail": "urn:oid:0.9.2342.19200300.100.1.3",
    "edupersonaffiliation": "urn:oid:1.3.6.1.4.1.5923.1.1.1.1",
    "edupersonprimaryaffiliation": "urn:oid:1.3.6.1.4.1.5923.1.1.1.5",
    "edupersonprincipalname": "urn:oid:1.3.6.1.4.1.5923.1.1.1.6",
    "edupersonentitlement": "urn:oid:1.3.6.1.4.1.5923.1.1.1.7",
    "edupersonscopedaffiliation": "urn:oid:1.3.6.1.4.1.5923.1.1.1.9",
    "edupersonuniqueid": "urn:oid:1.3.6.1.4.1.5923.1.1.1.13",
    "pairwise-id": "urn:oasis:names:tc:SAML:attribute:pairwise-id",
    "subject-id": "urn:oasis:names:tc:SAML:attribute:subject-id",
    "objectidentifier": "http://schemas.microsoft.com/identity/claims/objectidentifier",
    "emailaddress": "http://schemas.xmlsoap.org/ws/2005/05/identity/claims/emailaddress",
}
# The best first. Some universities hand a principal name on to somebody else.
SUBJECTS = {
    SignOn.Protocol.OIDC.value: ["sub"],
    SignOn.Protocol.SAML.value: [
        *("pairwise-id", "subject-id", "eduPersonUniqueId", "objectidentifier"),
        *(NAME_ID, "eduPersonPrincipalName"),
    ],
}
ADDRESSES = {SignOn.Protocol.OIDC.value: ["email"], SignOn.Protocol.SAML.value: ["mail", "emailaddress"]}


def openid_claims(*, id_token: Claims, userinfo: Claims) -> Claims:
    """Entra puts its claims in the ID token, and Shibboleth in the userinfo."""
    if not id_token.get("sub") or userinfo.get("sub") != id_token["sub"]:  # OpenID Connect Core 5.3.2
        raise SignOnRefused(
            "failed", _("The ID token is missing, or names somebody other than the userinfo.")
        )
    claims = userinfo | id_token
    # What the userinfo says of one address must not count for another.
    return claims if userinfo.get("email") in (None, claims.get("email")) else id_token


def values_of(claims: Claims, name: str) -> list[str]:
    names = {name.lower(), FORMAL_NAMES.get(name.lower(), name).lower()}
    found = [claim for key, claim in claims.items() if key.lower() in names]
    values = [value for claim in found for value in (claim if isinstance(claim, list) else [claim])]
    return [text for value in values if isinstance(value, str | int) and (text := str(value).strip())]


def subject_of(sign_on: SignOn, claims: Claims) -> str:
    for name in SUBJECTS[sign_on.protocol]:
        if values := values_of(claims, name):
            return values[0]
    raise _lacking("failed", _("The provider sent no lasting identifier, such as pairwise-id."), claims)


def check_required_claim(sign_on: SignOn, claims: Claims) -> None:
    if not sign_on.required_claim:
        return
    held = {value.lower() for value in values_of(claims, sign_on.required_claim)}
    if "affiliation" in sign_on.required_claim.lower():  # single words, which may come as one string
        held = {word for value in held for word in re.split(r"[\s;,]+", value)}
    # student@example.edu is a student here, and student@elsewhere.edu is not.
    held |= {word for word, _at, scope in (v.partition("@") for v in held) if _is_ours(sign_on, scope)}
    if not held & ({value.strip().lower() for value in sign_on.accepted_values.split(",")} - {""}):
        raise _lacking(
            "claim_missing", _("The required claim was missing, or had no accepted value."), claims
        )


def vouched_addresses(sign_on: SignOn, claims: Claims) -> list[str]:
    """At least one. A provider speaks only for addresses that admit to its own community."""
    sent = [address for name in ADDRESSES[sign_on.protocol] for address in values_of(claims, name)]
    if not sent:
        raise _lacking("unvouched", _("The provider sent no email address."), claims)
    if not _marks_verified(sign_on, claims):
        cause = _("The provider did not mark the address as verified. Microsoft Entra must send xms_edov.")
        raise _lacking("unvouched", cause, claims)
    own = []
    for address in sent:
        with suppress(ValidationError):
            # Tidying a look-alike could turn it into somebody else's address.
            if clean_address(address) == address.lower() and speaks_for(sign_on, address):
                own.append(address.lower())
    # Anybody can open a private Google account under a university's address, and keep it after leaving.
    in_workspace = sign_on.issuer != GOOGLE or values_of(claims, "hd")
    if not (own and in_workspace):
        raise SignOnRefused("foreign_address", _("The address sent is not one of the community’s."))
    return own


def speaks_for(sign_on: SignOn, address: str) -> bool:
    with suppress(ValidationError):
        community = community_admitting(email=address)
        return community.pk == sign_on.pk and community.admission == Community.Admission.DOMAIN
    return False


def _marks_verified(sign_on: SignOn, claims: Claims) -> bool:
    """Entra has no email_verified, and SAML nothing of the kind. A provider's own no always stands."""
    marks = {mark.lower() for name in ["email_verified", "xms_edov"] for mark in values_of(claims, name)}
    return marks <= {"true", "1"} if marks else sign_on.trusts_addresses


def _is_ours(sign_on: SignOn, scope: str) -> bool:
    names = sign_on.community.domains.values_list("name", flat=True)
    return bool(scope) and any(f".{scope}".endswith(f".{name}") for name in names)


def _lacking(code: str, cause: str, claims: Claims) -> SignOnRefused:
    sent = _("It sent these claims: %(names)s.") % {"names": ", ".join(sorted(claims))}
    return SignOnRefused(code, f"{cause} {sent}")
