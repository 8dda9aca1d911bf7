"""What members' yeses and noes teach: each one's taste, and the chance of a yes on this site."""

import numpy as np
from django.db.models import Case, F, Q, QuerySet, When
from numpy.typing import NDArray

from about.arrays import pick_matrix
from about.models import Pick
from contours.maths.geometry.layout import unpack
from contours.maths.geometry.rest import at_rest
from contours.maths.geometry.shape_model import gender_code
from matching.maths.taste_model import DIMENSIONS, Ratings, TastePrior, describe, veil_vectors
from matching.maths.taste_model.answers import Calibration, fit_answers
from matching.models.matches import Answer, Side
from members.models import Member

MOST_ANSWERS = 200_000  # the newest, to calibrate on
MOST_OF_A_MEMBER = 30  # the newest, to teach their taste


def _answered() -> QuerySet[Side]:
    """A match has no predictions once either member has withdrawn their consent, and teaches nothing."""
    return Side.objects.filter(predicted_rating__isnull=False).exclude(answer="").order_by("-pk")


def faces_answered(ids: NDArray, prior: TastePrior) -> tuple[NDArray, NDArray] | None:
    """For `fit_members`: the faces that these members were shown, and what they said to each."""
    # An exact contour that has since been replaced is gone, and its veil is the nearest thing to it.
    still_exact = Q(saw_exact=True, partner__contour__created_at__lte=F("answered_at"))
    drawn = Case(When(still_exact, then="partner__contour__packed"), default="stand_in")
    sides = _answered().filter(member__in=ids.tolist(), partner__isnull=False)
    rows = list(sides.values_list("member", "answer", "family", "partner__gender", drawn))
    if not rows:
        return None
    members, answers, families, genders, packed = zip(*rows, strict=True)
    shown = veil_vectors(prior)[[family or 0 for family in families]]
    if own := [row for row, points in enumerate(packed) if points]:
        described = describe(at_rest([unpack(packed[row]) for row in own]))
        shown[own] = prior.faces(described, np.array([gender_code(genders[row]) for row in own]))
    said = np.where(np.array(answers) == Answer.YES.value, 1, -1)
    who = np.searchsorted(ids, members)
    places = Ratings(who, who, said).places()
    kept = places < MOST_OF_A_MEMBER
    signs = np.zeros((len(ids), places[kept].max() + 1))
    faces = np.zeros((*signs.shape, DIMENSIONS), np.float32)
    faces[who[kept], places[kept]], signs[who[kept], places[kept]] = shown[kept], said[kept]
    return faces, signs


def calibrate(members: QuerySet[Member], ids: NDArray, spreads: NDArray) -> tuple[Calibration, NDArray]:
    """Fit the chance of a yes on these members' answers. `ids` are theirs, in order.

    With it comes a row of picks for each member, which has no columns while sharing them counts for nothing.
    """
    sides = _answered().filter(member__in=members.values("pk"))
    columns = [("member", "i8"), ("partner", "f8"), ("predicted_rating", "f8"), ("answer", "U3")]
    answers = np.fromiter(sides.values_list(*dict(columns))[:MOST_ANSWERS], dtype=columns)
    answers = answers[np.isin(answers["member"], ids)]
    partners = np.nan_to_num(answers["partner"]).astype(int)  # an erased partner is nobody's id: 0

    everybody = np.union1d(ids, partners)
    theirs = Q(member__in=members.values("pk")) | Q(member__in=sides.values("partner"))
    picks = pick_matrix(Pick.objects.filter(theirs) if len(answers) else Pick.objects.none(), everybody)
    one, other = (picks[np.searchsorted(everybody, side)] for side in (answers["member"], partners))
    who, yeses = np.searchsorted(ids, answers["member"]), answers["answer"] == Answer.YES.value
    shared = one.multiply(other).sum(axis=1)
    found = fit_answers(who, answers["predicted_rating"], spreads[who], yeses, len(ids), shared)
    own = picks[np.searchsorted(everybody, ids)]
    return found, own[:, np.flatnonzero((own.sum(axis=0) > 1) & (found.shared_weight > 0))].toarray()
