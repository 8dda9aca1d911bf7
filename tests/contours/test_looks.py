import io
import re
from itertools import product
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from PIL.ImageColor import getrgb

from contours.maths.geometry import drawing, layout, looks, portrait, shape_model
from contours.maths.geometry.looks import Look, frame, ink

NUMBER = r"-?\d+"
HAIRS = ["", *looks.HAIR, *(look.hair for look in looks.CARD_LOOKS.values())]
LOOKS = [
    *(Look(hair=key) for key in HAIRS),
    *(Look(facial_hair=key) for key in looks.FACIAL_HAIR),
    *(Look(glasses=key) for key in looks.GLASSES),
]
each_look = pytest.mark.parametrize("look", LOOKS, ids=lambda look: "".join(vars(look).values()) or "none")


@pytest.fixture(scope="module")
def faces():
    """The narrowest and widest of many, and some others, all a little lopsided as traced faces are."""
    rng = np.random.default_rng(13)
    many = shape_model.shipped("nonbinary").sample(300, rng)
    width, height = np.ptp(many[:, layout.FACE], axis=1).T
    chosen = many[[(width / height).argmin(), (width / height).argmax(), 0, 1, 2]]
    return chosen + rng.normal(0, 0.003, chosen.shape)


def paths(svg):
    return [path.get("d") for path in ElementTree.fromstring(svg).iter("path")]


def joints(d):
    """Where each command of a path ends."""
    steps = [re.findall(NUMBER, numbers)[-2:] for numbers in re.split("[mlqt]", d)[1:]]
    return np.array(steps, int).cumsum(axis=0)


def test_the_keys_that_members_have_stored_still_exist():
    hair = """afro bald bob box_braids bun buzz_cut cornrows fringe headscarf locs long_curls pixie plaits
        ponytail quiff receding short_coils short_curls side_parting straight tousled turban wavy"""
    assert set(looks.HAIR) >= set(hair.split())
    assert set(looks.FACIAL_HAIR) >= {"stubble", "moustache", "goatee", "short_beard", "full_beard"}
    assert set(looks.GLASSES) >= {"round", "square", "cat_eye"}


@pytest.mark.parametrize("kind", ["hair", "facial_hair", "glasses"])
def test_an_unknown_key_is_refused(kind):
    with pytest.raises(ValueError, match="'crown' is no kind of"):
        Look(**{kind: "crown"})


def test_every_look_is_its_own_and_always_the_same(faces):
    drawn = [drawing.svg(faces[2], look) for look in LOOKS]
    assert len(set(drawn)) == len(LOOKS)
    assert drawn == [drawing.svg(faces[2].copy(), look) for look in LOOKS]


def test_the_largest_combination_is_under_12_kb(faces):
    for face in faces[:3]:
        hair, facial_hair, glasses = (
            max(keys, key=lambda key: len(drawing.svg(face, Look(**{kind: key}))))
            for kind, keys in (
                ("hair", HAIRS),
                ("facial_hair", looks.FACIAL_HAIR),
                ("glasses", looks.GLASSES),
            )
        )
        assert len(drawing.standalone_svg(face, Look(hair, facial_hair, glasses)).encode()) < 12_000


@each_look
def test_only_the_numbers_differ_between_faces(look, faces):
    drawn = {drawing.svg(face, look) for face in faces}
    assert len(drawn) == len(faces)
    assert len({re.sub(rf" ?{NUMBER}", "#", svg) for svg in drawn}) == 1


@each_look
def test_a_portrait_stays_on_the_page(look, faces):
    width, height = ink.VIEW_BOX
    bleed = 0.05 * ink.UNIT * (look.hair == "headscarf")  # its cloth runs off the bottom
    for face in faces:
        places = np.concatenate([joints(d) for d in paths(drawing.svg(face, look))])
        assert (places > 0).all()
        assert (places < (width, height + bleed)).all()


@each_look
def test_a_portrait_is_plain_paths_of_ink_thinned_with_paper(look, faces):
    svg = drawing.svg(faces[0], look)
    elements = list(ElementTree.fromstring(svg).iter())
    assert {element.tag for element in elements} == {"svg", "rect", "path"}
    assert not {"id", "style"} & {name for element in elements for name in element.attrib}
    paper, full = np.array(getrgb(ink.PAPER)), np.array(getrgb(ink.INK))
    for element, paint in product(elements, ("fill", "stroke")):
        if element.get(paint, "none") != "none":
            shares = (getrgb(element.get(paint)) - paper) / (full - paper)
            assert np.ptp(shares) < 0.01


def covers(mark, places):
    """By the winding number of its edge."""
    towards = ink.outline(mark)[:, None] - places
    return abs(np.angle(np.roll(towards, 1, axis=0) / towards).sum(axis=0)) > np.pi


@each_look
def test_nothing_is_laid_over_the_eyes(look, faces):
    for face in faces:
        eyes = portrait.framed(face)[np.r_[layout.LEFT_EYE, layout.RIGHT_EYE]] + frame.SHIFT
        lashes = portrait.draw(face)[portrait.FEATURES][0].knots + frame.SHIFT
        coats = drawing.coats(face, look)
        [features] = (k for k, coat in enumerate(coats) if np.array_equal(coat.marks[0].knots, lashes))
        for coat in coats[features + 1 :]:
            for mark in coat.marks:
                if coat.nib:
                    assert abs(ink.outline(mark)[:, None] - eyes).min() > coat.nib / 2
                else:
                    assert not covers(mark, eyes).any()


def test_the_png_shows_the_look_on_a_face_of_bare_paper(faces):
    image = Image.open(io.BytesIO(drawing.png(faces[2], Look("afro"), 550))).convert("RGB")
    assert image.size == (440, 550)
    assert image.getpixel((220, 180)) == getrgb(ink.PAPER)  # the forehead
    assert np.asarray(image)[50:100, 170:270].mean() < 110
