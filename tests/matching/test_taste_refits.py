import json
from datetime import timedelta

import numpy as np
import pytest
from django.contrib import admin
from django.db import connection
from django.db.models import F
from django.urls import reverse

from contours import decks
from contours.maths.geometry.rest import at_rest
from contours.models import Card
from contours.own_contour import set_contour
from matching.matches.answers import answer_match
from matching.matches.fetching import match_for
from matching.maths.taste_model import describe
from matching.models.matches import Answer
from matching.models.tastes import Prior, Rating, Taste
from matching.personal_data import export_data
from matching.tastes.crowd import current_prior, prior_is_due
from matching.tastes.ratings import rate_contour, rating_state_of
from matching.tastes.refitting import load_vectors
from matching.tastes.tasks import refit_tastes
from members.models import Member
from tests.factories import face, make_staff
from tests.matching.rated import give_ratings, make_crowd

ANALYSIS = reverse("admin:matching_prior_changelist")


def vectors_of(member):
    return load_vectors(Member.objects.filter(pk=member.pk))


def rate_one(member):
    return rate_contour(member=member, card=rating_state_of(member).next_cards(1)[0].id, value=7)


def test_a_rating_that_arrives_during_a_refit_is_not_lost(member, django_assert_num_queries):
    give_ratings([member])

    def rate_just_before_the_write(execute, sql, *rest):
        if "SET packed" in sql:
            rate_one(member)
        return execute(sql, *rest)

    with connection.execute_wrapper(rate_just_before_the_write):
        refit_tastes()
    calibration = rating_state_of(member)
    assert calibration.count == 11
    assert vectors_of(member).tastes.vectors[0] == pytest.approx(calibration.posterior.vector, abs=1e-5)

    refit_tastes()
    with django_assert_num_queries(4):  # neither ratings nor contours are read
        stored = vectors_of(member)
    assert stored.tastes.vectors[0] == pytest.approx(rating_state_of(member).posterior.vector, abs=1e-5)


def test_a_stored_face_follows_a_new_contour_and_a_new_gender(member, partner):
    give_ratings([member])
    refit_tastes()
    set_contour(member=member, points=face(seed=5), pipeline_version=1)
    for code, gender in enumerate(["woman", "man"]):
        Member.objects.filter(pk=member.pk).update(gender=gender)
        vectors = load_vectors(Member.objects.all())
        assert vectors.ids.tolist() == [member.pk, partner.pk]
        assert vectors.faces[:1] == pytest.approx(
            vectors.prior.faces(describe(at_rest([face(seed=5)])), code), abs=1e-4
        )
        refit_tastes()
    assert len(load_vectors(Member.objects.none()).tastes) == 0


def test_earlier_ratings_count_after_a_new_deck_and_a_new_format(member):
    give_ratings([member], 30)
    faces = describe(at_rest([face("man", seed) for seed in range(50)]))

    def predictions():
        vectors = vectors_of(member)
        return vectors.prior.faces(faces, 1) @ vectors.tastes.vectors[0]

    before = predictions()
    deck = decks._deal("man", decks.shape_model_of(decks.current_decks()["man"]), version=2)
    refit_tastes()
    assert Card.objects.get(public_id=rating_state_of(member).next_cards(1)[0].id).deck == deck
    Prior.objects.update(format=0, packed=b"")
    assert rating_state_of(member).count == 30
    assert np.corrcoef(before, predictions())[0, 1] > 0.98


def test_the_prior_is_refitted_after_much_change_or_a_week(member):
    give_ratings([member], 100)
    assert prior_is_due()
    refit_tastes()
    rate_one(member)
    assert not prior_is_due()
    Prior.objects.update(created_at=F("created_at") - timedelta(days=8))
    assert prior_is_due()
    refit_tastes()
    assert Prior.objects.count() == 2  # the new one, and the one that it replaced


def test_a_yes_raises_the_chance_of_the_next(member, match):
    def chance():
        return vectors_of(member).tastes.chance(np.array([4.5]))[0]

    assert chance() == pytest.approx(0.5)
    answer_match(side=match_for(member, match.public_id), answer=Answer.YES)
    assert chance() > 0.6


def test_an_export_holds_a_members_own_ratings_alone(member, partner, outsider):
    give_ratings([member, partner], 12)
    exported = json.loads(json.dumps(export_data(member)))
    assert [rating["value"] for rating in exported["ratings"]] == [
        r.value for r in member.ratings.order_by("pk")
    ]
    assert exported["taste"]["known_per_cent"] == rating_state_of(member).meter
    assert export_data(outsider).items() >= {"ratings": [], "taste": None}.items()


def test_operators_see_totals_once_there_is_a_crowd_and_never_a_rating(pages, community):
    operator, crowd = pages(make_staff("Operator")), make_crowd(community, 40)
    assert "too little data" in operator.get(ANALYSIS).text
    give_ratings(crowd[:19], 50)
    refit_tastes()
    assert "too little data" in operator.get(ANALYSIS).text
    assert not current_prior().prior.raters.any()

    give_ratings(crowd[19:], 100)
    refit_tastes()
    page = operator.get(ANALYSIS)
    assert "3,050 ratings by 40 members" in page.text
    assert page.context["histogram"] == [Rating.objects.filter(value=value).count() for value in range(1, 8)]
    assert Prior.objects.latest("pk").analysis["fits"]["all"][1] > 0.8
    assert page.context["accuracy"]["mkq_rmse"] < page.context["accuracy"]["own_mean_rmse"] / 2
    assert pages(make_staff("Moderator")).get(ANALYSIS).status_code == 403
    assert not admin.site.is_registered(Rating)
    assert not admin.site.is_registered(Taste)
