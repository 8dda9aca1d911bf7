"""How the generated members answer each other: by their simulated tastes, and all at once."""

import numpy as np
from django.db.models import Count, Q, QuerySet
from django.utils import timezone

from contours.maths.geometry.shape_model import gender_code
from contours.maths.geometry.veil import veil_of
from matching.maths.simulation import coordinates, true_taste, yes_chance
from matching.models.matches import Answer, Match, Side

SEED = 0


def answer_each_other(sides: QuerySet[Side]) -> None:
    """`answer_match` would take seconds over a round, and these members get no notices."""
    sides = sides.filter(member__is_demo=True, partner__is_demo=True, answer="")
    rows = list(sides.exclude(family=None).values_list("pk", "match", "member", "family", "partner__gender"))
    if not rows:
        return
    ids, matches, members, families, genders = zip(*rows, strict=True)
    z = coordinates(veil_of(np.array(families)), [gender_code(gender) for gender in genders])
    ratings = [
        true_taste(SEED, member).rating(face[None])[0] for member, face in zip(members, z, strict=True)
    ]
    yes = np.random.default_rng([SEED, min(ids)]).random(len(ids)) < yes_chance(np.array(ratings))

    now = timezone.now()
    for answer, these in [(Answer.YES, yes), (Answer.NO, ~yes)]:
        answering = Side.objects.filter(pk__in=np.array(ids)[these].tolist(), answer="")
        answering.update(answer=answer, opened_at=now, answered_at=now)
    yeses = Count("sides", filter=Q(sides__answer=Answer.YES))
    Match.objects.filter(pk__in=matches).alias(yeses=yeses).filter(yeses=2).update(mutual_at=now)
