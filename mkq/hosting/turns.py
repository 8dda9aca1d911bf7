"""Requests take turns. Django would start a thread for each, and 300 of them leave none of the
interpreter or the database's connections to the sockets.
"""

import asyncio
from collections.abc import Callable
from typing import Any

from mkq.hosting.bodies import Application, Event, Receive, Send

LaneOf = Callable[[dict[str, Any]], asyncio.Semaphore]


def take_turns(application: Application, lane_of: LaneOf, *, longest_turn: float = 3) -> Application:
    """A turn begins once the body has come, and ends as the answer begins, so a slow network costs none.

    After `longest_turn` seconds a request goes on, but no longer keeps others waiting.
    """

    async def in_turn(scope: dict[str, Any], receive: Receive, send: Send) -> None:
        lane = lane_of(scope)
        turn: asyncio.TimerHandle | None = None

        def end_turn() -> None:
            nonlocal turn
            if turn:
                turn.cancel()
                turn = None
                lane.release()

        async def receive_and_wait() -> Event:
            nonlocal turn
            event = await receive()
            if event["type"] == "http.request" and not event.get("more_body"):
                await lane.acquire()
                turn = asyncio.get_running_loop().call_later(longest_turn, end_turn)
            return event

        async def make_way_and_send(event: Event) -> None:
            end_turn()
            await send(event)

        try:
            await application(scope, receive_and_wait, make_way_and_send)
        finally:
            end_turn()

    return in_turn
