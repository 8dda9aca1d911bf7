"""What allauth asks of the site. Its own tables stay empty, as it would keep every claim in them."""

from typing import Any, NoReturn

from allauth.account.utils import perform_login
from allauth.core.exceptions import ImmediateHttpResponse
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from allauth.socialaccount.models import SocialApp, SocialLogin
from allauth.socialaccount.providers.base import AuthError
from allauth.socialaccount.providers.saml.provider import SAMLProvider
from django.conf import settings
from django.http import HttpRequest
from django.shortcuts import redirect
from django.urls import reverse
from requests import RequestException

from members.models import SignOn
from members.sign_on.accounts import member_for
from members.sign_on.claims import GOOGLE, NAME_ID, Claims, openid_claims
from members.sign_on.refusals import SignOnRefused

TRANSIENT = "urn:oasis:names:tc:SAML:2.0:nameid-format:transient"


def own_url(sign_on: SignOn, name: str) -> str:
    return settings.SITE_URL + reverse(name, args=[sign_on.pk])


def app_for(sign_on: SignOn) -> SocialApp:
    app = SocialApp(provider=sign_on.protocol, provider_id=str(sign_on.pk), name=sign_on.community.name)
    if sign_on.protocol == SignOn.Protocol.SAML:
        app.client_id = app.provider_id
        app.settings = {
            "idp": {"entity_id": sign_on.issuer, "metadata_url": sign_on.url, "metadata_cache_timeout": 3600},
            "sp": {"entity_id": own_url(sign_on, "saml_metadata")},
            "advanced": {
                "x509cert": sign_on.certificate,
                "private_key": sign_on.private_key,
                "want_attribute_statement": False,  # so that the organiser is told which is missing
            },
        }
    else:
        app.client_id, app.secret = sign_on.client_id, sign_on.client_secret
        app.settings = {
            "server_url": sign_on.url,
            "scope": ["openid", "email", *sign_on.scopes.replace(",", " ").split()],
            "oauth_pkce_enabled": True,
            # Google then offers Workspace accounts, and not the private one that a phone is logged in to.
            "auth_params": {"hd": "*"} if sign_on.issuer == GOOGLE else {},
        }
    return app


class SamlProvider(SAMLProvider):
    """Hands on the claims as they came, for `claims.py` to read."""

    def extract_uid(self, data: Any) -> str:
        return "unused"

    def extract_common_fields(self, data: Any) -> dict[str, Any]:
        return {}

    def extract_extra_data(self, data: Any) -> Claims:
        lasting = data.get_nameid() and data.get_nameid_format() != TRANSIENT
        return data.get_attributes() | ({NAME_ID: data.get_nameid()} if lasting else {})


class SignOnAdapter(DefaultSocialAccountAdapter):
    def list_apps(self, request: HttpRequest, provider: Any = None, client_id: Any = None) -> list[SocialApp]:
        if not provider:  # the API offers none
            return []
        pk = client_id if provider == SignOn.Protocol.SAML else provider
        return [app_for(sign_on) for sign_on in SignOn.objects.filter(pk=pk).select_related("community")]

    def populate_user(self, request: HttpRequest, sociallogin: SocialLogin, data: Any) -> Any:
        return sociallogin.user

    def pre_social_login(self, request: HttpRequest, sociallogin: SocialLogin) -> NoReturn:
        if request.user.is_authenticated:  # meanwhile, in another tab
            raise ImmediateHttpResponse(redirect("home"))
        sign_on = SignOn.objects.select_related("community").get(pk=sociallogin.account.provider)
        claims = sociallogin.account.extra_data
        if sign_on.protocol == SignOn.Protocol.OIDC:
            claims = openid_claims(id_token=claims.get("id_token", {}), userinfo=claims["userinfo"])
        member = member_for(sign_on=sign_on, claims=claims)
        # The usual stages follow, so a second factor is still asked for.
        then = sociallogin.get_redirect_url(request)
        raise ImmediateHttpResponse(
            perform_login(request, member, redirect_url=then, signal_kwargs={"signed_on": True})
        )

    def on_authentication_error(
        self,
        request: HttpRequest,
        provider: Any,
        error: Any = None,
        exception: Exception | None = None,
        extra_context: Any = None,
    ) -> NoReturn:
        if error == AuthError.CANCELLED:
            raise SignOnRefused("cancelled")
        if isinstance(exception, RequestException):
            raise SignOnRefused("unreachable", str(exception))
        cause = exception or extra_context.get("saml_last_error_reason")
        if "state" in extra_context:  # otherwise, this is no answer to a question of ours
            cause = cause or request.GET.get("error")
        raise SignOnRefused("failed", str(cause)) if cause else SignOnRefused("stale")
