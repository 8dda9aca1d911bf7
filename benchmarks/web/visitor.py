"""A member's browser, as far as the server can tell."""

import json
import ssl
import subprocess
import sys
import uuid
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import httpx
from matplotlib.cbook import get_sample_data
from websockets.sync.client import connect

from harness.site import Site

PASSWORD = "ink on warm paper"
PORTRAIT = Path(str(get_sample_data("grace_hopper.jpg", asfileobj=False))).read_bytes()
NO_TLS = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)  # spares each client loading the certificates


@dataclass(frozen=True)
class Campus:
    site: Site
    tokens: list[str]
    emails: list[str]
    viewers: dict[str, str]  # a token for each state that some page needs
    hand: list[str]
    chat: str
    passkey: int
    unsubscribe: str
    pool: int
    round: int
    job: str
    routes: dict[str, str]

    @classmethod
    def build(cls, site: Site, size: int, logins: int) -> "Campus":
        command, project = (
            [sys.executable, "-m", "benchmarks.web.campus", str(size), str(logins)],
            Path(__file__).parents[2],
        )
        built = subprocess.run(command, cwd=project, env=site.environment, check=True, stdout=subprocess.PIPE)
        return cls(site, **json.loads(built.stdout))


class Visitor(httpx.Client):
    """Counts its responses by status; 0 stands for none."""

    def __init__(self, site: Site, token: str = "") -> None:
        super().__init__(base_url=site.url, timeout=60, verify=NO_TLS, trust_env=False)
        self.statuses: Counter[int] = Counter()
        self.use(token)

    def use(self, token: str) -> None:
        self.token = token
        if token:
            self.headers["X-Session-Token"] = token
            self.cookies["mkq_session"] = token

    def send(self, request: httpx.Request, **options: Any) -> httpx.Response:
        try:
            response = super().send(request, **options)
        except httpx.TransportError:
            response = httpx.Response(0, request=request)
        self.statuses[response.status_code] += 1
        return response

    def api(self, method: str, route: str, body: Any = None, **options: Any) -> Any:
        """What the API answers, or None if it did not succeed."""
        response = self.request(method, f"/api/v1/{route}/", json=body, **options)
        return (response.json() if response.content else {}) if response.is_success else None

    def upload(self) -> Any:
        return self.api("POST", "photos", files={"photo": ("me.jpg", PORTRAIT)})

    def matches(self, stage: str) -> list[str]:
        listed = self.api("GET", "matches") or {"results": []}
        return [match["id"] for match in listed["results"] if match["stage"] == stage]

    def say(self, chat: str) -> Any:
        return self.api("POST", f"chats/{chat}/messages", {"id": str(uuid.uuid4()), "text": "Hello again"})

    def socket(self, chat: str) -> Any:
        url = f"ws://{self.base_url.netloc.decode()}/ws/chats/{chat}/"
        return connect(url, additional_headers={"X-Session-Token": self.token}, proxy=None)


def exchange(socket: Any, command: dict[str, Any], answer: str) -> None:
    """Send a command, and wait for a frame of the type `answer`."""
    socket.send(json.dumps(command))
    while json.loads(socket.recv(timeout=30))["type"] != answer:
        pass


def server_errors(statuses: Counter[int]) -> int:
    return sum(count for status, count in statuses.items() if status == 0 or status >= 500)
