"""Members who are ready for a round."""

from datetime import timedelta

from django.db.models import F

from matching.matches.fetching import matches_for
from matching.models.matches import Match
from matching.models.rounds import Schedule
from matching.rounds.schedule import schedule_of
from tests.matching.rated import give_ratings


def make_ready(*members, ratings=10):
    """Each rates some cards, and their pool drops its floor, so that only the other rules decide."""
    give_ratings(members, ratings)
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


def open_match_of(member):
    """Their side of their newest match, if that is open."""
    newest = matches_for(member).first()
    return newest if newest and newest.stage == "open" else None
