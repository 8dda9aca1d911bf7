from channels.routing import URLRouter
from channels.security.websocket import WebsocketDenier
from django.urls import path, re_path

from chat.sockets import ChatSocket, InboxSocket

sockets = URLRouter(
    [
        path("ws/chats/", InboxSocket.as_asgi()),
        path("ws/chats/<uuid:public_id>/", ChatSocket.as_asgi()),
        re_path("", WebsocketDenier.as_asgi()),
    ]
)
