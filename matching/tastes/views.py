from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path

from common.forms import ActionForm
from contours.maths.geometry.drawing import grid_svg
from contours.maths.geometry.looks import CARD_LOOKS
from matching.maths.taste_model.ratings import HIGHEST, LOWEST
from matching.tastes.ratings import ENOUGH_RATINGS, rate_contour, rating_state_of
from matching.tastes.your_type import gender_asked, type_of
from members.access import MemberRequest, seeker_required

CARDS_IN_HAND = 3


class RatingForm(ActionForm):
    card = forms.UUIDField()
    value = forms.IntegerField(min_value=LOWEST, max_value=HIGHEST)


@seeker_required
def rate(request: MemberRequest) -> HttpResponse:
    # The page's script uses the API. This takes a tap that comes before the script has loaded.
    if request.method == "POST":
        form = RatingForm(request.POST)
        if not form.run(rate_contour, member=request.user):
            messages.error(request, str(next(iter(form.errors.values()))[0]))
        return redirect("rate")
    calibration = rating_state_of(request.user)
    context = {
        "cards": calibration.next_cards(CARDS_IN_HAND),
        "in_hand": CARDS_IN_HAND,
        "enough": ENOUGH_RATINGS,
        "scale": range(LOWEST, HIGHEST + 1),
    }
    return render(request, "taste/rate.html", calibration.progress | context)


@seeker_required
def your_type(request: MemberRequest) -> HttpResponse:
    calibration = rating_state_of(request.user)
    context = calibration.progress
    if calibration.to_go:
        return render(request, "taste/no_type_yet.html", context)
    sought = request.user.seeks
    shown = type_of(calibration, gender_asked(request.user, request.GET.get("of")))
    context |= {
        "type": shown,
        "sought": sought,
        "ideal": grid_svg(shown.mean, shown.ideal, CARD_LOOKS[shown.gender]),
        "opposite": grid_svg(shown.mean, shown.opposite, CARD_LOOKS[shown.gender]),
        "all_alike": calibration.values.min() == calibration.values.max(),
    }
    return render(request, "taste/your_type.html", context)


urlpatterns = [path("rate/", rate, name="rate"), path("your-type/", your_type, name="your-type")]
