"""Saying more about oneself, by the page and the API, and the lists that an organiser keeps."""

import pytest
from django.urls import reverse
from django.utils import translation
from hypothesis import given
from hypothesis import strategies as st

from about.arrays import language_masks, looking_for_masks
from about.choices import LANGUAGES, LookingFor, from_bits, to_bits
from about.defaults import create_default_topics
from about.editing import said_by, topics_for, update_about
from about.models import Topic
from tests.factories import make_staff
from tests.matching.rated import give_ratings

PAGE, API = reverse("about"), reverse("api:about")
NOTHING = {"looking_for": [], "languages": [], "interests": [], "questions": [], "prompts": []}


def blank_form(client):
    form = client.get(PAGE).context["form"]
    return {prompt.name: prompt.initial for prompt, _text in form.prompt_fields()}


def test_the_page_and_the_api_hold_the_same_answers(pages, api, member, topic):
    client = pages(member)
    typed = {
        "looking_for": ["friends", "relationship"],
        "languages": ["zu", "en"],
        "interests": [topic("Hiking")],
        f"question_{topic('Cats')}": 0,
        f"question_{topic('The mountains')}": "",
        "text_0": " Pancakes,\r\nthen <b>a walk</b> ",
        "text_1": "\u200b",
    }
    assert client.post(PAGE, blank_form(client) | typed).status_code == 302
    said = {
        "looking_for": ["relationship", "friends"],
        "languages": ["en", "zu"],
        "interests": [topic("Hiking")],
        "questions": [{"question": topic("Cats"), "option": 0}],
        "prompts": [{"prompt": topic("My ideal Sunday"), "text": "Pancakes, then <b>a walk</b>"}],
    }
    assert api(member).get(API).json() == said
    assert client.get(PAGE).text.count(" checked") == 5 + 6
    changed = api(member).patch(API, {"looking_for": ["casual", "any"], "prompts": []}, format="json")
    assert changed.json() == said | {"looking_for": ["any"], "prompts": []}


def test_home_offers_the_page_until_it_is_saved_even_empty(pages, member):
    give_ratings([member], 10)
    client = pages(member)
    assert PAGE in client.get("/").text
    client.post(PAGE, blank_form(client))
    assert PAGE not in client.get("/").text
    assert said_by(member) == NOTHING


def test_a_refusal_names_its_cause_and_changes_nothing(api, pages, member, topic):
    lists = api(member).get(reverse("api:topics")).json()
    sunday, cats = topic("My ideal Sunday"), topic("Cats")
    for field, value in [
        ("interests", [one["id"] for one in lists["interests"][:11]]),
        ("interests", [sunday]),
        ("languages", [one["id"] for one in lists["languages"][:7]]),
        ("questions", [{"question": cats, "option": 0}, {"question": cats, "option": 1}]),
        ("questions", [{"question": cats}]),
        ("prompts", [{"prompt": one["id"], "text": "Yes"} for one in lists["prompts"][:4]]),
        ("prompts", [{"prompt": sunday, "text": "One"}, {"prompt": sunday, "text": "Two"}]),
        ("prompts", [{"prompt": sunday, "text": "🙂" * 151}]),
    ]:
        refusal = api(member).patch(API, {"looking_for": ["friends"], field: value}, format="json")
        assert (refusal.status_code, refusal.json()["errors"][0]["param"]) == (400, field)
    client = pages(member)
    page = client.post(PAGE, blank_form(client) | {"text_0": "a" * 151}).text
    assert "151 characters" in page
    assert "a" * 151 in page
    assert said_by(member) == NOTHING


def test_rewording_or_retiring_a_topic_loses_no_answer(pages, member, partner, topic):
    hiking, sunday, admin = topic("Hiking"), topic("My ideal Sunday"), pages(make_staff("Operator"))
    update_about(member=member, interests=[hiking], prompts=[{"prompt": sunday, "text": "Pancakes"}])
    before, count = said_by(member), Topic.objects.count()
    for pk, text in [(hiking, "Hillwalking"), (sunday, "A free day")]:
        change = reverse("admin:about_topic_change", args=[pk])
        assert admin.post(change, {"kind": "question", "text": text, "retired": "on"}).status_code == 302
    assert admin.post(reverse("admin:about_topic_delete", args=[hiking]), {"post": "yes"}).status_code == 403
    create_default_topics()  # as the next upgrade would
    assert (said_by(member), Topic.objects.count()) == (before, count)
    assert str(topics_for(member)["interest"][hiking]) == "Hillwalking"
    assert hiking not in topics_for(partner)["interest"]
    assert "A free day" in pages(member).get(PAGE).text


@pytest.mark.parametrize(
    ("fields", "refusal"),
    [
        ({"text": "Dogs", "other": "Cats"}, "in their order"),
        ({"text": "Cats", "other": ""}, "needs two choices"),
    ],
)
def test_a_question_keeps_its_two_sides(pages, topic, fields, refusal):
    change = reverse("admin:about_topic_change", args=[topic("Cats")])
    assert refusal in pages(make_staff("Operator")).post(change, fields).text


def test_defaults_are_stored_in_english_whatever_the_language(db):
    Topic.objects.all().delete()
    with translation.override("de"):
        create_default_topics()
    assert Topic.objects.filter(text="Hiking").exists()


languages = st.sets(st.sampled_from(list(LANGUAGES)), max_size=6)
wishes = st.sets(st.sampled_from(LookingFor.values[:3])) | st.just({"any"})


@given(languages, languages, wishes, wishes)
def test_masks_overlap_unless_both_have_said_and_differ(spoken, heard, wished, wanted):
    assert set(from_bits(to_bits(spoken, LANGUAGES), LANGUAGES)) == spoken
    one, other = language_masks([to_bits(spoken, LANGUAGES) or None, to_bits(heard, LANGUAGES)])
    assert (one & other).any() == bool(not spoken or not heard or spoken & heard)
    one, other = looking_for_masks([to_bits(chosen, LookingFor.values) for chosen in (wished, wanted)])
    assert (one & other).any() == bool(
        not wished or not wanted or "any" in wished | wanted or wished & wanted
    )


def test_stored_bits_keep_their_meaning():
    assert from_bits(1 | 1 << 9 | 1 << 59, LANGUAGES) == ["en", "af", "zu"]
    assert from_bits(0b1010, LookingFor.values) == ["casual", "any"]
    assert len(LANGUAGES) <= 63
