"""Every page that a member can see, in each of its states: accessible, light and self-contained.

With SCREENSHOTS set to a folder, each is also saved there at phone and desktop width, light and dark.
"""

import os
from datetime import timedelta
from pathlib import Path

import httpx
import pytest
from django.conf import settings
from django.urls import reverse
from django.utils import timezone

from chat.messages import send_message
from contours.maths.geometry.layout import pack
from contours.models import PhotoJob
from harness.servers import wait_until
from matching.matches.answers import answer_match, leave_match
from matching.matches.fetching import match_for
from matching.models.matches import Answer, Match
from matching.models.rounds import LeftOut
from members.consent import give_consent
from members.moving import ask_to_move
from notifications.preferences import unsubscribe_url
from organiser.models import SiteSettings
from safety.withdrawal import withdraw_consent
from tests.browser.journey import Pointer
from tests.factories import PASSWORD, face, make_community, make_hand, make_match, make_member, organise
from tests.live import DESKTOP, PHONE, violations
from tests.matching.rated import give_ratings

MOST_BYTES = 100_000


def anonymous(community):
    for name in [
        "home",
        "privacy",
        "offline",
        "account_signup",
        "account_login",
        "account_reset_password",
        "language",
    ]:
        yield name, None, reverse(name)
    yield "poster", None, reverse("poster")
    yield "not-found", None, "/nothing/"

    def wrong_password(page):
        page.get_by_label("Email").fill(f"nobody-{community.pk}@example.edu")
        page.get_by_label("Password").fill("wrong")
        page.keyboard.press("Enter")
        page.get_by_role("alert").wait_for()

    def ask_for_code(page):
        page.get_by_label("Email").fill(f"nobody-{community.pk}@example.edu")
        page.keyboard.press("Enter")
        Pointer(page).sees("Check your mail")

    yield "login-refused", None, reverse("account_login"), wrong_password
    yield "code", None, reverse("account_reset_password"), ask_for_code


def joining(community):
    def refused_profile(page):
        page.evaluate("document.querySelector('main form').submit()")
        page.get_by_role("alert").wait_for()

    def open_camera(page):
        Pointer(page).press("Use the camera")
        page.get_by_role("button", name="Take the photo").wait_for()

    newcomer = make_member(community, "", contour=False, consent=False, birth_date=None)
    yield "consent", newcomer, "/"
    give_consent(member=newcomer)
    yield "profile", newcomer, "/"
    yield "profile-refused", newcomer, "/", refused_profile
    member = make_member(community, "Wren", contour=False)
    yield "photo", member, "/"
    yield "camera", member, "/", open_camera
    job = PhotoJob.objects.create(
        member=member, state="tracing", deadline=timezone.now() + timedelta(hours=1)
    )
    for state, cause in [("tracing", ""), ("refused", "no_face"), ("failed", ""), ("traced", "")]:
        PhotoJob.objects.filter(pk=job.pk).update(state=state, cause=cause, packed=pack(face()))
        yield f"photo-{state}", member, reverse("photo-job", args=[job.public_id])
    member = make_member(community, "Wren")
    for name in ["home", "rate", "your-type", "inbox"]:
        yield name, member, reverse(name)


def settled(community):
    member = make_member(community, "Wren", height_cm=168)
    give_ratings([member], 30)
    for name in [
        "home",
        "rate",
        "your-type",
        "you",
        "profile",
        "contour",
        "look",
        "own-card",
        "notification-settings",
        "chat-settings",
    ]:
        yield name, member, reverse(name)
    yield "share", member, reverse("share"), lambda page: page.locator(".story img").wait_for()
    LeftOut.objects.create(member=member)
    yield "left-out", member, "/"
    member.paused = "silent"
    member.save()
    yield "paused", member, "/"


def account(community):
    member = make_member(community, "Wren")
    for name in ["never-match", "past-matches", "decisions", "export", "erase", "account_change_password"]:
        yield name, member, reverse(name)
    yield "logout", member, reverse("account_logout")
    yield "unsubscribe", None, unsubscribe_url(member, "match")
    member.suspended_until = timezone.now() + timedelta(days=7)
    member.save()
    yield "suspended", member, "/"


def matched(community):
    member = make_member(community, "Wren")
    partner = make_member(community, "Rowan", gender="man", height_cm=180)
    give_ratings([member], 30)
    match = make_match(member, partner)
    mine, theirs = (match_for(who, match.public_id) for who in (member, partner))

    def home_and(stage, *names):
        yield f"{stage}-home", member, "/"
        for name in names:
            yield f"{stage}-{name}", member, reverse(name, args=[match.public_id])

    yield from home_and("new", "match", "report", "block")
    for answer in (Answer.NO, Answer.YES):
        answer_match(side=mine, answer=answer)
        yield from home_and(answer, "match")
    answer_match(side=theirs, answer=Answer.YES)
    yield from home_and("mutual", "match", "chat", "unmatch")


def several(community):
    member = make_member(community, "Wren")
    give_ratings([member], 30)
    sides = [match_for(member, match.public_id) for match in make_hand(member, 5)]
    yield "dealt", member, "/"
    yield "card", member, reverse("match", args=[sides[0].match.public_id])
    for side, answer in zip(sides[1:], [Answer.NO, Answer.YES, Answer.YES], strict=False):
        answer_match(side=side, answer=answer)
    chat = sides[3].match
    answer_match(side=match_for(sides[3].partner, chat.public_id), answer=Answer.YES)
    Match.objects.filter(pk=chat.pk).update(asked_at=timezone.now())
    yield "home", member, "/"
    yield "met", member, reverse("met", args=[chat.public_id]), lambda page: say_we_met(Pointer(page))


def say_we_met(pointer):
    pointer.press("Yes")
    pointer.sees("Found someone?")


def chatting(community):
    member, partner = make_member(community, "Wren"), make_member(community, "Rowan", gender="man")
    match = make_match(member, partner, mutual=True)
    mine, theirs = (match_for(who, match.public_id) for who in (member, partner))
    for side, text in [(mine, "Hello!"), (theirs, "Hi 👋\nNice eyebrows."), (theirs, "مرحبا بك")]:
        send_message(side=side, text=text)
    yield "home", member, "/"
    yield "inbox", member, reverse("inbox")
    yield "chat", member, reverse("chat", args=[match.public_id])
    leave_match(side=theirs)
    for name in ["chat", "match"]:
        yield f"ended-{name}", member, reverse(name, args=[match.public_id])


@pytest.mark.parametrize(
    "tour",
    [
        anonymous,
        joining,
        settled,
        account,
        matched,
        pytest.param(several, marks=pytest.mark.slow),
        chatting,
    ],
)
def test_every_page_is_accessible_light_and_self_contained(site, visit, tour):
    faults = []
    for name, member, path, *steps in tour(make_community()):
        page = visit(member, "about:blank", reduced_motion="reduce")
        requests = []
        page.context.on("requestfinished", requests.append)
        assert page.goto(path).status == (404 if name == "not-found" else 200)
        faults += [f"{name}: {fault}" for fault in weigh(page, requests, site.url)]
        for step in steps:
            step(page)
        faults += [f"{name}: {fault}" for fault in inspect(page, f"{tour.__name__}-{name}")]
        page.context.close()
    assert faults == []


@pytest.mark.slow
@pytest.mark.parametrize("tour", [anonymous, joining, settled, account, matched, several, chatting])
def test_every_page_is_accessible_on_a_phone_in_each_language(site, visit, tour):
    assert list(in_each_language(site, visit, tour)) == []


def in_each_language(site, visit, tour):
    for name, member, path, *_ in tour(make_community()):
        page = visit(member, "about:blank", reduced_motion="reduce")
        for language, _ in settings.LANGUAGES[1:]:
            page.context.add_cookies(
                [{"name": settings.LANGUAGE_COOKIE_NAME, "value": language, "url": site.url}]
            )
            page.goto(path)
            if page.locator("html").get_attribute("lang") != language:
                yield f"{name}: is not in {language}"
            label = f"{tour.__name__}-{name}-{language}"
            yield from (f"{label}: {fault}" for fault in inspect(page, label, [(PHONE, "light")]))
        page.context.close()


def organised(community):
    member, partner = make_member(community, "Wren"), make_member(community, "Rowan", gender="man")
    match = make_match(member, partner, mutual=True)
    yield "consent", member, reverse("consent")
    member.consents.update(version=1)
    for name in ["home", "poster", "account_signup", "privacy", "terms", "rules", "imprint"]:
        yield name, None, reverse(name)
    yield "consent-again", member, "/"
    yield "withdraw", member, reverse("withdraw")

    def prove(page):
        Pointer(page).write("Password", PASSWORD)
        page.keyboard.press("Enter")
        Pointer(page).sees("Change your address")

    yield "move", member, reverse("move"), prove
    ask_to_move(member=member, email="wren@home.example")
    yield "confirm-move", member, reverse("confirm-move")
    withdraw_consent(member=member)
    yield "withdrawn", member, "/"
    yield "blank-inbox", partner, reverse("inbox")
    for name in ["chat", "match"]:
        yield f"blank-{name}", partner, reverse(name, args=[match.public_id])


@pytest.mark.slow
def test_so_are_an_organisers_pages_and_those_about_consent(site, visit):
    def terms_give(status):  # the site keeps its settings for some seconds
        wait_until(lambda: httpx.get(f"{site.url}/terms/").status_code == status, what="the site's settings")

    own_look = {"name": "Example University Hearts", "tagline": "See you on the 14th", "accent": "#00c2a8"}
    organise(**own_look, controller_address="1 College Road\nExampleton", officer_email="dpo@example.edu")
    try:
        terms_give(200)
        test_every_page_is_accessible_light_and_self_contained(site, visit, organised)
        assert list(in_each_language(site, visit, organised)) == []
    finally:
        SiteSettings.objects.all().delete()
        terms_give(404)


def weigh(page, requests, origin):
    page.wait_for_timeout(200)  # for the service worker and what it fetches
    urls = [request.url.removeprefix("blob:") for request in requests]
    yield from (f"loads {url}" for url in urls if not url.startswith(origin))
    sizes = [request.sizes() for request in list(requests)]
    total = sum(size["responseHeadersSize"] + size["responseBodySize"] for size in sizes)
    if not 0 < total <= MOST_BYTES:
        yield f"transfers {total} bytes"


def inspect(page, name, views=None):
    folder = os.environ.get("SCREENSHOTS")
    views = views or [
        (PHONE, "light"),
        (DESKTOP, "dark"),
        *([(PHONE, "dark"), (DESKTOP, "light")] if folder else []),
    ]
    for size, scheme in views:
        page.set_viewport_size(size)
        page.emulate_media(color_scheme=scheme)
        if page.evaluate("document.documentElement.scrollWidth > innerWidth"):
            yield f"is wider than {size['width']} px"
        yield from (f"{violation} ({scheme})" for violation in violations(page))
        if folder:
            page.screenshot(path=Path(folder) / f"{name}-{size['width']}-{scheme}.png", full_page=True)
