"""An app, for tests on the `site` fixture: one login, its API calls and its sockets."""

import json
import uuid

import httpx
import pytest
from django.test import Client
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from tests.factories import make_community, make_match, make_member

PATIENCE = 30


def make_couple():
    community = make_community()
    wren, rowan = make_member(community, "Wren"), make_member(community, "Rowan", gender="man")
    return wren, rowan, make_match(wren, rowan, mutual=True)


class Socket:
    def __init__(self, site, match=None, *, after="", headers=None):
        path = f"{match.public_id}/?after={after}" if match else ""
        self.link = connect(
            f"ws{site.url[4:]}/ws/chats/{path}", additional_headers=headers, proxy=None
        ).__enter__()

    def send(self, type, **fields):
        self.link.send(json.dumps({"type": type, **fields}))

    def say(self, text, id=None):
        self.send("send", id=id or str(uuid.uuid4()), text=text)

    def next(self):
        return json.loads(self.link.recv(PATIENCE))

    def until(self, type):
        """The frames up to and including the next of this type."""
        frames = [self.next()]
        while frames[-1]["type"] != type:
            frames.append(self.next())
        return frames

    def drain(self):
        """Whatever the server has to say by now."""
        self.send("ping")
        return self.until("pong")[:-1]

    def close_code(self):
        """The code that the server closes with. A frame that comes first fails the test."""
        with pytest.raises(ConnectionClosed) as closed:
            pytest.fail(f"still open: {self.next()}")
        return closed.value.rcvd.code


class App:
    def __init__(self, site, member):
        client = Client()
        client.force_login(member)
        self.site, self.token = site, client.session.session_key
        self.headers = {"X-Session-Token": self.token}

    def call(self, method, path, **body):
        url = f"{self.site.url}/api/v1/{path}/"
        response = httpx.request(method, url, json=body, headers=self.headers, timeout=PATIENCE, verify=False)
        return response.raise_for_status()

    def say(self, match, text):
        self.call("POST", f"chats/{match.public_id}/messages", id=str(uuid.uuid4()), text=text)

    def socket(self, match=None, **options):
        """The inbox's socket, or a chat's."""
        return Socket(self.site, match, headers=self.headers, **options)

    def listen(self, match=None):
        """A socket that has been let in and has caught up."""
        socket = self.socket(match)
        socket.until("state" if match else "inbox")
        return socket
