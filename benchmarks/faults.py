"""Members go through the whole journey while the worker, the web process, Redis and PostgreSQL fail.

Each of the first three is killed outright, and PostgreSQL is restarted. What died is started again, as
Docker would; nothing else is touched. Afterwards the database is held against all that was acknowledged.
"""

import itertools
import random
import re
import tempfile
import threading
import time
import uuid
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from benchmarks.report import parser, show
from benchmarks.web.visitor import PASSWORD, Visitor, exchange
from harness.servers import Process, services, wait_until
from harness.site import Site, attach

DOWN, UP = 2, 5  # seconds, for each fault
SETTLING = 360  # seconds allowed for the last jobs to end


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
            mail: Any = self.site.mailbox.wait_for(self.email)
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
        card, value = self.insist("GET", "cards")["cards"][0]["id"], 1 + (self.number + len(self.ratings)) % 7
        if self.insist("PUT", f"cards/{card}/rating", {"value": value}):
            self.ratings[card] = value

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


def break_things(faults: int, victims: dict[str, Process], start_round: Callable[[], None]) -> None:
    rng = random.Random(0)
    for name in itertools.islice(itertools.cycle(victims), faults):
        start_round()
        time.sleep(rng.uniform(0, 0.5))
        (victims[name].stop if name == "postgres" else victims[name].kill)()
        time.sleep(DOWN)
        victims[name].start()
        time.sleep(UP)


def unfinished_jobs() -> int:
    from django.db import connection

    from contours.models import PhotoJob
    from matching.models.rounds import Round
    from notifications.models import Notice

    connection.close()
    time.sleep(1)
    return (
        PhotoJob.objects.filter(state__in=PhotoJob.UNDER_WAY).count()
        + Round.objects.filter(state__in=Round.UNDER_WAY).count()
        # Those about unread messages wait ten minutes by design.
        + Notice.objects.filter(state=Notice.State.WAITING).exclude(kind=Notice.Kind.MESSAGES).count()
    )


def audit(people: list[Person]) -> dict[str, float]:
    from chat.models import Message
    from matching.models.matches import Side
    from matching.models.rounds import Round
    from matching.models.tastes import Rating

    def lost(rows: Any, acknowledged: set[tuple[Any, ...]]) -> int:
        return len(acknowledged - {(email, str(key), value) for email, key, value in rows})

    ratings = {(person.email, *rating) for person in people for rating in person.ratings.items()}
    answers = {(person.email, *answer) for person in people for answer in person.answers.items()}
    sent = [message for person in people for message in person.messages]
    stored = Counter(map(str, Message.objects.values_list("client_id", flat=True)))
    offers = [
        *Side.objects.values_list("member", "match__round"),
        *Side.objects.values_list("member", "partner__email"),
    ]
    return {
        "ratings": len(ratings),
        "ratings_lost": lost(
            Rating.objects.values_list("member__email", "card__public_id", "value"), ratings
        ),
        "answers": len(answers),
        "answers_lost": lost(
            Side.objects.values_list("member__email", "match__public_id", "answer"), answers
        ),
        "messages": len(sent),
        "messages_lost": sum(stored[message] == 0 for message in sent),
        "messages_doubled": stored.total() - len(stored),
        "rounds_published": Round.objects.filter(state=Round.State.PUBLISHED).count(),
        "rounds_failed": Round.objects.filter(state=Round.State.FAILED).count(),
        "matches_doubled": len(offers) - len(set(offers)),
    }


def run(site: Site, victims: dict[str, Process], *, faults: int, members: int) -> dict[str, float]:
    from django.db import OperationalError, connection

    from matching.models.rounds import Schedule
    from matching.rounds.running import start_round
    from members.models import Community, Pool

    pool = Pool.objects.create(name="Campus")
    Schedule.objects.create(pool=pool, days=[], floor=None)
    Community.objects.create(name="Campus", pool=pool, admission=Community.Admission.OPEN)

    def next_round() -> None:
        connection.close()
        with suppress(OperationalError):
            start_round(pool=pool)

    leave = threading.Event()
    people = [Person(site, number, leave) for number in range(members)]
    with ThreadPoolExecutor(members) as threads:
        spacing = faults * (DOWN + UP) / members / 2
        lives = [threads.submit(person.live, person.number * spacing) for person in people]
        try:
            time.sleep(2 * UP)
            break_things(faults, victims, next_round)
        finally:
            leave.set()
        calm = time.monotonic()
        for life in lives:
            life.result()
    with suppress(TimeoutError):
        wait_until(lambda: not unfinished_jobs(), what="the last jobs", seconds=SETTLING)
    figures = {
        "faults": faults,
        "seconds_to_settle": time.monotonic() - calm,
        "jobs_stuck": unfinished_jobs(),
    }
    figures |= audit(people)

    # The site has recovered if two newcomers can get from sign-up to a live message. Otherwise this raises.
    for person in people:
        person.visitor.api("PUT", "me/pause")
    one, other = (Person(site, members + number, leave) for number in range(2))
    one.join()
    other.join()
    next_round()
    wait_until(lambda: one.visitor.matches("open"), what="a match")
    one.date()
    other.date()
    with one.visitor.socket(one.visitor.matches("mutual")[0]) as socket:
        exchange(socket, {"type": "ping"}, "pong")
        other.date()
        wait_until(lambda: other.messages[-1] in socket.recv(timeout=10), what="the message")
    return figures | {"newcomers_served_afterwards": sum(len(person.answers) for person in (one, other))}


def main() -> None:
    options = parser(__doc__).parse_args()
    with (
        services() as (postgres, redis),
        tempfile.TemporaryDirectory() as folder,
        Site(Path(folder), database_url=postgres.url, redis_url=redis.url) as site,
    ):
        attach(site.environment)
        victims = {"worker": site.processes["worker"], "web": site.processes["web"]}
        victims |= {"redis": redis, "postgres": postgres}
        figures = run(site, victims, faults=4 if options.quick else 20, members=6 if options.quick else 24)
    show(figures, as_json=options.json)


if __name__ == "__main__":
    main()
