"""All that a member may know of their match. Pages, the API and the chat show nothing beyond this."""

from dataclasses import dataclass
from datetime import datetime

import numpy as np
from django.utils.translation import gettext as _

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
    viewer: Member | None  # none when members look at their own card
    shown: Shown | None  # before two yeses. A chat has none if the partner has withdrawn their consent.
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
        return self.name is not None

    @property
    def gender_label(self) -> str:
        return str(Gender(self.gender).label)

    @property
    def points(self) -> np.ndarray | None:
        return self.shown.points if self.shown and self.exact is None else self.exact

    @property
    def why(self) -> str:
        """From the face shown, so that the words give no more of the exact contour away."""
        if self.viewer is None:
            return _("Here, each match reads why this face suits their taste.")
        return why_it_suits(self.viewer, self.shown, self.gender) if self.shown and self.viewer.seeks else ""


def introduction_for(side: Side) -> Introduction | None:
    """Nothing once the match is over."""
    partner = side.partner
    if partner is None or side.stage == Side.Stage.OVER:
        return None
    mutual = side.stage == Side.Stage.MUTUAL
    return introduce(
        partner,
        viewer=side.member,
        shown=_shown(side, partner) if hasattr(partner, "contour") else None,
        matched_at=side.match.created_at,
        mutual=mutual,
    )


def introduce(
    member: Member, *, viewer: Member | None, shown: Shown | None, matched_at: datetime, mutual: bool
) -> Introduction:
    """With no viewer, it is as somebody would see it who had everything in common with the member."""
    return Introduction(
        viewer=viewer,
        shown=shown,
        look=look_shown(member, mutual=mutual),
        gender=member.gender,
        age=member.age,
        height_cm=member.height_cm,
        community=str(member.community or ""),
        is_demo=member.is_demo,
        about=AboutThem((viewer or member).pk, member.pk, matched_at, mutual),
        name=member.display_name if mutual else None,
        exact=member.contour.points if mutual and shown else None,
    )


def _shown(side: Side, partner: Member) -> Shown:
    if side.stand_in and not partner.shows_exact:
        return Shown.stand_in(unpack(side.stand_in))
    return face_shown(partner, side.family)
