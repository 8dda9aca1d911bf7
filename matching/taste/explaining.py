"""A taste in pictures and words."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from contours.geometry.measures import TRAITS, traits
from contours.geometry.shape_model import ShapeModel
from matching.taste.posterior import Posterior
from matching.taste.prior import Prior

REACH = 2.5  # standard deviations from the mean face to the ideal one
SURE = 2.3  # posterior standard deviations by which a liking must differ from none
OWN_EVIDENCE = 1.3  # the t statistic that the member's own ratings must reach without the crowd
ALIKE = 0.6  # traits that correlate more than this say the same thing
MOST_WORDS = 4
NOTICEABLE = 0.3  # standard deviations by which a face must have a trait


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
        cls, prior: Prior, gender: int, model: ShapeModel, cards: NDArray, genders: NDArray
    ) -> "Explainer":
        own = genders == gender
        measured = traits(cards)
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
        return self.model.contours(np.outer([-REACH, REACH], axis / (np.linalg.norm(axis) + 1e-9)))

    def likings(self, posterior: Posterior, cards: NDArray, values: NDArray) -> list[Leaning]:
        """What the member responds to, surest first. The crowd's liking alone is never enough."""
        if len(values) < 3 or not np.ptp(values):
            return []
        slopes = posterior.vector @ self.with_traits
        personal = self.with_traits[1:]
        doubts = np.sqrt(posterior.noisiness * (personal * (posterior.covariance @ personal)).sum(axis=0))
        sureness = abs(slopes) / doubts
        seen, given = self.card_traits[cards] - self.card_traits[cards].mean(axis=0), values - values.mean()
        r = np.sign(slopes) * (given @ seen) / (np.linalg.norm(given) * np.linalg.norm(seen, axis=0) + 1e-9)
        supported = (sureness > SURE) & (r * np.sqrt((len(values) - 2) / (1 - r**2)) > OWN_EVIDENCE)
        chosen: list[int] = []
        for trait in np.argsort(-sureness):
            if supported[trait] and (abs(self.trait_correlations[trait, chosen]) < ALIKE).all():
                chosen.append(int(trait))
        return [Leaning(trait, bool(slopes[trait] > 0)) for trait in chosen[:MOST_WORDS]]

    def striking(self, card: int) -> list[Leaning]:
        """What is most unusual about a card."""
        z = self.card_traits[card]
        return [Leaning(trait, z[trait] > 0) for trait in np.argsort(-abs(z))[:MOST_WORDS]]

    def shown_by(self, contour: NDArray, likings: list[Leaning]) -> list[Leaning]:
        z = (traits(contour) - self.trait_means) / self.trait_spreads
        return [liking for liking in likings if z[liking.trait] * (1 if liking.more else -1) > NOTICEABLE]

    def agreement(self, posterior: Posterior) -> float | None:
        """The expected correlation of the member's liking with the crowd's, once there is a crowd."""
        if not posterior.prior.raters[self.gender]:
            return None
        scatter, vector = posterior.prior.scatter[self.gender], posterior.vector
        variance = vector @ scatter @ vector + (posterior.covariance * scatter[1:, 1:]).sum()
        return float(scatter[0] @ vector / np.sqrt(scatter[0, 0] * variance))
