from datetime import timedelta

import pytest
from django.utils import timezone


@pytest.mark.parametrize("way", ["pages", "api"])
def test_a_login_lasts_until_sixty_days_after_its_last_use(request, member, settings, monkeypatch, way):
    daily, idle = (request.getfixturevalue(way)(member) for _ in range(2))
    start = timezone.now()

    def visit(client, *, day):
        monkeypatch.setattr(timezone, "now", lambda: start + timedelta(days=day))
        return client.get("/api/v1/me/")

    assert (settings.SESSION_COOKIE_NAME in visit(daily, day=50).cookies) == (way == "pages")
    assert settings.SESSION_COOKIE_NAME not in visit(daily, day=50).cookies
    assert visit(daily, day=100).status_code == 200
    assert visit(idle, day=100).status_code == 401
    assert visit(daily, day=161).status_code == 401
