"""What ends a chat or a login reaches the open sockets at once, on the real server."""

import httpx
import pytest
from django.conf import settings
from django.urls import reverse

from chat.socket_base import Close
from tests.chat.sockets import App, make_couple
from tests.factories import PASSWORD, make_staff


def moderate(site, member, action):
    csrf = "x" * 32
    cookies = {settings.SESSION_COOKIE_NAME: App(site, make_staff("Moderator")).token, "csrftoken": csrf}
    typed = {"address_hash": member.email, "action": action, "days": 1, "csrfmiddlewaretoken": csrf}
    url = site.url + reverse("admin:safety_decision_add")
    assert httpx.post(url, data=typed, cookies=cookies, trust_env=False).status_code == 302


@pytest.mark.parametrize("action", ["unmatch", "block", "report"])
def test_leaving_closes_the_chats_socket_for_both(site, action):
    wren, rowan, match = make_couple()
    sockets = [App(site, member).listen(match) for member in (wren, rowan)]
    App(site, wren).call("POST", f"matches/{match.public_id}/{action}", reason="other")
    assert [socket.close_code() for socket in sockets] == [Close.ENDED] * 2


@pytest.mark.parametrize("action", ["suspend", "ban", "erase"])
def test_losing_the_account_closes_all_its_sockets(site, action):
    wren, rowan, match = make_couple()
    app = App(site, rowan)
    own, partners = [app.listen(), app.listen(match)], App(site, wren).listen(match)
    if action == "erase":
        app.call("POST", "me/erase", password=PASSWORD)
    else:
        moderate(site, rowan, action)
    assert [socket.close_code() for socket in own] == [Close.LOGGED_OUT] * 2
    assert partners.drain() == [] if action == "suspend" else partners.close_code() == Close.ENDED
