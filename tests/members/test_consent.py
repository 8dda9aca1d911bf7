"""Consent comes first, is asked again when its words change, and can be withdrawn."""

import pytest
from django.core.exceptions import ValidationError
from django.urls import reverse

from chat.messages import send_message
from contours.models import Contour, PhotoJob
from matching.matches.fetching import match_for
from matching.models.matches import Side
from matching.models.tastes import Rating, Taste
from matching.tastes.ratings import rate_contour, rating_count, rating_state_of
from matching.tastes.refitting import load_vectors
from members.consent import current_version, has_consented
from members.models import Consent, Member
from safety.withdrawal import withdraw_consent
from tests.factories import make_match, make_member, organise
from tests.matching.rated import give_ratings
from tests.promises.routes import give_belongings, pages_of

PROFILE = {"display_name": "Wren", "birth_date": "2000-01-01", "gender": "woman", "seeks": ["woman"]}


def test_no_gender_sought_is_asked_or_stored_before_consent(pages, api, community):
    newcomer = Member.objects.create_user("new@example.edu", community=community)
    app = api(newcomer)
    assert pages(newcomer).post(reverse("profile"), PROFILE).url == reverse("consent")
    assert app.patch(reverse("api:me"), PROFILE).json()["errors"][0]["code"] == "no_consent"
    assert "without your agreement" in pages(newcomer).post(reverse("consent")).text
    assert Member.objects.get().seeks == []
    assert app.put(reverse("api:consent")).json()["given"]
    assert app.patch(reverse("api:me"), PROFILE).json()["seeks"] == ["woman"]


@pytest.mark.parametrize(
    "change", [lambda: Consent.objects.update(version=1), lambda: organise(consent_note="And *more*.")]
)
def test_new_words_are_asked_about_and_cut_nobody_off(pages, api, member, mutual_match, change):
    change()
    client, app = pages(member), api(member)
    assert "Please read this again" in client.get("/", follow=True).text
    assert app.get(reverse("api:consent")).json().items() >= {"given": False, "given_earlier": True}.items()
    for url in [*map(reverse, ["inbox", "export", "erase"]), reverse("chat", args=[mutual_match.public_id])]:
        assert client.get(url).status_code == 200
    assert app.patch(reverse("api:me"), PROFILE).status_code == 200
    client.post(reverse("consent"), {"agreed": "on", "version": current_version()})
    assert client.get("/").status_code == 200
    assert member.consents.count() == 2


def test_a_tick_does_not_count_for_words_that_changed_meanwhile(pages, member):
    read = current_version()
    organise()
    page = pages(member).post(reverse("consent"), {"agreed": "on", "version": read})
    assert "changed while you were reading" in page.text
    assert not has_consented(member)


def test_withdrawing_deletes_what_rested_on_it_and_keeps_chats(
    pages, member, partner, outsider, mutual_match
):
    give_ratings([member, partner], 10)
    give_belongings(member)
    unanswered = make_match(member, outsider)
    for _ in range(2):
        assert pages(member).post(reverse("withdraw")).url == reverse("inbox")
    member.refresh_from_db()
    assert member.seeks == []
    for table in [Contour, PhotoJob, Rating, Taste]:
        assert not table.objects.filter(member=member).exists()
    assert partner.ratings.count() == 10
    assert set(Side.objects.values_list("predicted_rating", "predicted_chance")) == {(None, None)}
    assert not Side.objects.filter(partner=member, family__isnull=False).exists()
    assert match_for(outsider, unanswered.public_id).stage == Side.Stage.OVER
    assert member.consents.get().withdrawn_at
    assert send_message(side=match_for(member, mutual_match.public_id), text="Still here")
    assert load_vectors(Member.objects.filter(pk=partner.pk)).tastes.spread[0] > 0


def test_every_page_works_for_both_after_a_withdrawal(pages, api, member, partner, mutual_match):
    give_ratings([member, partner], 10)
    give_belongings(member)
    urls = pages_of(member, mutual_match)
    withdraw_consent(member=member)
    for viewer, other in [(partner, member), (member, partner)]:
        send_message(side=match_for(other, mutual_match.public_id), text="Hello")
        client = pages(viewer)
        assert [url for url in urls if client.get(url, follow=True).status_code >= 500] == []
        assert "Hello" in client.get(reverse("chat", args=[mutual_match.public_id])).text
    card = partner.ratings.first().card.public_id
    assert api(member).put(reverse("api:rating", args=[card]), {"value": 4}).status_code == 403
    assert api(member).patch(reverse("api:me"), {"display_name": "W"}).json()["seeks"] == []


def test_a_rating_that_a_withdrawal_overtakes_is_not_stored(member):
    [card] = rating_state_of(member).next_cards(1)
    withdraw_consent(member=Member.objects.get(pk=member.pk))
    with pytest.raises(ValidationError, match="Give your consent"):
        rate_contour(member=member, card=card.id, value=4)
    assert (member.ratings.count(), rating_count(member)) == (0, 0)


def test_a_member_comes_back_after_withdrawing(pages, api, community):
    member = make_member(community)
    assert api(member).post(reverse("api:withdraw")).status_code == 204
    client = pages(member)
    assert client.get("/").url == reverse("consent")
    assert client.post(reverse("consent"), {"agreed": "on"}, follow=True).resolver_match.url_name == "profile"
    assert client.post(reverse("profile"), PROFILE, follow=True).resolver_match.url_name == "photo"
