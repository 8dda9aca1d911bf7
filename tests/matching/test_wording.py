"""A liking is put in words that are true of the drawings, for every trait and in both directions."""

import numpy as np
import pytest

from contours.maths.geometry import layout
from contours.maths.geometry.measures import TRAITS
from matching.tastes.ratings import rating_state_of
from matching.tastes.your_type import type_of
from tests.factories import make_member
from tests.matching.rated import give_ratings


def x(points, name):
    return points[:, layout.LANDMARKS[f"left_{name}"], 0]


def y(points, name):
    return points[:, layout.LANDMARKS.get(name) or layout.LANDMARKS[f"left_{name}"], 1]


def drop(points, top, bottom):
    return y(points, bottom) - y(points, top)


# What a rater would go by, written apart from the measures under test.
SEEN = {
    ("a rounder face", "a longer face"): lambda p: y(p, "chin") / x(p, "cheekbone"),
    ("a narrower face", "a broader face"): lambda p: p[:, layout.FACE, 0].max(axis=1),
    ("a narrower jaw", "a wider jaw"): lambda p: x(p, "jaw"),
    ("a more tapered jaw", "a squarer jaw"): lambda p: p[:, 12:17, 0].sum(axis=1) / x(p, "cheekbone"),
    ("a shorter chin", "a longer chin"): lambda p: drop(p, "lower_lip_bottom", "chin"),
    ("narrower eyes", "rounder eyes"): lambda p: np.ptp(p[:, layout.LEFT_EYE, 1], axis=1),
    ("closer-set eyes", "wider-set eyes"): lambda p: x(p, "eye_inner"),
    ("finer brows", "fuller brows"): lambda p: drop(p, "brow_top", "brow_bottom"),
    ("lower brows", "higher brows"): lambda p: -y(p, "brow_bottom"),
    ("straighter brows", "more arched brows"): lambda p: (
        drop(p, "brow_top", "brow_inner")
        + drop(p, "brow_top", "brow_outer")
        - drop(p, "brow_top", "brow_bottom")
    ),
    ("a shorter nose", "a longer nose"): lambda p: drop(p, "nose_root", "nose_base"),
    ("a slimmer nose", "a broader nose"): lambda p: p[:, layout.NOSE, 0].max(axis=1),
    ("finer lips", "fuller lips"): lambda p: (
        drop(p, "upper_lip_top", "lower_lip_bottom") - drop(p, "upper_lip_bottom", "lower_lip_top")
    ),
    ("a narrower mouth", "a wider mouth"): lambda p: p[:, layout.MOUTH, 0].max(axis=1),
}


@pytest.mark.parametrize("gender", ["woman", "man"])
def test_rating_by_one_trait_alone_is_worded_as_that_trait_in_either_direction(community, gender):
    def first_words(seen, sign):
        def taste(points):
            values = sign * seen(points)
            return np.rint(4 + 1.5 * (values - values.mean()) / values.std()).clip(1, 7)

        rater = make_member(community, seeks=[gender], contour=False)
        give_ratings([rater], 60, taste)
        return next(iter(type_of(rating_state_of(rater), gender).likes), None)

    told = [(first_words(seen, -1), first_words(seen, 1)) for seen in SEEN.values()]
    assert told == list(SEEN) == [(trait.less, trait.more) for trait in TRAITS]
