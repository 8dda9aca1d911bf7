from django.http import HttpResponse

from contours.maths.geometry import drawing
from contours.models import Contour


def contour_file(contour: Contour, kind: str) -> HttpResponse:
    if kind == "svg":
        return HttpResponse(drawing.standalone_svg(contour.points), content_type="image/svg+xml")
    download = {"Content-Disposition": 'attachment; filename="contour.png"'}
    return HttpResponse(drawing.png(contour.points), content_type="image/png", headers=download)
