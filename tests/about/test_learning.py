"""What answers teach: the weight of what two members share, and each member's taste."""

from datetime import timedelta

import numpy as np
import pytest
from django.utils import timezone

from about.models import Pick, Topic
from contours.own_contour import set_contour
from matching.matches.answers import answer_match
from matching.matches.fetching import match_for
from matching.maths.simulation import World, calibrate, draw_ratings
from matching.maths.taste_model import Posterior, fit_members, veil_vectors
from matching.maths.taste_model.answers import fit_answers
from matching.models.matches import Match, Side
from matching.models.rounds import Round
from matching.tastes.answered import faces_answered
from matching.tastes.refitting import load_vectors, refit_tastes
from members.models import Member
from tests.factories import face, make_match
from tests.matching.rated import give_ratings, make_crowd


@pytest.mark.parametrize("planted", [0, 0.15, 0.4])
def test_a_planted_weight_comes_back(planted):
    found = []
    for seed in range(10):
        rng = np.random.default_rng(seed)
        members, ratings, own = (
            rng.integers(300, size=4000),
            rng.normal(4.5, 1, 4000),
            rng.normal(0, 0.7, 300),
        )
        shared = rng.binomial(10, 0.3, 4000)
        yeses = rng.logistic(size=4000) < 1.702 * (ratings - 4.5) - 0.5 + own[members] + planted * shared
        found.append(fit_answers(members, ratings, np.ones(4000), yeses, 300, shared))
    assert np.mean([one.shared_weight for one in found]) == pytest.approx(planted, abs=0.04)
    assert np.mean([one.leniency for one in found]) == pytest.approx(-0.5, abs=0.15)
    assert planted or sum(one.shared_weight == 0 for one in found) >= 9


def plant_history(members, weight):
    """Each has five of twelve interests, and has answered every other by what the two share."""
    rng, ids = np.random.default_rng(0), [member.pk for member in members]
    interests = list(Topic.objects.filter(kind="interest").values_list("pk", flat=True))[:12]
    held = {pk: set(rng.permutation(interests)[:5].tolist()) for pk in ids}
    Pick.objects.bulk_create(Pick(member_id=pk, topic_id=topic) for pk in ids for topic in held[pk])
    round_ = Round.objects.create(pool=members[0].community.pool, state=Round.State.PUBLISHED)
    past = timezone.now() - timedelta(days=100)
    matches = Match.objects.bulk_create(
        Match(round=round_, first_id=one, second_id=other, deadline=past)
        for one in ids
        for other in ids
        if one < other
    )
    Side.objects.bulk_create(
        Side(
            match=match,
            member_id=one,
            partner_id=other,
            family=0,
            predicted_rating=4.5,
            predicted_chance=0.5,
            answer="yes" if rng.logistic() < weight * (len(held[one] & held[other]) - 2) else "no",
        )
        for match in matches
        for one, other in [(match.first_id, match.second_id), (match.second_id, match.first_id)]
    )
    return np.array([[len(held[one] & held[other]) for other in ids] for one in ids])


@pytest.mark.parametrize("planted", [0, 0.6])
def test_the_weight_is_learned_from_the_sites_own_answers(community, planted):
    crowd = make_crowd(community, 40)
    shared = plant_history(crowd, planted)
    crowd[-1].delete()
    vectors = load_vectors(Member.objects.all())
    assert vectors.shared_weight == pytest.approx(planted, rel=0.25)
    assert (vectors.interests @ vectors.interests.T == (shared[:-1, :-1] if planted else 0)).all()


def test_an_answer_teaches_about_the_face_that_was_shown(member, partner):
    give_ratings([member])
    side = match_for(member, make_match(member, partner).public_id)

    def liking():
        refit_tastes()
        vectors = load_vectors(Member.objects.all())
        return vectors.tastes.vectors[0] @ veil_vectors(vectors.prior)[side.family]

    before = liking()
    answer_match(side=side, answer="yes")
    after_yes = liking()
    answer_match(side=side, answer="no")
    assert liking() < before < after_yes

    vectors = load_vectors(Member.objects.all())
    veil = veil_vectors(vectors.prior)[side.family]

    def taught_by():
        return faces_answered(vectors.ids, vectors.prior)[0][0, 0]

    Member.objects.filter(pk=partner.pk).update(shows_exact=True)
    assert taught_by() == pytest.approx(veil)
    answer_match(side=match_for(member, side.match.public_id), answer="yes")
    assert taught_by() == pytest.approx(vectors.faces[1], abs=1e-4)
    set_contour(member=partner, points=face("man", seed=9), pipeline_version=1)
    assert taught_by() == pytest.approx(veil)


def test_answers_bring_a_simulated_taste_nearer_the_truth():
    world, rng = World(200, seed=0), np.random.default_rng(0)
    study, everybody = calibrate(world, ratings=10), np.arange(200)
    shown, unseen = (
        np.array([rng.choice(np.flatnonzero(seeks[world.genders] & half), 30) for seeks in world.seeks])
        for half in (everybody < 100, everybody >= 100)
    )
    signs = np.where(draw_ratings(world.true_ratings(everybody, world.shown_z[shown]), rng) >= 5, 1, -1)
    truth = world.true_ratings(everybody, world.z[unseen])

    def agreement(answers):
        vectors, _ = fit_members(study.prior, study.ratings, 200, answers)
        predicted = np.einsum("md,mfd->mf", vectors, study.faces[unseen])
        return np.mean([np.corrcoef(one, other)[0, 1] for one, other in zip(predicted, truth, strict=True)])

    alone = agreement(None)
    assert agreement((study.shown[shown], signs)) > alone + 0.01
    assert agreement((study.shown[shown], abs(signs))) > alone - 0.05  # a yes to everybody does little harm
    stranger = Posterior.of(study.prior)
    assert stranger.taught_by(study.shown[:5], np.zeros(5)).vector == pytest.approx(stranger.vector)
