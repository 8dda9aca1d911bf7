import uuid

import numpy as np
import pytest
from django.core.exceptions import ValidationError
from django.urls import reverse

from contours.models import Card
from matching.models.tastes import Rating
from matching.tastes.ratings import rate_contour, rating_count, rating_state_of, undo_rating
from tests.factories import make_member
from tests.matching.rated import give_ratings

CARDS = reverse("api:cards")


def rating_url(card):
    return reverse("api:rating", args=[card])


def test_ten_ratings_raise_the_meter_and_make_a_member_eligible(api, member):
    client = api(member)
    answer = client.get(CARDS).json()
    meters = [answer["meter"]]
    for value in [1, 7, 3, 4, 5, 6, 2, 4, 5, 3]:
        assert answer["to_go"]
        answer = client.put(rating_url(answer["cards"][0]["id"]), {"value": value}).json()
        meters.append(answer["meter"])
    assert (answer["count"], answer["to_go"]) == (10, 0)
    assert meters == sorted(meters)
    assert meters[0] == 0 < 20 < meters[-1] < 90
    assert rating_count(member) == 10
    assert [rating.is_check for rating in Rating.objects.order_by("pk")] == 2 * [
        False,
        False,
        False,
        False,
        True,
    ]


def test_a_retry_counts_once_and_an_undo_takes_it_back(api, member, partner):
    client = api(member)
    card = client.get(CARDS).json()["cards"][0]["id"]
    rate_contour(member=partner, card=uuid.UUID(card), value=2)
    for value in (5, 5, 6):
        assert client.put(rating_url(card), {"value": value}).json()["count"] == 1
    assert (member.ratings.get().value, rating_count(member)) == (6, 1)
    for _ in range(2):
        assert client.delete(rating_url(card)).json()["count"] == 0
    assert (rating_count(member), partner.ratings.count()) == (0, 1)


def test_bad_ratings_are_refused_and_nothing_is_stored(api, client, member):
    app = api(member)
    card = rating_state_of(member).next_cards(1)[0].id
    for body in [{}, {"value": 0}, {"value": 8}, {"value": 3.5}, {"value": "x"}, {"value": 4, "more": 6}]:
        assert app.put(rating_url(card), body).status_code == 400
    assert app.put(rating_url(uuid.uuid4()), {"value": 4}).status_code == 404
    assert app.get(CARDS, {"waiting": "x"}).status_code == 400
    assert client.put(rating_url(card), {"value": 4}, "application/json").status_code in (401, 403)
    with pytest.raises(ValidationError, match="1 to 7"):
        rate_contour(member=member, card=card, value=9)
    assert not Rating.objects.exists()


def test_ratings_past_the_limit_are_refused_with_a_reason(api, pages, member, monkeypatch):
    monkeypatch.setattr("matching.tastes.ratings.MOST_A_MINUTE", 0)
    card = rating_state_of(member).next_cards(1)[0].id
    assert api(member).put(rating_url(card), {"value": 4}).status_code == 429
    assert (
        "a lot at once" in pages(member).post(reverse("rate"), {"card": card, "value": 4}, follow=True).text
    )
    assert not Rating.objects.exists()


def test_cards_are_of_the_genders_sought_and_never_rated_waiting_or_skipped(api, community):
    member = make_member(community, seeks=["woman", "nonbinary"])
    dealt = [card.id for card in rating_state_of(member).next_cards(40)]
    genders = Card.objects.filter(public_id__in=dealt).values_list("deck__gender", flat=True)
    assert (len(genders), set(genders)) == (40, {"woman", "nonbinary"})

    member = make_member(community)
    give_ratings([member], 597)
    first, second, third = (str(card.id) for card in rating_state_of(member).next_cards(5))
    cards = api(member).get(CARDS, {"more": 5, "waiting": first, "skipped": second}).json()["cards"]
    assert [card["id"] for card in cards] == [third]
    assert cards[0]["description"].startswith("A face with ")


def test_a_rating_moves_the_taste_at_once(member):
    before = rating_state_of(member)
    card = before.next_cards(1)[0].id
    face = before.site.prior.cards[before.site.cards.rows[card]]
    after = rate_contour(member=member, card=card, value=7)
    assert after.posterior.vector @ face > before.posterior.vector @ face + 1
    assert np.array_equal(undo_rating(member=member, card=card).posterior.vector, before.posterior.vector)


def test_the_page_works_without_its_script_and_to_the_last_card(pages, member):
    give_ratings([member], 599)
    browser = pages(member)
    (card,) = browser.get(reverse("rate")).context["cards"]
    page = browser.post(reverse("rate"), {"card": card.id, "value": 5}, follow=True)
    assert (page.context["count"], page.context["cards"]) == (600, [])


def test_queries_do_not_grow_with_ratings(api, pages, member, django_assert_num_queries):
    give_ratings([member], 200)
    app, browser = api(member), pages(member)
    card = rating_state_of(member).next_cards(1)[0].id
    for queries, request in [
        (11, lambda: app.put(rating_url(card), {"value": 4})),
        (5, lambda: app.get(CARDS)),
        (5, lambda: app.get(reverse("api:taste"))),
        (5, lambda: browser.get(reverse("rate"))),
        (5, lambda: browser.get(reverse("your-type"))),
    ]:
        with django_assert_num_queries(queries):
            assert request().status_code == 200
