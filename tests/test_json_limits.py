import json

import pytest
from django.urls import reverse
from hypothesis import given
from hypothesis import strategies as st
from rest_framework.exceptions import ParseError

from common.small_json import DEEPEST, MOST_VALUES, parse_json
from tests.chat.sockets import App, make_couple
from tests.promises.routes import every_route, give_belongings, undone

DEEP = "[" * 30_000 + "]" * 30_000
LONG = json.dumps({"type": "ping", "seeks": [0] * 20_000})

scalars = st.none() | st.booleans() | st.integers() | st.text()


@given(
    st.recursive(scalars, lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner), max_leaves=15)
)
def test_ordinary_json_is_read_as_it_is(value):
    assert parse_json(json.dumps(value)) == value


@pytest.mark.parametrize(
    ("make", "most"),
    [(lambda n: "[" * n + "0" + "]" * n, DEEPEST), (lambda n: str([0] * n), MOST_VALUES)],
    ids=["deep", "long"],
)
def test_json_is_read_up_to_its_limits(make, most):
    assert parse_json(make(most))
    with pytest.raises(ParseError):
        parse_json(make(most + 1))


@pytest.mark.parametrize(
    ("body", "code"), [(DEEP, "too_deep"), (LONG, "too_many_values")], ids=["deep", "long"]
)
def test_every_route_refuses_it_briefly_or_never_reads_it(api, member, mutual_match, body, code):
    give_belongings(member)
    app, refusing = api(member), set()
    for route in every_route():
        for method in set(route.methods) - {"get"} if route.name.startswith("api:") else []:
            with undone():
                response = app.generic(
                    method, route.url(owner=member, match=mutual_match), body, "application/json"
                )
            assert response.status_code < 500
            if response.status_code == 400 and response.json()["errors"][0]["code"] == code:
                refusing.add(route.name)
            assert response.status_code < 400 or len(response.content) < 500, route.name
    assert {"api:me", "api:auth-login", "api:auth-signup"} <= refusing


def test_the_passkey_page_refuses_deep_json(client, db):
    assert client.post(reverse("mfa_login_webauthn"), {"credential": DEEP}).status_code == 302


def test_both_sockets_refuse_it_and_stay_open(site):
    wren, _rowan, match = make_couple()
    for socket in [App(site, wren).listen(), App(site, wren).listen(match)]:
        for frame in [DEEP, LONG, '{"type": "send", "text": "Hi", "id": %s}' % ("[" * 900 + "]" * 900)]:
            socket.link.send(frame)
            assert socket.next()["type"] == "refused"
        assert socket.drain() == []
