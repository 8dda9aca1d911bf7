"""The face that a member's matches see before two yeses."""

from dataclasses import dataclass
from typing import Literal

from django.utils.translation import gettext as _
from numpy.typing import NDArray

from contours.maths.geometry.rest import at_rest, friendly
from contours.maths.geometry.shape_model import gender_code
from contours.maths.geometry.veil import family_of, veil_of
from members.models import Member


@dataclass(frozen=True)
class Shown:
    # A stand-in is what 1.0.0 showed, and its matches still do: a generated face that is no likeness.
    kind: Literal["veil", "exact", "stand_in"]
    points: NDArray  # as drawn
    at_rest: NDArray

    @classmethod
    def veil(cls, family: int) -> "Shown":
        face = veil_of(family)
        return cls("veil", friendly(face), face)

    @classmethod
    def exact(cls, points: NDArray) -> "Shown":
        return cls("exact", points, at_rest(points))

    @classmethod
    def stand_in(cls, points: NDArray) -> "Shown":
        return cls("stand_in", points, at_rest(points))

    @property
    def label(self) -> str:
        """For a viewer who cannot see the drawing."""
        return {
            "veil": _("A likeness of your match"),
            "exact": _("Their exact contour"),
            "stand_in": _("A generated face in place of your match’s"),
        }[self.kind]

    @property
    def caption(self) -> str:
        return {
            "veil": _("A likeness: the average of many faces shaped like theirs"),
            "exact": _("Their exact contour, which they chose to show"),
            "stand_in": _("A generated face, which may not look like them"),
        }[self.kind]


def face_shown(member: Member, family: int | None = None) -> Shown:
    """A match passes the `family` that it began with, so that a new photo does not give it a second veil."""
    if member.shows_exact:
        return Shown.exact(member.contour.points)
    return Shown.veil(family_for(member) if family is None else family)


def family_for(member: Member) -> int:
    return int(family_of(at_rest(member.contour.points)[None], gender_code(member.gender))[0])


def choose_face_shown(*, member: Member, shows_exact: bool) -> None:
    member.shows_exact = shows_exact
    member.save(update_fields=["shows_exact"])
