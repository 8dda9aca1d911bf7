"""Promises 2, 3 and 6: nobody browses members, a match sees a veil, and nothing records colour."""

import re
from base64 import b64encode

import numpy as np
import pytest
from django.apps import apps
from django.urls import reverse

from contours.maths.geometry.drawing import png, svg
from contours.maths.geometry.features import features
from contours.maths.geometry.layout import POINTS, pack
from contours.models import Card, Contour
from contours.shown import Shown
from matching.models.matches import Side
from matching.rounds.running import start_round
from matching.rounds.schedule import schedule_of
from tests.matching.rated import give_ratings
from tests.promises.leaks import comparable, stroke
from tests.promises.routes import Visitor, give_belongings, pages_of, undone


@pytest.fixture
def side(member, partner, outsider, commit):
    for rater in (member, partner):
        give_ratings([rater])
    schedule = schedule_of(member.community.pool_id)
    schedule.floor = None
    schedule.save()
    with commit():
        start_round(pool=member.community.pool)
    give_belongings(member)
    return Side.objects.get(member=member)


def test_a_member_is_shown_generated_cards_and_a_veil_and_never_anothers_contour(
    side, member, partner, outsider
):
    visitor = Visitor(member)
    fetched = b"".join(visitor.ask("get", url).content for url in pages_of(member, side.match))
    assert stroke(Shown.veil(side.family).points).encode() in fetched
    for other in (partner, outsider):
        assert stroke(other.contour.points).encode() not in fetched
        assert other.display_name.encode() not in fetched
        assert str(other.public_id).encode() not in fetched
    assert str(side.predicted_rating)[:6].encode() not in fetched

    shown = np.array([Shown.veil(side.family).points, *(card.points for card in Card.objects.all())])
    for contour in Contour.objects.all():
        assert np.abs(shown - contour.points).max(axis=(1, 2)).min() > 0.01


def pages_that_change_with_others_contours(member, urls):
    """A contour can leak in any format, but never without the response changing when it does."""
    visitor = Visitor(member)

    def fetch(url):
        with undone():
            return comparable(visitor.ask("get", url))

    before = {url: fetch(url) for url in urls}
    for contour in Contour.objects.exclude(member=member):
        contour.packed = pack(contour.points * (1, 1.05))
        contour.features = features(contour.points).tolist()
        contour.save()
    return [url for url in urls if fetch(url) != before[url]]


def test_nothing_that_a_member_can_fetch_depends_on_anothers_exact_contour(side, member):
    assert pages_that_change_with_others_contours(member, pages_of(member, side.match)) == []


LEAKS = {
    "drawing": lambda contour: svg(contour.points).encode(),
    "points": lambda contour: str(contour.points.round(2).tolist()).encode(),
    "png": lambda contour: png(contour.points, size=64),
    "png-in-a-page": lambda contour: b64encode(png(contour.points, size=64)),
}


def leaky(get_response):
    """Middleware that plants the leak which the query names."""

    def respond(request):
        response = get_response(request)
        if leak := LEAKS.get(request.GET.get("leak")):
            response.content += leak(Side.objects.get(member=request.user).partner.contour)
        return response

    return respond


def test_a_planted_leak_is_caught_in_every_format(side, member, settings):
    settings.MIDDLEWARE = [*settings.MIDDLEWARE, f"{__name__}.leaky"]
    page = reverse("match", args=[side.match.public_id])
    planted = [f"{page}?leak={kind}" for kind in LEAKS]
    assert pages_that_change_with_others_contours(member, [page, *planted]) == planted


def test_no_column_is_for_colour_or_ethnicity_and_a_contour_is_only_points(member):
    columns = [field.name for model in apps.get_models() for field in model._meta.fields]
    assert [name for name in columns if re.search(r"colou?r|skin|ethnic|\brace", name)] == []
    assert member.contour.points.shape == (POINTS, 2)
    assert len(member.contour.packed) < member.contour.points.nbytes + 16  # no room for anything else
