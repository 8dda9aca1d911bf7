"""Sockets on a Redis of their own, which these tests may stop."""

import time

import httpx
import pytest
import redis
from django.conf import settings

from chat.socket_base import Close
from harness.servers import Redis, wait_until
from harness.site import Site
from tests.chat.sockets import App, make_couple
from tests.factories import make_staff
from tests.live import database_of, fresh_database


@pytest.fixture(scope="module")
def servers(tmp_path_factory):
    folder = tmp_path_factory.mktemp("redis")
    server = Redis(folder)
    server.start()
    try:
        with fresh_database() as database_url:
            site = Site(
                folder, database_url=database_url, redis_url=server.url, SECRET_KEY=settings.SECRET_KEY
            )
            site.processes = {"web": site.processes["web"]}
            with site:
                yield site, server
    finally:
        server.stop()


@pytest.fixture
def chat(servers, django_db_blocker):
    site, server = servers
    with django_db_blocker.unblock(), database_of(site):
        wren, rowan, match = make_couple()
        yield App(site, wren), App(site, rowan), match, server


def listeners(client, match):
    groups = [f"mkq0__group__member.{pk}" for pk in (match.first_id, match.second_id)]
    return sum(count for _group, count in client.pubsub_numsub(*groups))


def test_idle_sockets_hold_no_connections_and_outlast_redis_timeouts(chat):
    wren, rowan, match, server = chat
    sockets = [rowan.listen(match) for _ in range(30)]  # three times the database pool
    time.sleep(5.5)  # redis-py gives up on a silent connection after five seconds, unless told not to
    assert len(redis.Redis.from_url(server.url).client_list()) < 15
    wren.say(match, "Still there?")
    assert {socket.next()["text"] for socket in sockets} == {"Still there?"}


def test_requests_share_the_caches_connections(chat):
    wren, _rowan, match, server = chat
    client = redis.Redis.from_url(server.url)
    wren.say(match, "The first opens what it needs.")
    before = client.info()["total_connections_received"]
    for _ in range(10):
        httpx.get(f"{wren.site.url}/health/ready/").raise_for_status()
    assert client.info()["total_connections_received"] - before <= 2


def test_a_crowd_can_beat_at_once_and_then_vanish(chat):
    wren, rowan, match, server = chat
    sockets = [app.listen(match) for app in (wren, rowan) for _ in range(60)]
    client = redis.Redis.from_url(server.url)
    assert listeners(client, match) == 2
    client.client_pause(500)  # a heartbeat must get through even so
    for socket in sockets:
        socket.send("ping")
    assert {socket.next()["type"] for socket in sockets} == {"pong"}
    for socket in sockets:
        socket.send("ping")
        socket.link.close_socket()
    wait_until(lambda: not listeners(client, match), what="the sockets to leave their groups")
    assert "Traceback" not in wren.site.logs()


def test_a_ban_made_in_another_process_cuts_the_sockets_of_both(chat):
    wren, rowan, match, _ = chat
    banned, inbox, partner = wren.listen(match), wren.listen(), rowan.listen(match)
    moderator = f"Member.objects.get(pk={make_staff('Moderator').pk})"
    ban = f"decide(moderator={moderator}, address_hash={match.first.address_hash!r}, action='ban')"
    wren.site.run("shell", "-c", f"from safety.moderation import decide; {ban}")
    assert banned.close_code() == inbox.close_code() == Close.LOGGED_OUT
    assert partner.close_code() == Close.ENDED


def test_a_socket_outlasts_a_restart_of_redis_and_misses_nothing(chat):
    wren, rowan, match, server = chat
    partner, sender = rowan.listen(match), wren.listen(match)
    server.kill()
    sender.say("Kept on the device")
    assert sender.close_code() == Close.TRY_LATER
    for _ in range(3):  # the first may subscribe before the layer has noticed
        assert wren.socket(match).close_code() == Close.TRY_LATER
    server.start()
    wren.say(match, "one")
    assert [frame["text"] for frame in partner.drain()] == ["one"]  # by the heartbeat, if not by a nudge
    client = redis.Redis.from_url(server.url)
    wait_until(lambda: listeners(client, match), what="the socket to listen again")
    returning = wren.socket(match, after=0)
    assert returning.until("state")[0]["text"] == "one"
    wren.say(match, "two")
    assert partner.next()["text"] == returning.next()["text"] == "two"
    assert "Traceback" not in wren.site.logs()
