"""A launch, from an empty data folder to a chat, and what a member passes on."""

import re
from datetime import timedelta
from zoneinfo import ZoneInfo

import cv2
import numpy as np
import pytest
from allauth.mfa.totp.internal.auth import TOTP
from django.conf import settings
from django.urls import reverse
from django.utils import timezone, translation
from PIL import Image
from playwright.sync_api import expect

from harness.providers import OpenIdProvider
from harness.servers import wait_until
from harness.site import Site
from matching.models.rounds import Round, Schedule
from members.models import Member
from organiser.logo import encoded
from tests.browser.journey import Pointer
from tests.factories import APP_SECRET, PASSWORD, app_code, make_community, make_member, portrait
from tests.live import DESKTOP, database_of, fresh_database, violations
from tests.matching.rated import give_ratings

pytestmark = pytest.mark.slow

NAME, ZONE = "Köln verliebt", "Europe/Berlin"


class Reader(Pointer):
    """Somebody whose browser asks for one language. It notes the language of each page of the site."""

    def __init__(self, visit, site, language):
        super().__init__(visit(path="about:blank", locale=language))
        self.language, self.pages = language, {}
        self.page.expose_function(
            "note", lambda url, lang: url.startswith(site.url) and self.pages.update({url: lang})
        )
        self.page.add_init_script(
            "addEventListener('DOMContentLoaded', () => note(location.href, document.documentElement.lang))"
        )
        self.page.goto("/")

    def words(self, english):
        with translation.override(self.language):
            return translation.gettext(english)

    def press(self, name):
        super().press(self.words(name))

    def sees(self, heading):
        super().sees(self.words(heading))

    def join(self, subject, gender, seeks):
        page = self.page
        self.press("Get your contour")
        page.get_by_role("button", name=re.compile("Uni Köln")).click()
        page.locator("input[name=sub]:visible").first.fill(subject)
        page.keyboard.press("Enter")
        self.sees("Before you start")
        page.get_by_role("checkbox").check()
        self.press("Continue")
        self.sees("First, the basics")
        page.fill("[name=display_name]", subject.title())
        page.fill("[name=birth_date]", f"{timezone.now().year - 24}-03-03")
        page.check(f"[name=gender][value={gender}]")
        page.check(f"[name=seeks][value={seeks}]")
        self.press("Continue")
        self.sees("One photo, for our pen only")
        page.set_input_files(
            "[name=photo]", {"name": "me.jpg", "mimeType": "image/jpeg", "buffer": portrait()}
        )
        self.press("Keep it")
        self.sees("Add your look")
        self.press("Skip for now")
        self.press("Start rating")
        for value in "5274613652":
            page.wait_for_timeout(600)  # a quicker tap counts as a double one
            self.rate(value)
        self.press("See your type")
        self.sees("Your type")
        self.press("Home")
        expect(page.get_by_text(self.words("You’re in the next round"))).to_be_visible()

    def follow(self, start):
        self.page.locator(f"main a.button[href^='{start}']").first.click()


def save(page):
    page.locator("[name=_save]").click()
    page.wait_for_load_state()
    expect(page.locator(".messagelist .success").first).to_be_visible()


class TestANewSite:
    @pytest.fixture
    def site(self, tmp_path, django_db_blocker):
        """It runs on the memory broker even beside PostgreSQL, as the shared site has the one Redis."""
        with fresh_database() as database_url:
            new = Site(
                tmp_path,
                database_url=database_url,
                SECRET_KEY=settings.SECRET_KEY,
                MKQ_ADMIN_PASSWORD=PASSWORD,
            )
            community = ["--community", "Uni Köln", "--admit", "koeln.example", "--time-zone", ZONE]
            new.run("setup", "--no-input", "--email", "ola@koeln.example", *community)
            with new, django_db_blocker.unblock(), database_of(new):
                yield new

    def test_goes_through_branding_a_dated_round_and_sign_on_to_a_chat(self, site, visit, tmp_path):
        TOTP.activate(Member.objects.get(), APP_SECRET)
        admin = visit(path=reverse("admin:organiser_sitesettings_changelist"), viewport=DESKTOP)
        admin.get_by_label("Email").fill("ola@koeln.example")
        admin.get_by_label("Password").fill(PASSWORD)
        admin.keyboard.press("Enter")
        admin.fill("[name=code]", app_code())
        admin.keyboard.press("Enter")
        for name, value in {"name": NAME, "tagline": "Bis zum Valentinstag", "accent": "#ffd500"}.items():
            admin.fill(f"#id_{name}", value)
        logo = encoded(Image.effect_noise((1400, 1100), 60))  # more than other pages may be sent
        admin.set_input_files("#id_logo", {"name": "logo.png", "mimeType": "image/png", "buffer": logo})
        save(admin)

        def round_at(moment):
            local = moment.astimezone(ZoneInfo(ZONE))
            admin.goto(reverse("admin:matching_schedule_change", args=[Schedule.objects.get().pk]))
            for name in ["dates", "no_rounds_until"]:
                admin.fill(f"#id_{name}", f"{local:%Y-%m-%d}")
            admin.fill("#id_time", f"{local:%H:%M}")
            admin.fill("#id_floor", "")  # with one candidate each, whom they may or may not favour
            save(admin)

        round_at(timezone.now() + timedelta(days=10, hours=3))
        with OpenIdProvider(tmp_path) as provider:
            admin.goto(reverse("admin:members_signon_add"))
            admin.select_option("#id_community", label="Uni Köln")
            admin.locator("[name=protocol]").first.check()
            admin.locator("[name=_save]").click()
            for name, value in {"url": provider.url, "client_id": "mkq", "client_secret": "s"}.items():
                admin.fill(f"#id_{name}", value)
            admin.locator("[name=use][value=offered]").check()
            save(admin)

            greta, rowan = Reader(visit, site, "de"), Reader(visit, site, "en-GB")
            expect(greta.page.get_by_role("timer")).to_contain_text("10 Tage")
            expect(greta.page.get_by_role("link", name=NAME).locator("img")).to_have_js_property(
                "naturalHeight", 96
            )
            assert violations(greta.page) == []
            for person, subject, gender, seeks in [
                (greta, "greta", "woman", "man"),
                (rowan, "rowan", "man", "woman"),
            ]:
                provider.add(subject, email=f"{subject}@koeln.example", email_verified=True)
                person.join(subject, gender, seeks)

        slot = (timezone.now() + timedelta(seconds=70)).replace(second=0, microsecond=0)
        round_at(slot)
        admin.wait_for_timeout(1000 * (slot - timezone.now()).total_seconds())
        wait_until(
            Round.objects.filter(slot=slot, state=Round.State.PUBLISHED).exists, what="the dated round"
        )
        match = Round.objects.get().matches.get().public_id
        mail = site.mailbox.wait_for("greta@koeln.example")
        assert mail["From"].addresses[0].display_name == NAME
        assert '<html lang="de">' in mail.get_body(["html"]).get_content()

        for person in (greta, rowan):
            person.page.reload()
            person.follow(reverse("match", args=[match]))
            person.page.wait_for_timeout(600)
            with person.page.expect_navigation():
                person.press("Yes")
        greta.page.goto("/")
        greta.press("Lift the veil")
        for person in (greta, rowan):
            person.press("Open the chat")
        for writer, reader, text in [(greta, rowan, "Grüß dich!"), (rowan, greta, "Coffee on Thursday?")]:
            writer.page.fill("#text", text)
            writer.press("Send")
            reader.reads(text)

        assert len(greta.pages) >= 10
        assert set(greta.pages.values()) == {"de"}
        assert set(rowan.pages.values()) == {"en-gb"}
        assert "Traceback" not in site.logs()


def test_the_story_goes_to_the_share_sheet_as_the_member_last_chose(site, visit):
    member = make_member(make_community(), "Wren")
    give_ratings([member])
    page = visit(member, "about:blank")
    # Chromium on Linux has no share sheet, so this stands in for the phone's.
    page.add_init_script(
        "window.shared = []; navigator.canShare = () => true;"
        "navigator.share = async ({files}) => shared.push(files[0].size)"
    )
    page.goto(reverse("share"))
    for ticked in (False, True, False):
        page.get_by_label("Add my portrait").set_checked(ticked)
        page.get_by_role("button", name="Share", exact=True).click()
    plain, with_portrait, plain_again = page.evaluate("shared")
    assert plain == plain_again != with_portrait
    for _twice in range(2):
        with page.expect_download() as saved:
            page.get_by_role("button", name="Save the picture").click()
        assert saved.value.path().stat().st_size == plain
        page.wait_for_timeout(600)


def test_the_poster_prints_on_one_sheet_and_its_code_leads_to_the_site(site, visit):
    page = visit(path=reverse("poster"), viewport=DESKTOP)
    picture = cv2.imdecode(np.frombuffer(page.locator(".qr").screenshot(), np.uint8), cv2.IMREAD_GRAYSCALE)
    assert cv2.QRCodeDetector().detectAndDecode(picture)[0] == site.url
    for paper in ["A4", "Letter"]:
        assert len(re.findall(rb"/Type /Page\b", page.pdf(format=paper))) == 1
