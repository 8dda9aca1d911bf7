from django.http import HttpResponse

from contours.maths.contour_file import MEDIA_TYPES, Carried, write
from contours.own_contour import contour_for
from contours.own_look import look_of
from members.models import Member


def contour_file(member: Member, kind: str) -> HttpResponse:
    contour = contour_for(member)
    content = write(Carried(contour.points, contour.pipeline_version), kind, look_of(member))
    download = {"Content-Disposition": 'attachment; filename="contour.png"'} if kind == "png" else {}
    return HttpResponse(content, content_type=MEDIA_TYPES[kind], headers=download)
