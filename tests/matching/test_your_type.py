import numpy as np
from django.urls import reverse

from contours.maths.geometry.measures import by_name
from contours.shown import Shown
from matching.tastes.ratings import rating_state_of
from matching.tastes.refitting import refit_tastes
from matching.tastes.your_type import type_of, why_it_suits
from tests.factories import make_member
from tests.matching.rated import by_trait, give_ratings, make_crowd

PAGE, API = reverse("your-type"), reverse("api:taste")


def test_a_planted_liking_is_drawn_and_named_and_explains_a_match(member, pages, api):
    give_ratings([member], 40, by_trait("lip_fullness"))
    found = type_of(rating_state_of(member), "man")
    assert found.likes[0] == "fuller lips"
    opposite, mean, ideal = by_name([found.opposite, found.mean, found.ideal])["lip_fullness"]
    assert opposite < mean < ideal
    veils = sorted(map(Shown.veil, range(30, 60)), key=lambda shown: by_name(shown.points)["lip_fullness"])
    assert why_it_suits(member, veils[-1], "man").startswith("You tend to like fuller lips")
    assert "fuller lips" not in why_it_suits(member, veils[0], "man")
    assert "lips" not in why_it_suits(member, Shown.stand_in(veils[-1].points), "man")
    assert "Fuller lips" in pages(member).get(PAGE).text
    (sent,) = api(member).get(API).json()["types"]
    assert (sent["likes"], sent["agreement"]) == (found.likes, None)


def test_the_crowds_liking_is_never_passed_off_as_a_members_own(community, pages):
    follower, rebel, indifferent = (make_member(community) for _ in range(3))
    give_ratings([follower, *make_crowd(community, 30)], 40, by_trait("lip_fullness"))
    give_ratings([rebel], 40, by_trait("lip_fullness", -1))
    give_ratings([indifferent], 10, lambda cards: np.full(len(cards), 4))
    refit_tastes()
    types = [type_of(rating_state_of(member), "man") for member in (follower, rebel, indifferent)]
    assert [found.likes[:1] for found in types] == [["fuller lips"], ["finer lips"], []]
    assert types[0].agreement > 0.7
    assert types[1].agreement < -0.3
    assert "the same number" in pages(indifferent).get(PAGE).text


def test_there_is_a_type_for_each_gender_sought_from_the_tenth_rating(community, pages, api):
    member = make_member(community, seeks=["woman", "nonbinary"])
    browser, app = pages(member), api(member)
    assert "Rate 10 more contours" in browser.get(PAGE).text
    assert app.get(API).json() == {"count": 0, "to_go": 10, "meter": 0, "types": []}
    give_ratings([member])
    assert [sent["gender"] for sent in app.get(API).json()["types"]] == ["woman", "nonbinary"]
    shown = [browser.get(PAGE, {"of": asked}).context["type"].gender for asked in ("nonbinary", "man", "<b>")]
    assert shown == ["nonbinary", "woman", "woman"]
