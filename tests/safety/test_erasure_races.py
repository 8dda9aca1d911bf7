"""An erasure against whatever else is going on. Only PostgreSQL lets two transactions overlap."""

from copy import copy
from functools import partial
from itertools import count, product
from uuid import uuid4

import pytest
from django.db import connection
from django.urls import reverse

from chat.messages import send_message
from matching.matches.fetching import match_for
from members.blocks import blocked_between
from members.models import Member
from safety.blocks import block
from safety.erasure import erase_for_member
from safety.models import Decision
from safety.reports import report_match
from tests.factories import PASSWORD, make_match, make_member, make_staff
from tests.matching.test_round_faults import together

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def erase():
    admin = make_staff()
    return lambda member: erase_for_member(admin=admin, member=copy(member), note="")


def couple(community):
    one, other = (make_member(community, gender=gender) for gender in ("woman", "man"))
    match = make_match(one, other, mutual=True)
    send_message(side=match_for(other, match.public_id), text="Hello")
    return one, other, match


@pytest.mark.parametrize("act", [block, partial(report_match, reason="other")], ids=["block", "report"])
def test_a_block_made_during_the_partners_erasure_holds(community, erase, act):
    for _ in range(4):
        leaver, blocker, match = couple(community)
        together(partial(erase, leaver), partial(act, side=match_for(blocker, match.public_id)))
        assert blocked_between(blocker, make_member(community, email=leaver.email, contour=False))


def test_both_partners_can_be_erased_twice_at_once(community, erase):
    for _ in range(3):
        one, other, _match = couple(community)
        together(*(partial(erase, member) for member in (one, other, one, other)))
    assert not Member.objects.filter(community=community).exists()
    assert Decision.objects.count() == 6


REQUESTS = {
    "home": ("get", "/", {}),
    "chat": ("get", "chat", {}),
    "export": ("post", "/you/export/", {}),
    "erase": ("post", "/you/erase/", {"password": PASSWORD}),
    "list": ("post", "/you/never-match/", {"text": "ex@example.edu"}),
    "report": ("post", "report", {"reason": "other", "block": "on"}),
    "app's block": ("post", "api:block", {}),
    "app's message": ("post", "api:chat-messages", {"text": "Hi", "id": str(uuid4())}),
    "app's pause": ("put", "/api/v1/me/pause/", {}),
}


@pytest.mark.parametrize(
    ("whose", "name"), [*product(["own"], REQUESTS), *product(["partner's"], ["chat", "report"])]
)
def test_a_request_can_be_overtaken_by_an_erasure_at_any_point(community, pages, erase, whose, name):
    method, where, data = REQUESTS[name]
    as_json = {"content_type": "application/json"} if name.startswith("app") else {}
    for point in count():
        member, partner, match = couple(community)
        leaver = member if whose == "own" else partner
        send, reads = getattr(pages(member), method), count()
        url = where if where.startswith("/") else reverse(where, args=[match.public_id])

        def overtake(execute, sql, *rest, point=point, reads=reads, leaver=leaver):
            result = execute(sql, *rest)
            if sql.startswith("SELECT") and not connection.in_atomic_block and next(reads) == point:
                together(partial(erase, leaver))
            return result

        with connection.execute_wrapper(overtake):
            status = send(url, data, **as_json).status_code
        if next(reads) <= point:
            assert status < 400  # the request ran to its end untouched
            break
        assert status < 500
        assert not Member.objects.filter(pk=leaver.pk).exists()
