from django.conf import settings
from django.core.validators import MaxValueValidator, MinValueValidator, RegexValidator
from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from common.text import validate_visible
from organiser.colours import Palette, palette_of

LONGEST_TEXT = 30_000


class ConsentWording(models.Model):
    """The organiser's share of the words that members agree to. None is changed: it is the proof."""

    controller_name = models.CharField(_("controller"), max_length=200, blank=True)
    consent_note = models.TextField(_("addition to the consent"), blank=True)
    created_at = models.DateTimeField(_("in use from"), default=timezone.now)

    class Meta:
        default_permissions = ["view"]

    def __str__(self) -> str:
        return _("Wording %(id)s") % {"id": self.pk}


class Logo(models.Model):
    """Apart from the settings, which every page reads."""

    digest = models.CharField(primary_key=True, max_length=16)
    png = models.BinaryField()

    class Meta:
        default_permissions = []

    def __str__(self) -> str:
        return f"Logo {self.digest}"


class SiteSettings(models.Model):
    """All that the organiser sets for the whole site, in one row. Read it with `site_settings()`."""

    id = models.PositiveSmallIntegerField(primary_key=True, default=1, editable=False)

    name = models.CharField(
        _("the site’s name"),
        max_length=40,
        blank=True,
        validators=[validate_visible],
        help_text=_("Such as your community’s. It stands on every page, in mail and in the installed app."),
    )
    tagline = models.CharField(_("tagline"), max_length=100, blank=True, validators=[validate_visible])
    accent = models.CharField(
        _("accent colour"),
        max_length=7,
        blank=True,
        validators=[RegexValidator(r"\A#[0-9a-f]{6}\Z", _("Give a colour such as #1d4f91."))],
    )
    logo_digest = models.CharField(max_length=16, blank=True, editable=False)

    shows_count = models.BooleanField(
        _("show how many have joined"),
        default=True,
        help_text=_("On the landing page, from 50 members, and rounded down."),
    )
    nudges = models.BooleanField(
        _("nudge those who stop half-way"),
        default=False,
        help_text=_("Each gets one mail, after a whole day without a visit."),
    )

    controller_name = models.CharField(
        _("name"),
        max_length=200,
        blank=True,
        validators=[validate_visible],
        help_text=_("The body that answers for members’ data. Changing it asks everybody to consent again."),
    )
    controller_address = models.TextField(_("postal address"), max_length=500, blank=True)
    controller_email = models.EmailField(_("email address"), blank=True)
    officer_email = models.EmailField(_("data protection officer’s address"), blank=True)
    appeals_email = models.EmailField(
        _("address for appeals"),
        blank=True,
        help_text=_("Shown to suspended and banned members. If it is empty, they see the controller’s."),
    )

    # Markdown, by `Document`. One that is missing is the draft, and one that is empty is not shown.
    documents = models.JSONField(default=dict, editable=False)

    consent_note = models.TextField(
        _("addition to the consent"),
        max_length=LONGEST_TEXT,
        blank=True,
        help_text=_(
            "Markdown, shown under the site’s own words. Changing it asks everybody to consent again."
        ),
    )
    consent_wording = models.ForeignKey(
        ConsentWording, models.PROTECT, null=True, editable=False, related_name="+"
    )

    dormant_after_days = models.PositiveSmallIntegerField(
        _("erase after this many days without a visit"),
        null=True,
        blank=True,
        default=365,
        validators=[MinValueValidator(90), MaxValueValidator(3650)],
        help_text=_("The member is warned by mail 30 days ahead. Leave it empty to keep accounts for good."),
    )

    class Meta:
        verbose_name = verbose_name_plural = _("site settings")
        default_permissions = ["view", "change"]
        constraints = [models.CheckConstraint(condition=Q(id=1), name="one_row_of_site_settings")]

    def __str__(self) -> str:
        return str(_("Site settings"))

    @property
    def site_name(self) -> str:
        return self.name or settings.SITE_NAME

    @property
    def palette(self) -> Palette:
        return palette_of(self.accent)

    @property
    def appeals_to(self) -> str:
        return self.appeals_email or self.controller_email
