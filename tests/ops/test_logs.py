import io
import logging

import pytest
from django.db import IntegrityError, transaction
from django.http import HttpResponse
from django.urls import path
from hypothesis import given
from hypothesis import strategies as st

from members.models import Community
from mkq.celery import app
from mkq.hosting.logs import DiscreetFormatter

PRIVATE = "Wren said this"


def broken_view(request, token):
    return HttpResponse(int(PRIVATE))


urlpatterns = [path("unsubscribe/<token>/", broken_view)]


@app.task
def broken_task():
    raise KeyError(PRIVATE)


@pytest.fixture
def log(monkeypatch):
    """What the site's own handler writes."""
    [handler] = [handler for handler in logging.root.handlers if handler.name == "stderr"]
    monkeypatch.setattr(handler, "stream", io.StringIO())
    return handler.stream.getvalue


def test_a_failed_request_is_logged_by_its_route_and_line_without_its_values(log, client, settings):
    settings.ROOT_URLCONF, client.raise_request_exception = __name__, False
    assert client.get("/unsubscribe/a-secret-token/?code=1234abcd").status_code == 500
    assert all(part in log() for part in ["/unsubscribe/<token>/", "ValueError", "int(PRIVATE)"])
    assert not any(part in log() for part in ["a-secret-token", "1234abcd", PRIVATE])


def test_a_database_error_is_logged_without_the_row_that_it_quotes(log, community):
    Community.objects.update(name=PRIVATE)
    try:
        with transaction.atomic():
            Community.objects.create(name=PRIVATE, pool=community.pool)
    except IntegrityError as error:
        logging.getLogger("mkq").exception("It failed: %s", error)
    assert "It failed: django.db.utils.IntegrityError" in log()
    assert PRIVATE not in log()


def test_a_failed_task_is_logged_without_its_errors_value(log):
    broken_task.apply(throw=False)
    assert "KeyError" in log()
    assert PRIVATE not in log()


def test_a_server_that_is_down_is_still_named(log):
    logging.getLogger("mkq").warning("Waiting: %s", ConnectionRefusedError("port 6379"))
    assert "ConnectionRefusedError: port 6379" in log()


@given(st.from_regex(r"[a-z][a-z0-9.+_'-]{0,8}@[a-z]{1,5}\.edu", fullmatch=True), st.uuids())
def test_no_address_or_public_id_gets_through(address, public_id):
    record = logging.makeLogRecord({"msg": "<%s> in %s", "args": (address, public_id)})
    assert DiscreetFormatter().format(record) == "<[address]> in [id]"
