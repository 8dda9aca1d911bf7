from django.urls import reverse
from django.utils.translation import gettext as _

from members.models import Member
from mkq.launch.announcements import news_of
from mkq.launch.models import Announcement
from mkq.launch.nudge import stopped_half_way
from notifications.models import Notice
from notifications.news import News, writes


@writes(Notice.Kind.ANNOUNCEMENT)
def announced(member: Member, announcement_id: str) -> News | None:
    announcement = Announcement.objects.filter(pk=int(announcement_id)).first()
    return news_of(announcement) if announcement else None


@writes(Notice.Kind.NUDGE)
def nudged(member: Member, key: str) -> News | None:
    if not stopped_half_way().filter(pk=member.pk).exists():
        return None
    return News(
        _("Would you like to finish joining?"),
        _(
            "You began to join, but you aren’t in the rounds yet. The rest takes a few minutes, and you can "
            "carry on where you stopped. We won’t remind you again."
        ),
        _("Finish joining"),
        reverse("home"),
    )
