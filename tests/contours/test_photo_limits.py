"""No photo holds up anything else."""

import io
import os
import signal
import struct
import zlib

import httpx
import pytest
from django.conf import settings
from django.urls import reverse
from PIL import Image

from common.limits import TooOften
from contours.maths.vision import trace
from contours.maths.vision.refusals import Cause, PhotoRefused
from contours.models import PhotoJob
from contours.photos import MOST_WAITING_BYTES, submit_photo
from contours.tracer import TraceFailed, Tracer
from harness.servers import Redis, wait_until
from harness.site import Site
from tests.chat.sockets import App
from tests.factories import PASSWORD, make_community, make_member, portrait
from tests.live import database_of, fresh_database

# Stands in for MediaPipe: it says which process it is in, and never returns.
HANGING = "import os, time; open({!r}, 'w').write(str(os.getpid())); time.sleep(120)"


def jpeg_with(parts):
    return portrait()[:2] + parts + portrait()[2:]


def segment(marker, content):
    return marker + struct.pack(">H", len(content) + 2) + content


def png_in_crumbs():
    file = io.BytesIO()
    Image.new("L", (8, 8)).save(file, "PNG")
    png, empty = file.getvalue(), struct.pack(">I4sI", 0, b"IDAT", zlib.crc32(b"IDAT"))
    start = png.index(b"IDAT") - 4
    return png[:start] + empty * 300_000 + png[start:]


@pytest.mark.parametrize(
    "make",
    [
        lambda: jpeg_with(segment(b"\xff\xe1", b"Exif\0\0" + bytes(100)) * 280_000),
        lambda: jpeg_with(segment(b"\xff\xfe", b"") * 280_000),
        lambda: jpeg_with(b"\xff" * 1_000_000),
        png_in_crumbs,
    ],
    ids=["exif", "comments", "padding", "png"],
)
def test_a_file_of_countless_parts_is_refused(make):
    with pytest.raises(PhotoRefused) as refused:
        trace(make())
    assert refused.value.cause == Cause.CUT_OFF


def test_a_photo_with_as_many_parts_as_a_phone_writes_is_traced():
    assert trace(jpeg_with(segment(b"\xff\xe4", bytes(60_000)) * 400)).outlines


def test_photos_wait_only_up_to_a_budget_of_bytes(member, partner):
    submit_photo(member=partner, photo=b"first")
    assert PhotoJob.objects.get().size == 5
    PhotoJob.objects.update(size=MOST_WAITING_BYTES)
    with pytest.raises(TooOften):
        submit_photo(member=member, photo=b"second")
    PhotoJob.objects.update(state=PhotoJob.State.TRACED)
    submit_photo(member=member, photo=b"second")


@pytest.mark.slow
def test_an_overrunning_trace_is_ended_and_the_next_photo_is_traced(tmp_path, monkeypatch):
    fault, pid = tmp_path / "mediapipe.py", tmp_path / "pid"
    fault.write_text(HANGING.format(str(pid)))
    monkeypatch.syspath_prepend(tmp_path)
    tracer = Tracer()
    with pytest.raises(TraceFailed, match="too long"):
        tracer.trace(portrait(), seconds=5)
    with pytest.raises(ProcessLookupError):
        os.kill(int(pid.read_text()), 0)
    fault.unlink()
    assert tracer.trace(portrait(), seconds=100).outlines


@pytest.fixture
def own_redis(tmp_path):
    """Its URL; in embedded mode, none."""
    server = Redis(tmp_path)
    if not settings.EMBEDDED:
        server.start()
    yield server.url if server.running else ""
    server.stop()


@pytest.mark.slow
def test_a_code_is_mailed_while_photos_hang(tmp_path, own_redis, django_db_blocker):
    pid = tmp_path / "pid"
    (tmp_path / "faults").mkdir()
    (tmp_path / "faults" / "mediapipe.py").write_text(HANGING.format(str(pid)))
    variables = {"SECRET_KEY": settings.SECRET_KEY, "PYTHONPATH": str(tmp_path / "faults")}
    with (
        fresh_database() as database_url,
        Site(tmp_path, database_url=database_url, redis_url=own_redis, **variables) as site,
        django_db_blocker.unblock(),
        database_of(site),
    ):
        community = make_community(domain="example.edu")
        for _ in range(5):
            app = App(site, make_member(community))
            httpx.post(site.url + reverse("api:photos"), files={"photo": portrait()}, headers=app.headers)
        hanging = int(wait_until(lambda: pid.exists() and pid.read_text(), what="a trace to hang"))

        newcomer = {"email": "new@example.edu", "password": PASSWORD}
        httpx.post(site.url + reverse("api:auth-signup"), json=newcomer, timeout=30)
        site.mailbox.wait_for("new@example.edu")
        assert PhotoJob.objects.filter(state__in=PhotoJob.UNDER_WAY).count() == 5

        os.kill(hanging, signal.SIGALRM)  # as the kernel would, when its time is up
        wait_until(PhotoJob.objects.filter(state=PhotoJob.State.FAILED).exists, what="the job to fail")
        assert "Tracing failed: it took too long" in site.logs()
