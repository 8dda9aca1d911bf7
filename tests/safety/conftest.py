import pytest

from chat.messages import send_message
from matching.matches.fetching import match_for
from safety.models import Report
from safety.reports import report_match
from tests.factories import make_staff


@pytest.fixture
def quarrel(member, partner, mutual_match):
    """A chat in which the partner is rude."""
    for sender, text in [(member, "Hello"), (partner, "<b>Something vile</b>")]:
        send_message(side=match_for(sender, mutual_match.public_id), text=text)
    return mutual_match


@pytest.fixture
def report(member, quarrel):
    side = match_for(member, quarrel.public_id)
    return report_match(side=side, reason=Report.Reason.HARASSMENT, note="It got worse.", block=False)


@pytest.fixture
def moderator(db):
    return make_staff("Moderator")
