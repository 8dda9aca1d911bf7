"""Variables as people type them."""

import pytest
from django.core.exceptions import ValidationError
from environ import Env
from hypothesis import given, settings
from hypothesis import strategies as st

from mkq.hosting import variables
from mkq.hosting.kept import keep


@pytest.mark.parametrize(
    ("typed", "url"),
    [
        ("mkq.example.edu", "https://mkq.example.edu"),
        ("HTTPS://MKQ.Example.edu./", "https://mkq.example.edu"),
        ("https://mkq.example.edu:443//", "https://mkq.example.edu"),
        ("http://mkq.example.edu:8080/", "http://mkq.example.edu:8080"),
        ("Bücher.example", "https://xn--bcher-kva.example"),
        ("localhost:8001", "http://localhost:8001"),
        ("192.0.2.7:8000", "http://192.0.2.7:8000"),
        ("[::1]:8000", "http://[::1]:8000"),
    ],
)
def test_a_sites_address_becomes_the_origin_that_a_browser_sends(typed, url):
    assert variables.site_url(typed) == url


@pytest.mark.parametrize(
    ("typed", "url"),
    [
        ("Mail.Example.edu", "smtp+tls://mail.example.edu:587"),
        ("mail.example.edu:465/", "smtp+ssl://mail.example.edu:465"),
        ("mail.example.edu:25", "smtp://mail.example.edu:25"),
        ("ada:secret@mail.example.edu:25", "smtp+tls://ada:secret@mail.example.edu:25"),
        ("localhost", "smtp://localhost"),
        ("SMTPS://mail.example.edu:465", "smtp+ssl://mail.example.edu:465"),
        (
            "smtp+tls://a@example.edu:p%40ss@example.edu:587",
            "smtp+tls://a%40example.edu:p%40ss@example.edu:587",
        ),
    ],
)
def test_a_mail_server_is_reached_in_the_way_that_its_port_implies(typed, url):
    assert variables.email_url(typed) == url


@settings(derandomize=True, max_examples=100)
@given(st.text("aZ9@/#?:+ []&=", min_size=1, max_size=12))
def test_a_password_needs_no_encoding(password):
    mail = variables.mail_settings(variables.email_url(f"smtp+tls://ada@example.edu:{password}@mail:587"))
    assert (mail["EMAIL_HOST_USER"], mail["EMAIL_HOST_PASSWORD"]) == ("ada@example.edu", password)
    database = Env.db_url_config(variables.database_url(f"postgres://mkq:{password}@db/mkq"))
    assert (database["PASSWORD"], database["HOST"], database["NAME"]) == (password, "db", "mkq")


@pytest.mark.parametrize(
    "url", ["postgres:///mkq", "postgres://db:5432/mkq?user=ada@server", "postgres://a:b@one:1,two:2/mkq"]
)
def test_a_sound_database_url_is_left_as_it_is(url):
    assert variables.database_url(url) == url


@pytest.mark.parametrize(
    ("reader", "typed"),
    [
        (variables.site_url, "example.edu/mkq"),
        (variables.site_url, "ftp://example.edu"),
        (variables.site_url, "example.edu:eighty"),
        (variables.site_url, "my site"),
        (variables.site_url, "smtp://ada:hunter2@example.edu"),
        (variables.email_url, "ada@example.edu"),
        (variables.email_url, "imap://ada:hunter2@example.edu"),
        (variables.email_url, "smtp://ada:hunter2"),
        (variables.database_url, "mysql://ada:hunter2@db/mkq"),
        (variables.database_url, "postgres://ada:hunter2@db:port/mkq"),
        (variables.redis_url, "redis://:hunter2@cache/first"),
        (variables.sender, "The team"),
        (variables.switch, "maybe"),
        (variables.folder, "~no-such-user/mkq"),
        (variables.count, "0"),
        (variables.count, "ten"),
    ],
)
def test_what_cannot_be_meant_is_refused_without_quoting_a_password(reader, typed):
    with pytest.raises(ValidationError, match="It should") as refusal:
        reader(typed)
    assert "hunter2" not in str(refusal.value)


@pytest.mark.parametrize(
    ("name", "value", "advice"),
    [
        ("MKQ_TIME_ZONE", "Narnia", "Europe/London"),
        ("MKQ_LOG_LEVEL", "loud", "INFO"),
        ("MKQ_FROM_EMAIL", "The team", "no-reply@example.edu"),
        ("EMAIL_URL", "smtp://host:port", "mail.example.edu:587"),
        ("REDIS_URL", "localhost", "redis://"),
        ("MKQ_DATA_DIR", __file__, "Not a directory"),
    ],
)
def test_a_bad_variable_is_named_in_one_line(mkq, name, value, advice):
    ended = mkq("check", **{name: value})
    (line,) = ended.stderr.splitlines()
    assert (ended.returncode, name in line, advice in line) == (1, True, True)


def test_the_environment_wins_over_what_was_kept_unless_it_is_empty(mkq, tmp_path):
    keep(tmp_path / "data", {"MKQ_URL": "https://kept.example.edu", "EMAIL_URL": "smtp://kept"})
    found = mkq("diffsettings", MKQ_URL='"Given.example.edu/"', EMAIL_URL="", MKQ_TIME_ZONE="London").stdout
    assert "SITE_URL = 'https://given.example.edu'" in found
    assert "EMAIL_HOST = 'kept'" in found
    assert "TIME_ZONE = 'Europe/London'" in found


def test_damaged_kept_settings_are_named(mkq, tmp_path):
    keep(tmp_path / "data", {})
    (tmp_path / "data" / "settings.json").write_text("{")
    assert mkq("check").stderr.endswith("settings.json is damaged. Delete it, and run `mkq setup`.\n")
