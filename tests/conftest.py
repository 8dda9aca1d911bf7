"""Every test has a member, their partner and an outsider at hand."""

import os
from pathlib import Path

import pytest
from django.core.cache import cache, caches
from django.test import Client
from hypothesis import settings as hypothesis_settings
from rest_framework.test import APIClient

from tests.factories import make_community, make_match, make_member
from tests.live import browser, live_site, missing, site, visit  # noqa: F401

hypothesis_settings.register_profile("quick", derandomize=True, max_examples=30, deadline=None, database=None)
hypothesis_settings.load_profile("quick")

# Playwright keeps an event loop running in the thread that also uses the ORM.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"


def pytest_collection_modifyitems(items):
    """A real browser has races of its own, so its tests get a second try, which the summary lists."""
    for item in items:
        if item.path.parent.name == "browser":
            item.add_marker(pytest.mark.flaky(reruns=1))


@pytest.fixture(scope="session")
def shared_data():
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        missing(f"the public face data is not in {folder}")
    return folder


@pytest.fixture(autouse=True)
def _fresh_start():
    from django.conf import settings

    settings.EMAIL_BACKEND = "notifications.backend.OutboxBackend"  # Django's test set-up replaces it
    cache.clear()
    caches["process"].clear()


@pytest.fixture
def commit(django_capture_on_commit_callbacks):
    """`with commit():` runs what the block queued for after its transaction."""
    return lambda: django_capture_on_commit_callbacks(execute=True)


@pytest.fixture
def community(db):
    return make_community("Example University", domain="example.edu")


@pytest.fixture
def member(community):
    return make_member(community, "Wren", gender="woman", email="wren@example.edu")


@pytest.fixture
def partner(community):
    return make_member(community, "Rowan", gender="man", email="rowan@example.edu", height_cm=180)


@pytest.fixture
def outsider(community):
    return make_member(community, "Alder", gender="man", email="alder@example.edu")


@pytest.fixture
def match(member, partner):
    return make_match(member, partner)


@pytest.fixture
def mutual_match(member, partner):
    return make_match(member, partner, mutual=True)


@pytest.fixture
def pages():
    """`pages(member)` is a browser-like client, logged in as them."""

    def log_in(member):
        client = Client()
        client.force_login(member)
        return client

    return log_in


@pytest.fixture
def api(pages):
    """`api(member)` is an app's client, with their token."""
    return lambda member: APIClient(headers={"X-Session-Token": pages(member).session.session_key})
