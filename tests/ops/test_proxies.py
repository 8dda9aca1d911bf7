"""A real site behind each proxy, set up as the compose file and the manual say."""

import os
import re
import shutil
import ssl
import subprocess
from contextlib import contextmanager
from pathlib import Path

import httpx
import pytest
import yaml
from django.conf import settings
from django.test import Client
from django.urls import reverse
from websockets.sync.client import connect

from harness.servers import LOOPBACK, Process, free_port, is_listening
from harness.site import Site
from tests.factories import make_community, make_match, make_member, portrait
from tests.live import database_of, fresh_database, missing

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]


def program(name):
    return shutil.which(name, path=f"{os.environ['PATH']}:/usr/sbin") or missing(f"{name} is not installed")


@contextmanager
def running(command, folder, port, **variables):
    environment = {"PATH": os.environ["PATH"], "HOME": str(folder), **variables}
    proxy = Process(
        command, log=folder / "proxy.txt", environment=environment, ready=lambda: is_listening(port)
    )
    try:
        proxy.start()
        yield
    finally:
        proxy.stop()


@pytest.mark.parametrize("ending", ["", "/", "//"])
def test_caddy_serves_every_page_however_the_url_ends(live_site, tmp_path, ending):
    program("caddy")
    port = free_port()
    url = f"http://{LOOPBACK}:{port}"
    # Its admin port is a fixed one, which another Caddy may hold.
    options = f"{{\n\tadmin off\n\tdefault_bind {LOOPBACK}\n"
    (tmp_path / "Caddyfile").write_text((ROOT / "Caddyfile").read_text().replace("{\n", options, 1))
    service = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]["caddy"]
    command = [word.replace("$$", "$") for word in service["command"]]
    with running(command, tmp_path, port, MKQ_URL=url + ending, MKQ_UPSTREAM=f"{LOOPBACK}:{live_site.port}"):
        assert "Password" in httpx.get(url + reverse("account_login"), timeout=60).text


def nginx_config(port, site):
    recipe = re.search(r"```nginx\n(.*?)```", (ROOT / "docs/operators.md").read_text(), re.DOTALL)[1]
    kinds = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
    return f"""
        daemon off; master_process off; pid nginx.pid; events {{}}
        http {{
            access_log off;
            {"".join(f"{kind}_temp_path {kind};" for kind in kinds)}
            server {{
                listen {LOOPBACK}:{port} ssl; ssl_certificate cert.pem; ssl_certificate_key key.pem;
                client_body_in_file_only on;  # keeps any body that was buffered, for the test to find
                {recipe.replace(":8000", f":{site.port}")}
            }}
        }}"""


def test_the_nginx_recipe_passes_pages_sockets_and_a_large_photo_that_it_never_stores(
    tmp_path, django_db_blocker
):
    nginx, port = program("nginx"), free_port()
    url = f"https://{LOOPBACK}:{port}"
    certify = "openssl req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -subj /CN=mkq -addext"
    subprocess.run([*certify.split(), f"subjectAltName=IP:{LOOPBACK}"], cwd=tmp_path, check=True)
    trust = ssl.create_default_context(cafile=tmp_path / "cert.pem")
    with (
        fresh_database() as database_url,
        Site(tmp_path, database_url=database_url, MKQ_URL=url, SECRET_KEY=settings.SECRET_KEY) as site,
        django_db_blocker.unblock(),
        database_of(site),
    ):
        community = make_community()
        wren = make_member(community)
        match = make_match(wren, make_member(community, gender="man"), mutual=True)
        login = Client()
        login.force_login(wren)
        cookies = {settings.SESSION_COOKIE_NAME: login.session.session_key}
        (tmp_path / "nginx.conf").write_text(nginx_config(port, site))
        with (
            running([nginx, "-p", str(tmp_path), "-c", "nginx.conf", "-e", "stderr"], tmp_path, port),
            httpx.Client(base_url=url, verify=trust, cookies=cookies, timeout=60) as client,
        ):
            page = client.get(reverse("photo"))
            assert page.status_code == 200
            headers = {"Origin": url, "X-CSRFToken": re.search(r'data-csrf="(\w+)"', page.text)[1]}
            photo = {"photo": portrait() + bytes(5_000_000)}
            assert client.post(reverse("api:photos"), files=photo, headers=headers).status_code == 202
            assert list((tmp_path / "client_body").iterdir()) == []

            address = f"wss://{LOOPBACK}:{port}/ws/chats/{match.public_id}/?after=0&member={wren.public_id}"
            cookie = {"Cookie": page.request.headers["Cookie"]}
            with connect(address, ssl=trust, origin=url, additional_headers=cookie, open_timeout=60) as link:
                assert '"state"' in link.recv(timeout=60)
