"""Members take random steps, on and off the straight path. WALKS=200 tries more seeds than the usual two.

A failure prints the steps that led to it. tests/browser/test_random_walk.py has the steps that need scripts.
"""

import os
import random
import uuid

import pytest
from django.conf import settings
from django.core import mail
from django.urls import reverse

from members.models import Member, Session
from tests.factories import PASSWORD, mailed_code
from tests.walks.campus import Campus
from tests.walks.ledger import Ledger, claims
from tests.walks.tab import Tab, route, submission

EMAILS = [f"{name}@example.edu" for name in ["wren", "hazel", "ivy", "fern"]]
STEPS = 250
# How much likelier than any other a link or button is, by the name of the route that it leads to.
LIKED = {"match": 30, "answer": 30, "chat": 30, "account_login": 8, "home": 3, "you": 3, "inbox": 2}
LIKED |= {"pause": 1, "resume": 10, "account_logout": 0.2, "unmatch": 0.5, "block": 0.5}
BOOKMARKS = ["home", "inbox", "never-match", "chat-settings", "profile", "past-matches", "you", "rate"]
TURNED_AWAY = {"account_login", "restricted"}


class Walker:
    """One person and their tab. After an erasure they may join again with the same address."""

    def __init__(self, email, rng, ledger):
        self.email, self.rng, self.ledger, self.tab = email, rng, ledger, Tab()
        self.was_erased = False
        self.tab.client.force_login(self.member)
        self.tab.open("/")

    @property
    def member(self):
        return Member.objects.filter(email=self.email).first()

    def pick(self, options, url_of):
        return self.rng.choices(options, [LIKED.get(route(url_of(each)).url_name, 1) for each in options])[0]

    def answers(self):
        rng, word = self.rng, f"Word{self.rng.getrandbits(40)}"
        codes = [sent for sent in mail.outbox if sent.to == [self.email] and "code" in sent.subject.lower()]
        return dict.fromkeys(["password", "password1", "password2", "oldpassword"], PASSWORD) | {
            "login": self.email,
            "email": self.email,
            "code": mailed_code(codes[-1]) if codes else "123456",
            "display_name": word,
            "birth_date": "2000-01-01",
            "gender": "woman",
            "seeks": "woman",
            "agreed": "on",
            "reason": "other",
            "note": word,
            "block": rng.choice(["on", None]),
            "read_marks": rng.choice(["on", None]),
            "text": rng.choice([other for other in [*EMAILS, "nobody@example.edu"] if other != self.email]),
        }

    def send(self, url, fields):
        """Post a form, and enter in the ledger what the page that follows says has been done."""
        print(f"    POST {url}", {name: values for name, values in fields.items() if "csrf" not in name})
        key = self.tab.client.cookies.get(settings.SESSION_COOKIE_NAME)
        member = Member.objects.filter(
            pk__in=Session.objects.filter(pk=key and key.value).values("member")
        ).first()
        page = self.tab.fetch(url, fields)
        if not member and claims(url, fields):
            assert page.refuses or route(page.url).url_name == "account_login", "it looks as if it was sent"
        elif member and page and not page.refuses and route(page.url).url_name not in TURNED_AWAY:
            self.ledger.acknowledge(member, claims(url, fields))
            if route(url).url_name == "clear-never-match":
                self.ledger.forget(member, "listed")
            if route(url).url_name == "erase":
                assert not self.member
                self.was_erased = True
        self.ledger.check(email=self.email)
        return page

    def filled_form(self):
        page, answers = self.tab.page, self.answers()
        if not page.buttons:
            return None
        url, fields = self.pick(
            [submission(page, button, answers) for button in page.buttons], lambda s: s[0]
        )
        if fields.get("answer") == ["no"] and self.rng.random() < 0.7:  # or few chats would open
            fields["answer"] = ["yes"]
        return url, fields

    def expect_a_page(self, page):
        """Whatever the site once linked to still opens, unless it is a discarded drawing or was erased."""
        if page and page.status >= 400 and not self.was_erased:
            assert route(page.url).url_name == "photo-job", f"{page.url} gave {page.status}"
            assert reverse("photo") in page.links

    # The steps

    def follow_a_link(self):
        if links := self.tab.page.links:
            self.expect_a_page(self.tab.open(self.pick(links, str)))

    def open_a_bookmark(self):
        assert self.tab.open(reverse(self.rng.choice(BOOKMARKS))).status == 200

    def send_a_photo(self):
        if self.member:
            self.tab.open(reverse("photo-job", args=[Campus.trace_a_photo(self.member).public_id]))

    def open_the_match_mail(self):
        if side := self.member and self.member.sides.order_by("pk").last():
            assert self.tab.open(reverse("match", args=[side.match.public_id])).status == 200
            self.rng.choice([self.tap, self.tap_twice, self.reload])()

    def open_a_chat_mail(self):
        if self.member and (sides := self.member.sides.exclude(match__mutual_at=None).order_by("pk")):
            chat = self.rng.choice(sides).match
            assert self.tab.open(reverse("chat", args=[chat.public_id])).status == 200
            self.rng.choice([self.write, self.write, self.reload])()

    def tap(self):
        if form := self.filled_form():
            self.tab.show(self.send(*form))

    def tap_twice(self):
        if form := self.filled_form():
            self.send(*form)
            self.tab.show(self.send(*form))

    def tap_and_lose_the_connection(self):
        """The request arrives and its answer does not, so the old page stays."""
        if form := self.filled_form():
            self.send(*form)

    def tap_after_the_session_has_expired(self):
        """Then log in where the site asks, and see where that leads."""
        if self.member and self.tab.page.buttons:
            Campus.expire_sessions(self.member)
            self.tap()
            page = self.tab.page
            if route(page.url).url_name == "account_login" and not page.refuses:
                log_in = submission(page, page.buttons[0], self.answers())
                self.expect_a_page(self.tab.show(self.send(*log_in)))

    def write(self):
        """As the chat's script does, with a retry if it heard nothing back."""
        for chat in self.tab.page.shown("#chat"):
            message = {"id": uuid.UUID(int=self.rng.getrandbits(128)), "text": f"Hi {self.rng.random()}"}
            token = {"X-CSRFToken": self.tab.page.html.body["data-csrf"]}
            for _ in range(self.rng.choice([1, 2])):
                reply = self.tab.client.post(chat["data-history"], message, "application/json", headers=token)
                if reply.status_code < 300:
                    self.ledger.acknowledge(self.member, {("message", message["text"]): 1})
                else:
                    assert reply.status_code < 500
                    assert reply.json()["errors"][0]["message"]

    def reload(self):
        page = self.tab.page
        if page.posted:
            self.tab.show(self.send(page.url, page.posted))
        else:
            self.expect_a_page(self.tab.open(page.url))

    def go_back(self):
        if len(self.tab.history) > 1:
            self.tab.history.pop()
            self.reload()
            self.tab.history[-2:] = self.tab.history[-1:]

    def go_back_to_a_stale_copy(self):
        """As with a page that the browser has kept, or one left open in another tab."""
        self.tab.history.append(self.rng.choice(self.tab.history[-8:]))


STEP_WEIGHTS = {
    Walker.follow_a_link: 30,
    Walker.tap: 22,
    Walker.write: 6,
    Walker.tap_twice: 6,
    Walker.go_back: 6,
    Walker.open_the_match_mail: 8,
    Walker.open_a_chat_mail: 6,
    Walker.go_back_to_a_stale_copy: 4,
    Walker.tap_and_lose_the_connection: 3,
    Walker.tap_after_the_session_has_expired: 4,
    Walker.reload: 3,
    Walker.open_a_bookmark: 6,
    Walker.send_a_photo: 1,
}


def something_happens(campus, walker, rng, ledger):
    event, member = rng.choice(["deadline", "suspension", "expiry"]), walker.member
    print(f"{walker.email}: {event}")
    if event == "deadline":
        unpaused = list(Member.objects.filter(paused=""))
        campus.deadline()
        for silent in Member.objects.filter(paused=Member.Pause.SILENT):
            if silent in unpaused:
                ledger.forget(silent, "paused")
        campus.round()
        ledger.note_matches()
    elif member and event == "suspension":
        campus.suspend_or_lift(campus.community.members.exclude(suspended_until=None).first() or member)
    elif member:
        campus.expire_sessions(member)
    ledger.check()


@pytest.mark.parametrize("seed", range(int(os.environ.get("WALKS", "2"))))
def test_a_random_walk_meets_no_fault_and_no_dead_end_and_loses_nothing(community, commit, seed):
    rng, ledger, campus = random.Random(seed), Ledger(), Campus(community, EMAILS)
    campus.round()
    ledger.note_matches()
    walkers = [Walker(email, rng, ledger) for email in EMAILS]
    for _ in range(STEPS):
        walker = rng.choice(walkers)
        with commit():  # which also sends the mail
            if rng.random() < 0.05:
                something_happens(campus, walker, rng, ledger)
            else:
                [step] = rng.choices(list(STEP_WEIGHTS), STEP_WEIGHTS.values())
                print(f"{walker.email} on {walker.tab.page.url} ({walker.tab.page.status}): {step.__name__}")
                step(walker)
    ledger.check()
    print("Acknowledged:", dict(ledger.counts))
    assert ledger.counts.total() >= 10, "the walk got nowhere"
