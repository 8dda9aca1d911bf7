import httpx
import pytest
from django.conf import settings

from chat.socket_base import Close
from harness.site import Site, with_open_files
from tests.chat.sockets import App, make_couple
from tests.live import database_of, fresh_database


@pytest.mark.slow
def test_the_server_raises_its_limit_and_near_the_hard_one_keeps_serving_pages(tmp_path, django_db_blocker):
    with fresh_database() as database_url:
        site = Site(tmp_path, database_url=database_url, SECRET_KEY=settings.SECRET_KEY)
        site.processes["web"].command = with_open_files(site.processes["web"].command, soft=64, hard=160)
        with site, django_db_blocker.unblock(), database_of(site):
            wren, rowan, match = make_couple()
            apps = [App(site, wren), App(site, rowan)]
            sockets = [app.listen(match) for app in apps for _ in range(60)]
            assert apps[0].socket(match).close_code() == Close.TRY_LATER
            assert "Raise the limit on open files" in site.logs()
            assert httpx.get(f"{site.url}/health/ready/").text == "ok"
            assert sockets[0].drain() == []
