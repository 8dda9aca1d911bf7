"""Web push, against a mock service on loopback."""

import json
import os
import re
import threading
from base64 import urlsafe_b64encode
from datetime import timedelta
from http.server import BaseHTTPRequestHandler, HTTPServer

import http_ece
import pytest
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from django.urls import reverse
from django.utils import timezone
from django.utils.http import http_date
from hypothesis import given
from hypothesis import strategies as st
from py_vapid import Vapid

from matching.models.matches import Match
from notifications import devices
from notifications.devices import PUSH_SERVICES
from notifications.models import Device, Notice
from notifications.outbox import notify
from notifications.personal_data import export_data

API = "/api/v1/me/push/"
PHONE_KEY, PHONE_SECRET = ec.generate_private_key(ec.SECP256R1()), os.urandom(16)
POINT = PHONE_KEY.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)


def subscription(endpoint, point=POINT):
    keys = {"p256dh": point, "auth": PHONE_SECRET}
    return {
        "endpoint": endpoint,
        "keys": {name: urlsafe_b64encode(key).decode().rstrip("=") for name, key in keys.items()},
    }


class Service(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.received.append((self.headers, self.rfile.read(int(self.headers["Content-Length"]))))
        self.send_response(self.server.status)
        self.send_header("Retry-After", self.server.retry_after)
        self.send_header("Location", "/elsewhere")
        self.send_header("Content-Length", "0")
        self.end_headers()


@pytest.fixture
def service(monkeypatch):
    with HTTPServer(("127.0.0.1", 0), Service) as server:
        server.received, server.status, server.url = [], 201, f"http://127.0.0.1:{server.server_port}/"
        server.retry_after = ""
        monkeypatch.setattr(devices, "PUSH_SERVICES", re.compile(re.escape(server.url) + r"\w+"))
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.fixture
def phone(api, member, service):
    app = api(member)
    assert app.put(API, subscription(service.url + "phone")).status_code == 204
    return app


@pytest.fixture
def tell(member, match, commit):
    def send(kind=Notice.Kind.MATCH):
        with commit():
            notify(member_ids=[member.pk], kind=kind, key=str(match.round_id))

    return send


def test_a_push_is_encrypted_signed_and_says_only_the_kind_of_news(phone, service, tell, match, mailoutbox):
    tell()
    tell(Notice.Kind.REMINDER)
    (headers, body), (next_headers, other) = service.received
    first, second = (
        http_ece.decrypt(sent, private_key=PHONE_KEY, auth_secret=PHONE_SECRET) for sent in (body, other)
    )
    assert json.loads(first) == {
        "title": "MKQ",
        "body": "You have a new match",
        "url": f"/matches/{match.public_id}/",
        "tag": "match",
    }
    assert json.loads(second)["body"] == "Your match is waiting"
    assert len(body) == len(other)
    assert headers["Urgency"] == "high"
    assert headers["Authorization"] == next_headers["Authorization"]
    assert Vapid.verify(headers["Authorization"])
    assert headers["Authorization"].endswith("k=" + phone.get(API).json()["public_key"])
    assert len(mailoutbox) == 2


def test_a_push_is_neither_kept_nor_tried_again_past_the_deadline(phone, service, tell, later):
    Match.objects.update(deadline=timezone.now() + timedelta(hours=1))
    service.status = 503
    tell()
    Match.objects.update(deadline=timezone.now())
    later()
    [(headers, _)] = service.received
    assert 3_500 < int(headers["TTL"]) <= 3_600


def test_pushes_can_be_turned_off_while_mail_stays_on(phone, service, tell, mailoutbox):
    phone.patch(reverse("api:notification-settings"), {"match": {"push": False}})
    tell()
    assert (len(service.received), len(mailoutbox)) == (0, 1)


def test_a_busy_service_is_tried_again_without_a_second_mail(phone, service, tell, later, mailoutbox):
    service.status = 503
    tell()
    assert Notice.objects.get(channel="push").error == "HTTP 503"
    service.status = 201
    later()
    later()
    assert (len(service.received), len(mailoutbox)) == (2, 1)


@pytest.mark.parametrize("as_date", [False, True])
def test_a_service_is_sent_nothing_for_as_long_as_it_asks(phone, service, tell, as_date):
    until = timezone.now() + timedelta(hours=1)
    service.status, service.retry_after = 429, http_date(until.timestamp()) if as_date else "3600"
    tell()
    tell(Notice.Kind.REMINDER)
    assert len(service.received) == 1
    assert [
        abs(push.due_at - until) < timedelta(minutes=1) for push in Notice.objects.filter(channel="push")
    ] == [True] * 2


@pytest.mark.parametrize("status", [403, 410])
def test_a_subscription_that_is_gone_or_for_another_key_is_forgotten(phone, service, tell, status):
    service.status = status
    tell()
    assert phone.get(API).json()["subscribed"] is False


def test_a_redirect_is_not_followed(phone, service, tell):
    service.status = 307
    tell()
    assert len(service.received) == 1
    assert Notice.objects.get(channel="push").error == "TooManyRedirects"


def test_pushes_stop_on_request_and_at_logout(phone, pages, member, service):
    laptop = pages(member)
    laptop.put(API, subscription(service.url + "laptop"), content_type="application/json")
    assert [device["push_service"] for device in export_data(member)["notifications"]["devices"]] == [
        "127.0.0.1"
    ] * 2
    phone.delete(API)
    assert Device.objects.get().endpoint.endswith("laptop")
    laptop.post(reverse("account_logout"))
    assert not Device.objects.exists()


def test_a_browser_belongs_to_whoever_subscribed_last(phone, api, partner, service):
    api(partner).put(API, subscription(service.url + "phone"))
    assert Device.objects.get().member == partner


def test_only_the_newest_devices_are_kept(phone, api, member, service):
    for number in range(devices.MOST_DEVICES):
        api(member).put(API, subscription(f"{service.url}{number}"))
    assert member.devices.count() == devices.MOST_DEVICES
    assert phone.get(API).json()["subscribed"] is False


def test_an_unknown_service_and_a_bad_key_are_refused(api, member, service):
    unknown = api(member).put(API, subscription(service.url + "not/known"))
    bad_key = api(member).put(API, subscription(service.url + "phone", point=b"\4" + bytes(64)))
    assert [response.json()["errors"][0]["code"] for response in (unknown, bad_key)] == [
        "unknown_service",
        "invalid",
    ]
    assert not Device.objects.exists()


@pytest.mark.parametrize(
    "host",
    [
        "fcm.googleapis.com",
        "updates.push.services.mozilla.com",
        "web.push.apple.com",
        "wns2-par02p.notify.windows.com",
    ],
)
def test_the_browsers_own_services_are_known_over_https_only(host):
    assert PUSH_SERVICES.fullmatch(f"https://{host}/w/?token=a%2Bb:c-d_e")
    assert not PUSH_SERVICES.fullmatch(f"http://{host}/a")


@given(st.text("a.@:\\#? \n", max_size=4), st.text("a.@:\\#? \n", max_size=4))
def test_no_other_host_passes_for_a_known_one(before, after):
    endpoint = f"https://{before}fcm.googleapis.com{after}/a"
    assert bool(PUSH_SERVICES.fullmatch(endpoint)) == (before == after == "")
