"""Promise 4: until both say yes, a yes, a no, leaving and silence all look the same."""

from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from matching.matches.answers import answer_match
from matching.matches.fetching import match_for
from matching.matches.tasks import follow_up_matches
from matching.models.matches import Match
from matching.rounds.schedule import schedule_of
from tests.chat.sockets import App
from tests.factories import make_community, make_match, make_member
from tests.matching.rated import give_ratings
from tests.promises.leaks import comparable
from tests.promises.routes import Visitor, give_belongings, pages_of, undone


def deeds(match, member):
    """What a partner can do, as calls to the API."""
    it = f"matches/{match.public_id}"
    opens, yes, no = ("GET", it, {}), *(("PUT", f"{it}/answer", {"answer": word}) for word in ("yes", "no"))
    return {
        "says yes": [opens, yes],
        "says no": [opens, no],
        "wants out": [
            ("POST", "me/never-match", {"text": member.email}),
            ("POST", f"{it}/unmatch", {}),
            ("POST", f"{it}/block", {}),
            ("POST", f"{it}/report", {"reason": "other"}),
            ("PUT", "me/pause", {}),
        ],
    }


@pytest.mark.parametrize("own_answer", ["", "no", "yes"])
def test_everything_that_a_member_can_fetch_is_the_same_whatever_their_match_did(
    own_answer, api, member, partner, match, commit, mailoutbox
):
    give_ratings([member])
    give_belongings(member)
    schedule_of(member.community.pool_id)
    if own_answer:
        answer_match(side=match_for(member, match.public_id), answer=own_answer)
    visitor, theirs, now = Visitor(member), api(partner), timezone.now()
    asked = [("get", url) for url in pages_of(member, match)]
    asked.append(("put", reverse("api:answer", args=[match.public_id])))

    def fetch(request):
        with undone(), CaptureQueriesContext(connection) as queries:
            return *comparable(visitor.ask(*request)), len(queries)

    def all_seen_after(calls):
        seen = {}
        mailoutbox.clear()
        with undone():
            with commit():
                for method, path, body in calls:
                    assert getattr(theirs, method.lower())(f"/api/v1/{path}/", body).status_code < 300
            for moment, left in [("in time for a reminder", 2), ("past the deadline", -2)]:
                Match.objects.update(created_at=now - timedelta(days=2), deadline=now + timedelta(hours=left))
                with commit():
                    follow_up_matches()
                seen |= {(moment, *request): fetch(request) for request in asked}
        mails = [mail for mail in mailoutbox if mail.to == [member.email]]
        return seen | {"mail": [(mail.subject, mail.body) for mail in mails]}

    for request in asked:
        fetch(request)  # fills the process's caches
    silence = all_seen_after([])
    assert "Answer by" in str(silence) or own_answer
    assert len(silence["mail"]) == (0 if own_answer == "no" else 1)  # a reminder, or word of the end
    for deed, calls in deeds(match, member).items():
        differing = [request for request, seen in all_seen_after(calls).items() if seen != silence[request]]
        if (own_answer, deed) == ("yes", "says yes"):
            assert "mail" in differing  # two yeses do show, so the comparison can fail
        else:
            assert differing == [], deed


def test_no_socket_stirs_until_the_second_yes(site):
    community = make_community()
    member = make_member(community)
    inbox = App(site, member).listen()
    for deed in ["says yes", "says no", "wants out"]:
        partner = make_member(community, gender="man")
        match = make_match(member, partner)
        for method, path, body in deeds(match, member)[deed]:
            App(site, partner).call(method, path, **body)
        assert inbox.drain() == [], deed
        assert App(site, member).socket(match).close_code() == 4404
