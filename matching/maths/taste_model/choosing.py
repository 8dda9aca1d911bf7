"""Which cards a member is asked to rate next."""

import numpy as np
from numpy.typing import NDArray

from matching.maths.taste_model.posterior import Posterior

CANDIDATES = 100  # drawn afresh each time, so that members do not all see the same cards
CHECK_EVERY = 5
CHECK_SHARE = 1 / CHECK_EVERY


def check_cards(deck_size: int, seed: int) -> NDArray[np.bool_]:
    """One member's random part of the deck, on which accuracy is measured. It stays put as the deck grows."""
    return np.random.default_rng(seed).random(deck_size) < CHECK_SHARE


def choose_cards(
    posterior: Posterior,
    *,
    available: NDArray[np.bool_],
    checks: NDArray[np.bool_],
    seeks: NDArray[np.bool_],
    rated: int,
    waiting: NDArray,
    count: int,
    rng: np.random.Generator,
) -> list[int]:
    """Up to `count` available cards, to follow those already `waiting` on the member's screen.

    Every fifth is a check card, taken blindly. The others remove the most doubt about the faces sought
    (MacKay 1992), which does not depend on the answers: so cards can be chosen ahead.
    """
    prior = posterior.prior
    scatter = prior.scatter[seeks, 1:, 1:].sum(axis=0)
    covariance, available = posterior.covariance, available.copy()
    available[waiting] = False
    asked, chosen = list(waiting), []
    for place in range(rated + len(waiting), rated + len(waiting) + count):
        for card in asked:
            gain = covariance @ prior.cards[card, 1:]
            covariance = covariance - np.outer(gain, gain / (prior.noise + gain @ prior.cards[card, 1:]))
        blind = place % CHECK_EVERY == CHECK_EVERY - 1
        candidates = np.flatnonzero(available & (checks == blind))
        if not len(candidates):
            candidates = np.flatnonzero(available)
        if not len(candidates):
            break
        candidates = rng.permutation(candidates)[: 1 if blind else CANDIDATES]
        x = prior.cards[candidates, 1:]
        gains = x @ covariance
        taught = (gains @ scatter * gains).sum(axis=1) / (prior.noise + (gains * x).sum(axis=1))
        asked = [int(candidates[taught.argmax()])]
        available[asked] = False
        chosen += asked
    return chosen
