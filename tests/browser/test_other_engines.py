"""The site in Firefox and WebKit. With SCREENSHOTS set to a folder, each step is saved there."""

import os
import shutil
import uuid
from contextlib import ExitStack, suppress
from pathlib import Path

import httpx
import pytest
from bs4 import BeautifulSoup
from django.conf import settings
from django.test import Client
from django.urls import reverse
from django.utils import timezone
from PIL import Image

from chat.models import Message
from harness import browsers
from harness.servers import wait_until
from matching.rounds.schedule import change_schedule, schedule_of
from tests.factories import PASSWORD, mailed_code, make_community, make_member, make_staff, portrait
from tests.live import missing

pytestmark = [pytest.mark.slow, pytest.mark.timeout(600)]

PROGRAMS = {"firefox": ["firefox-esr"], "webkit": ["WebKitWebDriver", "xvfb-run"]}
# The page changed between finding a thing and pressing it.
NOT_PRESSED = ("stale element", "element click intercepted", "element not interactable")
# Finds an element by how its words begin, once the page is ready for a tap.
FIND = """
    const [selector, words] = arguments;
    if (document.readyState !== "complete") return null;
    if (document.querySelector(".settling, [aria-busy=true]")) return null;
    const willEnd = ({ effect }) => effect.getComputedTiming().endTime < Infinity;
    if (document.getAnimations().some((each) => each.playState === "running" && willEnd(each))) return null;
    const wordsOf = (each) =>
        (each.getAttribute("aria-label") ?? each.textContent).trim().replace(/\\s+/g, " ");
    const found = [...document.querySelectorAll(selector)].filter(
        (each) => each.getClientRects().length && wordsOf(each).startsWith(words)
    );
    const best = found.find((each) => wordsOf(each) === words) ?? found[0];
    best?.scrollIntoView({block: "center"});
    return best ?? null;
"""


def session_of(member):
    client = Client()
    client.force_login(member)
    return client.session.session_key


class Person:
    def __init__(self, engine, browser, site):
        self.engine, self.browser, self.site, self.steps = engine, browser, site, 0

    def open(self, path):
        self.browser.go(self.site.url + path)

    def log_in(self, member):
        self.open(reverse("offline"))
        self.browser.set_cookie(settings.SESSION_COOKIE_NAME, session_of(member))

    def find(self, selector, words=""):
        def found():
            with suppress(browsers.Refused):  # between two pages
                return self.browser.run(FIND, selector, words)

        try:
            return wait_until(found, what=f"“{words}” in {self.engine}", seconds=60)
        except TimeoutError as error:
            error.add_note(self.browser.run("return `${location}\\n${document.body.innerText}`"))
            raise

    def sees(self, words, within="h1"):
        self.find(within, words)
        assert self.browser.run("return document.documentElement.scrollWidth <= innerWidth")
        if folder := os.environ.get("SCREENSHOTS"):
            self.steps += 1
            Path(folder, f"{self.engine}-{self.steps:02}.png").write_bytes(self.browser.screenshot())

    def press(self, words="", within="a, button, label"):
        def pressed():
            try:
                self.browser.click(self.find(within, words))
            except browsers.Refused as error:
                if not str(error).startswith(NOT_PRESSED):
                    raise
                return False
            return True

        wait_until(pressed, what=f"a press on “{words or within}” in {self.engine}")

    def field(self, label):
        return self.browser.run("return arguments[0].control", self.find("label", label))

    def write(self, label, text):
        self.browser.type(self.field(label), text)

    def choose_photo(self, path):
        self.sees("One photo")
        self.write("Choose a photo", str(path))

    def join(self, email, name, gender, seeks):
        self.open("/")
        self.press("Get your contour")
        self.sees("Join")
        self.write("Email", email)
        self.write("Password", PASSWORD)
        self.press("Send me a code")
        self.sees("Check your mail")
        self.write("Code", mailed_code(self.site.mailbox.wait_for(email)))
        self.press("Confirm")
        self.sees("Before you start")
        self.press("I agree to my face")
        self.press("Continue")
        self.sees("First, the basics")
        self.write("Your name", name)
        # Each engine has a date picker of its own, which WebDriver does not type into alike.
        born = f"{timezone.now().year - 24}-03-03"
        self.browser.run("arguments[0].value = arguments[1]", self.field("Birth date"), born)
        self.press(gender)
        self.press(seeks)
        self.press("Continue")

    def get_drawn(self, photo):
        self.choose_photo(photo)
        self.sees("Here you are")
        self.press("Keep it")
        self.sees("Add your look")
        drawing = "return document.querySelector('.mirror svg').outerHTML"
        before = self.browser.run(drawing)
        self.press(within=".looks label:not(:has(:checked))")
        wait_until(lambda: self.browser.run(drawing) != before, what="the look's preview")
        self.press("Save my look")

    def rate_ten(self):
        self.press("Start rating")
        self.sees("All else equal")
        for count, value in enumerate([5, 2, 7, 4, 6, 1, 3, 6, 5, 2]):
            self.find("#tally", f"{count} of 10")
            self.press(within=f".scale [value='{value}']")
        self.press("See your type")
        self.sees("", within=".your-type")
        self.press("Home")
        self.sees("You’re in the next round", within="main *")

    def say(self, text):
        self.browser.type(self.find("#text"), text)
        self.press("Send")


@pytest.fixture
def start(site, tmp_path_factory):
    with ExitStack() as running:

        def person(engine, *options):
            for program in PROGRAMS[engine]:
                if not shutil.which(program):
                    missing(f"{program} is not on the PATH")
            browser = getattr(browsers, engine)(tmp_path_factory.mktemp(engine), *options)
            return Person(engine, running.enter_context(browser), site)

        yield person


@pytest.fixture
def large_photo(tmp_path):
    """One that the page shrinks before sending."""
    path = tmp_path / "me.jpg"
    path.write_bytes(portrait())
    Image.open(path).resize((2560, 3000)).save(path, quality=100)
    assert path.stat().st_size > 1_000_000
    return path


def test_one_in_firefox_and_one_in_webkit_go_from_sign_up_to_a_live_chat(site, start, large_photo):
    domain = f"{uuid.uuid4().hex[:8]}.example"
    pool = make_community(domain=domain).pool
    schedule = schedule_of(pool.pk)
    schedule.floor = None  # with one candidate each, whom they may or may not favour
    change_schedule(schedule=schedule)
    rowan, wren = start("webkit"), start("firefox")

    for person, name, gender, seeks in [(rowan, "Rowan", "Man", "Women"), (wren, "Wren", "Woman", "Men")]:
        person.join(f"{name.lower()}@{domain}", name, gender, seeks)
        person.get_drawn(large_photo)
        person.rate_ten()

    with httpx.Client(cookies={settings.SESSION_COOKIE_NAME: session_of(make_staff("Operator"))}) as operator:
        url = site.url + reverse("admin:matching_round_start", args=[pool.pk])
        fields = BeautifulSoup(operator.get(url, timeout=60).text, "html.parser").select("[type=hidden]")
        assert operator.post(
            url, data={each["name"]: each["value"] for each in fields}, timeout=60
        ).is_redirect

    for person, name in [(wren, "wren"), (rowan, "rowan")]:
        site.mailbox.wait_for(f"{name}@{domain}", subject="new match")
        person.open("/")
        person.press("See your match")
        person.sees("Would you like to meet?")
        person.press("Yes")
        person.find("main")

    rowan.sees("Meet Wren")
    wren.open("/")
    wren.press("Lift the veil")
    wren.sees("Meet Rowan")
    for person in (wren, rowan):
        person.press("Open the chat")
    wren.say("Hello, <b>you</b>")
    rowan.sees("Hello, <b>you</b>", within="#messages .text")
    rowan.say("Coffee on Thursday?")
    wren.sees("Coffee on Thursday?", within="#messages .text")
    for person in (wren, rowan):
        person.press("Options")
        person.sees("Read marks", within="a")
        person.press("Swap contact details")
        person.sees("", within="#swap")
    assert Message.objects.filter(match__round__pool=pool).count() == 2
    assert "Traceback" not in site.logs()


def test_a_firefox_that_resists_fingerprinting_still_gets_a_large_photo_traced(start, large_photo):
    camera = {"media.navigator.streams.fake": True, "media.navigator.permission.disabled": True}
    person = start("firefox", {"privacy.resistFingerprinting": True} | camera)
    person.log_in(make_member(make_community()))
    person.open(reverse("photo"))
    person.press("Use the camera")
    person.press("Take the photo")
    person.find("[role=alert]", "Your browser’s privacy settings")
    person.choose_photo(large_photo)
    person.find("h1", "Here you are")
