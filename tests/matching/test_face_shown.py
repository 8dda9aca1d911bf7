"""The face on a card, from the deck and the round to the page."""

import io
import json

import numpy as np
import pytest
from django.core.management import call_command
from django.urls import reverse

from contours.decks import CARDS, current_decks
from contours.maths.geometry import measures
from contours.maths.geometry.drawing import svg
from contours.maths.geometry.layout import pack
from contours.maths.geometry.looks import CARD_LOOKS
from contours.maths.geometry.rest import at_rest, friendly
from contours.maths.geometry.shape_model import shipped
from contours.maths.geometry.veil import FAMILIES, veil_of
from contours.models import Card, Deck
from contours.own_contour import set_contour
from contours.shown import Shown, face_shown, family_for
from matching.matches.fetching import match_for
from matching.matches.introductions import introduction_for
from matching.maths.taste_model import describe
from matching.models.matches import Side
from matching.models.tastes import Rating
from matching.personal_data import erase_data
from matching.tastes.crowd import current_prior
from matching.tastes.ratings import rating_state_of
from matching.tastes.refitting import load_vectors
from matching.tastes.your_type import type_of, why_it_suits
from members.models import Member
from tests.factories import face, make_match, portrait
from tests.matching.rated import by_trait, give_ratings
from tests.promises.leaks import stroke


def shown_to(viewer, match):
    return introduction_for(match_for(viewer, match.public_id)).shown


def test_every_match_sees_one_veil_and_a_new_photo_does_not_change_an_open_one(member, partner, outsider):
    matches = {viewer: make_match(viewer, partner) for viewer in (member, outsider)}
    veil = face_shown(partner).points
    other = next(new for seed in range(9) if abs((new := face("man", seed)) - veil).max() > 0.2)
    set_contour(member=partner, points=other, pipeline_version=1)
    assert not np.array_equal(face_shown(Member.objects.get(pk=partner.pk)).points, veil)
    for viewer, match in matches.items():
        assert np.array_equal(shown_to(viewer, match).points, veil)


def test_the_exact_contour_shows_only_while_its_owner_chooses(member, partner, pages):
    url, browser = reverse("match", args=[make_match(member, partner).public_id]), pages(member)
    exact = stroke(partner.contour.points)
    assert exact not in browser.get(url).text
    for chosen in (True, False):
        Member.objects.filter(pk=partner.pk).update(shows_exact=chosen)
        page = browser.get(url).text
        assert (exact in page, "A likeness" not in page) == (chosen, chosen)


def test_a_round_weighs_the_face_that_is_shown_and_the_one_behind_it(member, partner):
    Member.objects.filter(pk=member.pk).update(shows_exact=True)
    vectors = load_vectors(Member.objects.all())
    assert vectors.families.tolist() == [family_for(member), family_for(partner)]
    assert np.array_equal(vectors.shown[0], vectors.faces[0])
    veil = vectors.prior.faces(describe([face_shown(partner).at_rest]), 1)[0]
    assert vectors.shown[1] == pytest.approx(veil, abs=1e-4)
    assert vectors.faces[1] != pytest.approx(veil, abs=1e-2)


def test_a_match_from_the_first_release_keeps_its_face_and_claims_nothing_of_it(member, partner, pages):
    match, old = make_match(member, partner), face("man", seed=3)
    Side.objects.filter(member=member).update(family=None, stand_in=pack(old))
    page = pages(member).get(reverse("match", args=[match.public_id])).text
    assert stroke(old) in page
    assert "may not look like them" in page
    assert "likeness" not in page


def test_erasure_takes_the_family_from_the_other_side(member, partner):
    make_match(member, partner)
    erase_data(member=partner)
    assert Side.objects.get(member=member).family is None


def test_a_smile_is_never_praised_as_a_wide_mouth(member):
    give_ratings([member], 60, by_trait("mouth_width"))
    shown = [Shown.exact(points) for points in shipped("man").sample(300, np.random.default_rng(0))]
    drawn, resting = (
        measures.by_name([getattr(one, way) for one in shown])["mouth_width"] for way in ("points", "at_rest")
    )
    grinning = np.argmax(drawn * (resting < resting.mean()))
    assert "wider mouth" in why_it_suits(member, shown[np.argmax(drawn + 5 * resting)], "man")
    assert "wider mouth" not in why_it_suits(member, shown[grinning], "man")


def test_a_card_is_modelled_as_it_was_dealt_and_drawn_with_the_gentle_smile(db):
    cards, dealt = current_prior().cards, Card.objects.order_by("pk").first()
    assert np.array_equal(cards.points[0], dealt.points)
    assert cards.drawing(0) == svg(friendly(dealt.points), CARD_LOOKS[dealt.deck.gender])


def test_a_deck_with_expressions_is_replaced_and_its_ratings_count_at_rest(member):
    faces = shipped("man").sample(60, np.random.default_rng(0))
    old = Deck.objects.create(gender="man", version=1, shape_model=shipped("man").to_bytes(), fitted_on=250)
    cards = Card.objects.bulk_create(Card(deck=old, packed=pack(points)) for points in faces)
    values = by_trait("jaw_width")(at_rest(faces))
    Rating.objects.bulk_create(
        Rating(member=member, card=card, value=value) for card, value in zip(cards, values, strict=True)
    )

    state, new = rating_state_of(member), current_decks()["man"]
    assert (new.version, new.fitted_on, new.cards.count()) == (2, 0, CARDS)
    assert Card.objects.get(public_id=state.next_cards(1)[0].id).deck == new
    assert np.allclose(state.site.cards.points[:60], at_rest(faces))
    assert type_of(state, "man").likes[0] == "a wider jaw"


def test_the_command_gives_the_points_the_face_at_rest_and_with_a_gender_the_veil(tmp_path):
    def run(*options):
        call_command("contour", "--json", *options, str(photo), stdout=(out := io.StringIO()))
        return json.loads(out.getvalue())

    (photo := tmp_path / "photo.jpg").write_bytes(portrait())
    assert "veil" not in run()
    found = run("--gender", "woman")
    assert np.allclose(found["at_rest"], at_rest(found["points"]), atol=1e-6)
    assert found["veil"] in veil_of(range(FAMILIES)).tolist()
