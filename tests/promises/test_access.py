"""Every URL, API route and socket command, as every kind of viewer. The rules are in routes.py."""

import re
import uuid
from collections import defaultdict
from types import SimpleNamespace

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from chat.messages import send_message
from chat.routing import sockets
from chat.socket_base import Close
from chat.swaps import offer_contact
from matching.matches.fetching import match_for
from matching.rounds.schedule import schedule_of
from safety.moderation import decide
from safety.reports import report_match
from tests.chat.sockets import PATIENCE, App, Socket
from tests.factories import make_community, make_match, make_member, make_staff
from tests.promises.leaks import stroke
from tests.promises.routes import (
    ADMIN_SECTIONS,
    ANONYMOUS,
    BANNED,
    BLOCKED,
    DATING,
    MODERATOR,
    OPERATOR,
    OUTSIDER,
    OWNER,
    PARTNER,
    PUBLIC,
    RULES,
    VIEWERS,
    Visitor,
    every_route,
    give_belongings,
    undone,
)

# Each socket's commands, and what each viewer gets. Any other viewer is closed as not logged in.
SOCKETS = {
    "ws/chats/": ({"ping"}, dict.fromkeys(DATING, "in")),
    "ws/chats/<uuid:public_id>/": (
        {"ping", "send", "read", "typing"},
        {OWNER: "in", PARTNER: "in", BLOCKED: Close.ENDED, OUTSIDER: Close.NOT_FOUND},
    ),
}
NOBODY = ""  # the route that refuses every other path
WRITE = re.compile(r'(INSERT INTO|UPDATE|DELETE FROM) "(?!members_session)')


def make_world():
    community = make_community()
    who = {
        viewer: make_member(community, viewer, gender="man")
        for viewer in (PARTNER, BLOCKED, BANNED, OUTSIDER)
    }
    owner = make_member(community, "Ottoline")
    who |= {
        OWNER: owner,
        ANONYMOUS: None,
        OPERATOR: make_staff("Operator"),
        MODERATOR: make_staff("Moderator"),
    }
    matches = {viewer: make_match(owner, who[viewer], mutual=True) for viewer in (BLOCKED, BANNED, PARTNER)}
    sides = {viewer: match_for(owner, match.public_id) for viewer, match in matches.items()}
    for viewer, side in sides.items():
        send_message(side=side, text=f"Words for the {viewer}")
    offer_contact(side=sides[PARTNER], contact="An unreturned offer")
    report_match(side=sides[BLOCKED], reason="other", note="A note on the report")
    decide(moderator=who[MODERATOR], address_hash=who[BANNED].address_hash, action="ban", note="A staff note")
    give_belongings(owner)
    schedule_of(community.pool_id)
    secrets = {
        owner.email: {OWNER},
        "Ottoline": {OWNER, PARTNER, MODERATOR},
        stroke(owner.contour.points): {OWNER, PARTNER},
        f"Words for the {PARTNER}": {OWNER, PARTNER},
        f"Words for the {BLOCKED}": {OWNER, MODERATOR},
        f"Words for the {BANNED}": {OWNER},
        "An unreturned offer": {OWNER},
        "A note on the report": {OWNER, MODERATOR},
        "A staff note": {MODERATOR},
        owner.address_hash: set(),
    }
    return SimpleNamespace(who=who, matches=defaultdict(lambda: matches[PARTNER], matches), secrets=secrets)


def verdict(response):
    assert response.status_code < 500
    elsewhere = tuple(map(reverse, ["account_login", "admin:login", "restricted", "no-community"]))
    to = response.get("Location", "")
    if response.status_code in {401, 403} or to.startswith(elsewhere) or to == reverse("admin:index"):
        return "turned away"
    return {404: "not found", 405: None}.get(response.status_code, "in")


def allowed_verdicts(route, viewer):
    rule = route.rule
    if rule is PUBLIC or (route.is_admin and viewer in rule.admits):
        return {"in", "not found", "turned away"}
    if viewer in rule.admits:
        # An account without an authenticator has none to show or remove.
        return {"in", "not found"} if route.name.startswith("mfa_") else {"in"}
    if viewer in rule.not_found:
        return {"not found"}
    return {"turned away"}


def test_every_route_has_a_rule_and_every_rule_a_route():
    routes = list(every_route())
    assert {route.name.removeprefix("api:") for route in routes if not route.is_admin} == set(RULES)
    assert all(route.rule for route in routes if route.is_admin)
    commands = {
        str(route.pattern): getattr(route.callback.consumer_class, "commands", None)
        for route in sockets.routes
    }
    assert commands == {pattern: stated for pattern, (stated, _rule) in SOCKETS.items()} | {NOBODY: None}


@pytest.mark.parametrize("viewer", sorted(VIEWERS))
def test_every_route_admits_only_whom_its_rule_names_and_shows_only_what_is_theirs(db, viewer):
    world = make_world()
    visitor, faults, seen, entered = Visitor(world.who[viewer]), [], set(), set()
    for route in every_route():
        if route.name == "api:schema" and viewer != ANONYMOUS:
            continue  # slow to build, and the same for all
        url = route.url(owner=world.who[OWNER], match=world.matches[viewer])
        for method in route.methods:
            with undone(), CaptureQueriesContext(connection) as queries:
                response = visitor.ask(method, url)
            if route.rule is not PUBLIC and viewer not in route.rule.admits:
                faults += [
                    f"{method} {url} ran {query['sql']}" for query in queries if WRITE.match(query["sql"])
                ]
            if verdict(response) not in {None, *allowed_verdicts(route, viewer)}:
                faults.append(f"{method} {url}: {verdict(response)} ({response.status_code})")
            if response.status_code == 200:
                entered.add(route.name.removeprefix("admin:"))
            if route.rule is not PUBLIC and "no-store" not in response["Cache-Control"]:
                faults.append(f"{method} {url} may be cached")
            shown = {secret for secret in world.secrets if secret.encode() in response.content}
            faults += [
                f"{method} {url} shows {secret}" for secret in shown if viewer not in world.secrets[secret]
            ]
            seen |= shown
    assert faults == []

    # The walk proves something only if it gets in, and finds things, where it should.
    assert seen == {secret for secret, viewers in world.secrets.items() if viewer in viewers}
    sections = {
        start for rule, starts in ADMIN_SECTIONS[:-1] if viewer in rule.admits for start in starts.split()
    }
    assert {f"{start}changelist" for start in sections} <= entered


def try_command(site, member, match, command):
    socket = Socket(site, match, headers=App(site, member).headers if member else None)
    try:
        socket.send(command, id=str(uuid.uuid4()), text="Sent on a socket", number=1)
        assert all(frame["type"] != "refused" for frame in socket.drain())
    except ConnectionClosed as closed:
        return closed.rcvd.code
    finally:
        socket.link.close()
    return "in"


def test_every_socket_command_is_open_only_to_whom_its_rule_names(site):
    world = make_world()
    for pattern, (commands, rule) in SOCKETS.items():
        for command in commands:
            got = {
                viewer: try_command(site, member, world.matches[viewer] if "<" in pattern else None, command)
                for viewer, member in world.who.items()
            }
            assert got == dict.fromkeys(VIEWERS, Close.LOGGED_OUT) | rule, f"{command} on {pattern}"

    sent = [match.messages.filter(text="Sent on a socket") for match in set(world.matches.values())]
    senders = {message.sender for messages in sent for message in messages}
    assert senders == {world.who[OWNER], world.who[PARTNER]}
    with pytest.raises(InvalidStatus, match="403"):
        connect(f"ws{site.url[4:]}/ws/elsewhere/", proxy=None, open_timeout=PATIENCE).__enter__()
