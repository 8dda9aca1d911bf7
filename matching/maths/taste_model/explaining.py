"""A taste in pictures and words."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from contours.maths.geometry.measures import TRAITS, traits
from contours.maths.geometry.rest import friendly
from contours.maths.geometry.shape_model import ShapeModel
from matching.maths.taste_model.posterior import Posterior
from matching.maths.taste_model.prior import TastePrior

REACH = 2.0  # standard deviations from the mean face to the ideal one
SURE = 2.3  # posterior standard deviations by which a liking must differ from none
OWN_EVIDENCE = 2.5  # the t statistic that the member's own ratings must reach without the crowd
FEWEST_RATINGS = 10
MOST_WORDS = 4
NOTICEABLE = 0.3  # standard deviations by which a face must have a trait


@dataclass(frozen=True)
class Proof:
    """What it takes to name a trait."""

    sure: float
    own_evidence: float
    most_words: int


FIRM = Proof(SURE, OWN_EVIDENCE, MOST_WORDS)
TENTATIVE = Proof(sure=0.5, own_evidence=1.0, most_words=2)  # chance alone often meets it


@dataclass(frozen=True)
class Leaning:
    """More or less of one of TRAITS."""

    trait: int
    more: bool

    @property
    def words(self) -> str:
        return TRAITS[self.trait].more if self.more else TRAITS[self.trait].less


@dataclass(frozen=True, eq=False)
class Explainer:
    """How the face vectors of one gender go with shapes and named traits.

    A taste is linear, so its regression on either (Mitteroecker et al. 2015) is one product.
    """

    gender: int
    model: ShapeModel
    with_scores: NDArray  # (DIMENSIONS, components)
    with_traits: NDArray  # (DIMENSIONS, traits)
    trait_means: NDArray
    trait_spreads: NDArray
    trait_correlations: NDArray
    card_traits: NDArray  # of every card, in standard deviations within its gender

    @classmethod
    def of(
        cls, prior: TastePrior, gender: int, model: ShapeModel, cards: NDArray, genders: NDArray
    ) -> "Explainer":
        own = genders == gender
        measured = traits(friendly(cards))  # words are about what members see
        means, spreads = measured[own].mean(axis=0), measured[own].std(axis=0)
        for each in np.unique(genders):
            group = measured[genders == each]
            measured[genders == each] = (group - group.mean(axis=0)) / group.std(axis=0)
        faces = (prior.cards[own] - prior.cards[own].mean(axis=0)).T / own.sum()
        with_scores, with_traits = faces @ model.scores(cards[own]), faces @ measured[own]
        return cls(
            gender, model, with_scores, with_traits, means, spreads, np.corrcoef(measured[own].T), measured
        )

    def opposite_and_ideal(self, posterior: Posterior) -> NDArray[np.float32]:
        axis = posterior.vector @ self.with_scores
        return friendly(self.model.contours(np.outer([-REACH, REACH], axis / (np.linalg.norm(axis) + 1e-9))))

    def likings(
        self, posterior: Posterior, cards: NDArray, values: NDArray, proof: Proof = FIRM
    ) -> list[Leaning]:
        """What the member responds to, strongest first. The crowd's liking alone is never enough.

        Each trait is judged with those before it held fixed: a broad face has a wide jaw too, and
        liking the one is not liking the other.
        """
        found: list[Leaning] = []
        if len(values) < FEWEST_RATINGS or not np.ptp(values):
            return found
        rated = np.column_stack([self.card_traits[cards], values])
        rated -= rated.mean(axis=0)
        own, with_traits, deck = rated.T @ rated, self.with_traits, self.trait_correlations
        while len(found) < proof.most_words:
            slopes, personal = posterior.vector @ with_traits, with_traits[1:]
            variances = posterior.noisiness * (personal * (posterior.covariance @ personal)).sum(axis=0)
            sureness = abs(slopes) / np.sqrt(variances + 1e-9)
            explained = own[-1, :-1] ** 2 / (own.diagonal()[:-1] + 1e-9)
            strong = explained * (len(values) - len(found) - 2) > proof.own_evidence**2 * (
                own[-1, -1] - explained
            )
            supported = strong & (sureness >= proof.sure) & (own[-1, :-1] * slopes > 0)
            if not supported.any():
                break
            # The posterior blurs traits that go together, such as a wide jaw and a broad face.
            trait = int((explained * supported).argmax())
            found.append(Leaning(trait, bool(slopes[trait] > 0)))
            overlap = deck[trait] / deck[trait, trait]
            with_traits = with_traits - np.outer(with_traits[:, trait], overlap)
            deck = deck - np.outer(deck[:, trait], overlap)
            own = own - np.outer(own[trait], own[trait] / own[trait, trait])
        return found

    def striking(self, card: int) -> list[Leaning]:
        """What is most unusual about a card."""
        z = self.card_traits[card]
        return [Leaning(trait, z[trait] > 0) for trait in np.argsort(-abs(z))[:MOST_WORDS]]

    def merits(self, posterior: Posterior, contour: NDArray) -> list[Leaning]:
        """The traits of a drawn contour that raise the predicted rating, strongest first."""
        z = (traits(contour) - self.trait_means) / self.trait_spreads
        gains = z * (posterior.vector @ self.with_traits) * (abs(z) > NOTICEABLE)
        return [Leaning(trait, z[trait] > 0) for trait in np.argsort(-gains) if gains[trait] > 0]

    def agreement(self, posterior: Posterior) -> float | None:
        """The expected correlation of the member's liking with the crowd's, once there is a crowd."""
        if not posterior.prior.raters[self.gender]:
            return None
        scatter, vector = posterior.prior.scatter[self.gender], posterior.vector
        variance = vector @ scatter @ vector + (posterior.covariance * scatter[1:, 1:]).sum()
        return float(scatter[0] @ vector / np.sqrt(scatter[0, 0] * variance))
