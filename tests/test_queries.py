"""The number of queries behind every page and API read of a member, however much history they have."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from chat.messages import send_message
from matching.matches.fetching import match_for
from tests.factories import make_match, make_member
from tests.matching.rated import give_ratings
from tests.promises.routes import every_route, give_belongings

# Two of each are the session and the member. A page with the tab bar spends one on its unread count.
QUERIES = {
    2: "accent link-preview api:look api:docs current-login health-live manifest offline service-worker",
    3: """
        language
        account_change_password account_logout account_password_reset_completed
        account_reset_password api:chat-settings api:chats api:consent api:contour api:contour-picture
        api:decisions api:look-preview api:topics
        api:matches api:me api:never-match api:notification-settings api:photo-job api:push
        api:reports contour-png contour-svg export health-ready privacy unread withdraw
    """,
    4: """
        api:cards api:chat api:chat-messages api:next-round api:taste block chat-settings consent decisions
        contour erase inbox look never-match notification-settings profile report unmatch unsubscribe
        poster story
    """,
    5: """
        api:about mfa_index photo photo-job rate share you your-type
    """,
    6: "past-matches",
    7: "account_reauthenticate about",
    8: "api:match chat home match",
    9: "api:own-card",
    10: "own-card",
    30: "api:export",
}


@pytest.mark.parametrize("chats", [1, 4])
def test_every_read_takes_a_fixed_number_of_queries(pages, community, member, chats):
    give_ratings([member], 10 * chats)
    give_belongings(member)
    for _ in range(chats):
        partner = make_member(community, gender="man")
        match = make_match(member, partner, mutual=True)
        for text in ["Hello"] * chats:
            send_message(side=match_for(partner, match.public_id), text=text)
    client, counted = pages(member), {}
    for route in every_route():
        url = route.url(owner=member, match=match)
        if not route.is_admin and route.name != "api:schema" and client.get(url).status_code == 200:
            with CaptureQueriesContext(connection) as queries:
                client.get(url)
            counted[route.name] = len(queries)
    assert counted == {name: count for count, names in QUERIES.items() for name in names.split()}
