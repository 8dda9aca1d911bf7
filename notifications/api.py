from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.response import Response
from rest_framework.views import APIView

from common.api.base import validated
from members.api.access import ApiRequest
from notifications import devices, preferences
from notifications.models import Device


class ChannelsSerializer(serializers.Serializer[Any]):
    mail = serializers.BooleanField(required=False)
    push = serializers.BooleanField(required=False)


class NotificationSettingsSerializer(serializers.Serializer[Any]):
    def get_fields(self) -> dict[str, Any]:
        return {kind.value: ChannelsSerializer(help_text=kind.label) for kind in preferences.OPTIONAL}


class PushKeysSerializer(serializers.Serializer[Any]):
    p256dh = serializers.RegexField(r"^[A-Za-z0-9_-]{87}=?$")
    auth = serializers.RegexField(r"^[A-Za-z0-9_-]{22}(==)?$")


class PushSubscriptionSerializer(serializers.Serializer[Any]):
    endpoint = serializers.CharField(max_length=2_000)
    keys = PushKeysSerializer()


class PushSerializer(serializers.Serializer[Any]):
    public_key = serializers.CharField(help_text="The `applicationServerKey` to subscribe with.")
    subscribed = serializers.BooleanField(help_text="Whether this login gets pushes.")


class SettingsView(APIView):
    @extend_schema(responses=NotificationSettingsSerializer)
    def get(self, request: ApiRequest) -> Response:
        """Which notices you get, by mail and by push."""
        return Response(preferences.preferences_of(request.user))

    @extend_schema(request=NotificationSettingsSerializer, responses=NotificationSettingsSerializer)
    def patch(self, request: ApiRequest) -> Response:
        """Turn notices on or off. What you leave out stays as it is."""
        changes = validated(NotificationSettingsSerializer, request.data, partial=True)
        preferences.set_preferences(member=request.user, changes=changes)
        return self.get(request)


class PushView(APIView):
    @extend_schema(responses=PushSerializer)
    def get(self, request: ApiRequest) -> Response:
        """The site's push key, and whether this login is subscribed."""
        subscribed = Device.objects.filter(session=_session_key(request)).exists()
        return Response({"public_key": devices.public_key(), "subscribed": subscribed})

    @extend_schema(request=PushSubscriptionSerializer, responses={204: None})
    def put(self, request: ApiRequest) -> Response:
        """Get pushes until you log out. Send the browser's `PushSubscription` as JSON."""
        subscription = validated(PushSubscriptionSerializer, request.data)
        endpoint, keys = subscription["endpoint"], subscription["keys"]
        devices.add_device(member=request.user, session_key=_session_key(request), endpoint=endpoint, **keys)
        return Response(status=204)

    @extend_schema(responses={204: None})
    def delete(self, request: ApiRequest) -> Response:
        """Stop pushes to this login."""
        devices.remove_device(session_key=_session_key(request))
        return Response(status=204)


def _session_key(request: ApiRequest) -> str:
    """A token's session is `auth`; a cookie's is the request's own."""
    session: Any = request.session if request.auth is None else request.auth
    return session.session_key


urlpatterns = [
    path("me/notifications/", SettingsView.as_view(), name="notification-settings"),
    path("me/push/", PushView.as_view(), name="push"),
]
