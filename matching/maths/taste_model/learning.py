"""Learns the prior from everybody's ratings, by empirical Bayes.

    rating = (crowd + personal) · x + quirk + noise,    personal ~ N(0, covariance)

x is the card's coordinates, placed in the block of its gender. A quirk belongs to a card: what
everybody sees in it that its coordinates do not explain.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from matching.maths.taste_model.descriptors import COLUMNS, GENDER_COUNT, Basis
from matching.maths.taste_model.prior import DIMENSIONS, TastePrior
from matching.maths.taste_model.ratings import Ratings

FEWEST_RATERS = 20  # with fewer, the prior would be a few people's tastes under another name
FEWEST_OF_A_RATER, MOST_OF_A_RATER = 8, 120  # so that nobody speaks for the crowd
MOST_RATINGS = 200_000  # more would not change the prior
RUN = 24  # a member's ratings count in runs of this length, so that the cost is linear in them
STEPS, FREE_STEPS = 5, 3

# Where a site starts: the mean and noise of the ratings in the field study of Zhou, Lu and Ding.
MEAN_RATING, NOISE = 3.54, 1.0
# The variances of the weights for generosity, atypicality, features and points: see `_parts`.
_PERSONAL_VARIANCES = np.array([0.5, 0.005, 0.2, 0.5, 0.1, 0.002, 0.07, 0.15])
# What the crowd might be like: shape matters little or much, and differs between genders little or much.
_CROWD_VARIANCES = np.array(
    [
        [1, 0.02, shape - own, shape - own, 0.2, 0.002, own, own]
        for shape in (0.15, 0.45)
        for own in (0.03 * shape, 0.4 * shape)
    ]
)
_QUIRK_VARIANCES = (0.005, 0.03, 0.12, 0.35)
# How many members' worth of evidence it takes to move the covariance half way from where it stood.
INERTIA = 100.0


def learn_prior(
    described: NDArray,
    genders: NDArray,
    ratings: Ratings,
    rng: np.random.Generator,
    in_use: NDArray | bool = True,
) -> TastePrior:
    """The prior of some cards and their ratings, of which there may be none.

    The cards `in_use` stand for the faces that members will meet.
    """
    basis = Basis.fit(described, genders)
    coordinates = basis.coordinates(described, genders)
    design = (np.eye(GENDER_COUNT)[genders][:, :, None] * coordinates[:, None]).reshape(len(genders), -1)
    ratings = _usable(ratings, genders, rng)
    raters = _raters(ratings, genders)

    parts, start = _parts(basis), np.tile(MEAN_RATING * np.eye(COLUMNS)[0], GENDER_COUNT)
    crowd = _Crowd(start, design @ start, np.zeros((len(start), len(start))), quirk=0.0)
    covariance, noise = np.tensordot(_PERSONAL_VARIANCES, parts, 1), NOISE
    if len(ratings):
        crowd, covariance, noise = _fit(design, ratings, parts, start)

    groups = [
        design[in_use & (genders == gender) if gender in genders else ...] for gender in range(GENDER_COUNT)
    ]
    means = np.array([group.mean(axis=0) for group in groups])
    moments = np.array([group.T @ group / len(group) for group in groups])
    # Keep the directions that move ratings most, with an eye to which genders get rated.
    root = _root(covariance)
    share = (raters + 0.1 * raters.sum() + 1) * np.isin(range(GENDER_COUNT), genders)
    _, turn = np.linalg.eigh(root @ np.average(moments, axis=0, weights=share) @ root)
    kept = root @ turn[:, :-DIMENSIONS:-1]
    dropped = np.tensordot(moments, covariance - kept @ kept.T)
    loadings = np.column_stack([crowd.weights, kept])
    return TastePrior(
        basis=basis,
        loadings=loadings.reshape(GENDER_COUNT, COLUMNS, DIMENSIONS),
        cards=np.column_stack([crowd.of_cards, design @ kept]),
        mean_faces=(means @ loadings).astype(np.float32),
        scatter=loadings.T @ (moments - means[:, :, None] * means[:, None]) @ loadings,
        noise=float(noise + np.average(dropped, weights=share)),
        unexplained=crowd.quirk + np.tensordot(moments, crowd.covariance) + dropped,
        raters=raters,
    )


def _parts(basis: Basis) -> NDArray:
    """A covariance for each kind of weight: first as it holds for all genders, then for each alone."""
    kinds = np.zeros((4, COLUMNS, COLUMNS))
    kinds[0, 0, 0] = kinds[1, 1, 1] = 1
    kinds[2, 2:, 2:], kinds[3, 2:, 2:] = np.eye(COLUMNS - 2) - basis.of_points, basis.of_points
    betweens = np.ones((GENDER_COUNT, GENDER_COUNT)), np.eye(GENDER_COUNT)
    return np.array([np.kron(between, kind) for between in betweens for kind in kinds])


def _raters(ratings: Ratings, genders: NDArray) -> NDArray:
    rated = genders[ratings.cards]
    return np.array([len(np.unique(ratings.members[rated == gender])) for gender in range(GENDER_COUNT)])


def _usable(ratings: Ratings, genders: NDArray, rng: np.random.Generator) -> Ratings:
    """The ratings of members who gave enough, of genders that enough of them rated."""
    if len(ratings) > MOST_RATINGS:
        lottery = rng.random(ratings.members.max() + 1)
        ratings = ratings[lottery[ratings.members] < MOST_RATINGS / len(ratings)]
    ratings = ratings[np.bincount(ratings.members)[ratings.members] >= FEWEST_OF_A_RATER]
    ratings = ratings[ratings.places() < MOST_OF_A_RATER]
    return ratings[_raters(ratings, genders)[genders[ratings.cards]] >= FEWEST_RATERS]


@dataclass(frozen=True)
class _Crowd:
    weights: NDArray
    of_cards: NDArray  # its rating of each card, quirk included
    covariance: NDArray  # of the weights
    quirk: float  # the variance of quirks


def _fit(design: NDArray, ratings: Ratings, parts: NDArray, start: NDArray) -> tuple[_Crowd, NDArray, float]:
    """Alternate between the crowd and the covariance, with MacKay's (1992) fixed-point updates.

    First only the variances of the `parts` are free. Then the whole covariance is, held to those.
    """
    places = ratings.places()
    runs = Ratings(ratings.members * (places.max() // RUN + 1) + places // RUN, ratings.cards, ratings.values)
    batches = [(cards, values) for _, cards, values in runs.batches()]
    counts = np.bincount(ratings.cards, minlength=len(design))

    roots = np.linalg.cholesky(np.tensordot(_CROWD_VARIANCES, parts, 1))
    noise, variances = NOISE, _PERSONAL_VARIANCES
    covariance = plain = np.tensordot(variances, parts, 1)
    crowd = _fit_crowd(
        design, counts, np.bincount(ratings.cards, ratings.values, len(design)), 2.0, roots, start
    )
    for step in range(STEPS + FREE_STEPS):
        seen = _evidence(design, covariance, noise, crowd.of_cards, batches)
        noise = seen.noise
        crowd = _fit_crowd(design, counts, seen.card_totals, noise, roots, start)
        if step < STEPS:
            observed, expected = (variances * np.tensordot(parts, m) for m in (seen.observed, seen.expected))
            variances = variances * (observed + 10 * _PERSONAL_VARIANCES / variances) / (expected + 10)
            covariance = plain = np.tensordot(variances, parts, 1)
        else:
            precision = np.linalg.inv(covariance)
            observed = seen.observed + INERTIA * precision @ plain @ precision
            root = _root(covariance)
            stretch = root @ _root(root @ seen.expected @ root + INERTIA * np.eye(len(root)), -0.5) @ root
            covariance = stretch @ observed @ stretch
    return crowd, covariance, noise


@dataclass(frozen=True)
class _Evidence:
    observed: NDArray  # the sum over runs of the outer product of the likelihood's gradient
    expected: NDArray  # what that would be if the covariance were right
    card_totals: NDArray  # the sum of each card's ratings, less what was personal in them
    noise: float


def _evidence(
    design: NDArray, covariance: NDArray, noise: float, crowd: NDArray, batches: list[tuple[NDArray, NDArray]]
) -> _Evidence:
    plain, spread = design.astype(np.float32), (design @ covariance).astype(np.float32)
    expected = np.zeros_like(covariance)
    totals, gradients = np.zeros(len(design)), []
    squares = freedom = 0.0
    for cards, values in batches:
        x = plain[cards]
        precision = np.linalg.inv(spread[cards] @ x.transpose(0, 2, 1) + noise * np.eye(cards.shape[1]))
        pull = precision @ (values - crowd[cards])[..., None]
        gradients.append((pull.astype(np.float32).transpose(0, 2, 1) @ x)[:, 0])
        expected += x.reshape(cards.size, -1).T @ (precision.astype(np.float32) @ x).reshape(cards.size, -1)
        totals += np.bincount(cards.ravel(), (crowd[cards] + noise * pull[..., 0]).ravel(), len(design))
        squares += noise**2 * (pull**2).sum()
        freedom += noise * np.einsum("nii->", precision)
    gradient = np.concatenate(gradients).astype(float)
    # What all members' personal parts have in common belongs to the crowd.
    counts = sum(np.bincount(cards.ravel(), minlength=len(design)) for cards, _ in batches)
    totals += counts * (spread @ gradient.mean(axis=0))
    return _Evidence(gradient.T @ gradient, expected, totals, (squares + 20 * NOISE) / (freedom + 20))


def _fit_crowd(
    design: NDArray, counts: NDArray, totals: NDArray, noise: float, roots: NDArray, start: NDArray
) -> _Crowd:
    """Bayesian regression of the cards' mean ratings, averaged over how much of them shape explains."""
    rated = counts > 0
    x, error = design[rated], noise / counts[rated]
    y = totals[rated] / counts[rated] - x @ start
    evidence, fits = [], []
    for quirk in _QUIRK_VARIANCES:
        weight = 1 / (quirk + error)
        gram, moment = x.T @ (x * weight[:, None]), x.T @ (y * weight)
        for root in roots:
            precision = np.eye(len(root)) + root.T @ gram @ root
            posterior = root @ np.linalg.solve(precision, root.T)
            weights = posterior @ moment
            fitted = design @ weights
            fitted[rated] += quirk * weight * (y - fitted[rated])
            misfit = y @ (y * weight) - moment @ weights
            evidence.append((np.log(weight).sum() - np.linalg.slogdet(precision)[1] - misfit) / 2)
            fits.append((start + weights, design @ start + fitted, posterior, quirk))
    chance = np.exp(np.array(evidence) - max(evidence))
    return _Crowd(*(np.average(part, axis=0, weights=chance) for part in zip(*fits, strict=True)))


def _root(matrix: NDArray, power: float = 0.5) -> NDArray:
    values, vectors = np.linalg.eigh(matrix)
    return vectors * values.clip(1e-12) ** power @ vectors.T
