"""The site's prior: loading it, with the cards that it knows, and refitting it."""

from dataclasses import asdict, dataclass, field
from datetime import timedelta
from functools import cached_property, lru_cache
from threading import Lock
from uuid import UUID

import numpy as np
from django.db.models import QuerySet, Subquery, Sum
from django.utils import timezone
from numpy.typing import NDArray

from contours.decks import current_decks, shape_model_of
from contours.maths.geometry.drawing import svg
from contours.maths.geometry.features import features
from contours.maths.geometry.layout import unpack
from contours.maths.geometry.looks import CARD_LOOKS
from contours.maths.geometry.rest import at_rest, friendly
from contours.maths.geometry.shape_model import GENDERS, gender_code
from contours.models import Card, Deck
from matching.maths import taste_model
from matching.maths.taste_model.analysis import analyse
from matching.maths.taste_model.explaining import Explainer
from matching.maths.taste_model.prior import FORMAT
from matching.models.tastes import Prior, Rating, Taste
from members.models import Member

# A refit waits for this much change: it spares the database, and successive priors give no member away.
CHANGE_TO_REFIT = 0.05
LONGEST_WAIT = timedelta(days=7)

_first_fit = Lock()  # a new site's first visitors wait for one fit, rather than each making their own


def seeks_of(member: Member) -> NDArray[np.bool_]:
    return np.array([getattr(member, f"seeks_{gender}") for gender in GENDERS])


@dataclass(frozen=True, eq=False)
class Cards:
    """The cards of some decks, in the order of their ids. The mathematics knows a card by its row here."""

    ids: NDArray
    public_ids: tuple[UUID, ...]
    genders: NDArray
    points: NDArray  # at rest
    in_use: NDArray[np.bool_]
    newest_decks: dict[str, Deck]
    _drawings: dict[int, str] = field(default_factory=dict)

    @classmethod
    def of(cls, deck_ids: list[int]) -> "Cards":
        decks = Deck.objects.filter(pk__in=deck_ids).defer("shape_model").order_by("version")
        newest = {deck.gender: deck for deck in decks}
        codes = {deck.pk: gender_code(deck.gender) for deck in decks}
        rows = Card.objects.filter(deck__in=deck_ids).order_by("pk")
        ids, public_ids, owners, packed = zip(
            *rows.values_list("pk", "public_id", "deck", "packed"), strict=True
        )
        points = np.stack([unpack(face) for face in packed])
        with_expressions = np.isin(owners, [deck.pk for deck in decks if not shape_model_of(deck).is_at_rest])
        points[with_expressions] = at_rest(points[with_expressions])
        return cls(
            np.array(ids),
            public_ids,
            np.array([codes[owner] for owner in owners]),
            points,
            np.isin(owners, [deck.pk for deck in newest.values()]),
            newest,
        )

    @cached_property
    def rows(self) -> dict[UUID, int]:
        return {public_id: row for row, public_id in enumerate(self.public_ids)}

    def drawing(self, row: int) -> str:
        """Drawn once, since all members rate the same cards."""
        if row not in self._drawings:
            self._drawings[row] = svg(friendly(self.points[row]), CARD_LOOKS[GENDERS[self.genders[row]]])
        return self._drawings[row]

    def find(self, ids: NDArray) -> tuple[NDArray, NDArray[np.bool_]]:
        """The row of each id, and whether it is one: a deck may have been dealt since these were read."""
        rows = np.searchsorted(self.ids, ids).clip(max=len(self.ids) - 1)
        return rows, self.ids[rows] == ids


@dataclass(frozen=True, eq=False)
class SitePrior:
    """A stored prior, ready for use."""

    id: int
    prior: taste_model.TastePrior
    cards: Cards

    @cached_property
    def explainers(self) -> dict[str, Explainer]:
        return {
            gender: Explainer.of(
                self.prior, gender_code(gender), shape_model_of(deck), self.cards.points, self.cards.genders
            )
            for gender, deck in self.cards.newest_decks.items()
        }


def newest_first() -> QuerySet[Prior]:
    """A prior in another release's format is passed over, and so gets rebuilt from the ratings."""
    return Prior.objects.filter(format=FORMAT).order_by("-pk")


def current_prior() -> SitePrior:
    ids = newest_first().values_list("public_id", flat=True)
    if not (public_id := ids.first()):
        with _first_fit:
            public_id = ids.first() or refit_prior().public_id
    return _load(public_id)


@lru_cache(maxsize=2)
def _load(public_id: UUID) -> SitePrior:
    stored = Prior.objects.defer("analysis").get(public_id=public_id)
    return SitePrior(stored.pk, taste_model.TastePrior.unpack(stored.packed), Cards.of(stored.decks))


def read_ratings(ratings: QuerySet[Rating], cards: Cards) -> tuple[taste_model.Ratings, NDArray[np.bool_]]:
    """Ratings as arrays, with members by their ids, and which of them are of check cards."""
    columns = [("member", "i8"), ("card", "i8"), ("value", "i1"), ("is_check", "?")]
    table = np.fromiter(ratings.values_list(*dict(columns)).iterator(chunk_size=20_000), dtype=columns)
    rows, known = cards.find(table["card"])
    return taste_model.Ratings(table["member"], rows, table["value"])[known], table["is_check"][known]


def _deck_ids() -> list[int]:
    current_decks()  # deals the first ones on a new site
    return list(Deck.objects.order_by("pk").values_list("pk", flat=True))


def _revisions() -> int:
    return Taste.objects.aggregate(total=Sum("revision", default=0))["total"]


def prior_is_due() -> bool:
    newest = newest_first().defer("packed", "analysis").first()
    if newest is None or newest.decks != _deck_ids():
        return True
    overdue = newest.created_at < timezone.now() - LONGEST_WAIT
    return abs(_revisions() - newest.revisions) > (0 if overdue else CHANGE_TO_REFIT * newest.revisions)


def refit_prior() -> Prior:
    """Learn a new prior from all ratings, and put it in use."""
    deck_ids, revisions = _deck_ids(), _revisions()
    cards = Cards.of(deck_ids)
    ratings, checks = read_ratings(Rating.objects.all(), cards)
    rng = np.random.default_rng(revisions)
    prior = taste_model.learn_prior(
        taste_model.describe(cards.points), cards.genders, ratings[~checks], rng, cards.in_use
    )
    analysis = None
    if prior.raters.any():
        analysis = asdict(analyse(prior, features(cards.points), cards.genders, ratings, checks))
    stored = Prior.objects.create(
        format=FORMAT, packed=prior.pack(), decks=deck_ids, revisions=revisions, analysis=analysis
    )
    # One that was replaced a moment ago stays, for whoever has just read its id.
    settled = Prior.objects.filter(created_at__lt=stored.created_at - timedelta(minutes=10))
    Prior.objects.filter(pk__lt=Subquery(settled.order_by("-pk").values("pk")[:1])).delete()
    return stored
