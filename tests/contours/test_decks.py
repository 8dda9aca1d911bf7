import numpy as np
import pytest

from contours.decks import CARDS, current_decks, shape_model_of
from contours.maths.geometry.layout import pack
from contours.maths.geometry.shape_model import MIN_FACES, shipped
from contours.models import Card, Contour
from contours.tasks import refit_decks
from members.models import Member


@pytest.fixture
def join(community):
    def add(faces):
        start = Member.objects.count()
        members = Member.objects.bulk_create(
            Member(email=f"{start + n}@example.edu", gender="nonbinary") for n in range(len(faces))
        )
        Contour.objects.bulk_create(
            Contour(member=member, packed=pack(face), features=[], pipeline_version=1)
            for member, face in zip(members, faces, strict=True)
        )

    return add


def test_a_new_site_deals_each_gender_one_deck(db):
    first, again = current_decks(), current_decks()
    assert first == again
    assert Card.objects.count() == 3 * CARDS


def test_a_gender_gets_its_own_model_only_when_no_member_would_show_through(join):
    faces = shipped("man").sample(MIN_FACES, np.random.default_rng(0))
    join(faces[1:])
    refit_decks()
    shipped_deck = current_decks()["nonbinary"]
    assert shipped_deck.version == 1

    join(faces[:1])
    refit_decks()
    refit_decks()

    deck = current_decks()["nonbinary"]
    assert (deck.version, deck.fitted_on) == (2, MIN_FACES)
    own, pooled = (np.linalg.norm(shape_model_of(d).mean - faces.mean(axis=0)) for d in (deck, shipped_deck))
    assert own < pooled
    assert shipped_deck.cards.count() == CARDS  # earlier ratings still have their cards
