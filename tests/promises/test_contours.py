"""Promises 2, 3 and 6: nobody browses members, a match sees a veil, and nothing records colour."""

import re

import numpy as np
from django.apps import apps

from contours.maths.geometry.drawing import svg
from contours.maths.geometry.layout import POINTS, unpack
from contours.models import Card, Contour
from matching.models.matches import Side
from matching.rounds.running import start_round
from matching.rounds.schedule import schedule_of
from tests.matching.rated import give_ratings
from tests.promises.routes import Visitor, give_belongings, pages_of


def stroke(points):
    """Enough of a drawing to know it by."""
    return re.search(r' d="([^"]{60})', svg(points))[1].encode()


def test_a_member_is_shown_generated_cards_and_a_veil_and_never_anothers_contour(
    member, partner, outsider, commit
):
    for rater in (member, partner):
        give_ratings([rater])
    schedule = schedule_of(member.community.pool_id)
    schedule.floor = None
    schedule.save()
    with commit():
        start_round(pool=member.community.pool)
    side = Side.objects.get(member=member)
    give_belongings(member)

    visitor = Visitor(member)
    fetched = b"".join(visitor.ask("get", url).content for url in pages_of(member, side.match))
    assert stroke(unpack(side.veil)) in fetched
    for other in (partner, outsider):
        assert stroke(other.contour.points) not in fetched
        assert other.display_name.encode() not in fetched
        assert str(other.public_id).encode() not in fetched
    assert str(side.predicted_rating)[:6].encode() not in fetched

    shown = np.array([unpack(side.veil), *(card.points for card in Card.objects.all())])
    for contour in Contour.objects.all():
        assert np.abs(shown - contour.points).max(axis=(1, 2)).min() > 0.01


def test_no_column_is_for_colour_or_ethnicity_and_a_contour_is_only_points(member):
    columns = [field.name for model in apps.get_models() for field in model._meta.fields]
    assert [name for name in columns if re.search(r"colou?r|skin|ethnic|\brace", name)] == []
    assert member.contour.points.shape == (POINTS, 2)
    assert len(member.contour.packed) < member.contour.points.nbytes + 16  # no room for anything else
