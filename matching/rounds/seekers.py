"""The members who may be in a round at this moment, and who may meet whom."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from django.utils import timezone

from about.arrays import RULE_COLUMNS, language_masks, looking_for_masks
from contours.maths.geometry.shape_model import GENDERS, gender_code
from matching.matches.fetching import waiting_sides
from matching.maths.pairing.entrants import Seekers
from matching.rounds.eligibility import COLUMNS, obstacle_of
from matching.rounds.shards import Shard
from members.models.member import IN_GOOD_STANDING, age_on

WISHES = ["age_min", "age_max", "most_matches", *RULE_COLUMNS, *(f"seeks_{gender}" for gender in GENDERS)]


def places(ids: np.ndarray, sought: np.ndarray) -> np.ndarray:
    """Where each of `sought` stands among `ids`, or -1."""
    place = np.full(max(ids.max(initial=0), sought.max(initial=0)) + 1, -1, np.int32)
    place[ids] = np.arange(len(ids))
    return place[sought]


@dataclass(frozen=True)
class Eligible:
    ids: np.ndarray
    seekers: Seekers
    asked: np.ndarray  # the most matches that each wants, or 0 for as many as the pool gives
    obstacles: dict[str, int]  # how many of the other members are kept out by each

    def allows(self, pairs: np.ndarray) -> np.ndarray:
        """Whether each pair of member ids keeps every rule."""
        placed = places(self.ids, pairs)
        allowed = (placed >= 0).all(axis=1)
        allowed[allowed] = self.seekers.may_meet(*placed[allowed].T)
        return allowed


def find_eligible(shard: Shard, barred: Iterable[tuple[int, int]]) -> Eligible:
    """The round's own matches keep nobody out, so that it can check them once they are written."""
    others = waiting_sides().filter(*shard.holds("member_id")).exclude(match__round=shard.round)
    waiting = set(others.values_list("member", flat=True))
    members = shard.members.annotate(in_good_standing=IN_GOOD_STANDING)  # type: ignore[no-redef]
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
            wishes = [wish or 0 for wish in row[-len(WISHES) :]]
            eligible.append((pk, gender_code(row.gender), age_on(today, row.birth_date), *wishes))
    table = np.array(eligible, np.int64).reshape(-1, 3 + len(WISHES))
    ids, gender, age, youngest, oldest, asked, looking_for, languages = table[:, :8].T
    apart = places(ids, np.fromiter(barred, (np.int64, 2)))
    seekers = Seekers(
        gender=gender.astype(np.int8),
        seeks=table[:, 8:].astype(bool),
        age=age.astype(np.uint8),
        youngest=youngest.astype(np.uint8),
        oldest=oldest.astype(np.uint8),
        intentions=looking_for_masks(looking_for.tolist()),
        languages=language_masks(languages.tolist()),
        barred=apart[(apart >= 0).all(axis=1)],
    )
    return Eligible(ids, seekers, asked, dict(obstacles))
