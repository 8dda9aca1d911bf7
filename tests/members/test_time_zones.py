from zoneinfo import available_timezones

import pytest
from django.core.exceptions import ValidationError
from hypothesis import given
from hypothesis import strategies as st

from members.time_zones import find_time_zone

ZONES = sorted(available_timezones() - {"localtime", "Factory"})


@pytest.mark.parametrize(
    ("typed", "zone"),
    [
        ("London", "Europe/London"),
        ("europe/paris", "Europe/Paris"),
        (" new york ", "America/New_York"),
        ("America / Los Angeles", "America/Los_Angeles"),
        ("São Paulo", "America/Sao_Paulo"),
        ("ZÜRICH", "Europe/Zurich"),
        ("St. John’s", "America/St_Johns"),
        ("port au prince", "America/Port-au-Prince"),
        ("buenos aires", "America/Buenos_Aires"),
        ("utc", "UTC"),
    ],
)
def test_a_time_zone_is_read_as_people_write_it(typed, zone):
    assert find_time_zone(typed) == zone


def test_every_zones_own_name_stays_as_it_is():
    assert [find_time_zone(zone) for zone in ZONES] == ZONES


@given(st.sampled_from(ZONES), st.sampled_from([str.lower, str.upper]), st.sampled_from(" _"))
def test_case_and_spaces_do_not_count(zone, case, space):
    assert find_time_zone(case(zone).replace("_", space)) == zone


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("west", "could be Australia/West or Brazil/West"),
        ("GMT+1", "when your clocks change"),
        ("UTC-5", "when your clocks change"),
        ("IST", "when your clocks change"),
        ("Lodnon", "Did you mean Europe/London?"),
        ("London, Ontario", "Did you mean Europe/London?"),
        ("Llanfairpwll", "Try your capital"),
        ("東京", "Try your capital"),
    ],
)
def test_a_refusal_names_its_cause(typed, cause):
    with pytest.raises(ValidationError) as refusal:
        find_time_zone(typed)
    assert cause in refusal.value.messages[0]
