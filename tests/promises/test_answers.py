"""Promise 4: until both say yes, a yes, a no, leaving and silence all look the same."""

from datetime import timedelta
from functools import partial

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from matching.matches.answers import answer_match
from matching.matches.fetching import match_for
from matching.matches.tasks import follow_up_matches
from matching.models.matches import Match
from matching.rounds.running import run_round
from matching.rounds.schedule import schedule_of
from tests.chat.sockets import App
from tests.factories import make_community, make_hand, make_match, make_member
from tests.matching.pools import make_ready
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


@pytest.fixture
def watch(api, member, commit, mailoutbox):
    """`watch(matches)` gives a function: all that the member sees after others have made the given calls."""
    give_ratings([member])
    give_belongings(member)
    schedule_of(member.community.pool_id)
    visitor, now = Visitor(member), timezone.now()

    def fetch(request):
        with undone(), CaptureQueriesContext(connection) as queries:
            return *comparable(visitor.ask(*request)), len(queries)

    def all_seen_after(asked, calls_by_member, meanwhile=None):
        seen = {}
        mailoutbox.clear()
        with undone():
            with commit():
                for other, calls in calls_by_member.items():
                    theirs = api(other)
                    for method, path, body in calls:
                        assert getattr(theirs, method.lower())(f"/api/v1/{path}/", body).status_code < 300
                if meanwhile:
                    meanwhile()
            for moment, left in [("in time for a reminder", 2), ("past the deadline", -2)]:
                Match.objects.update(created_at=now - timedelta(days=2), deadline=now + timedelta(hours=left))
                with commit():
                    follow_up_matches()
                seen |= {(moment, *request): fetch(request) for request in asked}
        mails = [mail for mail in mailoutbox if mail.to == [member.email]]
        return seen | {"mail": [(mail.subject, mail.body) for mail in mails]}

    def start(matches):
        asked = [("get", url) for match in matches for url in pages_of(member, match)]
        asked += [("put", reverse("api:answer", args=[match.public_id])) for match in matches]
        asked = list(dict.fromkeys(asked))
        for request in asked:
            fetch(request)  # fills the process's caches
        return partial(all_seen_after, asked)

    return start


def differences(seen, silence):
    return [request for request in seen if seen[request] != silence[request]]


@pytest.mark.parametrize("own_answer", ["", "no", "yes"])
def test_everything_that_a_member_can_fetch_is_the_same_whatever_their_match_did(
    own_answer, member, partner, match, watch
):
    if own_answer:
        answer_match(side=match_for(member, match.public_id), answer=own_answer)
    seen_after = watch([match])
    silence = seen_after({})
    assert "Answer by" in str(silence) or own_answer
    assert len(silence["mail"]) == (0 if own_answer == "no" else 1)  # a reminder, or word of the end
    for deed, calls in deeds(match, member).items():
        differing = differences(seen_after({partner: calls}), silence)
        if (own_answer, deed) == ("yes", "says yes"):
            assert "mail" in differing  # two yeses do show, so the comparison can fail
        else:
            assert differing == [], deed


@pytest.mark.slow
def test_several_matches_give_nothing_away_by_their_order_count_mail_or_the_next_round(
    member, outsider, watch
):
    matches = make_hand(member)
    partners = [match_for(member, match.public_id).partner for match in matches]
    rival = make_member(member.community)
    rivals_matches = [make_match(rival, partner, beside=matches[0]) for partner in partners]
    for match, own_answer in zip(matches, ["yes", "no"], strict=False):
        answer_match(side=match_for(member, match.public_id), answer=own_answer)
    for match in rivals_matches:
        answer_match(side=match_for(rival, match.public_id), answer="yes")
    make_ready(outsider)  # a new match for the member, if anything should free them
    watching = watch(matches)

    def seen_after(*done, to=matches):
        calls = {
            partner: deeds(match, member)[deed]
            for partner, match, deed in zip(partners, to, done, strict=False)
        }
        return watching(calls, meanwhile=lambda: run_round(pool=member.community.pool))

    silence = seen_after()
    assert [subject for subject, _body in silence["mail"]] == ["Your match is waiting", "A match has ended"]
    for done in [
        ("says no", "says yes", "says yes"),
        ("says no", "says no", "says no"),
        ("wants out", "wants out", "wants out"),
    ]:
        assert differences(seen_after(*done), silence) == [], done
    assert differences(seen_after("says yes", "says yes", "says yes", to=rivals_matches), silence) == []
    assert "mail" in differences(seen_after("says yes"), silence)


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
