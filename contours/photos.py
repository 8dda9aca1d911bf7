"""A member's side of the photo step: send a photo, see how it went, keep the contour."""

from datetime import timedelta
from uuid import UUID

from django.core.cache import cache
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Sum
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.translation import gettext as _

from common.limits import TooOften, limit
from contours.maths.vision.refusals import MAX_BYTES, Cause
from contours.models import Contour, PhotoJob
from contours.own_contour import set_contour
from contours.tasks import trace_photo
from contours.tracing import LONGEST_WAIT, photo_key
from members.consent import has_consented
from members.models import Member

# A whole request, with room for the form around the photo.
UPLOAD_LIMIT = (MAX_BYTES + 2**16, Cause.TOO_MANY_BYTES.message)
# Waiting photos are in memory, all members' together.
MOST_WAITING_BYTES = 2**30


def submit_photo(*, member: Member, photo: bytes) -> PhotoJob:
    """Queue the photo for tracing, in place of any earlier one. The member's contour stays meanwhile."""
    limit(member, "photo", times=30, per=timedelta(hours=1))
    waiting = PhotoJob.objects.filter(state=PhotoJob.State.WAITING).exclude(member=member)
    if waiting.aggregate(bytes=Sum("size", default=0))["bytes"] + len(photo) > MOST_WAITING_BYTES:
        raise TooOften(_("A lot of photos are waiting to be traced. Try again in a minute."), code="busy")
    with transaction.atomic():
        member.lock()
        if not has_consented(member):  # under the lock, which a withdrawal takes too
            raise ValidationError(_("Give your consent before you send a photo."), code="no_consent")
        discard_photo(member=member)
        job = PhotoJob.objects.create(member=member, size=len(photo), deadline=timezone.now() + LONGEST_WAIT)
        cache.set(photo_key(job), photo, LONGEST_WAIT.total_seconds())
        trace_photo.delay_on_commit(job.pk)
    return job


def photo_job_for(viewer: Member, public_id: UUID) -> PhotoJob:
    return get_object_or_404(PhotoJob, member=viewer, public_id=public_id)


def contour_kept_from(viewer: Member, public_id: UUID) -> Contour | None:
    return Contour.objects.filter(member=viewer, kept_from=public_id).first()


@transaction.atomic
def keep_contour(*, member: Member, public_id: UUID) -> Contour:
    """Make that job's contour the member's. Keeping it twice is the same as once."""
    member.lock()
    if kept := contour_kept_from(member, public_id):
        return kept
    job = photo_job_for(member, public_id)
    if job.state != PhotoJob.State.TRACED or job.pipeline_version is None:
        raise ValidationError(_("This photo has given no contour to keep."), code="not_traced")
    job.delete()
    return set_contour(
        member=member, points=job.points, pipeline_version=job.pipeline_version, kept_from=public_id
    )


@transaction.atomic
def keep_old_contour(*, member: Member, public_id: UUID) -> None:
    """Drop that job, and no other: a later photo may be waiting in another tab."""
    member.lock()
    if contour_kept_from(member, public_id):
        raise ValidationError(_("You had already kept the new contour, so the old one is gone."), code="kept")
    if PhotoJob.objects.filter(member=member, public_id=public_id).exists():
        discard_photo(member=member)


def discard_photo(*, member: Member) -> None:
    """Drop the member's waiting photo, or the contour that they have not kept."""
    for job in PhotoJob.objects.filter(member=member):
        cache.delete(photo_key(job))
        job.delete()
