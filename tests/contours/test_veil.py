import hashlib

import numpy as np
import pytest

from benchmarks.veil import identified, likeness
from contours.maths.geometry import layout, rest, veil
from contours.maths.geometry.rest import at_rest
from contours.maths.geometry.shape_model import GENDERS, shipped
from contours.maths.geometry.veil import FAMILIES, family_of, veil_of
from scripts.fit_rest import divide


def faces(count, gender):
    return at_rest(shipped(GENDERS[gender]).sample(count, np.random.default_rng(gender)))


@pytest.mark.parametrize("gender", range(len(GENDERS)))
def test_a_veil_is_true_to_its_owner_and_shared_with_many(gender):
    people = faces(1500, gender)
    families = family_of(people, gender)
    assert set(families // FAMILIES) == {gender}
    found = likeness(people, veil_of(families))
    assert found["variance_share"] > 0.7
    assert found["nearer_to_owner"] > 0.95
    assert found["effective_families"] > 0.8 * FAMILIES


def test_a_veil_belongs_to_its_own_family():
    numbers = np.arange(len(GENDERS) * FAMILIES)
    assert family_of(veil_of(numbers), numbers // FAMILIES).tolist() == numbers.tolist()


def test_a_face_has_one_family_whoever_else_is_there():
    people, genders = faces(90, 0), np.arange(90) % 3
    alone = [family_of(face[None], gender)[0] for face, gender in zip(people, genders, strict=True)]
    assert family_of(people, genders).tolist() == alone
    assert family_of(people[:0], 0).tolist() == []


def test_an_attacker_names_every_exact_face_and_one_veil_in_each_family():
    people = faces(804, 0)
    assert identified(people) == 1
    assert identified(veil_of(family_of(people, 0))) == len(set(family_of(people, 0))) / 804 <= FAMILIES / 804


def test_the_families_never_shift():
    """Matches store a family's number, and a member who changed family would have shown two veils."""
    stored = rest.FILE.read_bytes() + veil.FILE.read_bytes()
    assert hashlib.sha256(stored).hexdigest()[:16] == "b6e03705b082f713"


def test_dividing_a_population_gives_families_of_one_size():
    people = faces(1200, 1)
    means, handicaps, weights = divide(people)
    sizes = np.bincount(veil.nearest(veil.placed(people, weights), veil.placed(means, weights), handicaps))
    assert sizes == pytest.approx(np.full(FAMILIES, 1200 / FAMILIES), rel=0.25)


@pytest.mark.parametrize("points", [np.full((1, layout.POINTS, 2), np.nan), np.zeros((1, 5, 2))])
def test_a_broken_contour_is_refused(points):
    with pytest.raises(ValueError, match="finite points"):
        family_of(points, 0)
