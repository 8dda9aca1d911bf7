"""Fills a site with members of the reference world, in bulk. Django has to be set up first."""

from datetime import date

import numpy as np
from allauth.account.models import EmailAddress
from django.db import connection, transaction
from django.utils import timezone

from contours.maths.geometry.features import features
from contours.maths.geometry.layout import pack
from contours.maths.geometry.shape_model import GENDERS
from contours.models import Contour
from matching.maths.simulation import World, draw_ratings
from matching.maths.simulation.study import FIRST_ARRIVALS, choose_for
from matching.tastes.crowd import current_prior
from matching.tastes.refitting import refit_tastes
from members.addresses import hash_address
from members.consent import CONSENT_VERSION
from members.models import Community, Consent, Gender, Member
from members.models.member import YOUNGEST
from mkq.demo.shortcuts import store_ratings

BATCH = 2_000


def populate(
    community: Community,
    world: World,
    *,
    ratings: int = 20,
    age_reach: int | None = None,
    chosen_cards: bool = False,
) -> np.ndarray:
    """Give each of the world's members a profile, a contour, ratings and a taste. Returns their ids.

    They are 18 to 30, and seek any age or within `age_reach` years of their own. They rate the cards that
    a site would choose for them or, which is quicker, random ones. They have no password: use `force_login`.
    """
    rng = np.random.default_rng([world.seed, len(world)])
    cards = current_prior().cards
    z = world.coordinates(cards.points, cards.genders)
    ids = np.empty(len(world), int)
    first_arrivals = [round(FIRST_ARRIVALS * len(world))] if chosen_cards else []
    for some in np.split(np.arange(len(world)), sorted({*first_arrivals, *range(BATCH, len(world), BATCH)})):
        with transaction.atomic():
            ids[some] = _add_members(community, world, some, age_reach, rng)
        if chosen_cards:
            refit_tastes()
            asked = choose_for(current_prior().prior, cards.genders, world.seeks[some], ratings, rng)
        else:
            unsought = ~(world.seeks[some][:, cards.genders] & cards.in_use)
            asked = (rng.random(unsought.shape) + unsought).argpartition(ratings)[:, :ratings]
        values = draw_ratings(world.true_ratings(some, z[asked]), rng)
        store_ratings(
            member_ids=ids[some].repeat(ratings), card_ids=cards.ids[asked].ravel(), values=values.ravel()
        )
    with connection.cursor() as cursor:
        cursor.execute("ANALYZE")  # a site that had grown slowly would have statistics for its planner
    refit_tastes(force=True)
    return ids


def _add_members(
    community: Community, world: World, some: np.ndarray, age_reach: int | None, rng: np.random.Generator
) -> list[int]:
    now = timezone.now()
    members = []
    for number in some.tolist():
        email = f"member{number}@community{community.pk}.example"
        member = Member(
            email=email,
            address_hash=hash_address(email),
            password="!",
            community=community,
            confirmed_at=now,
            display_name=f"Member {number}",
            birth_date=date(now.year - int(rng.integers(19, 31)), 1 + number % 12, 1 + number % 28),
            gender=GENDERS[world.genders[number]],
        )
        member.seeks = [gender for gender, sought in zip(Gender, world.seeks[number], strict=True) if sought]
        if age_reach is not None:
            member.age_min, member.age_max = max(member.age - age_reach, YOUNGEST), member.age + age_reach
        members.append(member)
    Member.objects.bulk_create(members)
    EmailAddress.objects.bulk_create(
        EmailAddress(user=member, email=member.email, primary=True, verified=True) for member in members
    )
    Consent.objects.bulk_create(Consent(member=member, version=CONSENT_VERSION) for member in members)
    contours = world.contours[some]
    Contour.objects.bulk_create(
        Contour(member=member, packed=pack(points), features=values, pipeline_version=1)
        for member, points, values in zip(
            members, contours, features(contours).astype(float).round(7).tolist(), strict=True
        )
    )
    return [member.pk for member in members]
