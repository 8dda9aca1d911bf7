"""Looks for the demo's made-up members. A real member is never given one."""

import numpy as np

from contours.maths.geometry.looks import FACIAL_HAIR, GLASSES, HAIR
from contours.own_look import choose_look
from members.models import Gender, Member

_USUAL_HAIR: dict[str, str] = {
    Gender.WOMAN: "afro bob box_braids bun fringe headscarf locs long_curls pixie ponytail straight wavy",
    Gender.MAN: "bald buzz_cut cornrows locs quiff short_coils short_curls side_parting tousled turban",
}
# The two that a visitor can log in as, who are also in the README's picture.
_CHOSEN = {"Demo Ash": ("long_curls", "", "round"), "Demo Bay": ("quiff", "short_beard", "")}


def give_look(member: Member) -> None:
    rng = np.random.default_rng(member.pk)
    hair, facial_hair, glasses = _CHOSEN.get(member.display_name) or (
        str(rng.choice(_USUAL_HAIR.get(member.gender, "").split() or list(HAIR))),
        str(rng.choice(list(FACIAL_HAIR))) if member.gender == Gender.MAN and rng.random() < 0.4 else "",
        str(rng.choice(list(GLASSES))) if rng.random() < 0.25 else "",
    )
    choose_look(member=member, hair=hair, facial_hair=facial_hair, glasses=glasses, shows_look=True)
