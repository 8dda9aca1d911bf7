from typing import Any

from django.conf import settings
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.response import Response
from rest_framework.views import APIView

from common.api.base import validated
from members import pausing, profiles
from members.api.access import ApiRequest, IsMemberOrNewcomer
from members.languages import choose_language
from members.models import Gender, Member


class ProfileSerializer(serializers.ModelSerializer[Member]):
    id = serializers.UUIDField(source="public_id", read_only=True)
    community = serializers.CharField(read_only=True)
    seeks = serializers.ListField(child=serializers.ChoiceField(Gender.choices), max_length=len(Gender))
    gender = serializers.ChoiceField(Gender.choices, allow_blank=True)
    language = serializers.ChoiceField(settings.LANGUAGES, allow_blank=True, required=False)
    paused = serializers.BooleanField(read_only=True)

    class Meta:
        model = Member
        fields = ["id", "email", "community", *profiles.EDITABLE, "language", "paused", "paused_by_admin"]
        read_only_fields = ["email"]
        extra_kwargs: dict[str, Any] = {"time_zone": {"validators": []}}  # update_profile reads it as typed


class ProfileView(APIView):
    permission_classes = [IsMemberOrNewcomer]
    serializer_class = ProfileSerializer

    def get(self, request: ApiRequest) -> Response:
        """Your profile."""
        return Response(ProfileSerializer(request.user).data)

    def patch(self, request: ApiRequest) -> Response:
        """Change your profile. The first change needs a name, birth date, gender and genders sought."""
        changes = validated(ProfileSerializer, request.data, partial=True)
        language = changes.pop("language", None)
        profiles.update_profile(member=request.user, **changes)
        if language is not None:
            choose_language(member=request.user, language=language)
        return self.get(request)


@extend_schema(request=None, responses={204: None})
class PauseView(APIView):
    def put(self, request: ApiRequest) -> Response:
        """Sit out rounds."""
        pausing.pause(member=request.user)
        return Response(status=204)

    def delete(self, request: ApiRequest) -> Response:
        """End your own pause. Only an admin can lift an admin's."""
        pausing.resume(member=request.user)
        return Response(status=204)
