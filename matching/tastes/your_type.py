"""A member's taste as they are shown it. Nothing here is about how others rate them."""

from dataclasses import dataclass

from django.utils.text import get_text_list
from django.utils.translation import gettext as _
from numpy.typing import NDArray

from contours.maths.geometry.rest import friendly
from contours.shown import Shown
from matching.maths.taste_model.explaining import TENTATIVE
from matching.tastes.ratings import RatingState, in_words, rating_state_of
from members.models import Member


@dataclass(frozen=True)
class Type:
    """What a member likes in the faces of one gender."""

    gender: str
    mean: NDArray
    opposite: NDArray
    ideal: NDArray
    likes: list[str]
    first_reading: list[str]  # a tentative one, while there are no `likes`
    agreement: float | None  # with the crowd, from -1 to 1

    @property
    def per_cent_away(self) -> int | None:
        return None if self.agreement is None else round(50 * (1 - self.agreement))

    @property
    def distance(self) -> str:
        """How far the taste is from the crowd's, in words."""
        if self.agreement is None:
            return _("Once more people have rated, you’ll see how your taste compares.")
        if self.agreement > 0.7:
            return _("You mostly like what others here like.")
        if self.agreement > 0.35:
            return _("You share some of the crowd’s taste, with a twist of your own.")
        if self.agreement > -0.3:
            return _("Your taste is very much your own.")
        return _("You like what most people here overlook.")


def gender_asked(member: Member, asked: str | None) -> str:
    """The one that a link names, if the member seeks it."""
    return asked if asked and asked in member.seeks else member.seeks[0]


def type_of(calibration: RatingState, gender: str) -> Type:
    explainer, posterior = calibration.site.explainers[gender], calibration.posterior
    opposite, ideal = explainer.opposite_and_ideal(posterior)
    likes = in_words(explainer.likings(posterior, calibration.cards, calibration.values))
    hints = [] if likes else explainer.likings(posterior, calibration.cards, calibration.values, TENTATIVE)
    mean, agreement = friendly(explainer.model.mean), explainer.agreement(posterior)
    return Type(gender, mean, opposite, ideal, likes, in_words(hints), agreement)


def why_it_suits(viewer: Member, shown: Shown, gender: str) -> str:
    """One line for a match. It is true of the face shown, and tells no more than that face does."""
    if shown.kind == "stand_in":
        return _("We went by your ratings as a whole.")
    calibration = rating_state_of(viewer)
    explainer = calibration.site.explainers[gender]
    likings = explainer.likings(calibration.posterior, calibration.cards, calibration.values)
    # An exact contour keeps its smile, which widens the mouth and narrows the eyes: that is no merit.
    drawn, lasting = (
        explainer.merits(calibration.posterior, face) for face in (shown.points, friendly(shown.at_rest))
    )
    merits = [merit for merit in drawn if merit in lasting]
    if liked := [liking for liking in likings if liking in merits]:
        words = get_text_list(in_words(liked[:2]), _("and"))
        return _("You tend to like %(traits)s, as in this contour.") % {"traits": words}
    if merits:
        return _("Our best guess is that you’ll like seeing %(trait)s.") % {"trait": _(merits[0].words)}
    return _("No one feature stands out: we went by your ratings as a whole.")
