"""The shapes that the API, the sockets and the page share."""

from typing import Any

from rest_framework import serializers

from chat.models import LONGEST_CONTACT, LONGEST_MESSAGE, Message


def message_data(message: Message, viewer_id: int) -> dict[str, Any]:
    """A `MessageSerializer`'s data, without building its fields anew for every delivery."""
    return {
        "id": str(message.client_id),
        "number": message.number,
        "mine": message.sender_id == viewer_id,
        "text": message.text,
        "quote": message.quote,
        "sent_at": message.sent_at.isoformat(),
    }


class QuoteSerializer(serializers.Serializer):
    prompt = serializers.CharField()
    text = serializers.CharField()


class MessageSerializer(serializers.Serializer):
    id = serializers.UUIDField(help_text="As its sender chose it.")
    number = serializers.IntegerField(help_text="1, 2, 3... within the chat, without gaps.")
    mine = serializers.BooleanField()
    text = serializers.CharField()
    quote = QuoteSerializer(allow_null=True, help_text="The written prompt that the message answers.")
    sent_at = serializers.DateTimeField()

    def to_representation(self, message: Message) -> dict[str, Any]:
        return message_data(message, self.context["request"].user.pk)


class NewMessageSerializer(serializers.Serializer):
    id = serializers.UUIDField(help_text="Choose one at random, and send the same one when you retry.")
    text = serializers.CharField(help_text=f"At most {LONGEST_MESSAGE:,} characters.")
    prompt = serializers.UUIDField(
        allow_null=True,
        default=None,
        help_text="The id of one of your partner's prompts, to answer it. One that has gone is not quoted.",
    )


class ReadSerializer(serializers.Serializer):
    number = serializers.IntegerField(min_value=0, max_value=2**31 - 1)


class ContactSerializer(serializers.Serializer):
    contact = serializers.CharField(max_length=LONGEST_CONTACT)


class StateSerializer(serializers.Serializer):
    newest = serializers.IntegerField(help_text="The number of the newest message.")
    read = serializers.IntegerField(help_text="How far you have read.")
    partner_read = serializers.IntegerField(help_text="How far they have read, as far as read marks show.")
    contact = serializers.CharField(allow_null=True, help_text="The contact details that you have offered.")
    partner_offered = serializers.BooleanField()
    partner_contact = serializers.CharField(allow_null=True, help_text="Null until you have both offered.")
