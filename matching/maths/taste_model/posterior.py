"""Each member's own taste: Bayesian linear regression under the prior."""

from dataclasses import dataclass, fields, replace

import numpy as np
from numpy.typing import NDArray
from scipy.special import log_ndtr

from matching.maths.taste_model.descriptors import GENDER_COUNT
from matching.maths.taste_model.prior import DIMENSIONS, TastePrior
from matching.maths.taste_model.ratings import Ratings

YES = 4.5  # until answers say otherwise, a yes is a rating of 5 or more
PROBIT_TO_LOGIT = 1.702
CONSISTENCY_INERTIA = 20  # ratings; how slowly a member comes to count as more or less noisy than most
ANSWER_LENIENCY = 1.5  # points of the scale; the standard deviation of where a member's yes begins
ANSWER_NOISE = 1.5  # an answer's variance over a rating's, since a card shows more than a face
_NONE = np.empty(0, dtype=int)


@dataclass(frozen=True)
class Posterior:
    """One member's taste, or a stack of them along the first axis."""

    prior: TastePrior
    vector: NDArray  # (DIMENSIONS,)
    covariance: NDArray  # of vector[1:], for a member of ordinary consistency
    noisiness: NDArray  # this member's variances as a multiple of the ordinary ones

    @classmethod
    def of(cls, prior: TastePrior, cards: NDArray = _NONE, values: NDArray = _NONE) -> "Posterior":
        rated = prior.cards[cards]
        x, residuals = rated[..., 1:], values - rated[..., 0]
        covariance = np.linalg.inv(np.eye(DIMENSIONS - 1) + x.swapaxes(-1, -2) @ x / prior.noise)
        moment = residuals[..., None, :] @ x / prior.noise
        personal = (moment @ covariance)[..., 0, :]
        misfit = (residuals**2).sum(axis=-1) / prior.noise - (moment[..., 0, :] * personal).sum(axis=-1)
        vector = np.concatenate([np.ones_like(personal[..., :1]), personal], axis=-1)
        noisiness = (CONSISTENCY_INERTIA + misfit) / (CONSISTENCY_INERTIA + cards.shape[-1])
        return cls(prior, vector, covariance, np.asarray(noisiness))

    def taught_by(self, faces: NDArray, signs: NDArray) -> "Posterior":
        """After answers to `faces`, (..., answers, DIMENSIONS). A sign is 1 for yes, -1 for no, 0 for none.

        Each is a probit observation, taken in by matching moments (Opper 1998). How readily the member says
        yes is one more unknown, so that saying yes to everybody teaches little about faces.
        """
        # The leniency takes the place of the crowd's weight, which is known to be 1.
        mean = self.vector.copy()
        mean[..., 0] = 0
        covariance = np.zeros((*mean.shape, DIMENSIONS))
        covariance[..., 0, 0], covariance[..., 1:, 1:] = ANSWER_LENIENCY**2, self.covariance
        noise = ANSWER_NOISE * (self.prior.noise + self.prior.unexplained.mean())
        for face, sign in zip(np.moveaxis(faces, -2, 0), np.moveaxis(signs, -1, 0), strict=True):
            x = np.concatenate([np.ones_like(face[..., :1]), face[..., 1:]], axis=-1)
            gain = (covariance @ x[..., None])[..., 0]
            spread = np.sqrt((gain * x).sum(axis=-1) + noise)
            z = sign * (face[..., 0] + (mean * x).sum(axis=-1) - YES) / spread
            surprise = abs(sign) * np.exp(-(z**2) / 2 - log_ndtr(z)) / np.sqrt(2 * np.pi)
            mean += (sign * surprise / spread)[..., None] * gain
            shrinking = (surprise * (surprise + z) / spread**2)[..., None] * gain
            covariance -= shrinking[..., :, None] * gain[..., None, :]
        mean[..., 0] = 1
        return replace(self, vector=mean, covariance=covariance[..., 1:, 1:])

    def doubt(self, faces: NDArray, genders: NDArray) -> NDArray:
        """The standard deviation of the member's true liking of each face about the prediction."""
        variance = (faces[:, 1:] @ self.covariance * faces[:, 1:]).sum(axis=-1)
        return np.sqrt(self.noisiness[..., None] * variance + self.prior.unexplained[genders])

    def spreads(self) -> NDArray:
        """For each gender, the standard deviation of a fresh rating about its prediction."""
        means = self.prior.mean_faces[:, 1:]
        moments = self.prior.scatter[:, 1:, 1:] + means[:, :, None] * means[:, None, :]
        variance = self.prior.noise + np.tensordot(self.covariance, moments.T)
        return np.sqrt(self.noisiness[..., None] * variance + self.prior.unexplained)

    def known(self, seeks: NDArray) -> float:
        """The share of the doubt about how the member ranks faces that their ratings have removed."""
        scatter = self.prior.scatter[seeks, 1:, 1:].sum(axis=0)
        return float(1 - (self.covariance * scatter).sum() / np.trace(scatter))


def fit_members(
    prior: TastePrior, ratings: Ratings, members: int, answers: tuple[NDArray, NDArray] | None = None
) -> tuple[NDArray, NDArray]:
    """The vectors and `spreads` of members 0 to `members` - 1, whether or not they have rated.

    `answers` are the faces and signs of `taught_by`, with a row for each member.
    """
    stranger = Posterior.of(prior)
    vectors = np.full((members, DIMENSIONS), stranger.vector, dtype=np.float32)
    spreads = np.full((members, GENDER_COUNT), stranger.spreads(), dtype=np.float32)
    for batch, cards, values in ratings.batches():
        posterior = Posterior.of(prior, cards, values)
        if answers:
            posterior = posterior.taught_by(answers[0][batch], answers[1][batch])
        vectors[batch], spreads[batch] = posterior.vector, posterior.spreads()
    return vectors, spreads


@dataclass(frozen=True)
class Tastes:
    """Many members' tastes, as a round needs them."""

    vectors: NDArray  # predicted ratings are vectors @ faces.T
    spread: NDArray  # of a fresh rating about the prediction
    slope: NDArray  # the log-odds of a yes are slope * rating + offset
    offset: NDArray

    @classmethod
    def of(cls, vectors: NDArray, spreads: NDArray, seeks: NDArray) -> "Tastes":
        """From `fit_members` and the genders that each seeks."""
        spread = np.average(spreads, axis=1, weights=seeks + 1e-9).astype(np.float32)
        return cls(vectors, spread, PROBIT_TO_LOGIT / spread, -YES * PROBIT_TO_LOGIT / spread)

    def calibrated(self, sharpness: float, leniency: NDArray) -> "Tastes":
        """With what `fit_answers` found."""
        offset = (sharpness * self.offset + leniency).astype(np.float32)
        return replace(self, slope=sharpness * self.slope, offset=offset)

    def __len__(self) -> int:
        return len(self.vectors)

    def __getitem__(self, which: NDArray | slice) -> "Tastes":
        return Tastes(*(getattr(self, field.name)[which] for field in fields(self)))

    def chance(self, ratings: NDArray) -> NDArray:
        """The chance of a yes, for one predicted rating or one row of them for each member."""
        return 0.5 + 0.5 * np.tanh((ratings.T * self.slope + self.offset).T / 2)
