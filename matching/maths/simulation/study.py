"""Takes a world's members through calibration, as a site would."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from contours.maths.geometry.shape_model import shipped_at_rest
from matching.maths.simulation.world import World, coordinates, draw_faces, draw_ratings
from matching.maths.taste_model import (
    Posterior,
    Ratings,
    TastePrior,
    Tastes,
    describe,
    fit_members,
    learn_prior,
    veil_vectors,
)
from matching.maths.taste_model.choosing import check_cards, choose_cards

CARDS = 600  # of each gender
FIRST_ARRIVALS = 0.1  # the share of members who rate before any prior has been learned
# Which cards are chosen does not depend on the answers, so in a larger world members share lists.
MOST_LISTS = 1000


@dataclass(frozen=True)
class SimulatedDeck:
    genders: NDArray
    contours: NDArray
    described: NDArray
    z: NDArray

    @classmethod
    def deal(cls, rng: np.random.Generator) -> "SimulatedDeck":
        genders = np.repeat(np.arange(3), CARDS)
        contours = draw_faces(genders, rng, shipped_at_rest)
        return cls(genders, contours, describe(contours), coordinates(contours, genders))


@dataclass(frozen=True)
class Study:
    deck: SimulatedDeck
    ratings: Ratings
    prior: TastePrior
    tastes: Tastes
    faces: NDArray  # the vectors of the members' own faces at rest
    shown: NDArray  # and of their veils


def calibrate(world: World, ratings: int = 20) -> Study:
    """Each member rates the cards chosen for them; the prior and all tastes are learned from that alone."""
    rng = np.random.default_rng([world.seed, len(world), ratings])
    deck = SimulatedDeck.deal(rng)
    cards = np.empty((0, ratings), dtype=int)
    values = np.empty((0, ratings), dtype=np.int8)
    prior = learn_prior(deck.described, deck.genders, Ratings.from_table(cards, values), rng)
    for arrivals in np.split(np.arange(len(world)), [round(FIRST_ARRIVALS * len(world))]):
        asked = choose_for(prior, deck.genders, world.seeks[arrivals], ratings, rng)
        cards = np.vstack([cards, asked])
        values = np.vstack([values, draw_ratings(world.true_ratings(arrivals, deck.z[asked]), rng)])
        given = Ratings.from_table(cards, values)
        prior = learn_prior(deck.described, deck.genders, given, rng)
    tastes = Tastes.of(*fit_members(prior, given, len(world)), world.seeks)
    faces = prior.faces(describe(world.faces), world.genders)
    return Study(deck, given, prior, tastes, faces, veil_vectors(prior)[world.families])


def choose_for(
    prior: TastePrior, card_genders: NDArray, seeks: NDArray, count: int, rng: np.random.Generator
) -> NDArray:
    """The cards that each of these members would be asked to rate: (members, count)."""
    stranger = Posterior.of(prior)
    asked = np.empty((len(seeks), count), dtype=int)
    for sought in np.unique(seeks, axis=0):
        members = np.flatnonzero((seeks == sought).all(axis=1))
        lists = [
            choose_cards(
                stranger,
                available=sought[card_genders],
                checks=check_cards(len(card_genders), int(rng.integers(2**62))),
                seeks=sought,
                rated=0,
                waiting=np.empty(0, dtype=int),
                count=count,
                rng=rng,
            )
            for _ in members[:MOST_LISTS]
        ]
        asked[members] = np.resize(lists, (len(members), count))
    return asked
