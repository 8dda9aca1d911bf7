from django.db import models
from django.utils.translation import gettext_lazy as _

from members.models.communities import Community
from members.models.member import Member


class SignOn(models.Model):
    """A community's single sign-on: the provider that its members log in through."""

    class Protocol(models.TextChoices):
        """By allauth's names."""

        OIDC = "openid_connect", "OpenID Connect"
        SAML = "saml", "SAML"

    class Use(models.TextChoices):
        OFF = "off", _("Not offered")
        OFFERED = "offered", _("Offered beside passwords")
        ONLY = "only", _("The only way in")

    community = models.OneToOneField(Community, models.CASCADE, primary_key=True, related_name="sign_on")
    protocol = models.CharField(
        _("protocol"),
        max_length=14,
        choices=Protocol,
        default=Protocol.OIDC,
        help_text=_(
            "OpenID Connect suits Microsoft Entra and Google Workspace. Shibboleth usually speaks SAML."
        ),
    )
    use = models.CharField(
        _("use"),
        max_length=7,
        choices=Use,
        default=Use.OFF,
        help_text=_(
            "Try it beside passwords before you make it the only way in. Admins keep their passwords."
        ),
    )
    url = models.CharField(
        _("provider’s URL"),
        max_length=500,
        blank=True,
        help_text=_("For OpenID Connect, the issuer. For SAML, the URL of the provider’s metadata."),
    )
    issuer = models.CharField(max_length=1024, editable=False)  # what the provider at `url` calls itself
    client_id = models.CharField(_("client ID"), max_length=191, blank=True)
    client_secret = models.CharField(_("client secret"), max_length=500, blank=True)
    scopes = models.CharField(
        _("further scopes"),
        max_length=200,
        blank=True,
        help_text=_("Only if the required claim needs one. The site always asks for openid and email."),
    )
    trusts_addresses = models.BooleanField(
        _("the provider’s addresses are assigned"),
        default=False,
        help_text=_(
            "Tick this once IT confirms that nobody can choose the address that the provider sends for them. "
            "Microsoft Entra and Google over OpenID Connect don’t need it."
        ),
    )
    required_claim = models.CharField(
        _("required claim"),
        max_length=200,
        blank=True,
        help_text=_(
            "Such as eduPersonAffiliation or roles. It is checked at every single sign-on, "
            "so it keeps people out only while that is the only way in."
        ),
    )
    accepted_values = models.CharField(
        _("accepted values"),
        max_length=500,
        blank=True,
        help_text=_("Such as student. Put commas between several; any one of them will do."),
    )
    # Shibboleth encrypts what it sends, to this pair.
    private_key = models.TextField(editable=False)
    certificate = models.TextField(editable=False)
    trouble = models.CharField(max_length=1000, editable=False)
    trouble_on = models.DateField(null=True, editable=False)

    class Meta:
        verbose_name = verbose_name_plural = _("single sign-on")

    def __str__(self) -> str:
        return self.community.name

    @property
    def provider(self) -> str:
        """A provider's ids for people mean something to one client only."""
        return f"{self.issuer} {self.client_id}".strip()


class Identity(models.Model):
    """All that is kept of what a provider says about a member, besides their address."""

    member = models.OneToOneField(Member, models.CASCADE, primary_key=True, related_name="identity")
    provider = models.TextField()
    subject_hash = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.provider
