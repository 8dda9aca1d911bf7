"""Starts that go wrong, by the real commands."""

import resource
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from importlib.metadata import version

import httpx
import pytest

from harness.servers import Process, free_port, is_listening
from harness.site import MKQ, Mailbox, clean_environment
from mkq.staff.permissions import ROLES
from tests.factories import PASSWORD

# Dies just before the statement that holds the given words.
KILLED_MIGRATION = """
import os, signal, sys
import django
from django.core.management import call_command
from django.db import connection

def die(execute, sql, params, many, context):
    if sys.argv[1] in sql and sys.argv[2] in str(params):
        os.kill(os.getpid(), signal.SIGKILL)
    return execute(sql, params, many, context)

django.setup()
with connection.execute_wrapper(die):
    call_command("migrate")
"""


@pytest.fixture
def environment(tmp_path):
    return clean_environment() | {"MKQ_DATA_DIR": str(tmp_path / "data")}


def rows(tmp_path, query):
    with closing(sqlite3.connect(tmp_path / "data" / "mkq.sqlite3")) as database:
        return {row[0] for row in database.execute(query)}


@pytest.mark.slow
def test_after_kills_in_the_first_migration_the_readmes_commands_give_a_site_that_can_be_joined(
    mkq, tmp_path, environment, request
):
    for moment in [('INTO "django_migrations"', "members"), ('INTO "auth_group"', "")]:
        command = [sys.executable, "-c", KILLED_MIGRATION, *moment]
        killed = subprocess.run(command, env=environment | {"DJANGO_SETTINGS_MODULE": "mkq.settings"})
        assert killed.returncode == -signal.SIGKILL
        assert rows(tmp_path, "SELECT name FROM sqlite_master") == set()

    mailbox, port = Mailbox(), free_port()
    mailbox.start()
    request.addfinalizer(mailbox.stop)
    answers = ["ada@example.edu", PASSWORD, "Example", "example.edu", "", "", "London"]
    answers += ["MKQ.Example.edu/", f"127.0.0.1:{mailbox.port}", "", ""]
    subprocess.run([*MKQ, "setup"], env=environment, input="\n".join(answers) + "\n", text=True, check=True)
    assert rows(tmp_path, "SELECT name FROM auth_group") == set(ROLES)
    assert mailbox.wait_for("ada@example.edu")["From"] == "MKQ <no-reply@mkq.example.edu>"

    serve = [*MKQ, "serve", "--port", str(port)]
    server = Process(serve, log=tmp_path / "log", environment=environment, ready=lambda: is_listening(port))
    server.start()
    request.addfinalizer(server.kill)
    through_proxy = {"Host": "mkq.example.edu", "X-Forwarded-Proto": "https"}
    signup = {"email": "wren@example.edu", "password": PASSWORD}
    httpx.post(f"http://127.0.0.1:{port}/api/v1/auth/signup/", json=signup, headers=through_proxy, timeout=60)
    assert mailbox.wait_for("wren@example.edu")

    (refusal,) = mkq("serve", "--port", port).stderr.splitlines()
    assert "Another `mkq serve` is running" in refusal


@pytest.mark.slow
def test_a_disk_that_takes_no_more_is_named_and_leaves_nothing_half_made(tmp_path, environment):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

    ended = subprocess.run(
        [*MKQ, "migrate"], env=environment, preexec_fn=limit_files, capture_output=True, text=True
    )
    (line,) = ended.stderr.splitlines()
    assert "full" in line
    assert rows(tmp_path, "SELECT name FROM sqlite_master") == set()


@pytest.mark.slow
def test_a_missing_or_damaged_database_gets_its_own_advice(mkq, tmp_path):
    (line,) = mkq("remove_second_factors", "ada@example.edu").stderr.splitlines()
    assert "mkq migrate" in line
    (tmp_path / "data" / "mkq.sqlite3").write_text("Not a database. " * 500)
    (line,) = mkq("serve", "--port", free_port()).stderr.splitlines()
    assert "mkq.sqlite3 is damaged. Restore a backup" in line


def test_the_version_is_mkqs_whatever_the_settings(mkq):
    assert mkq("--version", MKQ_URL="not one").stdout == f"MKQ {version('mkq')}\n"
