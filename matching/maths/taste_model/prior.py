"""What a site knows about taste before it knows the member."""

import io
from dataclasses import asdict, dataclass, fields

import numpy as np
from numpy.typing import NDArray

from contours.maths.geometry.veil import FAMILIES, veil_of
from matching.maths.taste_model.descriptors import GENDER_COUNT, Basis, describe

FORMAT = 2
DIMENSIONS = 40


@dataclass(frozen=True)
class TastePrior:
    """A member's expected rating of a face is taste · face, both of length DIMENSIONS.

    face[0] is the crowd's rating and taste[0] is 1. The rest of the face is its place along the
    directions in which tastes differ, scaled so that the rest of a taste is N(0, I) over members.
    """

    basis: Basis
    loadings: NDArray  # (genders, COLUMNS, DIMENSIONS)
    cards: NDArray  # the deck's vectors, with what the crowd sees in each card beyond its shape
    mean_faces: NDArray  # (genders, DIMENSIONS): the mean of the deck's vectors
    scatter: NDArray  # (genders, DIMENSIONS, DIMENSIONS): their covariance
    noise: float  # the variance of a rating about the member's own taste
    unexplained: NDArray  # (genders,): the variance of a liking that a member's own ratings cannot reach
    raters: NDArray  # (genders,): how many members it was learned from; 0 on a new site

    def faces(self, described: NDArray, genders: NDArray | int) -> NDArray[np.float32]:
        """The vectors of any contours, from `describe`."""
        coordinates = self.basis.coordinates(described, genders)
        genders = np.broadcast_to(genders, len(described))
        vectors = np.empty((len(described), DIMENSIONS), dtype=np.float32)
        for gender in range(GENDER_COUNT):
            vectors[genders == gender] = coordinates[genders == gender] @ self.loadings[gender]
        return vectors

    def pack(self) -> bytes:
        arrays = asdict(self)
        stream = io.BytesIO()
        np.savez(stream, format=FORMAT, **arrays.pop("basis"), **arrays)
        return stream.getvalue()

    @classmethod
    def unpack(cls, data: bytes | memoryview) -> "TastePrior":
        with np.load(io.BytesIO(data), allow_pickle=False) as stored:
            arrays = {name: array if array.ndim else array.item() for name, array in stored.items()}
        if arrays.pop("format") != FORMAT:
            raise ValueError(f"not a taste prior in format {FORMAT}; refit it from the ratings")
        basis = Basis(**{field.name: arrays.pop(field.name) for field in fields(Basis)})
        return cls(basis, **arrays)


def veil_vectors(prior: TastePrior) -> NDArray[np.float32]:
    """The vector of each family's veil, by its number."""
    families = np.arange(GENDER_COUNT * FAMILIES)
    return prior.faces(describe(veil_of(families)), families // FAMILIES)
