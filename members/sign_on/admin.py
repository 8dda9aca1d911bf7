"""Setting up a community's single sign-on: first the protocol, then what is swapped with IT."""

from importlib.util import find_spec
from typing import Any

from allauth.socialaccount.models import SocialAccount, SocialApp, SocialToken
from django import forms
from django.contrib import admin
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.defaultfilters import date
from django.utils.translation import gettext_lazy as _

from members.models import Community, SignOn
from members.sign_on.adapter import own_url
from members.sign_on.providers import discovery_url, openid_issuer

admin.site.unregister([SocialAccount, SocialApp, SocialToken])


class NewSignOnForm(forms.ModelForm):
    def clean_community(self) -> Community:
        community = self.cleaned_data["community"]
        if community.admission != Community.Admission.DOMAIN:
            raise ValidationError(
                _("A provider vouches only for its community’s domains, so admit by email domain first.")
            )
        return community

    def clean_protocol(self) -> str:
        protocol = self.cleaned_data["protocol"]
        if protocol == SignOn.Protocol.SAML:
            if not find_spec("onelogin"):
                raise ValidationError(
                    _("SAML needs more libraries. Install mkq[saml], and restart the site.")
                )
            from members.sign_on import saml

            self.instance.private_key, self.instance.certificate = saml.new_key_pair()
        return protocol


class SignOnForm(forms.ModelForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if secret := self.fields.get("client_secret"):
            secret.widget = forms.PasswordInput({"autocomplete": "new-password", "class": "vTextField"})
            if self.instance.client_secret:
                secret.help_text = _("One is saved. Leave this empty to keep it.")

    def clean_client_secret(self) -> str:
        return self.cleaned_data["client_secret"] or self.instance.client_secret

    def clean_url(self) -> str:
        url = self.cleaned_data["url"]
        # Passwords can be let back in while the provider is down.
        if not url or "url" not in self.changed_data:
            return url
        if self.instance.protocol == SignOn.Protocol.SAML:
            from members.sign_on import saml

            self.instance.issuer = saml.entity_id(url)
        else:
            url = discovery_url(url)
            self.instance.issuer = openid_issuer(url)
        return url

    def clean(self) -> None:
        super().clean()
        typed = self.cleaned_data
        if typed.get("use") != SignOn.Use.OFF:
            for name in ["url", "client_id", "client_secret"]:
                if typed.get(name) == "":
                    self.add_error(name, _("Single sign-on cannot be offered without this."))
            if self.instance.protocol == SignOn.Protocol.SAML and not typed["trusts_addresses"]:
                message = _("SAML cannot say that an address is verified, so nobody could join without this.")
                self.add_error("trusts_addresses", message)
        if typed.get("required_claim") and not typed.get("accepted_values", "").strip(", "):
            self.add_error("accepted_values", _("Say which values of the claim let somebody in."))
        if typed.get("accepted_values") and not typed.get("required_claim"):
            self.add_error("required_claim", _("Say which claim has to have one of these values."))


class SignOnAdmin(admin.ModelAdmin):
    list_display = ["community", "protocol", "use"]
    list_select_related = ["community"]
    radio_fields = {"protocol": admin.VERTICAL, "use": admin.VERTICAL}
    actions = None

    def get_form(self, request: HttpRequest, obj: Any = None, change: bool = False, **kwargs: Any) -> Any:
        return super().get_form(request, obj, change, form=SignOnForm if obj else NewSignOnForm, **kwargs)

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        given = ["redirect_uri", "metadata_url", "reply_url"]
        return ["community", "protocol", *given, "members_tied", "latest_trouble"] if obj else []

    def get_fieldsets(self, request: HttpRequest, obj: Any = None) -> Any:
        if obj is None:
            note = _(
                "The next page has the URLs to give your IT department. Nothing changes for members yet."
            )
            return [(None, {"fields": ["community", "protocol"], "description": note})]
        if obj.protocol == SignOn.Protocol.SAML:
            given, taken = ["metadata_url", "reply_url"], ["url"]
            ask = _(
                "Ask them to release mail, a lasting identifier such as pairwise-id, "
                "any claim that you require, and nothing else."
            )
        else:
            given, taken = ["redirect_uri"], ["url", "client_id", "client_secret", "scopes"]
            ask = _(
                "Ask them to register a web application. "
                "In Microsoft Entra, its ID token needs the optional claims email and xms_edov."
            )
        learns = _("The provider learns who logs in to this site, and when. The login page says so.")
        return [
            (None, {"fields": ["community", "protocol"]}),
            (_("Give this to IT"), {"fields": given, "description": ask}),
            (_("What IT gives you"), {"fields": [*taken, "trusts_addresses"]}),
            (
                _("Who gets in"),
                {"fields": ["use", "required_claim", "accepted_values"], "description": learns},
            ),
            (_("How it is going"), {"fields": ["members_tied", "latest_trouble"]}),
        ]

    def response_add(self, request: HttpRequest, obj: SignOn, post_url_continue: Any = None) -> HttpResponse:
        return redirect("admin:members_signon_change", obj.pk)

    @admin.display(description=_("redirect URI"))
    def redirect_uri(self, sign_on: SignOn) -> str:
        return own_url(sign_on, "openid_connect_callback")

    @admin.display(description=_("entity ID and metadata"))
    def metadata_url(self, sign_on: SignOn) -> str:
        return own_url(sign_on, "saml_metadata")

    @admin.display(description=_("reply URL (ACS)"))
    def reply_url(self, sign_on: SignOn) -> str:
        return own_url(sign_on, "saml_acs")

    @admin.display(description=_("members who have used it"))
    def members_tied(self, sign_on: SignOn) -> str:
        members = sign_on.community.members.exclude(confirmed_at=None)
        tied = members.filter(identity__provider=sign_on.provider).count()
        return _("%(tied)d of %(all)d") % {"tied": tied, "all": members.count()}

    @admin.display(description=_("latest refusal"))
    def latest_trouble(self, sign_on: SignOn) -> Any:
        return f"{date(sign_on.trouble_on)}: {sign_on.trouble}" if sign_on.trouble else _("None so far")
