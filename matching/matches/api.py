from uuid import UUID

from django.db.models import QuerySet
from django.template.loader import render_to_string
from django.urls import path
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.generics import ListAPIView
from rest_framework.response import Response
from rest_framework.views import APIView

from about.api import AboutThemSerializer
from common.api.base import validated
from contours.maths.geometry.drawing import svg
from matching.matches.answers import answer_match, mark_opened
from matching.matches.fetching import match_for, matches_for
from matching.matches.introductions import Introduction, introduction_for
from matching.matches.meetings import awaits_answer, say_if_met
from matching.models.matches import Answer, Met, Side
from members.api.access import ApiRequest
from members.models import Gender


class IntroductionSerializer(serializers.Serializer):
    name = serializers.CharField(allow_null=True, help_text="Null until two yeses.")
    gender = serializers.ChoiceField(Gender.choices)
    age = serializers.IntegerField()
    height_cm = serializers.IntegerField(allow_null=True)
    community = serializers.CharField()
    why = serializers.CharField(help_text="Why they suit you.")
    is_demo = serializers.BooleanField()
    about = AboutThemSerializer()
    svg = serializers.SerializerMethodField(help_text="The veil; exact after two yeses or by their choice.")

    def get_svg(self, them: Introduction) -> str:
        return render_to_string("no_contour.svg") if them.points is None else svg(them.points, them.look)


class MatchSummarySerializer(serializers.Serializer):
    id = serializers.UUIDField(source="match.public_id")
    stage = serializers.ChoiceField(Side.Stage.choices)
    created_at = serializers.DateTimeField(source="match.created_at")
    deadline = serializers.DateTimeField(source="match.deadline")
    answer = serializers.ChoiceField(Answer.choices, allow_blank=True, help_text="Your own.")
    opened_at = serializers.DateTimeField(allow_null=True, help_text="When you first opened it.")
    met = serializers.ChoiceField(Met.choices, allow_blank=True, help_text="Whether you said that you met.")
    asks_if_met = serializers.SerializerMethodField(help_text="Whether to show that question now.")

    def get_asks_if_met(self, side: Side) -> bool:
        return awaits_answer(side)


class MatchSerializer(MatchSummarySerializer):
    partner = serializers.SerializerMethodField()

    @extend_schema_field(IntroductionSerializer(allow_null=True))
    def get_partner(self, side: Side) -> object:
        them = introduction_for(side)
        return them and IntroductionSerializer(them).data


class AnswerSerializer(serializers.Serializer):
    answer = serializers.ChoiceField(Answer.choices)


class MetSerializer(serializers.Serializer):
    met = serializers.ChoiceField(Met.choices)


class MatchesView(ListAPIView[Side]):
    """Your matches, newest first."""

    request: ApiRequest
    serializer_class = MatchSummarySerializer
    queryset = Side.objects.none()  # names the model for the schema

    def get_queryset(self) -> QuerySet[Side]:
        return matches_for(self.request.user)


class MatchView(APIView):
    @extend_schema(responses=MatchSerializer)
    def get(self, request: ApiRequest, public_id: UUID) -> Response:
        """Open a match. The partner is null once it is over."""
        side = match_for(request.user, public_id)
        mark_opened(side=side)
        return Response(MatchSerializer(side).data)


class AnswerView(APIView):
    @extend_schema(request=AnswerSerializer, responses=MatchSerializer)
    def put(self, request: ApiRequest, public_id: UUID) -> Response:
        """Say yes or no. You can change your answer while the match is open."""
        side = match_for(request.user, public_id)
        given = validated(AnswerSerializer, request.data)
        answer_match(side=side, answer=Answer(given["answer"]))
        return Response(MatchSerializer(side).data)


class MetView(APIView):
    @extend_schema(request=MetSerializer, responses=MatchSummarySerializer)
    def put(self, request: ApiRequest, public_id: UUID) -> Response:
        """Say whether you met, from a week after swapping contact details. Your match never sees it."""
        side = match_for(request.user, public_id)
        say_if_met(side=side, **validated(MetSerializer, request.data))
        return Response(MatchSummarySerializer(side).data)


urlpatterns = [
    path("matches/", MatchesView.as_view(), name="matches"),
    path("matches/<uuid:public_id>/", MatchView.as_view(), name="match"),
    path("matches/<uuid:public_id>/answer/", AnswerView.as_view(), name="answer"),
    path("matches/<uuid:public_id>/met/", MetView.as_view(), name="met"),
]
