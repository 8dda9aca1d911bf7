"""What a match sees of it, and what becomes of it in chats, reports, exports and erasure."""

import uuid

import pytest
from django.urls import reverse

from about.editing import said_by, topics_for, update_about
from chat.messages import send_message
from matching.matches.fetching import match_for
from safety.erasure import erase_own_account
from safety.reports import report_match
from tests.factories import PASSWORD, make_match, make_staff
from tests.promises.routes import give_belongings, pages_of
from tests.promises.tables import every_table, holding

WORDS = "Waffles at <i>Quayside</i>"


@pytest.fixture(autouse=True)
def _both_have_said(member, partner, topic):
    update_about(
        member=member,
        languages=["en", "de"],
        interests=[topic("Hiking"), topic("Baking")],
        questions=[
            {"question": topic("Cats"), "option": 1},
            {"question": topic("The mountains"), "option": 0},
        ],
    )
    update_about(
        member=partner,
        looking_for=["friends"],
        languages=["en", "cy"],
        interests=[topic("Hiking"), topic("Theatre")],
        questions=[
            {"question": topic("Cats"), "option": 1},
            {"question": topic("The mountains"), "option": 1},
        ],
        prompts=[{"prompt": topic("My ideal Sunday"), "text": WORDS}],
    )


@pytest.fixture
def seen(api, member):
    return lambda match: api(member).get(reverse("api:match", args=[match.public_id])).json()["partner"]


def test_before_two_yeses_a_card_shows_only_what_is_shared(pages, member, partner, seen):
    match = make_match(member, partner)
    assert seen(match)["gender"] == "man"
    assert seen(match)["about"] == {
        "looking_for": ["friends"],
        "languages": ["English"],
        "interests": ["Hiking"],
        "choices": ["Dogs"],
        "prompts": [],
        "openers": [],
    }
    client = pages(member)
    card = client.get(reverse("match", args=[match.public_id])).text
    assert all(f">{words}<" in card for words in ["Man", "Friends", "English", "Hiking", "Dogs"])
    assert not any(words in card for words in ["Theatre", "Welsh", "The sea", "Baking"])
    give_belongings(member)
    assert not [url for url in pages_of(member, match) if b"Quayside" in client.get(url).getvalue()]
    assert report_match(side=match_for(member, match.public_id), reason="other").evidence["prompts"] == []


def test_editing_during_a_match_reveals_nothing_more(member, partner, topic, seen):
    match = make_match(member, partner)
    before = seen(match)
    update_about(member=member, **said_by(member))
    assert seen(match) == before
    everything = list(topics_for(member)["interest"])
    for first in range(0, len(everything), 9):
        update_about(member=member, interests=[topic("Hiking"), *everything[first : first + 9]])
        assert seen(match) == before
    update_about(
        member=member, languages=["cy"], questions=[{"question": topic("The mountains"), "option": 1}]
    )
    assert seen(match)["about"] == before["about"] | {"languages": [], "choices": []}
    update_about(member=partner, interests=[])
    assert seen(match)["about"]["interests"] == []


def test_openers_come_from_prompts_and_from_what_is_shared(pages, member, partner, seen):
    match = make_match(member, partner, mutual=True)
    prompt, interest, choice = seen(match)["about"]["openers"]
    assert (prompt["prompt"]["text"], "Hiking" in interest["text"], "Dogs" in choice["text"]) == (
        WORDS,
        True,
        True,
    )
    for name in ["match", "chat"]:
        assert "Waffles at &lt;i&gt;" in pages(member).get(reverse(name, args=[match.public_id])).text
    update_about(member=partner, interests=[], questions=[], prompts=[])
    assert [bool(opener["text"]) for opener in seen(match)["about"]["openers"]] == [True] * 3


def test_a_message_quotes_only_the_partners_prompt_as_it_was_read(
    api, member, partner, outsider, topic, seen
):
    match, sunday = make_match(member, partner, mutual=True), topic("My ideal Sunday")
    url = reverse("api:chat-messages", args=[match.public_id])

    def answer(prompt):
        return api(member).post(url, {"id": uuid.uuid4(), "text": "Where?", "prompt": prompt}).json()["quote"]

    theirs = seen(match)["about"]["prompts"][0]["id"]
    quote = answer(theirs)
    assert quote == {"prompt": "My ideal Sunday", "text": WORDS}
    for writer in (partner, outsider):
        update_about(member=writer, prompts=[{"prompt": sunday, "text": "Something else"}])
    assert (answer(theirs), answer(outsider.prompt_answers.get().public_id)) == (None, None)
    assert [message["quote"] for message in api(partner).get(url).json()["results"]] == [None, None, quote]


@pytest.fixture
def answered(member, partner):
    side = match_for(member, make_match(member, partner, mutual=True).public_id)
    send_message(side=side, text="Where?", prompt=partner.prompt_answers.get().public_id)
    return side


def test_a_report_keeps_the_prompts_and_the_quotes(pages, partner, answered):
    report = report_match(side=answered, reason="other")
    update_about(member=partner, prompts=[])
    page = pages(make_staff("Moderator")).get(reverse("admin:safety_report_change", args=[report.pk]))
    assert page.text.count("Waffles at &lt;i&gt;") == 2


def test_the_words_are_in_their_writers_export_alone_and_go_with_them(api, member, partner, answered):
    exported = api(partner).get(reverse("api:export")).json()
    assert exported["prompts"] == [{"prompt": "My ideal Sunday", "text": WORDS}]
    assert [pick["picked"] for pick in exported["picks"]] == ["Theatre", "Hiking", "The sea", "Dogs"]
    assert (exported["looking_for"], exported["languages"]) == (["friends"], ["en", "cy"])
    assert "Quayside" not in api(member).get(reverse("api:export")).text
    assert holding("Quayside", every_table()) == {"about_promptanswer", "chat_message"}
    erase_own_account(member=partner, password=PASSWORD)
    assert not holding("Quayside", every_table())
