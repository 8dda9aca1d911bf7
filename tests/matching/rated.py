"""Members who have rated."""

import numpy as np

from contours.maths.geometry.measures import TRAITS, traits
from contours.maths.geometry.shape_model import gender_code
from matching.tastes.crowd import current_prior
from members.models import Member
from mkq.demo.shortcuts import store_ratings


def by_trait(name, sign=1):
    """A taste for one trait and nothing else."""

    def taste(points):
        measured = traits(points)[:, [trait.name for trait in TRAITS].index(name)]
        return np.rint(4 + 1.5 * sign * (measured - measured.mean()) / measured.std()).clip(1, 7)

    return taste


def give_ratings(members, count=10, taste=None):
    """Each member rates random cards of the first gender that the first of them seeks."""
    cards = current_prior().cards
    rows = np.flatnonzero(cards.in_use & (cards.genders == gender_code(members[0].seeks[0])))
    values = (taste or by_trait("lip_fullness"))(cards.points[rows])
    rng = np.random.default_rng(0)
    picks = np.concatenate([rng.choice(len(rows), count, replace=False) for _ in members])
    store_ratings(
        member_ids=np.repeat([member.pk for member in members], count),
        card_ids=cards.ids[rows[picks]],
        values=values[picks],
        checks=np.arange(len(picks)) % 5 == 4,
    )


def make_crowd(community, size):
    """Bare members who seek men."""
    return Member.objects.bulk_create(
        Member(
            email=f"crowd{n}@{community.pk}.example.edu", community=community, gender="woman", seeks_man=True
        )
        for n in range(size)
    )
