"""Geometric morphometrics, after Mitteroecker, Windhager, Müller and Schaefer (2015).

A shape is an array (points, 2). An axis is a direction in shape space, and has the same form.
"""

import numpy as np
from numpy.typing import ArrayLike, NDArray


def align(shapes: ArrayLike, reference: ArrayLike) -> NDArray[np.float64]:
    """Shift, turn and scale shapes (..., points, 2) into the tangent space of a reference.

    The result is turned as ordinary Procrustes analysis turns it, and scaled so that its difference
    from the centred reference is at right angles to it. A sum of aligned shapes is thus itself aligned.
    """
    z, target = _centred(shapes), _centred(reference)
    return _real(z * (np.vdot(target, target) / (z @ target.conj()))[..., None])


def procrustes(shapes: ArrayLike) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Generalised Procrustes analysis: the aligned shapes, and their consensus at unit centroid size."""
    z = _centred(shapes)
    z /= np.linalg.norm(z, axis=1, keepdims=True)
    # In the plane the consensus is a leading eigenvector (Kent, 1994), so nothing needs iterating.
    consensus = np.linalg.eigh(z.T @ z.conj())[1][:, -1]
    consensus *= np.exp(1j * np.angle(np.vdot(consensus, z.mean(axis=0))))
    return align(shapes, _real(consensus)), _real(consensus)


def symmetrise(shapes: ArrayLike, mirror: ArrayLike) -> NDArray[np.float64]:
    """Average shapes with their relabelled reflections in x = 0; `mirror[i]` is the point opposite i."""
    xy = np.asarray(shapes, dtype=float)
    return (xy + xy[..., np.asarray(mirror), :] * [-1, 1]) / 2


def bending_energy(reference: ArrayLike) -> NDArray[np.float64]:
    """The matrix E for which x·Ex + y·Ey is the energy of bending the reference to (x, y)."""
    source = np.asarray(reference, dtype=float)
    return _spline_weights(source)[: len(source)]


def slide(shapes: ArrayLike, reference: ArrayLike, semilandmarks: ArrayLike) -> NDArray[np.float64]:
    """Slide points along their curves to where they bend the reference least (Bookstein, 1997).

    Each row of `semilandmarks` holds the indices of a point's predecessor, the point and its successor.
    The shapes must be aligned to the reference, whose tangents they all share: that makes sliding one
    linear map, however many shapes there are.
    """
    source, slid = np.asarray(reference, dtype=float), np.array(shapes, dtype=float)
    before, point, after = np.asarray(semilandmarks).T
    tangents = source[after] - source[before]
    energy = bending_energy(source)[point]
    pull = (energy[:, :, None] * tangents[:, None, :]).reshape(len(point), -1)
    steps = np.linalg.solve(energy[:, point] * (tangents @ tangents.T), pull)
    slid[..., point, :] -= (_flat(slid - source) @ steps.T)[..., None] * tangents
    return slid


def regress(shapes: ArrayLike, variable: ArrayLike) -> NDArray[np.float64]:
    """The axis along which aligned shapes change per unit of a variable, such as a rating or height."""
    values = np.asarray(variable, dtype=float)
    if np.ptp(values) == 0:
        raise ValueError("shape cannot be regressed on a variable that does not vary")
    values = values - values.mean()
    return np.tensordot(values, np.asarray(shapes), axes=1) / (values @ values)


def mean_difference(group: ArrayLike, other: ArrayLike) -> NDArray[np.float64]:
    """The axis from the mean of `other` to the mean of `group`."""
    return np.mean(np.asarray(group, dtype=float), axis=0) - np.mean(np.asarray(other), axis=0)


def shape_scores(shapes: ArrayLike, axis: ArrayLike) -> NDArray[np.float64]:
    """The place of each aligned shape along an axis: its orthogonal projection."""
    direction = _flat(axis)
    return _flat(shapes) @ direction / np.linalg.norm(direction)


def remove_allometry(shapes: ArrayLike, allometry: ArrayLike) -> NDArray[np.float64]:
    """The part of shapes, or of an axis, at right angles to `allometry`, the regression on height."""
    direction = np.asarray(allometry) / np.linalg.norm(_flat(allometry))
    return np.asarray(shapes) - shape_scores(shapes, direction)[..., None, None] * direction


def thin_plate_spline(source: ArrayLike, target: ArrayLike, points: ArrayLike) -> NDArray[np.float64]:
    """Where points (..., 2) go under the least bent map of the plane that takes source to target."""
    start = np.asarray(source, dtype=float)
    return _spline_terms(np.asarray(points, dtype=float), start) @ (_spline_weights(start) @ target)


def _spline_terms(points: NDArray, source: NDArray) -> NDArray:
    squared = ((points[..., None, :] - source) ** 2).sum(axis=-1)
    radial = squared * np.log(squared, out=np.zeros_like(squared), where=squared > 0)
    return np.concatenate([radial, np.ones_like(points[..., :1]), points], axis=-1)


def _spline_weights(source: NDArray) -> NDArray:
    """The map from target points to the weights of `_spline_terms`."""
    count = len(source)
    system = np.zeros((count + 3, count + 3))
    system[:count] = _spline_terms(source, source)
    system[count:, :count] = system[:count, count:].T
    # Points may coincide, as those of shut lips do; a trace of smoothing keeps the system solvable.
    system[range(count), range(count)] += 1e-8 * source.var()
    return np.linalg.solve(system, np.eye(count + 3, count))


def _centred(shapes: ArrayLike) -> NDArray[np.complex128]:
    z = np.ascontiguousarray(shapes, dtype=np.float64).view(np.complex128)[..., 0]
    return z - z.mean(axis=-1, keepdims=True)


def _real(z: NDArray) -> NDArray[np.float64]:
    return np.stack([z.real, z.imag], axis=-1)


def _flat(shapes: ArrayLike) -> NDArray[np.float64]:
    xy = np.asarray(shapes, dtype=float)
    return xy.reshape(*xy.shape[:-2], 2 * xy.shape[-2])
