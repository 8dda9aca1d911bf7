import uuid

import pytest
from django.urls import reverse

from chat.messages import preference_of, send_message
from chat.models import Message
from chat.swaps import offer_contact
from chat.views import CHATS_A_PAGE
from matching.matches.answers import leave_match
from matching.matches.fetching import match_for
from tests.factories import make_match, make_member

NEW = {"id": str(uuid.uuid4()), "text": "Hello"}
CALLS = [
    ("get", "api:chat", None),
    ("get", "api:chat-messages", None),
    ("post", "api:chat-messages", NEW),
    ("put", "api:chat-read", {"number": 1}),
    ("put", "api:chat-contact", {"contact": "@wren"}),
    ("delete", "api:chat-contact", None),
]


def url(name, match):
    return reverse(name, args=[match.public_id])


def fill(match, sender, count, text="Hi"):
    Message.objects.bulk_create(
        Message(match=match, number=n + 1, sender=sender, text=text) for n in range(count)
    )


@pytest.mark.parametrize(("method", "name", "body"), CALLS)
def test_the_api_serves_only_the_two_members_of_a_running_chat(
    api, member, partner, outsider, mutual_match, method, name, body
):
    def call(who, match=mutual_match):
        return getattr(api(who), method)(url(name, match), body)

    assert call(member).status_code in {200, 201}
    assert call(outsider).status_code == call(member, make_match(member, outsider)).status_code == 404
    leave_match(side=match_for(partner, mutual_match.public_id))
    assert call(member).json()["errors"][0]["code"] == "ended"


def test_posting_twice_with_one_id_makes_one_message(api, member, partner, mutual_match):
    first, second = (api(member).post(url("api:chat-messages", mutual_match), NEW).json() for _ in range(2))
    assert first == second
    assert api(partner).get(url("api:chat-messages", mutual_match)).json()["results"] == [
        first | {"mine": False}
    ]
    [entry] = api(partner).get(reverse("api:chats")).json()["results"]
    assert (entry["name"], entry["unread"], entry["last_text"]) == ("Wren", 1, "Hello")


def test_history_pages_back_from_a_number_undisturbed_by_new_messages(api, member, partner, mutual_match):
    fill(mutual_match, partner, 50)
    page = api(member).get(url("api:chat-messages", mutual_match), {"before": 41}).json()
    send_message(side=match_for(partner, mutual_match.public_id), text="New")
    messages = page["results"] + api(member).get(page["next"]).json()["results"]
    assert [message["number"] for message in messages] == list(range(40, 0, -1))


def test_an_offer_that_is_not_returned_is_in_nothing_the_partner_can_fetch(
    api, pages, member, partner, mutual_match
):
    offer_contact(side=match_for(partner, mutual_match.public_id), contact="@secret")
    assert b"@secret" not in pages(member).get(url("chat", mutual_match)).content
    assert b"@secret" not in api(member).get(url("api:chat", mutual_match)).content
    assert b"@secret" in api(member).put(url("api:chat-contact", mutual_match), {"contact": "@wren"}).content


def test_the_inbox_turns_pages_and_comes_back_from_one_that_does_not_exist(pages, member, community):
    for _ in range(CHATS_A_PAGE + 1):
        make_match(member, make_member(community, gender="man"), mutual=True)
    first, second, third = (pages(member).get(reverse("inbox"), {"page": page}) for page in ["x", 2, 3])
    assert (first.text.count('class="preview"'), second.text.count('class="preview"')) == (CHATS_A_PAGE, 1)
    assert "?page=2" in first.text
    assert ("?page=1" in second.text, "?page=3" in second.text) == (True, False)
    assert third.url == reverse("inbox")


def test_markup_stays_text_in_the_pages(pages, member, partner, mutual_match):
    fill(mutual_match, partner, 1, "</script><img src=x>")
    for address in [reverse("inbox"), url("chat", mutual_match)]:
        page = pages(member).get(address).text
        assert "img src=x" in page
        assert "<img src=x" not in page


def test_an_ended_chat_shows_no_name_or_message_and_can_still_be_reported(
    pages, member, partner, mutual_match
):
    fill(mutual_match, partner, 1, "Sealed")
    leave_match(side=match_for(partner, mutual_match.public_id))
    page = pages(member).get(url("chat", mutual_match)).text
    assert url("report", mutual_match) in page
    assert "Rowan" not in page
    assert "Sealed" not in page


def test_an_outsider_or_an_unanswered_match_gets_no_chat_page(pages, member, outsider, mutual_match):
    assert pages(outsider).get(url("chat", mutual_match)).status_code == 404
    assert pages(member).get(url("chat", make_match(member, outsider))).status_code == 404


def test_the_longest_messages_keep_the_page_small(pages, member, partner, mutual_match):
    fill(mutual_match, partner, 40, "😀" * 4_000)
    assert len(pages(member).get(url("chat", mutual_match)).content) < 40_000


def test_read_marks_are_turned_off_on_a_page_and_on_through_the_api(api, pages, member):
    pages(member).post(reverse("chat-settings"))
    assert api(member).get(reverse("api:chat-settings")).json() == {"read_marks": False}
    api(member).put(reverse("api:chat-settings"), {"read_marks": True})
    assert preference_of(member).read_marks


def test_queries_do_not_grow_with_chats_or_messages(api, pages, community, member, django_assert_num_queries):
    for _ in range(3):
        partner = make_member(community, gender="man")
        match = make_match(member, partner, mutual=True)
        fill(match, partner, 3)
    browser, app = pages(member), api(member)
    for client, address, queries in [
        (browser, reverse("inbox"), 4),
        (browser, url("chat", match), 8),
        (browser, reverse("chat-settings"), 4),
        (app, reverse("api:chats"), 4),
        (app, url("api:chat", match), 5),
        (app, url("api:chat-messages", match), 5),
        (app, reverse("api:chat-settings"), 4),
    ]:
        with django_assert_num_queries(queries):
            assert client.get(address).status_code == 200
