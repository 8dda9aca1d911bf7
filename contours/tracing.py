"""The worker's side of the photo step. A waiting photo is in the cache, which is memory in both modes."""

import logging
from datetime import timedelta

from django.core.cache import cache
from django.utils import timezone

from contours.maths.geometry.layout import pack
from contours.maths.vision.refusals import PhotoRefused
from contours.models import PhotoJob
from contours.tracer import TraceFailed, Tracer

logger = logging.getLogger(__name__)

# Together with the sweep's delay, these stay under the ten minutes that members are promised.
LONGEST_WAIT = timedelta(minutes=5)
LONGEST_TRACE = timedelta(minutes=1)
UNKEPT_FOR = timedelta(days=1)

_tracer = Tracer()


def photo_key(job: PhotoJob) -> str:
    return f"photo:{job.public_id}"


def run_job(job_id: int) -> None:
    now = timezone.now()
    waiting = PhotoJob.objects.filter(pk=job_id, state=PhotoJob.State.WAITING, deadline__gt=now)
    job = waiting.first()
    if job and waiting.update(state=PhotoJob.State.TRACING, deadline=now + LONGEST_TRACE):
        # Taken, not read: a photo that kills the worker is neither left behind nor tried again.
        photo = cache.get(photo_key(job))
        cache.delete(photo_key(job))
        PhotoJob.objects.filter(pk=job_id).update(**_outcome(photo))


def _outcome(photo: bytes | None) -> dict[str, object]:
    if photo is None:
        return {"state": PhotoJob.State.FAILED}
    try:
        tracing = _tracer.trace(photo, seconds=LONGEST_TRACE.seconds - 10)  # which leaves time to say so
        packed = pack(tracing.points)
    except PhotoRefused as refusal:
        return {"state": PhotoJob.State.REFUSED, "cause": refusal.cause}
    except TraceFailed as failure:
        logger.error("Tracing failed: %s", str(failure))
        return {"state": PhotoJob.State.FAILED}
    return {
        "state": PhotoJob.State.TRACED,
        "packed": packed,
        "pipeline_version": tracing.pipeline_version,
        "face_taken": tracing.face_taken,
    }


def clear_overdue_jobs() -> None:
    now = timezone.now()
    overdue = PhotoJob.objects.filter(state__in=PhotoJob.UNDER_WAY, deadline__lte=now)
    # The in-memory cache frees an expired entry only when somebody asks for it.
    cache.delete_many([photo_key(job) for job in overdue])
    overdue.update(state=PhotoJob.State.FAILED)
    PhotoJob.objects.filter(created_at__lt=now - UNKEPT_FOR).delete()
