"""Backups, restores and the connection pool, by the real commands and on a PostgreSQL of their own."""

import json
import shutil
import sqlite3
import tempfile
from contextlib import closing
from datetime import datetime, timedelta
from pathlib import Path

import psycopg
import pytest
from django.core.management import CommandError, call_command
from django.db.utils import ConnectionHandler
from django.utils import timezone
from environ import Env

from chat.messages import send_message
from harness.servers import Postgres, postgres_program
from matching.matches.fetching import match_for
from matching.models.rounds import Schedule
from matching.rounds.schedule import schedule_of
from tests.factories import make_community, make_match, make_member, make_staff
from tests.live import missing
from tests.matching.pools import make_ready


@pytest.fixture(scope="module")
def postgres():
    if not shutil.which(postgres_program("initdb")):
        missing("PostgreSQL is not installed")
    with tempfile.TemporaryDirectory() as folder:
        server = Postgres(Path(folder))
        server.start()
        yield server
        server.stop()


def contents(file):
    """Every row of every table, without the differences that are only of spelling."""

    def plain(column, value):
        if isinstance(value, str) and value.startswith(("{", "[")) and column != "text":
            return json.dumps(json.loads(value, parse_float=lambda digits: float(digits) + 0), sort_keys=True)
        return datetime.fromisoformat(value) if value and column.endswith("_at") else value

    with closing(sqlite3.connect(file)) as database:
        database.row_factory = sqlite3.Row
        tables = {
            row["name"] for row in database.execute("SELECT name FROM sqlite_master WHERE type = 'table'")
        }
        return {
            table: {
                frozenset((column, plain(column, value)) for column, value in dict(row).items())
                for row in database.execute(f"SELECT * FROM {table}")
            }
            for table in tables - {"django_migrations", "sqlite_sequence", "sqlite_stat1", "backup_keys"}
        }


@pytest.mark.slow
def test_a_running_site_goes_to_postgresql_and_back_with_every_row_and_its_key(
    site, postgres, mkq, tmp_path, settings
):
    community = make_community()
    wren, rowan = make_member(community, "Wren"), make_member(community, "Rowan", gender="man")
    make_ready(wren, rowan)
    make_staff("Operator")
    send_message(side=match_for(wren, make_match(wren, rowan, mutual=True).public_id), text="שלום 🌿\n'%s'")
    schedule_of(community.pool_id)
    Schedule.objects.update(next_at=timezone.now() + timedelta(days=3))  # too far off to be held
    first, second = tmp_path / "first.backup", tmp_path / "second.backup"
    on_postgres = {
        "DATABASE_URL": postgres.url,
        "SECRET_KEY": "new" * 20,
        "MKQ_ADDRESS_KEY": settings.SECRET_KEY,
    }

    site.run("backup", str(first))
    assert first.stat().st_mode & 0o077 == 0
    assert mkq("restore", first, **on_postgres).stderr == ""
    assert mkq("backup", second, **on_postgres | {"SECRET_KEY": settings.SECRET_KEY}).stderr == ""
    for whole in [first, second]:
        (tmp_path / "changed").write_bytes(whole.read_bytes().replace("שלום".encode(), "חלום".encode()))
        with pytest.raises(CommandError, match=r"is damaged.*--ignore-checksum"):
            call_command("restore", tmp_path / "changed")
    with pytest.raises(CommandError, match="has accounts"):
        call_command("restore", tmp_path / "changed", ignore_checksum=True)
    assert mkq("restore", second).stderr == ""

    assert contents(first)["chat_message"]
    assert contents(first) == contents(tmp_path / "data" / "mkq.sqlite3")
    assert (tmp_path / "data" / "secret-key").read_text() == settings.SECRET_KEY
    with psycopg.connect(postgres.url) as database:
        added = database.execute("INSERT INTO members_pool (name) VALUES ('New') RETURNING id").fetchone()
    assert added[0] > community.pool_id


@pytest.fixture
def backup(tmp_path, settings):
    """Only as much of a backup as is read before a refusal."""
    with closing(sqlite3.connect(tmp_path / "backup")) as database, database:
        database.execute(
            "CREATE TABLE backup_keys AS SELECT 'old' AS secret, ? AS address", [settings.ADDRESS_KEY]
        )
    return tmp_path / "backup"


def test_a_restore_never_overwrites_a_site_with_accounts(backup, member):
    with pytest.raises(CommandError, match="has accounts"):
        call_command("restore", backup)


def test_a_restore_under_another_address_key_is_refused_and_the_right_one_can_be_read(
    backup, settings, capsys
):
    right, settings.GIVEN_ADDRESS_KEY = settings.ADDRESS_KEY, "another"
    with pytest.raises(CommandError, match="--show-keys"):
        call_command("restore", backup)
    call_command("restore", backup, show_keys=True)
    assert capsys.readouterr().out == f"SECRET_KEY=old\nMKQ_ADDRESS_KEY='{right}'\n"


def test_a_wrong_file_is_a_clear_error_and_is_left_alone(db, tmp_path):
    notes = tmp_path / "notes.txt"
    notes.write_text("Not a backup. " * 100)
    for command, file, reason in [
        ("restore", notes, "is not from `mkq backup`"),
        ("restore", tmp_path / "missing", "not a readable file"),
        ("backup", notes, "exists already"),
        ("backup", tmp_path / "missing" / "backup", "Cannot write"),
    ]:
        with pytest.raises(CommandError, match=reason):
            call_command(command, file)
    assert list(tmp_path.iterdir()) == [notes]
    assert notes.read_text().startswith("Not a backup")


def test_the_first_query_after_a_restart_gets_through_a_pool_of_dead_connections(postgres, django_db_blocker):
    options = {"pool": {"min_size": 10, "timeout": 20, "reconnect_timeout": 3}}
    pooled = Env.db_url_config(postgres.url, engine="common.postgres") | {"OPTIONS": options}
    database = ConnectionHandler({"default": {}, "pooled": pooled})["pooled"]
    with django_db_blocker.unblock():
        database.pool.open(wait=True)
        postgres.stop()
        postgres.start()
        try:
            assert database.cursor().execute("SELECT 1").fetchone() == (1,)
        finally:
            database.close()
            database.close_pool()
