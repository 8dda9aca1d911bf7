"""The two sockets. docs/chat.md describes their frames."""

from typing import Any

from django.db.models import Exists, QuerySet
from django.http import QueryDict

from chat.chats import Ended, State, chat_for, state_query, unread_count
from chat.messages import mark_read, send_message
from chat.models import Message
from chat.nudges import announce_typing
from chat.prepared import Prepared, slot
from chat.serializers import NewMessageSerializer, ReadSerializer, message_data
from chat.socket_base import MemberSocket, in_thread, login_query
from common.api.base import validated
from matching.models.matches import Side, chatting

BATCH = 200


@Prepared
def _admitted_state() -> QuerySet[Side, Any]:
    return state_query().filter(Exists(login_query()))


@Prepared
def _admitted_messages() -> QuerySet[Message]:
    chat = Message.objects.filter(Exists(login_query()), chatting("match__"), match=slot("match"))
    return chat.filter(number__gt=slot("after")).order_by("number")[:BATCH]


class InboxSocket(MemberSocket):
    """Says when the list of chats may have changed."""

    unread: int | None = None

    def look(self) -> int:
        self.check_login()
        return unread_count(self.member)

    async def catch_up(self, *, nudged: bool = False) -> None:
        unread = await in_thread(self.look)
        if nudged or unread != self.unread:
            self.unread = unread
            await self.send_json({"type": "inbox", "unread": unread})

    async def chat_changed(self, event: dict[str, Any]) -> None:
        await self.catch_up(nudged=True)

    async def chat_typing(self, event: dict[str, Any]) -> None:
        """Shown only in the chat itself."""


class ChatSocket(MemberSocket):
    """One chat. It sends each message after the client's cursor once, in order, from the database."""

    commands = {"ping", "send", "read", "typing"}
    state: State | None = None

    def admit(self) -> None:
        super().admit()
        self.side = chat_for(self.member, self.scope["url_route"]["kwargs"]["public_id"])
        self.side.member = self.member
        newest, after = self.check().newest, QueryDict(self.scope["query_string"]).get("after", "")
        self.cursor = min(newest, int(after[:10])) if after.isdecimal() else newest

    def check(self) -> State:
        """The chat's state, if the login still holds and the chat still runs."""
        if rows := _admitted_state.rows(side=self.side.pk, **self.login):
            return State.from_row(rows[0])
        self.check_login()
        raise Ended

    def fetch(self) -> list[Message]:
        """The messages past the cursor, or none if access has been lost."""
        query = _admitted_messages.bind(match=self.side.match_id, after=self.cursor, **self.login)
        return list(Message.objects.raw(*query))

    async def catch_up(self) -> None:
        state = await in_thread(self.check)
        await self.deliver_up_to(state.newest)
        # A message already says that it is the newest.
        if self.state is None or state != self.state._replace(newest=state.newest):
            self.state = state._replace(newest=self.cursor)
            await self.send_json({"type": "state", **self.state._asdict()})

    async def deliver_up_to(self, number: int) -> None:
        while self.cursor < number:
            messages = await in_thread(self.fetch, for_message=True)
            if not messages:
                await in_thread(self.check)  # which says why
                return
            for message in messages:
                await self.deliver(message)

    async def deliver(self, message: Message) -> None:
        self.cursor = message.number
        await self.send_json({"type": "message", **message_data(message, self.member.pk)})

    async def on_send(self, command: dict[str, Any]) -> None:
        def store() -> Message:
            self.check_login()
            given = validated(NewMessageSerializer, command)
            return send_message(
                side=self.side, text=given["text"], client_id=given["id"], prompt=given["prompt"]
            )

        message = await in_thread(store, for_message=True)
        if message.number == self.cursor + 1:
            await self.deliver(message)
        await self.deliver_up_to(message.number)
        await self.send_json({"type": "sent", "id": command["id"], "number": message.number})

    async def on_read(self, command: dict[str, Any]) -> None:
        def store() -> None:
            self.check_login()
            mark_read(side=self.side, **validated(ReadSerializer, command))

        await in_thread(store)

    async def on_typing(self, command: dict[str, Any]) -> None:
        def announce() -> None:
            self.check()
            announce_typing(side=self.side)

        await in_thread(announce)

    async def chat_changed(self, event: dict[str, Any]) -> None:
        if event["match"] == self.side.match_id:
            await (self.deliver_up_to(event["message"]) if event["message"] else self.catch_up())

    async def chat_typing(self, event: dict[str, Any]) -> None:
        if event["match"] == self.side.match_id:
            await self.catch_up()
            await self.send_json({"type": "typing"})
