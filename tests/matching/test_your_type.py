import numpy as np
from django.urls import reverse

from contours.maths.geometry.measures import smile
from matching.tastes.ratings import rating_state_of
from matching.tastes.refitting import refit_tastes
from matching.tastes.your_type import type_of, why_it_suits
from tests.factories import make_member
from tests.matching.rated import by_trait, give_ratings, make_crowd

PAGE, API = reverse("your-type"), reverse("api:taste")


def test_a_planted_liking_is_drawn_and_named_and_explains_a_match(member, pages, api):
    give_ratings([member], 40, by_trait("smile"))
    found = type_of(rating_state_of(member), "man")
    assert found.likes[0] == "a bigger smile"
    assert smile(found.opposite) < smile(found.mean) < smile(found.ideal)
    assert why_it_suits(member, found.ideal, "man").startswith("You tend to like a bigger smile")
    assert "smile" not in why_it_suits(member, found.opposite, "man")
    assert "A bigger smile" in pages(member).get(PAGE).text
    (sent,) = api(member).get(API).json()["types"]
    assert (sent["likes"], sent["agreement"]) == (found.likes, None)


def test_the_crowds_liking_is_never_passed_off_as_a_members_own(community, pages):
    follower, rebel, indifferent = (make_member(community) for _ in range(3))
    give_ratings([follower, *make_crowd(community, 30)], 40, by_trait("smile"))
    give_ratings([rebel], 40, by_trait("smile", -1))
    give_ratings([indifferent], 10, lambda cards: np.full(len(cards), 4))
    refit_tastes()
    types = [type_of(rating_state_of(member), "man") for member in (follower, rebel, indifferent)]
    assert [found.likes[:1] for found in types] == [["a bigger smile"], ["a calmer expression"], []]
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
