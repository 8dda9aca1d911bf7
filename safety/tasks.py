from celery import shared_task
from django.utils import timezone

from chat.transcripts import delete_ended_chats
from members.models import Ban
from safety import retention
from safety.models import Decision, Departure, Report


@shared_task
def clear_old_evidence() -> None:
    now = timezone.now()
    delete_ended_chats(before=now - retention.ENDED_CHAT)
    Departure.objects.filter(created_at__lt=now - retention.DEPARTURE).delete()
    Report.objects.filter(created_at__lt=now - retention.REPORT).delete()
    Ban.objects.filter(until__lt=now).delete()
    # The reasons for a ban are needed for as long as it can be appealed.
    old = Decision.objects.filter(created_at__lt=now - retention.DECISION)
    old.exclude(address_hash__in=Ban.objects.values("address_hash")).delete()
