"""Who may be in a round, and who may not meet."""

from collections import Counter
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

import numpy as np
from django.db.models import QuerySet
from django.utils import timezone

from contours.maths.geometry.shape_model import GENDERS, gender_code
from matching.matches.fetching import waiting_sides
from matching.models.matches import Match
from matching.models.rounds import Reason, Round
from matching.tastes.ratings import ENOUGH_RATINGS
from members.blocks import blocked_pairs
from members.models import Member
from members.models.member import IN_GOOD_STANDING, age_on

COLUMNS = [
    "confirmed_at",
    "birth_date",
    "gender",
    "in_good_standing",
    "paused",
    "paused_by_admin",
]
WISHES = ["age_min", "age_max", *(f"seeks_{gender}" for gender in GENDERS)]


def obstacle_of(member: Any, *, contour: int | None, ratings: int | None, is_waiting: bool) -> str:
    """The Reason that keeps a member out of rounds, or "". `member` may be a bare row of COLUMNS."""
    if not (member.confirmed_at and member.birth_date and member.gender):
        return Reason.UNCONFIRMED.value
    if not member.in_good_standing:
        return Reason.RESTRICTED.value
    if member.paused_by_admin:
        return Reason.PAUSED_BY_ADMIN.value
    if member.paused:
        return Reason.PAUSED.value
    if not contour:
        return Reason.NO_CONTOUR.value
    if (ratings or 0) < ENOUGH_RATINGS:
        return Reason.FEW_RATINGS.value
    return Reason.OPEN_MATCH.value if is_waiting else ""


def members_of(pool_id: int) -> QuerySet[Member]:
    return Member.objects.filter(community__pool=pool_id)


def places(sorted_ids: np.ndarray, ids: np.ndarray) -> np.ndarray:
    """Where each id stands among `sorted_ids`, or -1."""
    return np.where(np.isin(ids, sorted_ids), sorted_ids.searchsorted(ids), -1)


@dataclass(frozen=True)
class Eligible:
    """The members who may be in a round at this moment, in order of id, and what they seek."""

    ids: np.ndarray
    gender: np.ndarray
    seeks: np.ndarray
    age: np.ndarray
    youngest: np.ndarray
    oldest: np.ndarray
    barred: np.ndarray  # pairs of ids
    obstacles: dict[str, int]  # how many of the other members are kept out by each

    def only(self, kept: np.ndarray) -> "Eligible":
        columns = ["ids", "gender", "seeks", "age", "youngest", "oldest"]
        return replace(self, **{name: getattr(self, name)[kept] for name in columns})

    def barred_places(self) -> np.ndarray:
        placed = places(self.ids, self.barred)
        return placed[(placed >= 0).all(axis=1)]

    def allows(self, pairs: np.ndarray) -> np.ndarray:
        """Whether each pair of member ids keeps every rule but the floor, which rests on a prediction."""
        placed = places(self.ids, pairs)
        allowed = (placed >= 0).all(axis=1)
        one, other = placed[allowed].T
        barred = self.barred_places() @ [len(self.ids), 1]
        fits = np.ones(len(one), bool)
        for viewer, shown in [(one, other), (other, one)]:
            fits &= self.seeks[viewer, self.gender[shown]]
            fits &= (self.youngest[viewer] <= self.age[shown]) & (self.age[shown] <= self.oldest[viewer])
            fits &= ~np.isin(viewer * len(self.ids) + shown, barred)
        allowed[allowed] = fits
        return allowed


def find_eligible(round_: Round) -> Eligible:
    """The round's own matches do not count, so that it can check them once they are written."""
    members = members_of(round_.pool_id).annotate(in_good_standing=IN_GOOD_STANDING)
    waiting = set(waiting_sides().exclude(match__round=round_).values_list("member", flat=True))
    rows = members.order_by("pk").values_list(
        "pk", "contour", "taste__ratings", *COLUMNS, *WISHES, named=True
    )
    today = timezone.now().date()
    eligible, obstacles = [], Counter[str]()
    for row in rows:
        pk, contour, ratings = row[:3]
        if obstacle := obstacle_of(row, contour=contour, ratings=ratings, is_waiting=pk in waiting):
            obstacles[obstacle] += 1
        else:
            eligible.append(
                (pk, gender_code(row.gender), age_on(today, row.birth_date), *row[-len(WISHES) :])
            )
    table = np.array(eligible, np.int64).reshape(-1, 3 + len(WISHES))
    age, youngest, oldest = table[:, 2:5].T.astype(np.uint8)
    return Eligible(
        ids=table[:, 0].copy(),
        gender=table[:, 1].astype(np.int8),
        seeks=table[:, 5:].astype(bool),
        age=age,
        youngest=youngest,
        oldest=oldest,
        barred=_barred_pairs(round_),
        obstacles=dict(obstacles),
    )


def _barred_pairs(round_: Round) -> np.ndarray:
    earlier = Match.objects.filter(first__community__pool=round_.pool_id, second__isnull=False)
    paired = earlier.exclude(round=round_).values_list("first", "second").iterator()
    return np.fromiter(chain(blocked_pairs(), paired), (np.int64, 2))
