import pytest
from django.core.exceptions import ValidationError
from django.urls import reverse

from contours.maths.geometry.drawing import standalone_svg, svg
from contours.maths.geometry.looks import NO_LOOK, Look
from contours.own_contour import set_contour
from contours.own_look import choose_look, look_of
from tests.factories import face, make_match

PARTS = {"hair": "locs", "facial_hair": "goatee", "glasses": "round"}
LOOK = Look(**PARTS)


def test_nothing_is_chosen_until_the_member_chooses(api, member):
    nothing = {"hair": "", "facial_hair": "", "glasses": "", "shows_look": False}
    assert api(member).get(reverse("api:look")).json() == nothing


def test_a_look_picked_on_the_page_is_in_every_drawing_of_oneself(pages, api, member):
    client, points = pages(member), member.contour.points
    assert client.post(reverse("look"), PARTS).url == reverse("contour")
    for name in ["home", "you", "contour", "look"]:
        assert svg(points, LOOK) in client.get(reverse(name)).text, name
    assert client.get(reverse("contour-svg")).text.startswith(standalone_svg(points, LOOK)[: -len("</svg>")])
    member.refresh_from_db()
    assert api(member).get(reverse("api:contour")).json()["svg"] == svg(points, LOOK)
    exported = api(member).get(reverse("api:export")).json()
    assert exported["look"] == PARTS | {"shows_look": False}
    assert exported["contour"]["svg"] == standalone_svg(points, LOOK)


def test_a_preview_saves_nothing(api, member):
    preview = api(member).get(reverse("api:look-preview"), PARTS).json()
    assert preview == {"svg": svg(member.contour.points, LOOK)}
    member.refresh_from_db()
    assert look_of(member) == NO_LOOK


@pytest.mark.parametrize("hair", ["mullet", "card_woman"])
def test_only_what_is_offered_can_be_chosen(pages, api, member, hair):
    assert api(member).put(reverse("api:look"), {"hair": hair}).status_code == 400
    assert api(member).get(reverse("api:look-preview"), {"hair": hair}).status_code == 400
    assert "valid choice" in pages(member).post(reverse("look"), {"hair": hair}).text
    with pytest.raises(ValidationError):
        choose_look(member=member, hair=hair, facial_hair="", glasses="", shows_look=False)


def test_a_look_survives_a_new_contour(api, member):
    api(member).put(reverse("api:look"), PARTS)
    member.refresh_from_db()
    new = set_contour(member=member, points=face(), pipeline_version=1)
    assert api(member).get(reverse("api:contour")).json()["svg"] == svg(new.points, LOOK)


@pytest.mark.parametrize("shows_look", [False, True])
def test_before_two_yeses_a_look_shows_only_by_choice(pages, api, member, partner, match, shows_look):
    def seen():
        drawn = api(member).get(reverse("api:match", args=[match.public_id])).json()["partner"]["svg"]
        assert drawn in pages(member).get(reverse("match", args=[match.public_id])).text
        return drawn

    before = seen()
    choose_look(member=partner, **PARTS, shows_look=shows_look)
    assert (seen() != before) == shows_look


def test_after_two_yeses_a_look_always_shows(pages, member, partner):
    choose_look(member=partner, **PARTS, shows_look=False)
    match = make_match(member, partner, mutual=True)
    for url in [reverse("inbox"), *(reverse(name, args=[match.public_id]) for name in ["match", "chat"])]:
        assert svg(partner.contour.points, LOOK) in pages(member).get(url).text, url
