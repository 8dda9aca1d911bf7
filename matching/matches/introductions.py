"""All that a member may know of their match. Pages, the API and the chat show nothing beyond this."""

from dataclasses import dataclass

import numpy as np

from about.sharing import AboutThem
from contours.maths.geometry.layout import unpack
from contours.maths.geometry.looks import Look
from contours.own_look import look_shown
from contours.shown import Shown, face_shown
from matching.models.matches import Side
from matching.tastes.your_type import why_it_suits
from members.models import Gender, Member


@dataclass(frozen=True)
class Introduction:
    viewer: Member
    shown: Shown  # before two yeses
    look: Look
    gender: str
    age: int | None
    height_cm: int | None
    community: str
    is_demo: bool
    about: AboutThem
    # Only after two yeses:
    name: str | None = None
    exact: np.ndarray | None = None

    @property
    def mutual(self) -> bool:
        return self.exact is not None

    @property
    def gender_label(self) -> str:
        return str(Gender(self.gender).label)

    @property
    def points(self) -> np.ndarray:
        return self.shown.points if self.exact is None else self.exact

    @property
    def why(self) -> str:
        """From the face shown, so that the words give no more of the exact contour away."""
        return why_it_suits(self.viewer, self.shown, self.gender)


def introduction_for(side: Side) -> Introduction | None:
    """Nothing once the match is over."""
    partner = side.partner
    if partner is None or side.stage == Side.Stage.OVER:
        return None
    mutual = side.stage == Side.Stage.MUTUAL
    return Introduction(
        viewer=side.member,
        shown=_shown(side, partner),
        look=look_shown(partner, mutual=mutual),
        gender=partner.gender,
        age=partner.age,
        height_cm=partner.height_cm,
        community=str(partner.community or ""),
        is_demo=partner.is_demo,
        about=AboutThem(side.member_id, partner.pk, side.match.created_at, mutual),
        name=partner.display_name if mutual else None,
        exact=partner.contour.points if mutual else None,
    )


def _shown(side: Side, partner: Member) -> Shown:
    if side.stand_in and not partner.shows_exact:
        return Shown.stand_in(unpack(side.stand_in))
    return face_shown(partner, side.family)
