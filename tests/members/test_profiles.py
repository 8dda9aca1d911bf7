from datetime import date

import pytest
from django.core.exceptions import ValidationError
from django.urls import reverse
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from members.addresses import hash_address
from members.heights import format_height, parse_height
from members.models.member import SHORTEST, TALLEST, age_on

FORM = {
    "display_name": "Wren",
    "birth_date": "2001-02-03",
    "gender": "nonbinary",
    "seeks": ["woman", "nonbinary"],
    "age_min": 20,
    "age_max": 30,
    "height_cm": "5'9\"",
    "time_zone": "Asia/Calcutta",
}


def test_any_gender_may_seek_any_genders(pages, member):
    pages(member).post(reverse("profile"), FORM)
    member.refresh_from_db()
    assert (member.gender, member.seeks, member.height_cm) == ("nonbinary", ["woman", "nonbinary"], 175)


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("birth_date", f"{timezone.now().year - 17}-01-01"),
        ("birth_date", "2999-01-01"),
        ("birth_date", "0001-01-01"),
        ("birth_date", "01/02/2000"),
        ("display_name", " \u200b\u202e "),
        ("seeks", []),
        ("age_min", 17),
        ("age_max", 19),
        ("height_cm", 17),
        ("time_zone", "../etc/passwd"),
    ],
)
def test_page_and_api_refuse_the_same_values_and_save_nothing(pages, api, member, field, value):
    page = pages(member).post(reverse("profile"), FORM | {field: value})
    answer = api(member).patch(reverse("api:me"), FORM | {"height_cm": 175, field: value})

    assert list(page.context["form"].errors) == [field]
    assert {error["param"] for error in answer.json()["errors"]} == {field}
    member.refresh_from_db()
    assert member.gender == "woman"


def test_the_api_changes_one_field_and_keeps_the_rest(api, member):
    changed = api(member).patch(reverse("api:me"), {"display_name": "  Wre\u0301n \n Z "}).json()
    assert (changed["display_name"], changed["seeks"]) == ("Wrén Z", ["man"])


def test_a_name_stays_text(pages, member):
    client = pages(member)
    client.post(reverse("profile"), FORM | {"display_name": "<b>Wren</b>"})
    assert "&lt;b&gt;Wren" in client.get(reverse("you")).text


def test_a_member_pauses_and_resumes(api, member):
    app = api(member)
    app.put(reverse("api:pause"))
    assert app.get(reverse("api:me")).json()["paused"] is True
    app.delete(reverse("api:pause"))
    assert app.get(reverse("api:me")).json()["paused"] is False


@pytest.mark.parametrize(("day", "age"), [(date(2022, 2, 28), 17), (date(2022, 3, 1), 18)])
def test_somebody_born_on_a_leap_day_comes_of_age_in_march(day, age):
    assert age_on(day, date(2004, 2, 29)) == age


@pytest.mark.parametrize(
    "typed",
    [
        *[
            "175",
            " 175cm ",
            "175 CM",
            "175.3",
            "１７５",
            "1.75",
            "1,75 m",
            "1m75",
            "1.75 metres",
            "69 in",
            '69"',
        ],
        *[
            "5'9",
            "5' 9\"",
            "5’9”",
            "5′9″",
            "5'9''",
            "5ft 9in",
            "5 feet, 9 inches",
            "5 9",
            "5-9",
            "5 ft. 9 in.",
        ],
    ],
)
def test_a_height_is_read_as_people_write_it(typed):
    assert parse_height(typed) == 175


@pytest.mark.parametrize(("typed", "centimetres"), [("6'", 183), ("5'11", 180), ("5'9½\"", 177), ("2m", 200)])
def test_whole_feet_and_half_inches_are_read(typed, centimetres):
    assert parse_height(typed) == centimetres


@pytest.mark.parametrize("typed", ["5.9", "5,11", "5.5 ft", "5'13", "69", "tall", "1750"])
def test_an_ambiguous_or_impossible_height_is_refused(typed):
    with pytest.raises(ValidationError, match="centimetres"):
        parse_height(typed)


@given(st.integers(SHORTEST + 2, TALLEST - 2))
def test_a_height_can_be_typed_as_it_is_shown(centimetres):
    metric, imperial = format_height(centimetres).split(" · ")
    assert parse_height(metric) == centimetres
    assert abs(parse_height(imperial) - centimetres) <= 1


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("ada@example.edu", " Ada+dates@EXAMPLE.edu. ", True),
        ("ada@example.edu", "Ada L <mailto:ada@example.edu>", True),
        ("ada@example.edu", "\u200bada＠example.edu", True),
        ("ada@bücher.example", "ada@xn--bcher-kva.example", True),
        ("a.da@gmail.com", "ada@googlemail.com", True),
        ("a.da@example.edu", "ada@example.edu", False),
    ],
)
def test_spellings_of_one_mailbox_share_a_hash(one, other, same):
    assert (hash_address(one) == hash_address(other)) == same
