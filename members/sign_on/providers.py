"""Asking a provider who it is, so that a wrong URL is caught in the admin and not at a member's login."""

import json
from urllib.parse import urlsplit

import requests
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

DISCOVERY = "/.well-known/openid-configuration"
ENDPOINTS = ["issuer", "authorization_endpoint", "token_endpoint", "userinfo_endpoint", "jwks_uri"]
LARGEST = 2**20


def discovery_url(typed: str) -> str:
    """People are given the issuer or its discovery document, and either will do."""
    return typed if "/.well-known/" in typed else typed.rstrip("/") + DISCOVERY


def openid_issuer(url: str) -> str:
    try:
        document = json.loads(fetch(url))
        issuer, *endpoints = (str(document[name]) for name in ENDPOINTS)
    except (ValueError, KeyError, TypeError):
        raise ValidationError(_("What is at this URL is not an OpenID Connect provider.")) from None
    if "{tenantid}" in issuer:
        raise ValidationError(
            _("This URL is for every organisation at Microsoft. Put your tenant’s ID in it instead.")
        )
    for endpoint in endpoints:
        check_secure(endpoint)
    return issuer


def check_secure(url: str) -> None:
    """TLS is all that proves the provider's keys and tokens to be its own."""
    try:
        parts = urlsplit(url)
        local = parts.scheme == "http" and parts.hostname in ("localhost", "127.0.0.1", "::1")
        secure = local or (parts.scheme == "https" and parts.hostname)
    except ValueError:
        secure = False
    if not secure:
        raise ValidationError(_("“%(url)s” has to be a URL that begins with https://."), params={"url": url})


def fetch(url: str) -> bytes:
    check_secure(url)
    try:
        with requests.get(url, timeout=10, stream=True) as response:
            check_secure(response.url)
            response.raise_for_status()
            body = b""
            for chunk in response.iter_content(2**16):
                if len(body := body + chunk) > LARGEST:
                    message = _("There is more than 1 MB at this URL. Give that of your own provider alone.")
                    raise ValidationError(message)
            return body
    except requests.HTTPError:
        message = _("%(url)s answered with status %(status)s. Check the URL with IT.")
        raise ValidationError(message, params={"url": url, "status": response.status_code}) from None
    except requests.exceptions.SSLError:
        raise ValidationError(_("This server does not trust the provider’s TLS certificate.")) from None
    except requests.RequestException:
        raise ValidationError(_("This server cannot reach %(url)s."), params={"url": url}) from None
