"""The field study's analysis (Zhou, Lu and Ding, Study 3), on a site's own ratings."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from contours.maths.geometry.features import GROUPS, NAMES, PARTS
from matching.maths.taste_model.learning import FEWEST_OF_A_RATER
from matching.maths.taste_model.posterior import fit_members
from matching.maths.taste_model.prior import TastePrior
from matching.maths.taste_model.ratings import HIGHEST, LOWEST, Ratings

RATINGS_OF_A_CARD = 5  # before its mean rating counts
SPARE_CARDS = 30  # beyond one for each feature, before R² means anything
FEWEST_CHECKS = 100
MOST_CHECKED_MEMBERS = 5_000

_OTHERS = np.r_[GROUPS["non_outline"]]
MODELS = {
    "non_outline": _OTHERS,
    "outline": np.arange(_OTHERS[0]),
    "all": np.arange(len(NAMES)),
} | {part: np.r_[GROUPS[part], _OTHERS] for part in PARTS}


@dataclass(frozen=True)
class Analysis:
    """Plain numbers, none of them about one member."""

    members: int
    histogram: list[int]
    mean: float
    deviation: float
    cards: int  # with enough ratings
    fits: dict[str, tuple[float, float] | None]  # R² and adjusted R² of each of MODELS
    checks: int
    accuracy: dict[str, float] | None


def analyse(
    prior: TastePrior, features: NDArray, genders: NDArray, ratings: Ratings, checks: NDArray
) -> Analysis:
    """`features` and `genders` are the cards'. The prior must not have seen the `checks`."""
    counts = np.bincount(ratings.cards, minlength=len(features))
    enough = counts >= RATINGS_OF_A_CARD
    means = np.bincount(ratings.cards, ratings.values, len(features))[enough] / counts[enough]

    members, numbers = np.unique(ratings.members, return_inverse=True)
    ratings = Ratings(numbers, ratings.cards, ratings.values)
    known = np.flatnonzero(np.bincount(numbers[~checks]) >= FEWEST_OF_A_RATER)[-MOST_CHECKED_MEMBERS:]
    taught, held_out = (ratings[np.isin(numbers, known) & part] for part in (~checks, checks))
    return Analysis(
        members=len(members),
        histogram=np.bincount(ratings.values, minlength=HIGHEST + 1)[LOWEST:].tolist(),
        mean=float(ratings.values.mean()),
        deviation=float(ratings.values.std()),
        cards=len(means),
        fits={name: r_squared(features[enough][:, columns], means) for name, columns in MODELS.items()},
        checks=len(held_out),
        accuracy=_accuracy(prior, genders, taught, held_out) if len(held_out) >= FEWEST_CHECKS else None,
    )


def r_squared(features: NDArray, means: NDArray) -> tuple[float, float] | None:
    """R² and adjusted R² of a least-squares fit, unless there is too little to fit."""
    # Slow to import, and only a worker's refit comes here.
    from sklearn.linear_model import LinearRegression
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    if len(means) < features.shape[1] + SPARE_CARDS or not np.ptp(means):
        return None
    # Cards are symmetric, so the angles of mouth and face are constant but for rounding.
    varying = features[:, features.std(axis=0) > 1e-6]
    model = make_pipeline(StandardScaler(), LinearRegression(tol=1e-6)).fit(varying, means)
    explained = float(model.score(varying, means))
    return explained, 1 - (1 - explained) * (len(means) - 1) / (len(means) - int(model[-1].rank_) - 1)


def _accuracy(prior: TastePrior, genders: NDArray, taught: Ratings, held_out: Ratings) -> dict[str, float]:
    who, given = held_out.members, held_out.values

    def own_mean(ratings: Ratings, values: NDArray) -> NDArray:
        return np.bincount(ratings.members, values)[who] / np.bincount(ratings.members)[who]

    vectors, spreads = fit_members(prior, taught, taught.members.max() + 1)
    faces = prior.cards[held_out.cards]
    predictions = {
        "mkq": (vectors[who] * faces).sum(axis=1),
        "crowd": faces[:, 0] + own_mean(taught, taught.values - prior.cards[taught.cards, 0]),
        "own_mean": own_mean(taught, taught.values),
    }
    figures = {
        f"{name}_rmse": np.sqrt(np.mean((predicted.clip(LOWEST, HIGHEST) - given) ** 2))
        for name, predicted in predictions.items()
    }
    for name in ("mkq", "crowd"):
        a, b = (values - own_mean(held_out, values) for values in (predictions[name], given))
        figures[f"{name}_r"] = a @ b / np.sqrt((a @ a) * (b @ b) + 1e-12)
    figures["covered"] = np.mean(
        abs(predictions["mkq"] - given) < 1.645 * spreads[who, genders[held_out.cards]]
    )
    return {name: float(value) for name, value in figures.items()}
