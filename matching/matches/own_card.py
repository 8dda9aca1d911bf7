"""“What a match sees”: a member's own card, as a page and in the API."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext, gettext_lazy
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.response import Response
from rest_framework.views import APIView

from common.api.base import validated
from common.forms import ActionForm, posted
from contours.own_contour import contour_for
from contours.shown import choose_face_shown, face_shown
from matching.matches.api import IntroductionSerializer
from matching.matches.introductions import Introduction, introduce
from members.access import MemberRequest, member_required
from members.api.access import ApiRequest
from members.models import Member


def own_cards(member: Member) -> dict[str, Introduction]:
    shown, now = face_shown(member), timezone.now()
    return {
        "before": introduce(member, viewer=None, shown=shown, matched_at=now, mutual=False),
        "after": introduce(member, viewer=None, shown=shown, matched_at=now, mutual=True),
    }


class ExactForm(ActionForm):
    shows_exact = forms.BooleanField(
        label=gettext_lazy("Show my exact contour before two yeses"),
        help_text=gettext_lazy(
            "Every match would see it, even those you say no to, and could keep it. Someone who knows you may"
            " recognise you, and a program can nearly always match it to a photo of you."
        ),
        required=False,
    )


@member_required
def own_card(request: MemberRequest) -> HttpResponse:
    member = request.user
    if not hasattr(member, "contour"):
        return redirect("photo")
    form = ExactForm(posted(request), initial={"shows_exact": member.shows_exact})
    if form.run(choose_face_shown, member=member):
        messages.success(request, gettext("Saved."))
        return redirect("own-card")
    return render(request, "matching/own_card.html", {"form": form, **own_cards(member)})


class ExactSerializer(serializers.Serializer):
    shows_exact = serializers.BooleanField(
        help_text="Whether matches see the exact contour before two yeses. An app says its cost first."
    )


class OwnCardSerializer(ExactSerializer):
    before = IntroductionSerializer()
    after = IntroductionSerializer()


class OwnCardView(APIView):
    @extend_schema(responses=OwnCardSerializer)
    def get(self, request: ApiRequest) -> Response:
        """Your own card as a new match gets it, before and after two yeses."""
        member = request.user
        member.contour = contour_for(member)
        return Response(OwnCardSerializer({"shows_exact": member.shows_exact, **own_cards(member)}).data)

    @extend_schema(request=ExactSerializer, responses=OwnCardSerializer)
    def put(self, request: ApiRequest) -> Response:
        """Choose between the veil and the exact contour. It applies to open matches at once."""
        contour_for(request.user)
        choose_face_shown(member=request.user, **validated(ExactSerializer, request.data))
        return self.get(request)
