"""The page and the API with which a member picks their look."""

from collections.abc import Iterator
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.gzip import gzip_page
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.response import Response
from rest_framework.views import APIView

from common.api.base import validated
from common.forms import ActionForm, posted
from contours.maths.geometry.drawing import svg
from contours.maths.geometry.looks import Look
from contours.models import Contour
from contours.own_contour import contour_for
from contours.own_look import PARTS, choices_of, choose_look
from members.access import MemberRequest, member_required
from members.api.access import ApiRequest


def _part(part: str, label: Any, empty: Any) -> forms.ChoiceField:
    choices = [("", empty), *((key, _(words)) for key, words in PARTS[part].items())]
    return forms.ChoiceField(label=label, choices=choices, required=False, widget=forms.RadioSelect)


class LookForm(ActionForm):
    hair = _part("hair", _("Hair or head covering"), _("Not drawn"))
    facial_hair = _part("facial_hair", _("Facial hair"), _("No facial hair"))
    glasses = _part("glasses", _("Glasses"), _("No glasses"))
    shows_look = forms.BooleanField(
        label=_("Show my look before two yeses"),
        help_text=_("People who know you could guess you by it. If this is off, it waits for two yeses."),
        required=False,
    )

    def thumbnails(self) -> Iterator[tuple[forms.BoundField, list[tuple[Any, Look]]]]:
        """Each part's field, and its radio buttons with the look that each stands for."""
        for part in PARTS:
            yield self[part], [(radio, Look(**{part: radio.data["value"]})) for radio in self[part]]


@gzip_page  # the thumbnails repeat one face 34 times
@member_required
def picker(request: MemberRequest) -> HttpResponse:
    if not (contour := Contour.objects.filter(member=request.user).only("packed").first()):
        return redirect("photo")
    just_kept = "kept" in request.GET
    form = LookForm(posted(request), initial=choices_of(request.user))
    if form.run(choose_look, member=request.user):
        if just_kept:
            return redirect("home")
        messages.success(request, gettext("Saved."))
        return redirect("contour")
    context = {"form": form, "points": contour.points, "just_kept": just_kept}
    return render(request, "contours/look.html", context)


class PartsSerializer(serializers.Serializer):
    hair = serializers.ChoiceField(list(PARTS["hair"].items()), allow_blank=True, default="")
    facial_hair = serializers.ChoiceField(list(PARTS["facial_hair"].items()), allow_blank=True, default="")
    glasses = serializers.ChoiceField(list(PARTS["glasses"].items()), allow_blank=True, default="")


class LookSerializer(PartsSerializer):
    shows_look = serializers.BooleanField(default=False, help_text="Whether it shows before two yeses.")


class PreviewSerializer(serializers.Serializer):
    svg = serializers.CharField()


class LookView(APIView):
    @extend_schema(responses=LookSerializer)
    def get(self, request: ApiRequest) -> Response:
        """The look that you are drawn with."""
        return Response(LookSerializer(choices_of(request.user)).data)

    @extend_schema(request=LookSerializer, responses=LookSerializer)
    def put(self, request: ApiRequest) -> Response:
        """Choose a whole look. A part that is left out is not drawn."""
        choose_look(member=request.user, **validated(LookSerializer, request.data))
        return self.get(request)


class PreviewView(APIView):
    @extend_schema(parameters=[PartsSerializer], responses=PreviewSerializer)
    def get(self, request: ApiRequest) -> Response:
        """Your contour in any look. Nothing is saved."""
        look = Look(**validated(PartsSerializer, request.query_params))
        return Response({"svg": svg(contour_for(request.user).points, look)})
