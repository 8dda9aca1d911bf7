from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path

from contours.geometry.drawing import grid_svg
from matching.calibration import calibration_of
from matching.your_type import type_of
from members.access import MemberRequest, member_required


@member_required
def your_type(request: MemberRequest) -> HttpResponse:
    calibration = calibration_of(request.user)
    context = calibration.progress
    if calibration.to_go:
        return render(request, "taste/no_type_yet.html", context)
    sought = request.user.seeks
    shown = type_of(calibration, request.GET["of"] if request.GET.get("of") in sought else sought[0])
    context |= {
        "type": shown,
        "sought": sought,
        "ideal": grid_svg(shown.mean, shown.ideal),
        "opposite": grid_svg(shown.mean, shown.opposite),
        "all_alike": calibration.values.min() == calibration.values.max(),
    }
    return render(request, "taste/your_type.html", context)


urlpatterns = [path("your-type/", your_type, name="your-type")]
