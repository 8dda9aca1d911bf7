from uuid import UUID

from django.db.models import QuerySet
from django.urls import path
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import serializers
from rest_framework.generics import ListAPIView
from rest_framework.response import Response
from rest_framework.views import APIView

from chat.chats import Swap, chat_for, inbox_for, state_of
from chat.messages import mark_read, messages_of, preference_of, send_message, set_read_marks
from chat.models import Message
from chat.serializers import (
    ContactSerializer,
    MessageSerializer,
    NewMessageSerializer,
    ReadSerializer,
    StateSerializer,
)
from chat.swaps import offer_contact, withdraw_contact
from common.api.base import NewestFirst, validated
from matching.models.matches import Side
from members.api.access import ApiRequest


class InboxEntrySerializer(serializers.Serializer):
    id = serializers.UUIDField(source="match.public_id", help_text="The match’s id.")
    name = serializers.CharField(source="partner.display_name")
    unread = serializers.IntegerField()
    last_text = serializers.CharField(allow_null=True, help_text="How the newest message begins.")
    swap = serializers.ChoiceField(
        Swap.values, help_text="Of contact details: `waiting` if you have offered, `asked` if they have."
    )
    active_at = serializers.DateTimeField()


class HistorySerializer(serializers.Serializer):
    before = serializers.IntegerField(required=False, min_value=1, help_text="Start below this number.")


class ChatSettingsSerializer(serializers.Serializer):
    read_marks = serializers.BooleanField(help_text="When off, you neither give nor see them.")


class LatestActivityFirst(NewestFirst):
    ordering = "-active_at"


class HighestNumberFirst(NewestFirst):
    ordering = "-number"


class ChatsView(ListAPIView[Side]):
    """Your running chats, the latest activity first."""

    request: ApiRequest
    serializer_class = InboxEntrySerializer
    pagination_class = LatestActivityFirst
    queryset = Side.objects.none()  # names the model for the schema

    def get_queryset(self) -> QuerySet[Side]:
        return inbox_for(self.request.user)


class ChatView(APIView):
    @extend_schema(responses=StateSerializer)
    def get(self, request: ApiRequest, public_id: UUID) -> Response:
        """Read markers and the swap of contact details. An ended chat refuses with the code `ended`."""
        return Response(state_of(chat_for(request.user, public_id))._asdict())


@extend_schema_view(get=extend_schema(parameters=[HistorySerializer]))
class MessagesView(ListAPIView[Message]):
    """A chat's messages, newest first."""

    request: ApiRequest
    serializer_class = MessageSerializer
    pagination_class = HighestNumberFirst
    queryset = Message.objects.none()

    def get_queryset(self) -> QuerySet[Message]:
        messages = messages_of(chat_for(self.request.user, self.kwargs["public_id"]))
        before = validated(HistorySerializer, self.request.query_params).get("before")
        return messages.filter(number__lt=before) if before else messages

    @extend_schema(request=NewMessageSerializer, responses={201: MessageSerializer})
    def post(self, request: ApiRequest, public_id: UUID) -> Response:
        """Send a message. Sending the same `id` again returns the first message, and adds none."""
        side = chat_for(request.user, public_id)
        given = validated(NewMessageSerializer, request.data)
        message = send_message(side=side, text=given["text"], client_id=given["id"], prompt=given["prompt"])
        return Response(self.get_serializer(message).data, status=201)


class ReadView(APIView):
    @extend_schema(request=ReadSerializer, responses=StateSerializer)
    def put(self, request: ApiRequest, public_id: UUID) -> Response:
        """Mark the messages up to a number as read."""
        side = chat_for(request.user, public_id)
        mark_read(side=side, **validated(ReadSerializer, request.data))
        return Response(state_of(side)._asdict())


class ContactView(APIView):
    @extend_schema(request=ContactSerializer, responses=StateSerializer)
    def put(self, request: ApiRequest, public_id: UUID) -> Response:
        """Offer contact details. Your partner sees them only once they have offered theirs.

        After the swap, this corrects them.
        """
        side = chat_for(request.user, public_id)
        offer_contact(side=side, **validated(ContactSerializer, request.data))
        return Response(state_of(side)._asdict())

    @extend_schema(responses={200: StateSerializer})
    def delete(self, request: ApiRequest, public_id: UUID) -> Response:
        """Take back an offer that has not been returned."""
        side = chat_for(request.user, public_id)
        withdraw_contact(side=side)
        return Response(state_of(side)._asdict())


class ChatSettingsView(APIView):
    @extend_schema(responses=ChatSettingsSerializer)
    def get(self, request: ApiRequest) -> Response:
        """Your chat settings."""
        return Response(ChatSettingsSerializer(preference_of(request.user)).data)

    @extend_schema(request=ChatSettingsSerializer, responses=ChatSettingsSerializer)
    def put(self, request: ApiRequest) -> Response:
        """Turn read marks on or off."""
        given = validated(ChatSettingsSerializer, request.data)
        set_read_marks(member=request.user, shown=given["read_marks"])
        return Response(given)


urlpatterns = [
    path("chats/", ChatsView.as_view(), name="chats"),
    path("chats/<uuid:public_id>/", ChatView.as_view(), name="chat"),
    path("chats/<uuid:public_id>/messages/", MessagesView.as_view(), name="chat-messages"),
    path("chats/<uuid:public_id>/read/", ReadView.as_view(), name="chat-read"),
    path("chats/<uuid:public_id>/contact/", ContactView.as_view(), name="chat-contact"),
    path("chat-settings/", ChatSettingsView.as_view(), name="chat-settings"),
]
