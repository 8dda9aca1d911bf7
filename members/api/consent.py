from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.response import Response
from rest_framework.views import APIView

from common.api.base import validated
from members.api.access import ApiRequest, IsMemberOrNewcomer
from members.consent import Standing, consent_of, current_version, give_consent


class ConsentSerializer(serializers.Serializer):
    given = serializers.BooleanField(read_only=True, help_text="To the words as they are now.")
    given_earlier = serializers.BooleanField(read_only=True, help_text="Only to earlier words: ask again.")
    version = serializers.CharField(
        required=False,
        max_length=30,
        help_text="Of the words. Send it back, and a change meanwhile is refused.",
    )


@extend_schema(request=ConsentSerializer, responses=ConsentSerializer)
class ConsentView(APIView):
    permission_classes = [IsMemberOrNewcomer]

    def get(self, request: ApiRequest) -> Response:
        """Whether you have agreed to the use of your face, your ratings and the genders that you seek."""
        standing = consent_of(request.user)
        given, earlier = standing == Standing.CURRENT, standing == Standing.EARLIER
        return Response({"given": given, "given_earlier": earlier, "version": current_version()})

    def put(self, request: ApiRequest) -> Response:
        """Agree, before you give a profile. An app shows the words of /you/consent/ first."""
        give_consent(member=request.user, **validated(ConsentSerializer, request.data))
        return self.get(request)
