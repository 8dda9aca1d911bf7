from celery import shared_task
from django.conf import settings
from django.core.mail import get_connection, send_mail
from django.utils import timezone

from notifications.models import Notice


@shared_task
def deliver_notices() -> None:
    for notice in Notice.objects.filter(sent_at=None, due_at__lte=timezone.now()).select_related("member"):
        if Notice.objects.filter(pk=notice.pk, sent_at=None).update(sent_at=timezone.now()):
            address = notice.member.email if notice.member else notice.address
            transport = get_connection(settings.MAIL_TRANSPORT)
            send_mail(notice.subject or str(notice), notice.text, None, [address], connection=transport)
