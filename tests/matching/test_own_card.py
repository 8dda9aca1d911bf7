import re

import pytest
from django.urls import reverse

from about.editing import update_about
from about.models import Topic
from contours.maths.geometry.drawing import svg
from contours.own_look import choose_look
from matching.matches.answers import answer_match
from matching.matches.fetching import match_for
from tests.factories import make_member


def cards_in(page):
    """Less the line that depends on the viewer's taste, which ends the card."""
    return [card.split() for card in re.findall(r'<div class="portrait card.*?class="why"', page.text, re.S)]


@pytest.mark.parametrize(("shows_exact", "shows_look"), [(False, False), (False, True), (True, False)])
def test_a_member_sees_their_card_exactly_as_their_match_does(
    pages, api, member, partner, match, shows_exact, shows_look
):
    choose_look(member=member, hair="afro", facial_hair="", glasses="round", shows_look=shows_look)
    own = api(member).put(reverse("api:own-card"), {"shows_exact": shows_exact}).json()
    before, after = cards_in(pages(member).get(reverse("own-card")))

    def as_the_match_gets_it():
        reply = api(partner).get(reverse("api:match", args=[match.public_id])).json()["partner"]
        return cards_in(pages(partner).get(reverse("match", args=[match.public_id]))), reply | {"why": ""}

    assert as_the_match_gets_it() == ([before], own["before"] | {"why": ""})
    for who in (member, partner):
        answer_match(side=match_for(who, match.public_id), answer="yes")
    assert as_the_match_gets_it() == ([after], own["after"] | {"why": ""})


def test_the_exact_contour_shows_only_while_the_member_chooses_it(pages, api, member, partner, match):
    def is_shown():
        reply = api(partner).get(reverse("api:match", args=[match.public_id])).json()
        return reply["partner"]["svg"] == svg(member.contour.points)

    assert not is_shown()
    pages(member).post(reverse("own-card"), {"shows_exact": "on"})
    assert is_shown()
    pages(member).post(reverse("own-card"), {})
    assert not is_shown()


def test_without_a_contour_there_is_no_card_yet(pages, api, community):
    member = make_member(community, contour=False)
    assert pages(member).get(reverse("own-card")).url == reverse("photo")
    assert api(member).get(reverse("api:own-card")).status_code == 404


def test_the_card_shows_a_written_prompt(pages, member):
    prompt = Topic.objects.filter(kind=Topic.Kind.PROMPT)[0]
    update_about(member=member, prompts=[{"prompt": prompt.pk, "text": "A long walk"}])
    assert "A long walk" in pages(member).get(reverse("own-card")).content.decode()
