"""Each gender's shape model, and the deck of generated contours that members rate."""

from collections.abc import Collection
from functools import lru_cache
from uuid import UUID

import numpy as np
from django.db import transaction
from django.db.models import OuterRef, Subquery

from contours.maths.geometry.layout import pack, unpack
from contours.maths.geometry.rest import at_rest
from contours.maths.geometry.shape_model import MIN_FACES, ShapeModel, gender_code, shipped_at_rest
from contours.models import Card, Contour, Deck
from members.models import Gender

CARDS = 600
# Two fits that differ by a few members would give those members away, so a refit waits for growth.
GROWTH_TO_REFIT = 2
MOST_TO_FIT = 20_000


def current_decks(genders: Collection[str] = tuple(Gender)) -> dict[str, Deck]:
    """The deck in use for each gender, in one query. A site with none at rest gets the shipped model's."""
    newest = Deck.objects.filter(gender=OuterRef("gender")).order_by("-version").values("version")[:1]
    decks = Deck.objects.filter(gender__in=genders, version=Subquery(newest)).defer("shape_model")
    found = {deck.gender: deck for deck in decks}
    for gender in genders:
        if not (deck := found.get(gender)) or not shape_model_of(deck).is_at_rest:
            found[gender] = _deal(gender, shipped_at_rest(gender), version=deck.version + 1 if deck else 1)
    return {gender: found[gender] for gender in genders}


def shape_model_of(deck: Deck) -> ShapeModel:
    return _stored_model(deck.public_id)


@lru_cache(maxsize=8)
def _stored_model(public_id: UUID) -> ShapeModel:
    return ShapeModel.from_bytes(bytes(Deck.objects.get(public_id=public_id).shape_model))


def refit_deck(*, deck: Deck) -> None:
    """Replace the deck with one fitted on the site's own members, if there are enough new ones."""
    contours = Contour.objects.filter(member__gender=deck.gender)
    count = contours.count()
    if count >= max(MIN_FACES, deck.fitted_on * GROWTH_TO_REFIT):
        newest = contours.order_by("-pk").values_list("packed", flat=True)[:MOST_TO_FIT]
        model = ShapeModel.fit(at_rest([unpack(packed) for packed in newest]))
        _deal(deck.gender, model, version=deck.version + 1, fitted_on=count)


def _deal(gender: str, model: ShapeModel, *, version: int, fitted_on: int = 0) -> Deck:
    faces = model.sample(CARDS, np.random.default_rng([version, gender_code(gender)]))
    with transaction.atomic():
        deck, created = Deck.objects.get_or_create(
            gender=gender, version=version, defaults={"shape_model": model.to_bytes(), "fitted_on": fitted_on}
        )
        if created:
            Card.objects.bulk_create(Card(deck=deck, packed=pack(face)) for face in faces)
    return deck
