from datetime import timedelta

from celery import shared_task
from django.utils import timezone

from members.models import Member, Move
from members.models.sessions import SessionStore

UNCONFIRMED_KEPT = timedelta(days=2)


@shared_task
def clear_stale_accounts() -> None:
    """Anybody can type anybody's address, so one that was never confirmed is not kept."""
    Member.objects.filter(confirmed_at=None, joined_at__lt=timezone.now() - UNCONFIRMED_KEPT).delete()
    Move.objects.filter(deadline__lt=timezone.now() - UNCONFIRMED_KEPT).delete()
    SessionStore.clear_expired()
