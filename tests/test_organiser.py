"""The site's settings, and the pages that an organiser writes."""

import pytest
from bs4 import BeautifulSoup
from django.urls import reverse
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from organiser.documents import Document, draft_of
from organiser.site import site_settings
from organiser.templatetags.organiser import markdown
from tests.factories import make_staff, organise

SETTINGS = "/admin/organiser/sitesettings/1/change/"
UNION = {"controller_name": "Students’ Union", "controller_email": "union@example.edu"}


@pytest.fixture
def save(pages, db):
    """Sends the admin's form back as a browser would, with some fields changed."""
    client = pages(make_staff())

    def send(**changes):
        page = BeautifulSoup(client.get(SETTINGS).text, "html.parser")
        shown = {area["name"]: area.text.replace("\n", "\r\n") for area in page.select("textarea")}
        shown |= {
            box["name"]: box["value"] for box in page.select("fieldset input[value]:not([type=checkbox])")
        }
        return client.post(SETTINGS, shown | changes)

    return send


def links(client, name, within):
    return [
        a["href"]
        for a in BeautifulSoup(client.get(reverse(name)).text, "html.parser").select(
            f"{within} a:not([href^='/language/'])"
        )
    ]


def test_a_site_that_sets_nothing_publishes_no_draft(client, db):
    assert [client.get(reverse(name)).status_code for name in Document.values] == [200, 404, 404, 404]
    assert links(client, "home", "footer") == ["/privacy/"]
    assert "Your rights" not in client.get("/privacy/").text


def test_naming_the_controller_publishes_the_drafts_and_links_to_them(client, save):
    assert save(**UNION).status_code == 302
    assert site_settings().documents == {}  # so they stay translated
    every = [reverse(name) for name in Document.values]
    assert links(client, "home", "footer") == links(client, "account_login", "footer") == every
    assert set(links(client, "account_signup", "main")) >= set(every[:3])
    for document in Document:
        page = client.get(reverse(document)).text
        assert "mailto:union@example.edu" in page
        assert draft_of(document).splitlines()[-1] in page


def test_a_text_is_replaced_taken_down_and_restored(client, save):
    save(**UNION, terms="# Ours\n\nBe **good**.", imprint=" ")
    assert "<h2>Ours</h2>\n<p>Be <strong>good</strong>.</p>" in client.get("/terms/").text
    assert client.get("/imprint/").status_code == 404
    save(back_to_draft=["imprint"])
    assert client.get("/imprint/").status_code == 200
    assert list(site_settings().documents) == ["terms"]


def test_a_controller_needs_an_address_and_dormancy_has_a_floor(save):
    assert "Give an address at which" in save(controller_name="Union").text
    assert "greater than or equal to 90" in save(dormant_after_days=1).text


def test_only_a_change_to_the_consents_words_makes_a_new_wording(save):
    wordings = []
    for change in [{}, UNION, {"terms": "New"}, {"consent_note": "One\nTwo"}, {}]:
        save(**change)
        wordings.append(site_settings().consent_wording_id)
    assert wordings[0] is None
    assert wordings[1] == wordings[2] != wordings[3] == wordings[4]


HARMLESS = {"p", "a", "br", "hr", "h2", "h3", "ul", "li", "em", "strong", "code", "pre", "blockquote"}
PIECES = [
    *["<script>alert(1)</script>", "<img src=x onerror=alert(1)>", "![a](/a.png)", "{{ 7|add:7 }}"],
    *[
        "[a](javascript:alert(1))",
        "<JavaScript:alert(1)>",
        "[a](java&#115;cript:x)",
        '[a](/ "\\" onclick=x")',
    ],
    *["\n", "\n\n", "# ", "> ", "- ", "`", "```", "**", "[", "]", "(", ")", '"', "a"],
]


@given(st.lists(st.sampled_from(PIECES), max_size=8).map("".join))
def test_what_an_organiser_writes_runs_and_loads_nothing(text):
    for tag in BeautifulSoup(markdown(text), "html.parser").find_all():
        assert tag.name in HARMLESS
        assert set(tag.attrs) <= {"href", "title", "class"}
        assert not tag.get("href", "").lower().startswith("javascript:")


@pytest.mark.parametrize("state", ["banned_at", "suspended_until"])
def test_a_restricted_member_is_told_where_to_appeal(pages, member, state):
    setattr(member, state, timezone.now().replace(year=2099, day=1))
    member.save()
    assert "write to the people who run this site" in pages(member).get(reverse("restricted")).text
    organise(appeals_email="appeals@example.edu")
    assert "mailto:appeals@example.edu" in pages(member).get(reverse("restricted")).text
