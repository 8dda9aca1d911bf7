"""Members who are ready for a round."""

from datetime import timedelta

import numpy as np
from django.db.models import F

from matching.calibration import store_ratings
from matching.models.matches import Match
from matching.models.rounds import Schedule
from matching.priors import current_prior
from matching.rounds.schedule import schedule_of


def make_ready(*members, ratings=10):
    """Each rates some cards, and their pool drops its floor, so that only the other rules decide."""
    cards = current_prior().cards.ids[:ratings]
    store_ratings(
        member_ids=np.repeat([member.pk for member in members], ratings),
        card_ids=np.tile(cards, len(members)),
        values=np.random.default_rng(0).integers(1, 8, ratings * len(members)),
    )
    for pool_id in {member.community.pool_id for member in members}:
        Schedule.objects.filter(pk=schedule_of(pool_id).pk).update(floor=None)


def pairs_of(round_):
    return {frozenset(pair) for pair in round_.matches.values_list("first", "second")}


def pair(one, other):
    return frozenset([one.pk, other.pk])


def age_matches(**elapsed):
    """Let time pass for every match."""
    time = timedelta(**elapsed)
    Match.objects.update(created_at=F("created_at") - time, deadline=F("deadline") - time)
