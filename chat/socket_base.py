"""What every socket does: admit a member, keep to its limits, and close when the login ends."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from enum import IntEnum
from typing import Any, ClassVar, TypeVar
from urllib.parse import urlsplit

from channels.consumer import get_handler_name
from channels.generic.websocket import AsyncJsonWebsocketConsumer
from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import OperationalError, close_old_connections
from django.db.models import Exists, QuerySet
from django.db.models.functions import Now
from django.http import Http404, QueryDict, parse_cookie
from django.utils import translation
from django.utils.translation import gettext as _
from redis import RedisError
from rest_framework import exceptions

from chat import nudges
from chat.chats import Ended
from chat.prepared import Prepared, slot
from common.api.errors import respond_to_error
from common.limits import TooOften, limit
from common.open_files import most_sockets
from common.postgres import reuse_plans
from common.small_json import parse_json
from members.access import member_logged_in_by, obstacle_for
from members.languages import language_of
from members.models import Member, Session

logger = logging.getLogger(__name__)

T = TypeVar("T")

SOCKETS_A_MINUTE = 120
FRAMES, FRAME_PERIOD = 200, 10

# PostgreSQL takes longer to plan a socket's queries than to run them.
_threads = ThreadPoolExecutor(2, "socket", initializer=reuse_plans)
# Read marks and heartbeats outnumber messages several times, and no message should queue behind them.
_message_threads = ThreadPoolExecutor(2, "message", initializer=reuse_plans)


class Close(IntEnum):
    TRY_LATER = 1013
    LOGGED_OUT = 4401
    WRONG_ORIGIN = 4403
    NOT_FOUND = 4404
    ENDED = 4410
    TOO_OFTEN = 4429


class Closing(Exception):
    def __init__(self, code: Close) -> None:
        self.code = code


async def in_thread(work: Callable[[], T], *, for_message: bool = False) -> T:
    """Run database work, and hand the connection back.

    Channels' `database_sync_to_async` queues all sockets behind one thread.
    """

    language = translation.get_language() or settings.LANGUAGE_CODE

    def run() -> T:
        try:
            translation.activate(language)
            return work()
        finally:
            close_old_connections()

    return await asyncio.get_running_loop().run_in_executor(
        _message_threads if for_message else _threads, run
    )


def login_query() -> QuerySet[Member, Any]:
    """A row for as long as the session, the password and the member's good standing last."""
    session = Session.objects.filter(pk=slot("session"), expire_date__gt=Now())
    members = Member.objects.in_good_standing()
    return members.filter(Exists(session), pk=slot("member"), password=slot("password")).values_list("pk")


_login = Prepared(login_query)


class MemberSocket(AsyncJsonWebsocketConsumer):
    """Subclasses say in `catch_up` what is new, and name their commands."""

    commands: ClassVar[set[str]] = {"ping"}
    open_now: ClassVar[int] = 0
    member: Member
    accepted = False
    frames, period = 0, 0.0

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        MemberSocket.open_now += 1
        try:
            await super().__call__(scope, receive, send)
        except Closing as closing:
            await self.close(closing.code)
        except Http404:
            await self.close(Close.NOT_FOUND)
        except Ended:
            await self.close(Close.ENDED)
        except TooOften:
            await self.close(Close.TOO_OFTEN)
        except (RedisError, OperationalError) as error:
            logger.warning("A socket is closed until the outage is over: %s", error)
            # Channels subscribes to Redis before it connects, and cannot send until it has.
            if not self.accepted:
                await send({"type": "websocket.accept"})
            await send({"type": "websocket.close", "code": Close.TRY_LATER})
        finally:
            MemberSocket.open_now -= 1
            if hasattr(self, "member"):
                await nudges.leave(self.member.pk, self.channel_name)

    async def dispatch(self, message: dict[str, Any]) -> None:
        # Channels' own takes a trip to its one database thread before every handler.
        await getattr(self, get_handler_name(message))(message)

    async def connect(self) -> None:
        await self.accept()  # even to refuse: a browser is not told why a handshake failed
        self.accepted = True
        if self.open_now > most_sockets():
            logger.warning("A socket is turned away. Raise the limit on open files, or add web processes.")
            raise Closing(Close.TRY_LATER)
        await in_thread(self.admit)
        translation.activate(language_of(self.member))  # for this socket's context alone
        await self.join()

    def admit(self) -> None:
        headers = {name.decode(): value.decode("latin-1") for name, value in self.scope["headers"]}
        key = headers.get("x-session-token") or _cookie_from_this_site(headers)
        member = member_logged_in_by(key)
        if member is None or obstacle_for(member):
            raise Closing(Close.LOGGED_OUT)
        # A page names its member, as somebody else may have logged in on that browser since.
        if QueryDict(self.scope["query_string"]).get("member") not in {None, str(member.public_id)}:
            raise Closing(Close.LOGGED_OUT)
        self.member = member
        self.login: dict[str, Any] = {
            "member": self.member.pk,
            "password": self.member.password,
            "session": key,
        }
        limit(self.member, "socket", times=SOCKETS_A_MINUTE, per=timedelta(minutes=1))

    def check_login(self) -> None:
        if not _login.rows(**self.login):
            raise Closing(Close.LOGGED_OUT)

    async def join(self) -> None:
        """Join first and look second, so that nothing falls between the two."""
        await nudges.join(self.member.pk, self.channel_name)
        await self.catch_up()

    async def catch_up(self) -> None:
        raise NotImplementedError

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        self.count_frame()
        command = _parse(text_data)
        try:
            if command.get("type") not in list(self.commands):
                raise ValidationError(_("Send a JSON object with a known type."), code="invalid")
            handler: Callable[[dict[str, Any]], Awaitable[None]] = getattr(self, f"on_{command['type']}")
            await handler(command)
        except Ended:
            raise
        except (ValidationError, exceptions.ValidationError) as error:
            response = respond_to_error(error, {})
            assert response
            refused = command.get("id")
            await self.send_json(
                {"type": "refused", "id": refused if isinstance(refused, str) else None, **response.data}
            )

    def count_frame(self) -> None:
        period = time.monotonic() // FRAME_PERIOD
        self.frames, self.period = self.frames + 1 if period == self.period else 1, period
        if self.frames > FRAMES:
            raise Closing(Close.TOO_OFTEN)

    async def on_ping(self, command: dict[str, Any]) -> None:
        """The heartbeat also makes up for a dropped nudge, and renews a group that would expire in a day."""
        await self.join()
        await self.send_json({"type": "pong"})

    async def login_changed(self, event: dict[str, Any]) -> None:
        await in_thread(self.check_login)

    async def login_ended(self, event: dict[str, Any]) -> None:
        if event["login"] == nudges.login_mark(self.login["session"]):
            raise Closing(Close.LOGGED_OUT)


def _cookie_from_this_site(headers: dict[str, str]) -> str:
    """Any site's script can open a socket with the member's cookie, but none can forge its Origin."""
    key = parse_cookie(headers.get("cookie", "")).get(settings.SESSION_COOKIE_NAME, "")
    scheme = urlsplit(settings.SITE_URL).scheme
    if key and headers.get("origin") not in {settings.SITE_URL, f"{scheme}://{headers.get('host')}"}:
        raise Closing(Close.WRONG_ORIGIN)
    return key


def _parse(text: str | None) -> dict[str, Any]:
    try:
        command = parse_json(text or "")
    except exceptions.ParseError:
        return {}
    return command if isinstance(command, dict) else {}
