"""The chat benchmark's baseline: a Channels broadcast with no login, database or limit.

It runs on the site's own channel layer, and answers in the same frames.
"""

from typing import Any

from channels.generic.websocket import AsyncJsonWebsocketConsumer


class Broadcast(AsyncJsonWebsocketConsumer):
    async def connect(self) -> None:
        self.room = self.scope["path"].split("/")[-2]
        await self.channel_layer.group_add(self.room, self.channel_name)
        await self.accept()
        await self.send_json({"type": "state"})

    async def receive_json(self, frame: dict[str, Any]) -> None:
        if frame["type"] == "ping":
            await self.send_json({"type": "pong"})
        else:
            await self.channel_layer.group_send(self.room, {"type": "relay", "frame": frame})

    async def relay(self, event: dict[str, Any]) -> None:
        frame = event["frame"]
        await self.send_json(frame | {"type": "message", "number": 0} if frame["type"] == "send" else frame)


application = Broadcast.as_asgi()
