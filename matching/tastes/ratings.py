"""Rating contours: what a member is asked, and what they answer."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property
from typing import Any
from uuid import UUID

import numpy as np
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import F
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
    rated = Rating.objects.filter(member=member).values_list("card", "value")
    ids, values = np.array(rated, dtype=int).reshape(-1, 2).T
    rows, known = site.cards.find(ids)
    return RatingState(member, site, rows[known], values[known])


def rating_count(member: Member) -> int:
    return Taste.objects.filter(pk=member.pk).values_list("ratings", flat=True).first() or 0


def _row_of(site: SitePrior, card: UUID) -> int:
    if card not in site.cards.rows:
        raise Http404
    return site.cards.rows[card]


def _note_change(member: Member, *, added: int) -> None:
    """Count the ratings, and leave the stored taste stale. The caller holds the member's lock."""
    if not Taste.objects.filter(pk=member.pk).update(
        ratings=F("ratings") + added, revision=F("revision") + 1
    ):
        # A withdrawal of consent deletes the taste, and may have overtaken this request.
        if not Member.objects.get(pk=member.pk).seeks:
            message = _("Give your consent, and say whom you’d like to meet, first.")
            raise ValidationError(message, code="no_consent")
        Taste.objects.create(member=member, ratings=1, revision=1)


def rate_contour(*, member: Member, card: UUID, value: int) -> RatingState:
    """Rate a card. Rating it again replaces the value, so a double tap or a retry counts once."""
    if not LOWEST <= value <= HIGHEST:
        raise ValidationError(_("Choose a number from 1 to 7."), code="invalid")
    limit(member, "rate", times=MOST_A_MINUTE, per=timedelta(minutes=1))
    site = current_prior()
    row = _row_of(site, card)
    card_id, is_check = int(site.cards.ids[row]), bool(check_cards(row + 1, member.pk)[row])
    with transaction.atomic():
        member.lock()
        added = not Rating.objects.filter(member=member, card=card_id).update(value=value)
        if added:
            Rating.objects.create(member=member, card_id=card_id, value=value, is_check=is_check)
        _note_change(member, added=int(added))
    return rating_state_of(member, site)


def undo_rating(*, member: Member, card: UUID) -> RatingState:
    site = current_prior()
    with transaction.atomic():
        member.lock()
        if Rating.objects.filter(member=member, card=site.cards.ids[_row_of(site, card)]).delete()[0]:
            _note_change(member, added=-1)
    return rating_state_of(member, site)
