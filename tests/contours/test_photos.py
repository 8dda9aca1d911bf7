import io
from datetime import timedelta

import numpy as np
import pytest
from django.core.cache import cache
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from django.utils import timezone
from PIL import Image

from contours.maths.geometry.drawing import svg
from contours.maths.geometry.features import features
from contours.maths.vision import PIPELINE_VERSION
from contours.models import Contour, PhotoJob
from contours.photos import submit_photo
from contours.tasks import sweep_photo_jobs, trace_photo
from contours.tracing import photo_key
from members.models import Consent
from tests.factories import blank_photo, portrait


@pytest.fixture
def upload(api, member, commit):
    def send(photo):
        with commit():
            return api(member).post(
                reverse("api:photos"), {"photo": SimpleUploadedFile("me.jpg", photo)}, format="multipart"
            )

    return send


def job_as_seen(api, member, response):
    return api(member).get(reverse("api:photo-job", args=[response.json()["id"]])).json()


def test_a_photo_becomes_the_contour_only_once_it_is_kept(api, member, upload):
    earlier = member.contour.points
    job = job_as_seen(api, member, upload(portrait()))
    assert job["state"] == "traced"
    assert cache.get(photo_key(PhotoJob.objects.get())) is None
    assert np.array_equal(Contour.objects.get().points, earlier)

    kept = api(member).post(reverse("api:keep-contour", args=[job["id"]])).json()

    assert (kept["svg"], kept["pipeline_version"]) == (job["svg"], PIPELINE_VERSION)
    assert kept["features"] == pytest.approx(features(Contour.objects.get().points).tolist(), abs=1e-6)
    assert len(kept["features"]) == 94
    assert not PhotoJob.objects.exists()


@pytest.mark.parametrize(
    ("photo", "reason"), [(blank_photo(), "no_face"), (b"", "unreadable")], ids=["blank", "empty"]
)
def test_a_refusal_says_what_to_change_and_leaves_the_contour(api, pages, member, upload, photo, reason):
    earlier = member.contour.pk
    job = job_as_seen(api, member, upload(photo))

    assert (job["state"], job["reason"]) == ("refused", reason)
    assert job["message"] in pages(member).get(reverse("photo-job", args=[job["id"]])).text
    assert api(member).post(reverse("api:keep-contour", args=[job["id"]])).status_code == 400
    assert Contour.objects.get().pk == earlier


def test_no_photo_is_taken_before_consent(pages, member, upload):
    Consent.objects.all().delete()
    assert upload(portrait()).json()["errors"][0]["code"] == "no_consent"
    assert pages(member).get(reverse("photo")).url == reverse("consent")

    pages(member).post(reverse("consent"), {"agreed": "on"})
    assert upload(blank_photo()).status_code == 202


def test_the_page_takes_a_photo_without_any_script(pages, member, commit):
    with commit():
        response = pages(member).post(reverse("photo"), {"photo": SimpleUploadedFile("me", portrait())})
    assert "Keep the new one" in pages(member).get(response.url).text


def test_keeping_a_drawing_that_a_later_photo_replaced_says_so_and_leads_to_the_later(pages, member, upload):
    earlier = member.contour.pk
    first, second = (upload(portrait()).json()["id"] for _ in range(2))
    page = pages(member).post(reverse("keep-contour", args=[first]))
    assert "That drawing is gone" in page.text
    assert reverse("photo-job", args=[second]) in page.text
    assert Contour.objects.get().pk == earlier


def test_keeping_twice_is_keeping_once_and_too_late_to_keep_the_old(api, pages, member, upload):
    job = [upload(portrait()).json()["id"]]
    client, keep = pages(member), reverse("keep-contour", args=job)
    assert [client.post(keep).url for _ in range(2)] == [reverse("look") + "?kept=1"] * 2
    assert api(member).post(reverse("api:keep-contour", args=job)).status_code == 200
    assert "the old one is gone" in client.post(keep, {"keep": "old"}, follow=True).text


def test_the_old_contour_is_shown_beside_the_new_and_can_be_kept(pages, member, upload):
    earlier, client = member.contour, pages(member)
    job = [upload(portrait()).json()["id"]]
    page = client.get(reverse("photo-job", args=job)).text
    assert svg(earlier.points) in page
    assert "more than one face" not in page
    client.post(reverse("keep-contour", args=job), {"keep": "old"})
    assert Contour.objects.get().pk == earlier.pk
    assert not PhotoJob.objects.exists()


def test_a_job_is_its_members_alone(api, outsider, upload):
    job = upload(blank_photo()).json()["id"]
    assert api(outsider).get(reverse("api:photo-job", args=[job])).status_code == 404
    assert api(outsider).post(reverse("api:keep-contour", args=[job])).status_code == 404


def test_a_new_photo_drops_the_one_that_waits(member):
    first = submit_photo(member=member, photo=b"first")
    second = submit_photo(member=member, photo=b"second")
    assert [cache.get(photo_key(job)) for job in (first, second)] == [None, b"second"]


def test_a_task_delivered_twice_traces_once(member):
    job = submit_photo(member=member, photo=portrait())
    trace_photo(job.pk)
    trace_photo(job.pk)
    assert PhotoJob.objects.get().state == "traced"


def test_the_sweep_takes_up_a_dropped_task(member):
    submit_photo(member=member, photo=portrait())
    PhotoJob.objects.update(created_at=timezone.now() - timedelta(minutes=1))
    sweep_photo_jobs()
    assert PhotoJob.objects.get().state == "traced"


@pytest.mark.parametrize("state", PhotoJob.UNDER_WAY)
def test_a_job_that_dies_ends_as_try_again_and_its_photo_goes(api, member, state):
    job = submit_photo(member=member, photo=portrait())
    PhotoJob.objects.update(state=state, deadline=timezone.now())

    seen = api(member).get(reverse("api:photo-job", args=[job.public_id])).json()
    assert seen["state"] == "failed"
    assert "try again" in seen["message"]
    sweep_photo_jobs()
    assert cache.get(photo_key(job)) is None


def test_a_job_whose_photo_was_lost_fails(member):
    job = submit_photo(member=member, photo=portrait())
    cache.clear()
    trace_photo(job.pk)
    assert PhotoJob.objects.get().state == "failed"


def test_a_flood_of_photos_is_refused(upload):
    # The count starts afresh on the hour, so twice the limit is sure to pass it.
    assert 429 in {upload(b"").status_code for _ in range(61)}


def test_the_contour_is_served_as_svg_and_png(pages, member):
    client = pages(member)
    assert client.get(reverse("contour-svg")).text.startswith("<svg")
    assert Image.open(io.BytesIO(client.get(reverse("contour-png")).content)).format == "PNG"
