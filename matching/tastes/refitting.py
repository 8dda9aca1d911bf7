"""Many members' tastes and faces as vectors: stored by a periodic task, and loaded for a round."""

from dataclasses import dataclass

import numpy as np
from django.db import connection, transaction
from django.db.models import F, QuerySet
from numpy.typing import NDArray

from contours.maths.geometry.layout import unpack
from contours.maths.geometry.rest import at_rest
from contours.maths.geometry.shape_model import GENDERS, gender_code
from contours.maths.geometry.veil import family_of
from contours.models import Contour
from matching.maths.taste_model import (
    DIMENSIONS,
    Ratings,
    TastePrior,
    Tastes,
    describe,
    fit_members,
    veil_vectors,
)
from matching.maths.taste_model.prior import FORMAT
from matching.models.tastes import Rating
from matching.tastes.answered import calibrate, faces_answered
from matching.tastes.crowd import SitePrior, current_prior, prior_is_due, read_ratings, refit_prior
from members.models import Member

BLOCK = 2_000

# A record counts only while its stamp fits: the format, prior, changes to ratings and answers, contour
# and gender. The stamp is read first, so a rating that arrives meanwhile leaves the record stale.
RECORD = np.dtype(
    [
        ("stamp", "<i8", 5),
        ("vector", "<f4", DIMENSIONS),
        ("spreads", "<f4", 3),
        ("face", "<f4", DIMENSIONS),
        ("family", "<i2"),
    ]
)


@dataclass(frozen=True)
class Vectors:
    """Members in the order of their ids. One without a contour has faces of zeros, and the family -1."""

    ids: NDArray
    faces: NDArray  # of the exact face at rest
    shown: NDArray  # of the face that matches see
    families: NDArray
    tastes: Tastes
    interests: NDArray  # the product of two rows counts what the two share
    shared_weight: float  # the log-odds of a yes that each such thing adds
    prior: TastePrior

    @property
    def mean_faces(self) -> NDArray:
        return self.prior.mean_faces


def load_vectors(members: QuerySet[Member]) -> Vectors:
    """Up-to-date vectors. Those that went stale since the last refit are computed now."""
    site = current_prior()
    ids, seeks, records, _ = _fresh_records(members, site)
    tastes = Tastes.of(records["vector"].copy(), records["spreads"], seeks)
    found, interests = calibrate(members, ids, tastes.spread)
    tastes = tastes.calibrated(found.sharpness, found.leniency + found.own_leniency)
    faces, families = records["face"].copy(), records["family"].copy()
    choosing = list(members.filter(shows_exact=True).values_list("pk", flat=True))
    unveiled = np.isin(ids, choosing) | (families < 0)
    shown = np.where(unveiled[:, None], faces, veil_vectors(site.prior)[families])
    return Vectors(ids, faces, shown, families, tastes, interests, found.shared_weight, site.prior)


def refit_tastes(*, force: bool = False) -> None:
    """Refit the prior if enough has changed, and store every taste that is stale. Safe at any moment."""
    if force or prior_is_due():
        refit_prior()
    ids, _, records, stale = _fresh_records(Member.objects.filter(taste__isnull=False), current_prior())
    update = "UPDATE matching_taste SET packed = %s WHERE member_id = %s"
    for block in _blocks(stale):
        # `bulk_update` would build a CASE as long as the block.
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.executemany(update, [(records[row].tobytes(), int(ids[row])) for row in block])


def _blocks(rows: NDArray) -> list[NDArray]:
    return [rows[first : first + BLOCK] for first in range(0, len(rows), BLOCK)]


def _fresh_records(members: QuerySet[Member], site: SitePrior) -> tuple[NDArray, NDArray, NDArray, NDArray]:
    """The members' ids, the genders they seek, their records, and the rows that had to be computed."""
    seeking = [f"seeks_{gender}" for gender in GENDERS]
    found = members.order_by("pk").values_list(
        "taste__packed", "gender", F("taste__revision") + F("taste__answers"), "contour__pk", "pk", *seeking
    )
    blank = bytes(RECORD.itemsize)
    stored, facts = bytearray(), []
    for packed, gender, revision, contour, *rest in found.iterator(chunk_size=BLOCK):
        stored += packed if packed and len(packed) == len(blank) else blank
        facts.append(
            (FORMAT, site.id, revision or 0, contour or 0, gender_code(gender) if gender else 0, *rest)
        )
    stamps, ids, seeks = np.split(np.array(facts, dtype=int).reshape(-1, 9), [5, 6], axis=1)
    records = np.frombuffer(stored, dtype=RECORD)
    stale = np.flatnonzero((records["stamp"] != stamps).any(axis=1))
    for block in _blocks(stale):
        records[block] = _compute(ids[block, 0], stamps[block], site)
    return ids[:, 0], seeks.astype(bool), records, stale


def _compute(ids: NDArray, stamps: NDArray, site: SitePrior) -> NDArray:
    records = np.zeros(len(ids), dtype=RECORD)
    records["stamp"], records["family"] = stamps, -1
    given, _ = read_ratings(Rating.objects.filter(member__in=ids.tolist()), site.cards)
    given = Ratings(np.searchsorted(ids, given.members), given.cards, given.values)
    records["vector"], records["spreads"] = fit_members(
        site.prior, given, len(ids), faces_answered(ids, site.prior)
    )
    if contours := dict(Contour.objects.filter(member__in=ids.tolist()).values_list("member", "packed")):
        rows = np.searchsorted(ids, list(contours))
        faces, genders = at_rest([unpack(packed) for packed in contours.values()]), stamps[rows, -1]
        records["face"][rows] = site.prior.faces(describe(faces), genders)
        records["family"][rows] = family_of(faces, genders)
    return records
