"""Previewing, testing and sending an announcement."""

from datetime import timedelta

from django.core.exceptions import ValidationError
from django.core.mail import EmailMultiAlternatives
from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from common.limits import limit
from members.models import Member
from mkq.launch.models import Announcement
from notifications.mail import write
from notifications.models import Notice
from notifications.news import News
from notifications.outbox import notify


def readers_of(announcement: Announcement) -> QuerySet[Member]:
    return (
        Member.objects.in_good_standing()
        .filter(community__pool=announcement.pool_id)
        .exclude(confirmed_at=None)
    )


def news_of(announcement: Announcement) -> News:
    return News(announcement.subject, announcement.text, _("Open the site"), reverse("home"))


def mail_of(announcement: Announcement, reader: Member) -> EmailMultiAlternatives:
    return write(Notice(member=reader, kind=Notice.Kind.ANNOUNCEMENT), news_of(announcement))


def version_of(announcement: Announcement) -> str:
    return salted_hmac(
        "announcement", repr([announcement.pool_id, announcement.subject, announcement.text])
    ).hexdigest()


def send_test(*, announcement: Announcement, to: Member) -> None:
    limit(to, "test-announcement", times=20, per=timedelta(hours=1))
    mail_of(announcement, to).send()


@transaction.atomic
def send_announcement(*, announcement: Announcement, version: str) -> None:
    """`version` names what the sender saw in the preview. Sending again does nothing."""
    announcement = Announcement.objects.select_for_update().get(pk=announcement.pk)
    if announcement.sent_at:
        return
    if version != version_of(announcement):
        raise ValidationError(_("It was changed after your preview. Read it again before you send it."))
    announcement.sent_at = timezone.now()
    announcement.save(update_fields=["sent_at"])
    readers = list(readers_of(announcement).values_list("pk", flat=True))
    notify(member_ids=readers, kind=Notice.Kind.ANNOUNCEMENT, key=str(announcement.pk))
