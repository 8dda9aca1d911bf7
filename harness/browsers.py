"""Debian's Firefox and WebKit, which Playwright cannot drive, behind the same few WebDriver commands."""

import base64
import json
import os
import socket
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from io import BufferedRWPair
from pathlib import Path
from typing import Any

import httpx

from harness.servers import LOOPBACK, Process, free_port, is_listening

PATIENCE = 120  # seconds for one command
ELEMENT = "element-6066-11e4-a52e-4f735466cecf"  # the standard's key for a reference to one
SIZE = {"width": 500, "height": 900}  # Firefox's window goes no narrower

# Each command by Marionette's name for it, with its method and path in WebDriver.
ROUTES = {
    "AddCookie": ("POST", "cookie"),
    "ElementClick": ("POST", "element/{id}/click"),
    "ElementSendKeys": ("POST", "element/{id}/value"),
    "ExecuteScript": ("POST", "execute/sync"),
    "Navigate": ("POST", "url"),
    "SetWindowRect": ("POST", "window/rect"),
    "TakeScreenshot": ("GET", "screenshot"),
}


class Refused(Exception):
    """The browser answered a command with an error."""


@dataclass
class Browser:
    send: Callable[..., Any]

    def go(self, url: str) -> None:
        self.send("Navigate", url=url)

    def run(self, script: str, *arguments: Any) -> Any:
        return self.send("ExecuteScript", script=script, args=arguments)

    def click(self, element: dict[str, str]) -> None:
        self.send("ElementClick", id=element[ELEMENT])

    def type(self, element: dict[str, str], text: str) -> None:
        self.send("ElementSendKeys", id=element[ELEMENT], text=text)

    def set_cookie(self, name: str, value: str) -> None:
        self.send("AddCookie", cookie={"name": name, "value": value, "path": "/"})

    def screenshot(self) -> bytes:
        return base64.b64decode(self.send("TakeScreenshot", full=False))


@contextmanager
def _running(command: list[str], folder: Path, port: int, **variables: str) -> Iterator[None]:
    process = Process(
        command,
        log=folder / "browser.log",
        environment=os.environ | {"HOME": str(folder)} | variables,
        ready=lambda: is_listening(port),
    )
    try:
        process.start()
        yield
    finally:
        process.stop()


def _read_packet(stream: BufferedRWPair) -> Any:
    """Marionette sends a length, a colon, and that many bytes of JSON."""
    length = b""
    while (byte := stream.read(1)).isdigit():
        length += byte
    if not length:
        raise ConnectionError("Firefox has gone")
    return json.loads(stream.read(int(length)))


def _ask_marionette(stream: BufferedRWPair, command: str, **parameters: Any) -> Any:
    packet = json.dumps([0, 1, f"WebDriver:{command}", parameters]).encode()
    stream.write(b"%d:%b" % (len(packet), packet))
    stream.flush()
    _, _, error, result = _read_packet(stream)
    if error:
        raise Refused(f"{error['error']}: {error['message']}")
    return (result or {}).get("value")


@contextmanager
def firefox(folder: Path, preferences: Mapping[str, Any] = {}) -> Iterator[Browser]:
    port = free_port()
    own = {
        "marionette.port": port,
        "network.dns.disabled": True,  # so that it reaches nothing but the site
        "dom.ipc.processPrelaunch.enabled": False,
        "fission.autostart": False,
    }
    lines = (f'user_pref("{name}", {json.dumps(value)});' for name, value in {**own, **preferences}.items())
    (folder / "user.js").write_text("\n".join(lines))
    command = ["firefox-esr", "--headless", "--marionette", "--no-remote", "--profile", str(folder)]
    with (
        _running(command, folder, port),
        socket.create_connection((LOOPBACK, port), timeout=PATIENCE) as link,
        link.makefile("rwb") as stream,
    ):
        _read_packet(stream)  # its greeting
        send = partial(_ask_marionette, stream)
        send("NewSession")
        send("SetWindowRect", **SIZE)
        yield Browser(send)


def _value(response: httpx.Response) -> Any:
    value = response.json()["value"]
    if response.is_error:
        raise Refused(f"{value['error']}: {value['message']}")
    return value


@contextmanager
def webkit(folder: Path) -> Iterator[Browser]:
    port = free_port()
    command = ["xvfb-run", "--auto-servernum", "WebKitWebDriver", f"--host={LOOPBACK}", f"--port={port}"]
    with ExitStack() as stack:
        stack.enter_context(_running(command, folder, port, TMPDIR=str(folder)))
        driver = stack.enter_context(httpx.Client(base_url=f"http://{LOOPBACK}:{port}", timeout=PATIENCE))
        session = _value(driver.post("/session", json={"capabilities": {}}))["sessionId"]
        stack.callback(driver.delete, f"/session/{session}")

        def send(command: str, **parameters: Any) -> Any:
            method, path = ROUTES[command]
            body = parameters if method == "POST" else None
            return _value(
                driver.request(method, f"/session/{session}/{path.format(**parameters)}", json=body)
            )

        send("SetWindowRect", **SIZE)
        yield Browser(send)
