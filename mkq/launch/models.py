from django.db import models
from django.utils.translation import gettext_lazy as _

from common.text import validate_visible
from members.models import Pool

LONGEST_ANNOUNCEMENT = 5_000


class Announcement(models.Model):
    """The organiser's word to everybody in a pool. Once it is sent, it stays as it is."""

    pool = models.ForeignKey(Pool, models.CASCADE, verbose_name=_("pool"), related_name="+")
    subject = models.CharField(
        _("subject"),
        max_length=120,
        validators=[validate_visible],
        help_text=_("It may show on a lock screen."),
    )
    text = models.TextField(_("text"), max_length=LONGEST_ANNOUNCEMENT, validators=[validate_visible])
    sent_at = models.DateTimeField(_("sent"), null=True, editable=False)

    def __str__(self) -> str:
        return self.subject
