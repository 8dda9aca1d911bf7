"""A population of faces as a mean and principal components, from which new faces are drawn.

The shipped models are aggregate statistics of the Face Research Lab London Set (DeBruine and Jones,
2017, doi:10.6084/m9.figshare.5047666, CC BY 4.0), fitted by `scripts/fit_shape_model.py`.
"""

import io
import zipfile
import zlib
from dataclasses import dataclass, fields
from functools import cache, cached_property
from importlib.resources import files

import numpy as np
from numpy.typing import ArrayLike, NDArray

from contours.maths.geometry import layout, morphometrics
from contours.maths.geometry.edges import opening, uncrossed

FORMAT = 1
GENDERS = ("woman", "man", "nonbinary")
COMPONENTS = 48
MIN_FACES = 200  # to refit from; fewer could show through
PRIOR_FACES = 100  # how many members the shipped model counts for in a refit
LIMIT = 3.0  # standard deviations: no face counts, or is drawn, further out along any component
# The shares of a population at which its mouths' opening is recorded. The ends are left out, because
# a minimum or a maximum is one person's.
SHARES = np.linspace(0.05, 0.95, 10)

_INDEX = np.arange(layout.POINTS)
_RING = _INDEX[layout.FACE]
# The points of the face's outline that lie between its landmarks, each with its two neighbours.
_SEMILANDMARKS = np.column_stack([np.roll(_RING, 1), _RING, np.roll(_RING, -1)])[
    ~np.isin(_RING, list(layout.LANDMARKS.values()))
]


def gender_code(gender: str) -> int:
    """The number that stands for a gender in every array, stored or not. `GENDERS[code]` leads back."""
    return GENDERS.index(gender)


@dataclass(frozen=True, eq=False)
class ShapeModel:
    """Methods take and give contours (..., POINTS, 2) and scores (..., COMPONENTS)."""

    reference: NDArray  # (POINTS, 2): the Procrustes consensus, in whose tangent space the rest lie
    centre: NDArray  # (POINTS, 2)
    axes: NDArray  # (COMPONENTS, POINTS, 2): orthogonal, and each one standard deviation long
    openings: NDArray  # the gap between the lips at each of SHARES; all 0 in a model of faces at rest

    @classmethod
    def fit(cls, points: ArrayLike) -> "ShapeModel":
        """The model of a site's members, from at least MIN_FACES faces at rest.

        It is fitted within the components of the shipped model, so no direction in it is a member's own.
        """
        contours = np.asarray(points)
        if contours.shape[1:] != (layout.POINTS, 2) or not np.isfinite(contours).all():
            raise ValueError(f"a shape model is fitted on finite contours of {layout.POINTS} points")
        if len(contours) < MIN_FACES:
            raise ValueError(f"a shape model needs {MIN_FACES} contours, so that none of them shows through")
        prior = shipped_at_rest("nonbinary")
        scores = prior.scores(contours)
        middle = np.median(scores, axis=0)
        reach = LIMIT * np.maximum(1.48 * np.median(abs(scores - middle), axis=0), 1)
        scores = scores.clip(middle - reach, middle + reach)
        share = len(scores) / (len(scores) + PRIOR_FACES)
        covariance = share * np.cov(scores.T) + (1 - share) * np.eye(COMPONENTS)
        return cls(
            prior.reference,
            prior._shapes(scores.mean(axis=0)),
            principal_axes(np.tensordot(np.linalg.cholesky(covariance).T, prior.axes, axes=1)),
            prior.openings,
        )

    @property
    def is_at_rest(self) -> bool:
        """Those that 1.0.0 stored are not: their faces have expressions."""
        return not self.openings.any()

    @property
    def mean(self) -> NDArray[np.float32]:
        """The mean face, as a contour."""
        return self.contours(np.zeros(len(self.axes)))

    def scores(self, points: ArrayLike) -> NDArray[np.float64]:
        """The principal components of contours, each at unit variance over the population."""
        contours = np.asarray(points)
        flat = contours.reshape(-1, layout.POINTS, 2)
        scores = [
            np.tensordot(morphometrics.align(batch, self.reference) - self.centre, self._readers, axes=2)
            for batch in np.array_split(flat, len(flat) // 512 + 1)
        ]
        return np.concatenate(scores).reshape(*contours.shape[:-2], len(self.axes))

    def contours(self, scores: ArrayLike) -> NDArray[np.float32]:
        """The inverse of `scores`, except that edges which would cross do not. Missing scores are 0."""
        points = self._shapes(np.asarray(scores, dtype=np.float32))
        # The shape is symmetric and so already level: its left eye gives both the shift and the scale.
        eye = points[..., layout.LEFT_EYE, :].mean(axis=-2, keepdims=True)
        points[..., 1] -= eye[..., 1]
        points /= 2 * eye[..., :1]
        return uncrossed(points)

    def sample_scores(self, count: int, rng: np.random.Generator) -> NDArray[np.float64]:
        scores = rng.standard_normal((count, len(self.axes))).clip(-LIMIT, LIMIT)
        if self.is_at_rest:
            return scores
        # Mouths are mostly shut or smiling and seldom ajar, which a normal distribution gets backwards.
        slope = opening(self.axes)
        gap = np.interp(rng.random(count), SHARES, self.openings) - opening(self.centre)
        return scores + np.outer(gap - scores @ slope, slope / (slope @ slope))

    def sample(self, count: int, rng: np.random.Generator) -> NDArray[np.float32]:
        """New faces, none of them anybody's."""
        return self.contours(self.sample_scores(count, rng))

    def to_bytes(self) -> bytes:
        stream = io.BytesIO()
        arrays = {field.name: getattr(self, field.name).astype("<f4") for field in fields(self)}
        np.savez_compressed(stream, format=FORMAT, **arrays)
        return stream.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes | memoryview) -> "ShapeModel":
        try:
            with np.load(io.BytesIO(data), allow_pickle=False) as stored:
                if stored["format"] == FORMAT:
                    return cls(**{field.name: stored[field.name] for field in fields(cls)})
        except (ValueError, KeyError, EOFError, zipfile.BadZipFile, zlib.error):
            pass
        raise ValueError(f"not a shape model in format {FORMAT}; it is damaged, or from a later release")

    def _shapes(self, scores: NDArray) -> NDArray:
        axes = self.axes[: scores.shape[-1]].astype(scores.dtype)
        return self.centre.astype(scores.dtype) + np.tensordot(scores, axes, axes=1)

    @cached_property
    def _readers(self) -> NDArray:
        """(POINTS, 2, COMPONENTS): sliding and projecting are both linear, so they fold into one map."""
        steps = np.eye(2 * layout.POINTS).reshape(-1, layout.POINTS, 2)
        moved = morphometrics.slide(self.reference + steps, self.reference, _SEMILANDMARKS) - self.reference
        axes = self.axes.reshape(len(self.axes), -1).astype(float)
        return (moved.reshape(len(steps), -1) @ np.linalg.pinv(axes)).reshape(layout.POINTS, 2, -1)


def shipped(gender: str) -> ShapeModel:
    """Contours as they are traced, smiles and all. That of "nonbinary" is of women and men together."""
    return _read(gender, "{}.npz")


def shipped_at_rest(gender: str) -> ShapeModel:
    """The same people's faces at rest: the model that a site starts with."""
    return _read(gender, "{}_at_rest.npz")


@cache
def _read(gender: str, name: str) -> ShapeModel:
    if gender not in GENDERS:
        raise ValueError(f"the gender must be one of {', '.join(GENDERS)}")
    return ShapeModel.from_bytes((files(__package__) / "shapes" / name.format(gender)).read_bytes())


def superimpose(points: ArrayLike) -> tuple[NDArray, NDArray]:
    """Contours as symmetric, slid Procrustes shapes, and their consensus (Mitteroecker et al., 2015)."""
    symmetric = morphometrics.symmetrise(layout.normalise(points), layout.MIRROR)
    aligned, reference = morphometrics.procrustes(symmetric)
    slid = morphometrics.slide(aligned, reference, _SEMILANDMARKS)
    return morphometrics.align(slid, reference), reference


def principal_axes(deviations: NDArray) -> NDArray:
    """The leading COMPONENTS axes of the covariance that is the sum of the deviations' outer products."""
    _, lengths, axes = np.linalg.svd(deviations.reshape(len(deviations), -1), full_matrices=False)
    axes = (lengths[:, None] * axes)[:COMPONENTS].reshape(COMPONENTS, layout.POINTS, 2)
    # The sign of a singular vector is arbitrary; this one is the same on every machine.
    return axes * np.sign(axes[..., 1] @ np.arange(layout.POINTS))[:, None, None]
