"""Fills an empty demo site."""

from dataclasses import dataclass
from datetime import timedelta

import numpy as np
from django.db import transaction
from django.utils import timezone

from contours.maths.geometry.shape_model import GENDERS, shipped
from contours.maths.vision import PIPELINE_VERSION
from contours.own_contour import set_contour
from matching.matches.answers import answer_match
from matching.maths.simulation import World, coordinates, draw_ratings, true_taste
from matching.models.matches import Answer, Side
from matching.tastes.crowd import current_prior, seeks_of
from matching.tastes.refitting import refit_tastes
from members.consent import give_consent
from members.models import Community, Gender, Member, Pool
from members.models.member import OLDEST, YOUNGEST
from mkq.demo.answering import SEED
from mkq.demo.history import play_past_rounds
from mkq.demo.interests import give_interests
from mkq.demo.looks import give_look
from mkq.demo.shortcuts import publish_pairs, store_ratings
from notifications.models import Notice

MEMBERS, RATINGS = 200, 20
PASSWORD = "demo-contours"
TREES = "Alder Aspen Birch Cedar Elm Fir Hazel Juniper Larch Linden Maple Oak Olive Pine Rowan Willow"


@dataclass(frozen=True)
class Login:
    email: str
    name: str


PAIR = [Login("ash@demo.example", "Demo Ash"), Login("bay@demo.example", "Demo Bay")]
ADMIN = Login("admin@demo.example", "Admin")
LOGINS = [*PAIR, ADMIN]


@transaction.atomic
def seed_demo() -> None:
    if Community.objects.exists():
        return
    pool = Pool.objects.create(name="Demo")
    community = Community.objects.create(
        name="Demo University", admission=Community.Admission.OPEN, pool=pool
    )
    Member.objects.create_superuser(ADMIN.email, PASSWORD)

    rng = np.random.default_rng(SEED)
    generated = _generate_members(community, rng)
    _rate(generated, rng)
    give_interests(generated, rng)
    refit_tastes(force=True)
    play_past_rounds(pool, generated, rng)

    pair = [
        _join(community, login, gender, list(Gender), age=22, rng=rng)
        for login, gender in zip(PAIR, Gender, strict=False)
    ]
    _rate(pair, rng)
    give_interests(pair, rng)
    round_ = publish_pairs(pool=pool, pairs=[(pair[0], pair[1])])
    for side in Side.objects.filter(match__round=round_):
        answer_match(side=side, answer=Answer.YES)
    Notice.objects.all().delete()  # their mail would scroll the demo's address off the terminal


def _generate_members(community: Community, rng: np.random.Generator) -> list[Member]:
    """The reference world, widened so that a visitor of any gender and age can find somebody."""
    world, trees, members = World(MEMBERS, SEED), TREES.split(), []
    for number in range(MEMBERS):
        gender = GENDERS[world.genders[number]]
        seeks = [sought for sought, wanted in zip(Gender, world.seeks[number], strict=True) if wanted]
        if number % 11 == 0:
            gender, seeks = Gender.NONBINARY, list(Gender)
        elif number % 3 == 0:
            seeks.append(Gender.NONBINARY)
        login = Login(f"member-{number}@demo.example", f"Demo {trees[number % len(trees)]}")
        age = YOUNGEST + int(rng.gamma(1.2, 12) % 62)
        members.append(_join(community, login, gender, seeks, age=age, rng=rng))
    return members


def _join(
    community: Community,
    login: Login,
    gender: str,
    seeks: list[Gender],
    *,
    age: int,
    rng: np.random.Generator,
) -> Member:
    generated = login not in PAIR
    member = Member.objects.create_user(
        login.email,
        None if generated else PASSWORD,
        is_demo=generated,
        community=community,
        display_name=login.name,
        birth_date=timezone.localdate() - timedelta(days=(age + 0.5) * 365.25),
        gender=gender,
        seeks=seeks,
        age_max=OLDEST,
        height_cm=round(rng.normal({Gender.WOMAN: 165, Gender.MAN: 178}.get(Gender(gender), 171), 7)),
    )
    give_consent(member=member)
    set_contour(member=member, points=shipped(gender).sample(1, rng)[0], pipeline_version=PIPELINE_VERSION)
    give_look(member)
    return member


def _rate(members: list[Member], rng: np.random.Generator) -> None:
    cards = current_prior().cards
    z = coordinates(cards.points, cards.genders)
    rows = [rng.choice(np.flatnonzero(seeks_of(m)[cards.genders]), RATINGS, replace=False) for m in members]
    true = [true_taste(SEED, m.pk).rating(z[seen]) for m, seen in zip(members, rows, strict=True)]
    store_ratings(
        member_ids=np.repeat([member.pk for member in members], RATINGS),
        card_ids=cards.ids[np.concatenate(rows)],
        values=draw_ratings(np.concatenate(true), rng),
    )
