"""All that needs `mkq[saml]`. Import it only where a community uses SAML."""

from datetime import timedelta

import xmlsec
from allauth.socialaccount.providers.saml import views
from allauth.socialaccount.providers.saml.utils import fetch_metadata_url_config
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import rsa
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.translation import gettext as _
from onelogin.saml2.constants import OneLogin_Saml2_Constants
from onelogin.saml2.errors import OneLogin_Saml2_ValidationError
from onelogin.saml2.idp_metadata_parser import OneLogin_Saml2_IdPMetadataParser
from onelogin.saml2.settings import OneLogin_Saml2_Settings
from onelogin.saml2.xml_utils import OneLogin_Saml2_XML

from members.models import Session, SignOn
from members.sign_on.adapter import app_for, own_url
from members.sign_on.providers import check_secure, fetch
from members.sign_on.refusals import SignOnRefused

LARGEST_ANSWER = 200_000
ANSWER_KEPT = timedelta(minutes=5)


def entity_id(url: str) -> str:
    xml = fetch(url)
    try:
        described = OneLogin_Saml2_XML.query(OneLogin_Saml2_XML.to_etree(xml), "//md:IDPSSODescriptor")
    except (SyntaxError, ValueError):
        described = []
    if not described:
        raise ValidationError(_("What is at this URL is not the metadata of a SAML provider."))
    if len(described) > 1:
        raise ValidationError(_("This metadata lists several providers. Give that of your own alone."))
    provider = OneLogin_Saml2_IdPMetadataParser.parse(xml)["idp"]
    if not (
        {"entityId", "singleSignOnService"} <= provider.keys()
        and provider.keys() & {"x509cert", "x509certMulti"}
    ):
        raise ValidationError(_("This metadata lacks a certificate, or a login by HTTP-Redirect."))
    check_secure(provider["singleSignOnService"]["url"])
    return provider["entityId"]


def new_key_pair() -> tuple[str, str]:
    """A private key and its certificate. A provider trusts it for being in our metadata, so we sign it."""
    key = rsa.generate_private_key(public_exponent=65537, key_size=3072)
    name, now = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "MKQ")]), timezone.now()
    certificate = x509.CertificateBuilder(
        name, name, key.public_key(), x509.random_serial_number(), now, now + timedelta(days=3650)
    ).sign(key, hashes.SHA256())
    pem = serialization.Encoding.PEM
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return private.decode(), certificate.public_bytes(pem).decode()


def own_metadata(sign_on: SignOn) -> bytes | str:
    """allauth's would need the provider first, and would offer no key to encrypt to."""
    site = {
        "entityId": own_url(sign_on, "saml_metadata"),
        "assertionConsumerService": {"url": own_url(sign_on, "saml_acs")},
        "x509cert": sign_on.certificate,
        "privateKey": sign_on.private_key,
        # Asked for the default, "unspecified", a provider sends a transient one even if it has this.
        "NameIDFormat": OneLogin_Saml2_Constants.NAMEID_PERSISTENT,
    }
    security = {
        "wantAssertionsEncrypted": True,
        "wantAssertionsSigned": True,  # or a provider that signs only these would sign nothing
        "metadataValidUntil": "",  # IT loads it once
        "metadataCacheDuration": "",
    }
    return OneLogin_Saml2_Settings(
        {"sp": site, "security": security}, sp_validation_only=True
    ).get_sp_metadata()


def load_metadata(sign_on: SignOn) -> None:
    """Into the cache, where allauth then finds it."""
    try:
        fetch_metadata_url_config(app_for(sign_on).settings["idp"])["idp"]
    except Exception as error:  # python3-saml raises the bare class
        cause = _("The provider’s metadata could not be read: %(error)s") % {"error": error}
        raise SignOnRefused("unreachable", cause) from error


def hold_answer(request: HttpRequest, sign_on: SignOn) -> HttpResponse:
    """A post from another site comes without our SameSite cookie, so allauth stores it and redirects."""
    if len(request.POST.urlencode()) > LARGEST_ANSWER:
        raise SignOnRefused("failed", _("The provider’s answer was larger than 200 kB."))
    response = views.acs(request, organization_slug=str(sign_on.pk))
    held = Session.objects.filter(pk__in=[cookie.value for cookie in response.cookies.values()])
    held.update(expire_date=timezone.now() + ANSWER_KEPT)  # in case the browser never follows
    return response


def read_answer(request: HttpRequest, sign_on: SignOn) -> HttpResponse:
    load_metadata(sign_on)
    try:
        return views.finish_acs(request, organization_slug=str(sign_on.pk))
    except xmlsec.Error as error:  # allauth lets through what goes wrong in decrypting and parsing
        cause = _("The provider’s answer could not be decrypted. Ask IT to load this site’s metadata again.")
        raise SignOnRefused("failed", cause) from error
    except (SyntaxError, ValueError, OneLogin_Saml2_ValidationError) as error:
        cause = _("The provider’s answer could not be read: %(error)s") % {"error": type(error).__name__}
        raise SignOnRefused("failed", cause) from error
