from uuid import UUID

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from contours import photos
from contours.downloads import contour_file
from contours.maths.vision.refusals import MAX_BYTES, Cause
from contours.models import Contour, PhotoJob
from members.access import MemberRequest, member_required
from members.consent import has_consented


def _step(request: MemberRequest, template: str, status: int = 200, **context: object) -> HttpResponse:
    current = Contour.objects.filter(member=request.user).only("packed").first()
    context |= {"current": current, "joining": not current}
    return render(request, f"contours/{template}.html", context, status=status)


@member_required
def photo(request: MemberRequest) -> HttpResponse:
    if not has_consented(request.user):
        return redirect("consent")
    if upload := request.FILES.get("photo"):
        try:
            return redirect(
                "photo-job", photos.submit_photo(member=request.user, photo=upload.read()).public_id
            )
        except ValidationError as error:
            messages.error(request, error.messages[0])
    return _step(request, "photo", max_bytes=MAX_BYTES, too_large=_(Cause.TOO_MANY_BYTES.message))


@member_required
def photo_job(request: MemberRequest, public_id: UUID) -> HttpResponse:
    try:
        job = photos.photo_job_for(request.user, public_id)
    except Http404:
        return _job_gone(request, public_id)
    return _step(request, "photo_job", job=job, under_way=job.outcome in PhotoJob.UNDER_WAY)


def _job_gone(request: MemberRequest, public_id: UUID) -> HttpResponse:
    if photos.contour_kept_from(request.user, public_id):
        return _step(request, "photo_kept")
    return _step(
        request, "photo_gone", status=404, later=PhotoJob.objects.filter(member=request.user).first()
    )


@require_POST
@member_required
def keep(request: MemberRequest, public_id: UUID) -> HttpResponse:
    try:
        if request.POST.get("keep") == "old":
            photos.keep_old_contour(member=request.user, public_id=public_id)
            return redirect("contour")
        photos.keep_contour(member=request.user, public_id=public_id)
    except Http404:
        return _job_gone(request, public_id)
    except ValidationError as error:
        messages.error(request, error.messages[0])
        return redirect("photo-job", public_id)
    return redirect("home" if request.user.look else reverse("look", query={"kept": 1}))


@member_required
def own_contour(request: MemberRequest) -> HttpResponse:
    if not (contour := Contour.objects.filter(member=request.user).first()):
        return redirect("photo")
    return render(request, "contours/contour.html", {"points": contour.points})


@member_required
def download(request: MemberRequest, kind: str) -> HttpResponse:
    return contour_file(request.user, kind)
