"""What holds for the site as a whole."""

import subprocess

import httpx
import pytest
from django.core.management import call_command
from django.urls import reverse

from contours.photos import UPLOAD_LIMIT
from harness.site import MKQ, clean_environment
from mkq.hosting.secret_key import stored_key
from tests.chat.sockets import App
from tests.factories import make_community, make_member


def test_a_real_site_has_no_demo_pages(client, db):
    assert client.get("/demo/mail/").status_code == 404


@pytest.mark.parametrize(
    ("arguments", "variables", "advice"),
    [
        (["serve", "--demo", "--host", "0.0.0.0"], {}, "loopback only"),
        (["serve", "--workers", "2"], {}, "Set REDIS_URL"),
        (["check"], {"DATABASE_URL": "postgres:///mkq"}, "set SECRET_KEY"),
        (["check"], {"MKQ_URL": "example.edu/mkq"}, "should look like https://"),
    ],
)
def test_a_bad_start_says_what_to_change(tmp_path, arguments, variables, advice):
    environment = clean_environment() | {"MKQ_DATA_DIR": str(tmp_path)} | variables
    ended = subprocess.run([*MKQ, *arguments], env=environment, capture_output=True, text=True, timeout=60)
    assert ended.returncode == 1
    assert advice in ended.stderr
    assert "Traceback" not in ended.stderr


def test_the_generated_key_is_private_and_stays(tmp_path):
    assert stored_key(tmp_path / "data") == stored_key(tmp_path / "data") != stored_key(tmp_path / "other")
    assert (tmp_path / "data" / "secret-key").stat().st_mode & 0o077 == 0


def test_pages_are_never_cached_and_load_nothing_from_elsewhere(pages, member):
    headers = pages(member).get(reverse("you")).headers
    assert "no-store" in headers["Cache-Control"]
    assert headers["Content-Security-Policy"].startswith("default-src 'self';")
    assert "unsafe" not in headers["Content-Security-Policy"]


def test_times_are_in_the_members_zone(pages, member, match):
    member.time_zone = "Asia/Kathmandu"
    member.save()
    match.deadline = match.deadline.replace(hour=6, minute=0)
    match.save()
    assert "11:45" in pages(member).get(reverse("home")).text


def test_the_api_has_one_error_format(client, api, member):
    app = api(member)
    refusals = [
        client.get(reverse("api:me")),
        client.post(reverse("api:auth-email-verify"), {"key": "x"}, content_type="application/json"),
        client.post(reverse("api:auth-login"), "[", content_type="application/json"),
        app.get("/api/v1/nothing/"),
        app.post(reverse("api:me")),
        app.patch(reverse("api:me"), {"age_min": "old"}),
    ]
    assert [refusal.status_code for refusal in refusals] == [401, 409, 400, 404, 405, 400]
    for refusal in refusals:
        assert refusal.json()["status"] == refusal.status_code
        assert {"code", "message"} <= set(refusal.json()["errors"][0])


def test_the_schema_is_valid_and_complete(db, tmp_path):
    call_command("spectacular", "--validate", "--fail-on-warn", "--file", tmp_path / "schema.yaml")
    assert "/api/v1/matches/{public_id}/answer/" in (tmp_path / "schema.yaml").read_text()


def test_no_body_that_is_let_in_is_large_enough_to_spill_to_disk(settings):
    assert UPLOAD_LIMIT[0] < settings.FILE_UPLOAD_MAX_MEMORY_SIZE


@pytest.mark.parametrize(
    ("route", "megabytes", "limit"), [("api:photos", 31, "30 MB"), ("api:me", 2, "1 MB")]
)
@pytest.mark.parametrize("declared", [True, False])
def test_an_oversized_body_is_refused(site, route, megabytes, limit, declared):
    chunks = [bytes(2**20)] * megabytes
    body, app = b"".join(chunks) if declared else iter(chunks), App(site, make_member(make_community()))
    response = httpx.post(site.url + reverse(route), content=body, headers=app.headers)
    assert response.status_code == 413
    assert limit in response.json()["errors"][0]["message"]
