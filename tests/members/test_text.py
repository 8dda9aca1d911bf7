"""Text that would show as nothing is blank, in every field."""

import pytest
from django.core.exceptions import ValidationError
from hypothesis import given
from hypothesis import strategies as st

from chat.messages import send_message
from chat.swaps import offer_contact
from common.text import visible
from matching.matches.fetching import match_for
from members.models import Community, Pool
from members.profiles import update_profile
from safety.forms import AdminEraseForm, DecisionForm
from safety.models import Report
from safety.reports import report_match

NOTHING = "\u3164\u115f\uffa0\u2800\u200b\u200d\u2060\ufeff\u00ad\ufe0f\u202e\U000e0020\u3000\n"


@given(st.text(NOTHING), st.sampled_from(["a", "👩🏽\u200d🔬", "❤\ufe0f", "می\u200cخواهم", "한", "⠓"]))
def test_text_is_blank_or_kept_whole(nothing, something):
    assert visible(nothing) == ""
    assert visible(something + nothing + something) == something + nothing + something


@pytest.mark.parametrize("text", ["\u3164", "\u200b", "\u2800", NOTHING])
def test_no_field_takes_text_that_cannot_be_seen(member, mutual_match, text):
    side = match_for(member, mutual_match.public_id)
    for attempt in [
        lambda: update_profile(member=member, display_name=text),
        lambda: send_message(side=side, text=text),
        lambda: offer_contact(side=side, contact=text),
        Pool(name=text).full_clean,
        Community(name=text, pool=member.community.pool).full_clean,
    ]:
        with pytest.raises(ValidationError, match=r"blank|Write something|can be seen"):
            attempt()
    assert report_match(side=side, reason=Report.Reason.values[0], note=text).note == ""


def test_staff_cannot_give_an_unseen_reason_or_warning():
    assert "note" in AdminEraseForm({"note": NOTHING}).errors
    form = DecisionForm({"action": "warn", "message": NOTHING})
    form.full_clean()
    assert form.cleaned_data["message"] == ""  # which `decide` refuses
