"""Members who carry on through every fault."""

import re
import threading
import time
import uuid
from dataclasses import dataclass, field
from typing import Any

from benchmarks.web.visitor import PASSWORD, Visitor
from harness.servers import wait_until
from harness.site import Site

SETTLING = 360  # seconds allowed for a job to end, whatever was killed under it


@dataclass
class Person:
    """A member who tries again until the site answers, and notes what it acknowledged."""

    site: Site
    number: int
    leave: threading.Event
    ratings: dict[str, int] = field(default_factory=dict)
    answers: dict[str, str] = field(default_factory=dict)
    messages: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.email, self.visitor = f"person{self.number}@example.org", Visitor(self.site)

    def insist(self, method: str, route: str, body: Any = None) -> Any:
        """None if the site refuses, as it does a late answer."""
        for _ in range(600):
            response = self.visitor.request(method, f"/api/v1/{route}/", json=body)
            if 0 < response.status_code < 500:
                return response.json() if response.is_success else None
            time.sleep(0.3)
        raise TimeoutError(f"{method} {route} kept failing")

    def join(self) -> None:
        wait_until(self.get_in, what="a login", seconds=SETTLING)
        genders = ["woman", "man"][:: 1 if self.number % 2 else -1]
        profile = {
            "display_name": "Person",
            "birth_date": "2000-01-01",
            "gender": genders[0],
            "seeks": genders,
        }
        self.insist("PUT", "me/consent")
        self.insist("PATCH", "me", profile)
        wait_until(self.get_drawn, what="a contour", seconds=SETTLING)
        while len(self.ratings) < 10:
            self.rate()

    def get_in(self) -> bool:
        self.visitor, account = Visitor(self.site), {"email": self.email, "password": PASSWORD}
        session = self.insist("POST", "auth/login", account)
        if not session and (pending := self.insist("POST", "auth/signup", account)):
            self.visitor.use(pending["token"])
            try:
                mail: Any = self.site.mailbox.wait_for(self.email)
            except TimeoutError:  # a killed worker still has its claim on the mail
                return False
            self.site.mailbox.mails.remove(mail)
            code = re.findall(r"\b\w{4}-\w{4}\b", mail.get_body("plain").get_content())
            session = self.insist("POST", "auth/email/verify", {"key": "".join(code[:1]) or "none"})
        if not session:
            time.sleep(20)  # as a person would, and within the limits on codes
            return False
        self.visitor.use(session["token"])
        return True

    def get_drawn(self) -> bool:
        job = self.visitor.upload()
        while job and job["state"] in {"waiting", "tracing"}:
            time.sleep(0.5)
            job = self.insist("GET", f"photos/{job['id']}")
        time.sleep(0.5)
        return bool(job and job["state"] == "traced" and self.insist("POST", f"photos/{job['id']}/keep"))

    def rate(self) -> None:
        value = 1 + (self.number + len(self.ratings)) % 7
        for card in self.insist("GET", "cards")["cards"][:1]:
            if self.insist("PUT", f"cards/{card['id']}/rating", {"value": value}):
                self.ratings[card["id"]] = value

    def date(self) -> None:
        for match in self.visitor.matches("open"):
            if match not in self.answers and self.insist("PUT", f"matches/{match}/answer", {"answer": "yes"}):
                self.answers[match] = "yes"
        for chat in self.visitor.matches("mutual")[:1]:
            message = {"id": str(uuid.uuid4()), "text": "Still there?"}
            if self.insist("POST", f"chats/{chat}/messages", message):
                self.messages.append(message["id"])

    def live(self, delay: float) -> None:
        time.sleep(delay)
        self.join()
        while not self.leave.wait(1):
            self.rate()
            self.date()
