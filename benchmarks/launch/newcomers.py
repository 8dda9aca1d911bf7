"""Newcomers who all come from one IP address, each with a browser of their own."""

import asyncio
import io
import re
import time
from collections import Counter
from collections.abc import Awaitable, Callable
from email.message import EmailMessage
from typing import Any

import httpx
import numpy as np
from PIL import Image

from benchmarks.web.visitor import NO_TLS, PASSWORD, PORTRAIT
from harness.site import Mailbox, Site

DOMAIN = "example.edu"
PROFILE = {"display_name": "Wren", "birth_date": "2000-05-05", "gender": "woman", "seeks": ["man"]}


def selfie() -> bytes:
    """As the photo page sends one: 2,400 pixels high, and about 1 MB."""
    pixels = np.asarray(Image.open(io.BytesIO(PORTRAIT)).resize((2048, 2400))).clip(max=245)
    grain = np.random.default_rng(0).integers(0, 9, pixels.shape, np.uint8)
    file = io.BytesIO()
    Image.fromarray(pixels + grain).save(file, "JPEG", quality=93)
    return file.getvalue()


class SlowMailbox(Mailbox):
    """Takes `seconds` over each mail on each connection, and notes when it accepted an address's first."""

    def __init__(self, port: int) -> None:
        super().__init__()
        self.port, self.seconds = port, 0.0
        self.first: dict[str, tuple[float, EmailMessage]] = {}

    async def handle_DATA(self, server: Any, session: Any, envelope: Any) -> str:  # noqa: N802
        await asyncio.sleep(self.seconds)
        reply = await super().handle_DATA(server, session, envelope)
        self.first.setdefault(envelope.rcpt_tos[0], (time.perf_counter(), self.mails[-1]))
        return reply


class Newcomer:
    """Counts responses by status; 0 stands for none."""

    def __init__(self, site: Site, name: str) -> None:
        self.site, self.email = site, f"{name}@{DOMAIN}"
        self.http = httpx.AsyncClient(
            base_url=site.url,
            timeout=90,
            verify=NO_TLS,
            trust_env=False,
            limits=httpx.Limits(keepalive_expiry=4),  # as in the Caddyfile
        )
        self.statuses: Counter[int] = Counter()
        self.asked_at = 0.0

    async def ask(self, method: str, path: str, **options: Any) -> httpx.Response:
        headers = {"X-CSRFToken": self.http.cookies.get("csrftoken") or ""}
        try:
            response = await self.http.request(method, path, headers=headers, **options)
        except httpx.TransportError:
            response = httpx.Response(0)
        self.statuses[response.status_code] += 1
        return response

    async def sign_up(self) -> bool:
        await self.ask("GET", "/accounts/signup/")
        self.asked_at = time.perf_counter()
        sent = await self.ask("POST", "/accounts/signup/", data={"email": self.email, "password1": PASSWORD})
        return sent.is_redirect and (await self.ask("GET", sent.headers["Location"])).is_success

    async def code(self, *, until: float) -> tuple[float, str]:
        """How long it took to reach the mail server, and the code. At `until`, the wait so far and none."""
        while self.email not in self.site.mailbox.first:
            if time.perf_counter() > until:
                return until - self.asked_at, ""
            await asyncio.sleep(0.2)
        at, mail = self.site.mailbox.first[self.email]
        code = re.search(r"\b[A-Z0-9]{4}-[A-Z0-9]{4}\b", mail.get_body(["plain"]).get_content())
        return at - self.asked_at, code[0]

    async def get_ready_for_a_photo(self, *, until: float) -> bool:
        _wait, code = await self.code(until=until)
        await self.ask("POST", "/accounts/confirm-email/", data={"code": code})
        await self.ask("PUT", "/api/v1/me/consent/")
        return (await self.ask("PATCH", "/api/v1/me/", json=PROFILE)).is_success

    async def have_traced(self, photo: bytes) -> bool:
        """Polls as static/js/photo-job.js does."""
        job, pause = await self.ask("POST", "/api/v1/photos/", files={"photo": ("me.jpg", photo)}), 0.15
        while job.is_success and job.json()["state"] in {"waiting", "tracing"}:
            await asyncio.sleep(pause)
            job, pause = await self.ask("GET", f"/api/v1/photos/{job.json()['id']}/"), min(pause * 1.3, 10)
        return job.is_success and job.json()["state"] == "traced"


async def all_do(
    crowd: list[Newcomer], step: Callable[[Newcomer], Awaitable[bool]], *, within: float = 0
) -> tuple[int, float]:
    """They start evenly `within` so many seconds. Returns how many succeeded, and how long it all took."""

    async def in_turn(number: int) -> bool:
        await asyncio.sleep(within * number / len(crowd))
        return await step(crowd[number])

    start = time.perf_counter()
    done = await asyncio.gather(*map(in_turn, range(len(crowd))))
    return sum(done), time.perf_counter() - start


async def leave(crowd: list[Newcomer]) -> Counter[int]:
    for newcomer in crowd:
        await newcomer.http.aclose()
    return sum((newcomer.statuses for newcomer in crowd), Counter())
