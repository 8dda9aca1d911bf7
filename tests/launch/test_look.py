import io
from email.header import decode_header, make_header

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from notifications.models import Notice
from notifications.outbox import notify
from notifications.tasks import deliver_notices
from organiser.colours import contrast, palette_of
from organiser.logo import encoded
from organiser.models import Logo
from organiser.site import stored_settings
from tests.factories import make_staff, organise


@pytest.fixture
def save(db, pages):
    client = pages(make_staff())

    def post(logo=None, **fields):
        if logo is not None:
            fields["logo"] = SimpleUploadedFile("logo.png", logo)
        return client.post(reverse("admin:organiser_sitesettings_change", args=[1]), fields)

    return post


def test_contrast_is_wcags():
    assert contrast("#000000", "#ffffff") == pytest.approx(21)
    assert contrast("#767676", "#ffffff") == pytest.approx(4.54, abs=0.005)


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.binary(min_size=3, max_size=3))
def test_any_accent_can_be_read_on_every_background_of_both_themes(chosen):
    palette = palette_of(f"#{chosen.hex()}")
    for accent, soft, others in [
        (palette.light, "#675c53", ["#faf5ec", "#fffdf8", "#f1e9db"]),
        (palette.dark, "#b5a89a", ["#191512", "#231e1a", "#2d2621", "#23130d"]),
    ]:
        assert min(contrast(accent.colour, other) for other in [*others, accent.wash]) >= 4.5
        assert contrast(soft, accent.wash) >= 4.5


def test_the_look_reaches_pages_and_the_installed_app(save, client):
    drawn = Image.new("RGB", (3000, 1000), "navy")
    stream = io.BytesIO()
    drawn.save(stream, "JPEG", comment="a secret")
    typed = {"name": "Köln <3", "tagline": "Bis\nbald", "accent": " 1D4F91 "}
    assert save(stream.getvalue() + b"<script>", **typed).status_code == 302
    logo = Logo.objects.get()
    assert Image.open(io.BytesIO(logo.png)).size == (768, 256)
    assert not any(extra in bytes(logo.png) for extra in [b"a secret", b"<script>"])

    landing = client.get("/").text
    css, picture = reverse("accent", args=["1d4f91"]), reverse("logo", args=[logo.digest])
    assert all(part in landing for part in ["Köln &lt;3", "Bis bald", css, picture, "/preview.png"])
    assert "--accent: #1d4f91" in client.get(css).text
    manifest = client.get(reverse("manifest")).json()
    assert (manifest["name"], manifest["description"]) == ("Köln <3", "Bis bald")
    for url, size in [
        (picture, (288, 96)),
        (manifest["icons"][0]["src"], (512, 512)),
        ("/preview.png", (1200, 630)),
    ]:
        assert Image.open(io.BytesIO(client.get(url).content)).size == size

    save(**typed)
    assert stored_settings().logo_digest == logo.digest
    save(remove_logo="on")
    assert not Logo.objects.exists()
    assert "/own/" not in client.get("/").text


@pytest.mark.parametrize(
    ("fields", "error"),
    [
        ({"logo": b"<svg xmlns='http://www.w3.org/2000/svg'/>"}, "Export an SVG"),
        ({"logo": encoded(Image.effect_noise((99, 99), 50))[:900]}, "Use a PNG"),
        ({"logo": encoded(Image.new("1", (5100, 5100)))}, "too large"),
        ({"accent": "red;}"}, "Give a colour"),
    ],
    ids=["svg", "cut short", "huge", "colour"],
)
def test_what_cannot_be_used_is_refused_and_nothing_is_saved(save, fields, error):
    assert error in save(name="Kept back", **fields).text
    assert (stored_settings().name, Logo.objects.count()) == ("", 0)


def test_mail_carries_the_name_and_the_colour(member, mailoutbox):
    organise(name="Köln, verliebt", accent="#1d4f91")
    member.paused = "silent"
    member.save()
    notify(member_ids=[member.pk], kind=Notice.Kind.PAUSED, key="1")
    deliver_notices()
    [mail] = mailoutbox
    assert str(make_header(decode_header(mail.from_email))) == "Köln, verliebt <no-reply@localhost>"
    assert "Köln, verliebt" in mail.body
    assert "background:#1d4f91" in mail.alternatives[0].content
