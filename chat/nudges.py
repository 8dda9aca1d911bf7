"""Nudging a member's open sockets.

A nudge carries no content. The socket that gets one reads the database, which also settles whether
it may, so a nudge that is lost, late or repeated does no harm.
"""

import asyncio
import logging
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from asgiref.sync import async_to_sync
from channels.layers import get_channel_layer
from django.db import transaction
from django.http import HttpRequest
from django.utils.crypto import salted_hmac
from redis import RedisError

from matching.models.matches import Side
from members.models import Member
from notifications.models import Notice
from notifications.outbox import withdraw

logger = logging.getLogger(__name__)

# The loop that this process's sockets run on. The in-memory layer may be used from no other.
_server_loop: asyncio.AbstractEventLoop | None = None


async def join(member_id: int, channel: str) -> None:
    global _server_loop
    _server_loop = asyncio.get_running_loop()
    await get_channel_layer().group_add(f"member.{member_id}", channel)


async def leave(member_id: int, channel: str) -> None:
    with suppress(RedisError):  # which forgets its groups when it goes down
        await get_channel_layer().group_discard(f"member.{member_id}", channel)


def login_mark(session_key: str | None) -> str:
    """Names a session without being its key."""
    return salted_hmac("chat.nudges", session_key or "", algorithm="sha256").hexdigest()


async def _send(member_ids: list[int], event: dict[str, Any]) -> None:
    try:
        for member_id in member_ids:
            await get_channel_layer().group_send(f"member.{member_id}", event)
    except RedisError as error:
        logger.warning("Sockets will catch up at their next heartbeat: %s", error)


def _nudge(member_ids: Iterable[int | None], **event: Any) -> None:
    present = list(filter(None, member_ids))

    def send() -> None:
        if _server_loop and _server_loop.is_running():
            asyncio.run_coroutine_threadsafe(_send(present, event), _server_loop)
        else:
            async_to_sync(_send)(present, event)

    transaction.on_commit(send, robust=True)


def announce_change(*, side: Side, to_partner: bool = True, message: int | None = None) -> None:
    members = [side.partner_id if to_partner else None, side.member_id]
    _nudge(members, type="chat.changed", match=side.match_id, message=message)


def announce_typing(*, side: Side) -> None:
    _nudge([side.partner_id], type="chat.typing", match=side.match_id)


def announce_end(*, side: Side) -> None:
    """Show both members that the chat is over. Leaving before two yeses is a secret, and stays one."""
    if side.match.mutual_at:
        both = filter(None, [side.member_id, side.partner_id])
        withdraw(member_ids=both, kind=Notice.Kind.MESSAGES, key=str(side.match_id))
        announce_change(side=side)


def cut_sockets(*, member: Member) -> None:
    """Close each of the member's sockets whose login no longer admits them."""
    _nudge([member.pk], type="login.changed")


def on_password_change(user: Member, **signal: Any) -> None:
    cut_sockets(member=user)


def on_logout(request: HttpRequest, user: Member | None, **signal: Any) -> None:
    # Django signals before it deletes the session, so the socket is told and not left to look.
    _nudge([user.pk] if user else [], type="login.ended", login=login_mark(request.session.session_key))
