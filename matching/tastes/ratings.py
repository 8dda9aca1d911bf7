"""Rating contours: what a member is asked, and what they answer."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property
from itertools import chain
from typing import Any
from uuid import UUID

import numpy as np
from django.core.exceptions import ValidationError
from django.db import connection, transaction
from django.http import Http404
from django.utils.text import get_text_list
from django.utils.translation import gettext as _
from numpy.typing import NDArray

from common.limits import limit
from contours.maths.geometry.shape_model import GENDERS
from matching.maths.taste_model import Posterior
from matching.maths.taste_model.choosing import check_cards, choose_cards
from matching.maths.taste_model.explaining import Leaning
from matching.maths.taste_model.ratings import HIGHEST, LOWEST
from matching.models.tastes import Rating, Taste
from matching.tastes.crowd import SitePrior, current_prior, seeks_of
from members.models import Member

ENOUGH_RATINGS = 10
MOST_A_MINUTE = 600

# Every tap runs these three, and the ORM would spend longer on writing them than the database on them.
_INSERT = "INSERT INTO matching_rating (member_id, card_id, value, is_check) VALUES"
_RATED = "SELECT card_id, value FROM matching_rating WHERE member_id = %s"
_NOTE_CHANGE = """
    INSERT INTO matching_taste AS taste (member_id, packed, ratings, revision) VALUES (%s, %s, 1, 1)
    ON CONFLICT (member_id) DO UPDATE SET ratings = taste.ratings + %s, revision = taste.revision + 1
"""


@dataclass(frozen=True)
class CardFace:
    """A card as a member gets it."""

    id: UUID
    svg: str
    description: str  # for those who cannot see it


@dataclass(frozen=True, eq=False)
class RatingState:
    """All that MKQ knows of one member's taste at this moment."""

    member: Member
    site: SitePrior
    cards: NDArray  # the rows of those rated
    values: NDArray

    @cached_property
    def posterior(self) -> Posterior:
        return Posterior.of(self.site.prior, self.cards, self.values)

    @property
    def count(self) -> int:
        return len(self.values)

    @property
    def to_go(self) -> int:
        return max(0, ENOUGH_RATINGS - self.count)

    @property
    def meter(self) -> int:
        """How well MKQ knows the member, in per cent."""
        return int(100 * self.posterior.known(seeks_of(self.member)))

    @property
    def progress(self) -> dict[str, Any]:
        return {"count": self.count, "to_go": self.to_go, "meter": self.meter}

    def next_cards(
        self, count: int, *, waiting: Collection[UUID] = (), skipped: Collection[UUID] = ()
    ) -> list[CardFace]:
        """Cards to follow those `waiting` on the member's screen; fewer once the deck runs out."""
        cards, seeks = self.site.cards, seeks_of(self.member)
        available = cards.in_use & seeks[cards.genders]
        available[self.cards] = False
        available[[cards.rows[card] for card in skipped if card in cards.rows]] = False
        ahead = np.array([cards.rows[card] for card in waiting if card in cards.rows], dtype=int)
        rows = choose_cards(
            self.posterior,
            available=available,
            checks=check_cards(len(available), self.member.pk),
            seeks=seeks,
            rated=self.count,
            waiting=ahead[available[ahead]],
            count=count,
            rng=np.random.default_rng([self.member.pk, self.count]),
        )
        return [
            CardFace(cards.public_ids[row], cards.drawing(row), _describe(self.site, row)) for row in rows
        ]


def _describe(site: SitePrior, row: int) -> str:
    gender = GENDERS[site.cards.genders[row]]
    words = in_words(site.explainers[gender].striking(row))
    return _("A face with %(traits)s") % {"traits": get_text_list(words, _("and"))}


def in_words(leanings: list[Leaning]) -> list:
    return [_(leaning.words) for leaning in leanings]


def rating_state_of(member: Member, site: SitePrior | None = None) -> RatingState:
    site = site or current_prior()
    with connection.cursor() as cursor:
        cursor.execute(_RATED, [member.pk])
        ids, values = np.fromiter(chain.from_iterable(cursor.fetchall()), dtype=int).reshape(-1, 2).T
    rows, known = site.cards.find(ids)
    return RatingState(member, site, rows[known], values[known])


def rating_count(member: Member) -> int:
    return Taste.objects.filter(pk=member.pk).values_list("ratings", flat=True).first() or 0


def _row_of(site: SitePrior, card: UUID) -> int:
    if card not in site.cards.rows:
        raise Http404
    return site.cards.rows[card]


def rate_contour(*, member: Member, card: UUID, value: int) -> RatingState:
    """Rate a card. Rating it again replaces the value, so a double tap or a retry counts once."""
    if not LOWEST <= value <= HIGHEST:
        raise ValidationError(_("Choose a number from 1 to 7."), code="invalid")
    limit(member, "rate", times=MOST_A_MINUTE, per=timedelta(minutes=1))
    site = current_prior()
    row = _row_of(site, card)
    card_id, is_check = int(site.cards.ids[row]), bool(check_cards(row + 1, member.pk)[row])
    with transaction.atomic(), connection.cursor() as cursor:
        member.lock()
        cursor.execute(
            f"{_INSERT} (%s, %s, %s, %s) ON CONFLICT DO NOTHING", [member.pk, card_id, value, is_check]
        )
        added = cursor.rowcount
        if not added:
            Rating.objects.filter(member=member, card=card_id).update(value=value)
        cursor.execute(_NOTE_CHANGE, [member.pk, b"", added])
    return rating_state_of(member, site)


def undo_rating(*, member: Member, card: UUID) -> RatingState:
    site = current_prior()
    with transaction.atomic(), connection.cursor() as cursor:
        member.lock()
        if Rating.objects.filter(member=member, card=site.cards.ids[_row_of(site, card)]).delete()[0]:
            cursor.execute(_NOTE_CHANGE, [member.pk, b"", -1])
    return rating_state_of(member, site)
