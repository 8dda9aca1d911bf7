from typing import Any
from uuid import UUID

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.response import Response
from rest_framework.views import APIView

from common.api.base import validated
from contours.maths.geometry.drawing import svg
from contours.maths.geometry.looks import CARD_LOOKS
from matching.maths.taste_model.ratings import HIGHEST, LOWEST
from matching.tastes.ratings import CardFace, RatingState, rate_contour, rating_state_of, undo_rating
from matching.tastes.your_type import Type, type_of
from members.api.access import ApiRequest, IsSeeker
from members.models import Gender

MOST_AHEAD, MOST_SKIPPED = 5, 40


class AskSerializer(serializers.Serializer):
    more = serializers.IntegerField(min_value=0, max_value=MOST_AHEAD, default=1, help_text="Cards to send.")
    waiting = serializers.ListField(
        child=serializers.UUIDField(),
        max_length=MOST_AHEAD,
        default=list,
        help_text="Cards that you hold and have not rated yet. The new ones are chosen to follow them.",
    )
    skipped = serializers.ListField(
        child=serializers.UUIDField(), max_length=MOST_SKIPPED, default=list, help_text="Cards not to send."
    )


class RatingSerializer(AskSerializer):
    value = serializers.IntegerField(
        min_value=LOWEST, max_value=HIGHEST, help_text="All else equal, how much you would like to meet them."
    )


class CardSerializer(serializers.Serializer):
    id = serializers.UUIDField()
    svg = serializers.CharField()
    description = serializers.CharField(help_text="The contour in words, for a screen reader.")


class ProgressSerializer(serializers.Serializer):
    count = serializers.IntegerField(help_text="Your ratings so far.")
    to_go = serializers.IntegerField(help_text="Ratings still needed before you take part in rounds.")
    meter = serializers.IntegerField(help_text="How well MKQ knows your taste, in per cent.")


class CalibrationSerializer(ProgressSerializer):
    cards = CardSerializer(many=True, help_text="Fewer than you asked for once you have rated them all.")


def _respond(calibration: RatingState, cards: list[CardFace]) -> Response:
    return Response(calibration.progress | {"cards": [vars(card) for card in cards]})


def _next(calibration: RatingState, asked: dict[str, Any]) -> Response:
    cards = calibration.next_cards(asked["more"], waiting=asked["waiting"], skipped=asked["skipped"])
    return _respond(calibration, cards)


class CardsView(APIView):
    permission_classes = [IsSeeker]

    @extend_schema(parameters=[AskSerializer], responses=CalibrationSerializer)
    def get(self, request: ApiRequest) -> Response:
        """Generated contours to rate. None of them is a member's."""
        ask = validated(AskSerializer, request.query_params)
        return _next(rating_state_of(request.user), ask)


class RatingView(APIView):
    permission_classes = [IsSeeker]

    @extend_schema(request=RatingSerializer, responses=CalibrationSerializer)
    def put(self, request: ApiRequest, card: UUID) -> Response:
        """Rate a card, and get the next. Sending it twice counts once."""
        rating = validated(RatingSerializer, request.data)
        calibration = rate_contour(member=request.user, card=card, value=rating["value"])
        return _next(calibration, rating)

    @extend_schema(responses={200: CalibrationSerializer})
    def delete(self, request: ApiRequest, card: UUID) -> Response:
        """Take a rating back."""
        return _respond(undo_rating(member=request.user, card=card), [])


class TypeSerializer(serializers.Serializer):
    gender = serializers.ChoiceField(Gender.choices)
    ideal = serializers.SerializerMethodField(help_text="SVG of the contour that you would like most.")
    opposite = serializers.SerializerMethodField(help_text="SVG of its opposite.")
    likes = serializers.ListField(child=serializers.CharField(), help_text="Only what your ratings support.")
    first_reading = serializers.ListField(
        child=serializers.CharField(),
        help_text="While `likes` is empty: a tentative reading, to show as such.",
    )
    agreement = serializers.FloatField(
        allow_null=True, help_text="With the crowd's taste, from -1 to 1. Null until 20 members have rated."
    )
    distance = serializers.CharField(help_text="The same in words.")

    def get_ideal(self, type_: Type) -> str:
        return svg(type_.ideal, CARD_LOOKS[type_.gender])

    def get_opposite(self, type_: Type) -> str:
        return svg(type_.opposite, CARD_LOOKS[type_.gender])


class TasteSerializer(ProgressSerializer):
    types = TypeSerializer(many=True, help_text="One for each gender that you seek, once `to_go` is 0.")


class TasteView(APIView):
    permission_classes = [IsSeeker]

    @extend_schema(responses=TasteSerializer)
    def get(self, request: ApiRequest) -> Response:
        """Your type, in pictures and words."""
        calibration = rating_state_of(request.user)
        genders = [] if calibration.to_go else request.user.seeks
        types = [type_of(calibration, gender) for gender in genders]
        return Response(TasteSerializer(calibration.progress | {"types": types}).data)


urlpatterns = [
    path("cards/", CardsView.as_view(), name="cards"),
    path("cards/<uuid:card>/rating/", RatingView.as_view(), name="rating"),
    path("me/taste/", TasteView.as_view(), name="taste"),
]
