from django import forms
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path

from matching.calibration import ENOUGH_RATINGS, calibration_of, rate_contour
from matching.taste.ratings import HIGHEST, LOWEST
from members.access import MemberRequest, member_required

CARDS_IN_HAND = 3


class RatingForm(forms.Form):
    card = forms.UUIDField()
    value = forms.IntegerField(min_value=LOWEST, max_value=HIGHEST)


@member_required
def rate(request: MemberRequest) -> HttpResponse:
    # The page's script uses the API. This takes a tap that comes before the script has loaded.
    if request.method == "POST":
        form = RatingForm(request.POST)
        if form.is_valid():
            try:
                rate_contour(member=request.user, **form.cleaned_data)
            except ValidationError as refusal:
                messages.error(request, refusal.messages[0])
        return redirect("rate")
    calibration = calibration_of(request.user)
    context = {
        "cards": calibration.next_cards(CARDS_IN_HAND),
        "in_hand": CARDS_IN_HAND,
        "enough": ENOUGH_RATINGS,
        "scale": range(LOWEST, HIGHEST + 1),
    }
    return render(request, "taste/rate.html", calibration.progress | context)


urlpatterns = [path("rate/", rate, name="rate")]
