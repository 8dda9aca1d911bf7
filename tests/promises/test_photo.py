"""Promise 1: the photo is never stored. CI runs this in both modes."""

import base64
import io
import re
import shutil
from contextlib import ExitStack

import httpx
import numpy as np
import pytest
import redis
from django.conf import settings
from django.db import connection
from django.urls import reverse
from PIL import ExifTags, Image

from contours.models import PhotoJob
from harness.servers import Redis, wait_until
from harness.site import Site
from tests.chat.sockets import App
from tests.factories import make_community, make_member, portrait
from tests.live import database_of, fresh_database, missing
from tests.promises.tables import every_table, holding

MARKER, PLACE = b"a-marker-that-is-only-in-the-photo", b"a-place-that-is-only-in-the-gps-tags"
SIZE = 20 * 2**20

# Stand in for MediaPipe on the worker's path, to fail as a library can: by an exception, or by dying.
FAULTS = [
    "raise RuntimeError('The face model is broken.')",
    "import os, signal; os.kill(os.getpid(), signal.SIGKILL)",
]

OPENING = "trace=?open,openat,?openat2,?creat,memfd_create"
FOR_WRITING = re.compile(r'"([^"]*)", .*O_(?:WRONLY|RDWR|CREAT)|(?:creat|memfd_create)\("([^"]*)"')
# The database, the bin, and the locks that Celery's processes share.
EXPECTED = re.compile(r".*/mkq\.sqlite3(-wal|-shm)?|/dev/null|/dev/shm/sem\.[\w.-]+")


def marked(picture):
    """A camera's JPEG with GPS tags. Padding after the picture, as a motion photo has, makes it 20 MB."""
    exif = Image.Exif()
    exif[ExifTags.Base.ImageDescription] = MARKER.decode()
    gps = ExifTags.GPS
    exif[ExifTags.IFD.GPSInfo] = {gps.GPSLatitude: (51.0, 28.0, 40.0), gps.GPSMapDatum: PLACE.decode()}
    grain = np.random.default_rng(0).integers(0, 16, (2400, 2048, 3), np.uint8)
    pixels = np.asarray(picture.resize((2048, 2400))).clip(max=240) + grain
    file = io.BytesIO()
    Image.fromarray(pixels).save(file, "JPEG", quality=98, exif=exif)
    return (file.getvalue() + MARKER * (SIZE // len(MARKER)))[:SIZE]


def traces_of(photos):
    """Parts of the photos, as they are and as a serializer would write them."""
    for part in [MARKER, PLACE, *(photo[500_000:500_048] for photo in photos)]:
        yield from (part, part.hex().encode(), repr(part)[2:-1].encode())
        yield from (base64.b64encode(part[start : start + 30]) for start in range(3))


@pytest.fixture
def watched(tmp_path, django_db_blocker):
    """A site of its own, with the kernel reporting every file that any of its processes opens."""
    if not shutil.which("strace"):
        missing("strace is not on the PATH")
    (tmp_path / "tmp").mkdir()
    with ExitStack() as stack:
        redis_url = ""
        if not settings.EMBEDDED:
            server = Redis(tmp_path)
            server.start()
            stack.callback(server.stop)
            redis_url = server.url
        site = Site(
            tmp_path,
            database_url=stack.enter_context(fresh_database()),
            redis_url=redis_url,
            SECRET_KEY=settings.SECRET_KEY,
            MKQ_LOG_LEVEL="DEBUG",
            TMPDIR=str(tmp_path / "tmp"),
            PYTHONPATH=str(tmp_path / "faults"),
            PYTHONDONTWRITEBYTECODE="1",
        )
        for name, process in site.processes.items():
            output = ["-A", "-o", str(tmp_path / f"{name}.opened")]
            process.command = ["strace", "-f", "--seccomp-bpf", "-e", OPENING, *output, *process.command]
        (tmp_path / "faults").mkdir()
        stack.enter_context(site)
        stack.enter_context(django_db_blocker.unblock())
        stack.enter_context(database_of(site))
        yield site


def written_files(site):
    calls = "".join(path.read_text(errors="replace") for path in sorted(site.folder.glob("*.opened")))
    return ["".join(found) for found in FOR_WRITING.findall(calls)]


def test_a_photo_leaves_no_trace_whether_it_is_traced_refused_or_crashes_the_task(watched):
    site, member = watched, make_member(make_community())
    face, wall = marked(Image.open(io.BytesIO(portrait()))), marked(Image.new("RGB", (8, 8), "grey"))
    token, fault = App(site, member).token, site.folder / "faults" / "mediapipe.py"
    csrf = "x" * 32
    http = httpx.Client(
        base_url=site.url,
        headers={"X-Session-Token": token, "X-CSRFToken": csrf},
        cookies={settings.SESSION_COOKIE_NAME: token, settings.CSRF_COOKIE_NAME: csrf},
        timeout=60,
        trust_env=False,
    )

    def upload(route, photo):
        assert http.post(reverse(route), files={"photo": photo}).status_code in {202, 302}

    def outcome():
        ended = PhotoJob.objects.exclude(state__in=PhotoJob.UNDER_WAY).values_list("state", flat=True)
        return wait_until(ended.first, what="the tracing")

    def assert_no_trace():
        if url := site.environment["REDIS_URL"]:
            with redis.Redis.from_url(url) as server:
                server.config_set("rdbcompression", "no")
                server.save()  # into the folder, which is searched below
        tables = every_table()
        connection.close()  # reading SQLite's files would drop this connection's locks
        files = {str(path): path.read_bytes() for path in site.folder.rglob("*") if path.is_file()}
        haystacks = {name: content for name, content in files.items() if "/static/" not in name} | tables
        assert holding(member.email, haystacks), "the search should be able to find what is there"
        assert {name for trace in traces_of([face, wall]) for name in holding(trace, haystacks)} == set()

    at_start = set(written_files(site))
    assert at_start, "strace should have seen the site start"

    fault.write_text(FAULTS[0])
    upload("api:photos", face)
    assert outcome() == "failed"
    assert "Tracing failed" in site.logs()

    fault.write_text(FAULTS[1])
    upload("photo", face)
    assert outcome() == "failed"
    assert "its process ended with -9" in site.logs()
    assert_no_trace()
    fault.unlink()

    upload("photo", face)
    assert outcome() == "traced"
    upload("api:photos", wall)
    assert outcome() == "refused"
    assert_no_trace()

    opened = set(written_files(site)) - at_start
    assert {path for path in opened if not EXPECTED.fullmatch(path)} == set()
