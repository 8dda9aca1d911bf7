"""Limits on bodies. Django reads one whole before it asks who sent it, and past a size to disk."""

import asyncio
import io
from collections.abc import AsyncIterator, Awaitable, Callable, Hashable, Mapping
from contextlib import asynccontextmanager, nullcontext
from dataclasses import dataclass
from http import HTTPStatus
from typing import Any

from channels.db import database_sync_to_async
from django.conf import settings
from django.core.handlers.asgi import ASGIRequest
from django.db import OperationalError
from django.http import JsonResponse
from django.utils import translation
from django.utils.translation import gettext_noop

from common.api.errors import error_body
from members.access import member_logged_in_by, obstacle_for

Event = Mapping[str, Any]
Receive = Callable[[], Awaitable[Event]]
Send = Callable[[Event], Awaitable[None]]
Application = Callable[..., Awaitable[None]]

SMALL = 2**16  # the server reads this much of any request unasked, so it needs no room
BUSY = gettext_noop("A lot is being sent just now. Try again in a minute.")
STALLED = gettext_noop("That took too long to arrive. Check your connection and try again.")


class BodyRefused(Exception):
    def __init__(self, status: HTTPStatus, code: str, message: str) -> None:
        self.status, self.code, self.message = status, code, message


class Room:
    """A budget of bytes in flight. A request that does not fit waits, unread."""

    def __init__(self, size: int, *, longest_wait: float = 60) -> None:
        self.free, self.longest_wait = size, longest_wait
        self.senders: set[Hashable] = set()
        self.freed = asyncio.Event()

    @asynccontextmanager
    async def taken(self, size: int, *, sender: Hashable) -> AsyncIterator[None]:
        """A sender has one request in it at a time, so that nobody can fill it alone."""
        try:
            async with asyncio.timeout(self.longest_wait):
                while size > self.free or sender in self.senders:
                    self.freed.clear()
                    await self.freed.wait()
        except TimeoutError:
            raise BodyRefused(HTTPStatus.TOO_MANY_REQUESTS, "busy", BUSY) from None
        self.free -= size
        self.senders.add(sender)
        try:
            yield
        finally:
            self.free += size
            self.senders.remove(sender)
            self.freed.set()


@dataclass(frozen=True)
class Limit:
    most: int
    too_large: str
    room: Room
    members_only: bool = False
    longest_silence: float = 20
    longest_read: float = 180


def limit_bodies(application: Application, *, default: Limit, by_path: Mapping[str, Limit]) -> Application:
    async def limited(scope: dict[str, Any], receive: Receive, send: Send) -> None:
        try:
            await _serve(application, by_path.get(scope["path"], default), scope, receive, send)
        except BodyRefused as refusal:
            await _refuse(scope, send, refusal)

    return limited


async def _serve(application: Application, limit: Limit, scope: Any, receive: Receive, send: Send) -> None:
    headers = dict(scope["headers"])
    size = limit.most if b"transfer-encoding" in headers else int(headers.get(b"content-length", 0))
    if size > limit.most:
        raise _too_large(limit)
    sender: Hashable = object()
    if size > SMALL and limit.members_only:
        sender = await _member_behind(scope)
        if sender is None:  # the view refuses them as it always does, and needs no body for that
            await application(*_without_body(scope), send)
            return
    async with limit.room.taken(size, sender=sender) if size > SMALL else nullcontext():
        await application(scope, _within(limit, receive), send)


def _within(limit: Limit, receive: Receive) -> Receive:
    clock = asyncio.get_running_loop().time
    left, deadline, more = limit.most, clock() + limit.longest_read, True

    async def receive_within_limit() -> Event:
        nonlocal left, more
        if not more:
            return await receive()  # Django now listens for the client to hang up
        try:
            async with asyncio.timeout_at(min(deadline, clock() + limit.longest_silence)):
                event = await receive()
        except TimeoutError:
            raise BodyRefused(HTTPStatus.REQUEST_TIMEOUT, "too_slow", STALLED) from None
        left, more = left - len(event.get("body", b"")), event.get("more_body", False)
        if left < 0:
            raise _too_large(limit)
        return event

    return receive_within_limit


@database_sync_to_async
def _member_behind(scope: dict[str, Any]) -> int | None:
    request = ASGIRequest(scope, io.BytesIO())
    key = request.headers.get("X-Session-Token") or request.COOKIES.get(settings.SESSION_COOKIE_NAME, "")
    try:
        member = member_logged_in_by(key)
    except OperationalError:
        raise BodyRefused(HTTPStatus.SERVICE_UNAVAILABLE, "busy", BUSY) from None
    return member.pk if member and not obstacle_for(member) else None


def _without_body(scope: dict[str, Any]) -> tuple[dict[str, Any], Receive]:
    events: asyncio.Queue[Event] = asyncio.Queue()
    events.put_nowait({"type": "http.request"})
    headers = [header for header in scope["headers"] if header[0] != b"content-length"]
    return scope | {"headers": headers}, events.get


def _too_large(limit: Limit) -> BodyRefused:
    return BodyRefused(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, "too_large", limit.too_large)


async def _refuse(scope: dict[str, Any], send: Send, refusal: BodyRefused) -> None:
    request = ASGIRequest(scope | {"query_string": b""}, io.BytesIO())
    with translation.override(translation.get_language_from_request(request)):
        message = translation.gettext(refusal.message)
    body = JsonResponse(error_body(refusal.status, refusal.code, message)).content
    headers = [(b"content-type", b"application/json"), (b"content-length", b"%d" % len(body))]
    if refusal.status == HTTPStatus.REQUEST_TIMEOUT:
        headers.append((b"connection", b"close"))
    await send({"type": "http.response.start", "status": refusal.status, "headers": headers})
    await send({"type": "http.response.body", "body": body})
