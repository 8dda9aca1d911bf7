"""Fixtures for tests on a real server, with its real worker, and in a real browser."""

import os
import shutil
import uuid
from contextlib import contextmanager
from urllib.parse import urlsplit

import psycopg
import pytest
import redis
from axe_playwright_python.sync_playwright import Axe
from django.conf import settings
from django.db import connection
from django.test import Client, override_settings
from playwright.sync_api import expect, sync_playwright

from harness.site import Site

PHONE = {"width": 360, "height": 740}
DESKTOP = {"width": 1280, "height": 800}
WCAG_22_AA = {
    "runOnly": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"],
    "resultTypes": ["violations"],
}

# Chromium draws each window's toolbar in a process of its own, which doubles the cost of a page.
# This flag replaces Playwright's, so it also has to turn off what would delay input or go online.
UNUSED_FEATURES = """
    InitialWebUI PreloadTopChromeWebUI SpareRendererForSitePerProcess WebUIOmniboxAimPopup WebUIOmniboxPopup
    WebUIReloadButton AimEnabled DestroyProfileOnBrowserClose HttpsUpgrades LensOverlay MediaRouter
    NetworkTimeServiceQuerying OptimizationHints PaintHolding PreconnectToSearch
"""
CHROMIUM_FLAGS = [
    "--use-fake-device-for-media-stream",
    "--use-fake-ui-for-media-stream",
    f"--disable-features={','.join(UNUSED_FEATURES.split())}",
]

expect.set_options(timeout=30_000)


def missing(reason):
    """Skip for want of something outside the project, except in CI, where nothing may skip."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def violations(page):
    """What axe-core finds against WCAG 2.2 AA."""
    if not page.evaluate("'axe' in window"):  # `Axe.run` would load it again, and return every pass too
        page.evaluate(Axe().axe_script)
    found = page.evaluate("async options => (await axe.run(options)).violations", WCAG_22_AA)
    return [f"{rule['id']} at {[node['target'] for node in rule['nodes']]}" for rule in found]


@contextmanager
def fresh_database():
    """The URL of a new database on the PostgreSQL under test; in embedded mode, none."""
    if not settings.DATABASE_URL:
        yield ""
        return
    name = f"test_mkq_{uuid.uuid4().hex[:8]}"
    with psycopg.connect(settings.DATABASE_URL, autocommit=True) as server:
        server.execute(f"CREATE DATABASE {name}")
        try:
            yield urlsplit(settings.DATABASE_URL)._replace(path=f"/{name}").geturl()
        finally:
            server.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture(scope="session")
def live_site(tmp_path_factory):
    if settings.LIVE_REDIS_URL:
        redis.Redis.from_url(settings.LIVE_REDIS_URL).flushdb()
    with (
        fresh_database() as database_url,
        Site(
            tmp_path_factory.mktemp("site"),
            database_url=database_url,
            redis_url=settings.LIVE_REDIS_URL,
            SECRET_KEY=settings.SECRET_KEY,
        ) as running,
    ):
        yield running


@contextmanager
def database_at(url, data_dir):
    """Point this process's ORM at another PostgreSQL database or, with no URL, at a data folder's."""
    name = urlsplit(url).path[1:] or str(data_dir / "mkq.sqlite3")
    connection.close()
    usual, connection.settings_dict["NAME"] = connection.settings_dict["NAME"], name
    try:
        yield
    finally:
        connection.close()
        connection.settings_dict["NAME"] = usual


@contextmanager
def database_of(running):
    """Point this process's ORM at a running site's database."""
    # Notices that a test causes are sent from this process, so they need the site's mail server too.
    with (
        database_at(running.environment["DATABASE_URL"], running.data_dir),
        override_settings(
            MAIL_TRANSPORT="django.core.mail.backends.smtp.EmailBackend",
            EMAIL_HOST="127.0.0.1",
            EMAIL_PORT=running.mailbox.port,
            SITE_URL=running.url,
        ),
    ):
        yield


@pytest.fixture
def site(live_site, django_db_blocker):
    """The running site, with the ORM on its database.

    Nothing is rolled back, so a test makes its own community, and does not use the `db` fixture.
    """
    with django_db_blocker.unblock(), database_of(live_site):
        yield live_site


@pytest.fixture
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not chromium:
        missing("Chromium is not on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=CHROMIUM_FLAGS)
        # Under Playwright's event loop Django keeps a second connection, which must not outlast its site.
        connection.close()


@pytest.fixture
def visit(site, browser):
    """`visit(member, path)` opens a page in a browser of their own. A script's error fails the test."""
    errors = []

    def open_page(member=None, path="/", **options):
        context = browser.new_context(base_url=site.url, **{"viewport": PHONE} | options)
        if member:
            client = Client()
            client.force_login(member)
            cookie = {"name": settings.SESSION_COOKIE_NAME, "value": client.session.session_key}
            context.add_cookies([cookie | {"url": site.url}])
        context.on("weberror", lambda error: errors.append(str(error.error)))
        context.on(
            "console", lambda line: "Content Security Policy" in line.text and errors.append(line.text)
        )
        page = context.new_page()
        page.goto(path)
        return page

    yield open_page
    assert errors == []
