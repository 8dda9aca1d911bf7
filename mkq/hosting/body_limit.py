"""Refuses an oversized request before Django buffers it, which past a size it does on disk."""

from collections.abc import Awaitable, Callable, Mapping
from http import HTTPStatus
from typing import Any

from django.http import JsonResponse

from common.api.errors import error_body

Event = Mapping[str, Any]
Receive = Callable[[], Awaitable[Event]]
Send = Callable[[Event], Awaitable[None]]
Application = Callable[..., Awaitable[None]]
Limit = tuple[int, str]  # the most bytes, and what to say past them


def limit_bodies(application: Application, *, default: Limit, by_path: Mapping[str, Limit]) -> Application:
    async def limited(scope: dict[str, Any], receive: Receive, send: Send) -> None:
        room, message = by_path.get(scope["path"], default)
        if int(dict(scope["headers"]).get(b"content-length", 0)) > room:
            await _refuse(send, message)
            return

        async def receive_within_limit() -> Event:
            nonlocal room
            event = await receive()
            room -= len(event.get("body", b""))
            if room >= 0:
                return event
            await _refuse(send, message)
            return {"type": "http.disconnect"}

        await application(scope, receive_within_limit, send)

    return limited


async def _refuse(send: Send, message: str) -> None:
    status = HTTPStatus.REQUEST_ENTITY_TOO_LARGE
    body = JsonResponse(error_body(status, "too_large", message)).content
    headers = [(b"content-type", b"application/json"), (b"content-length", b"%d" % len(body))]
    await send({"type": "http.response.start", "status": status, "headers": headers})
    await send({"type": "http.response.body", "body": body})
