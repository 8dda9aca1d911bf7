from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.response import Response
from rest_framework.views import APIView

from contours.geometry.drawing import svg
from matching.api.ratings import ProgressSerializer
from matching.calibration import calibration_of
from matching.your_type import Type, type_of
from members.api.base import ApiRequest
from members.models import Gender


class TypeSerializer(serializers.Serializer):
    gender = serializers.ChoiceField(Gender.choices)
    ideal = serializers.SerializerMethodField(help_text="SVG of the contour that you would like most.")
    opposite = serializers.SerializerMethodField(help_text="SVG of its opposite.")
    likes = serializers.ListField(child=serializers.CharField(), help_text="Only what your ratings support.")
    agreement = serializers.FloatField(
        allow_null=True, help_text="With the crowd's taste, from -1 to 1. Null until 20 members have rated."
    )
    distance = serializers.CharField(help_text="The same in words.")

    def get_ideal(self, type_: Type) -> str:
        return svg(type_.ideal)

    def get_opposite(self, type_: Type) -> str:
        return svg(type_.opposite)


class TasteSerializer(ProgressSerializer):
    types = TypeSerializer(many=True, help_text="One for each gender that you seek, once `to_go` is 0.")


class TasteView(APIView):
    @extend_schema(responses=TasteSerializer)
    def get(self, request: ApiRequest) -> Response:
        """Your type, in pictures and words."""
        calibration = calibration_of(request.user)
        genders = [] if calibration.to_go else request.user.seeks
        types = [type_of(calibration, gender) for gender in genders]
        return Response(TasteSerializer(calibration.progress | {"types": types}).data)


urlpatterns = [path("me/taste/", TasteView.as_view(), name="taste")]
