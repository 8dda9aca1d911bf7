from datetime import timedelta

from celery import shared_task
from django.utils import timezone

from contours import decks, tracing
from contours.models import PhotoJob

PRESUMED_DROPPED = timedelta(seconds=15)


@shared_task(time_limit=tracing.LONGEST_TRACE.seconds)
def trace_photo(job_id: int) -> None:
    tracing.run_job(job_id)


@shared_task
def sweep_photo_jobs() -> None:
    tracing.clear_overdue_jobs()
    dropped = PhotoJob.objects.filter(
        state=PhotoJob.State.WAITING, created_at__lt=timezone.now() - PRESUMED_DROPPED
    )
    for job_id in dropped.values_list("pk", flat=True):
        trace_photo.delay(job_id)


@shared_task
def refit_decks() -> None:
    for deck in decks.current_decks().values():
        decks.refit_deck(deck=deck)
