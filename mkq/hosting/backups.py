"""A backup is one SQLite file with the site's tables and keys, whichever database the site runs on."""

import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from django.apps import apps
from django.apps.registry import Apps
from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.management import CommandError, call_command
from django.core.management.color import no_style
from django.db import DEFAULT_DB_ALIAS, DatabaseError, connection, connections, transaction

from matching.models.rounds import Round
from matching.rounds.holding import hold_rounds
from members.models import Member
from mkq.hosting.checksum import has_changed, seal
from mkq.hosting.secret_key import replace_stored_key
from mkq.hosting.troubles import is_the_machines_fault
from mkq.hosting.upgrades import is_ahead, is_behind

BACKUP = "backup"
BATCH = 1_000
DATABASE = "mkq.sqlite3"  # its name in a data folder


class Keys(NamedTuple):
    secret: str
    address: str


def back_up(*, file: Path) -> None:
    """A consistent snapshot, taken while the site runs. The file appears only once it is whole."""
    if file.exists():
        raise CommandError(f"{file} exists already. Choose another name.")
    if Member._meta.db_table not in connection.introspection.table_names():
        raise CommandError("There is no site here to back up. Check MKQ_DATA_DIR or DATABASE_URL.")
    with tempfile.TemporaryDirectory(dir=file.parent) as folder:
        draft = Path(folder) / DATABASE
        draft.touch(mode=0o600)
        if connection.vendor == "sqlite":
            connection.cursor().execute("VACUUM INTO %s", [str(draft)])
        else:
            _export_postgres(draft)
        with closing(sqlite3.connect(draft)) as backup, backup:
            backup.execute("CREATE TABLE backup_keys (secret, address)")
            backup.execute(
                "INSERT INTO backup_keys VALUES (?, ?)", [settings.SECRET_KEY, settings.ADDRESS_KEY]
            )
        seal(draft)
        draft.rename(file)


def keys_in(file: Path) -> Keys:
    """Of a backup that is whole, so that nobody sets up a site for one that is not."""
    if not (file.is_file() and os.access(file, os.R_OK)):
        raise CommandError(f"{file} is not a readable file. Check its name, and who owns it.")
    with _reading(file), closing(sqlite3.connect(f"{file.resolve().as_uri()}?mode=ro", uri=True)) as backup:
        if backup.execute("PRAGMA integrity_check(1)").fetchone() != ("ok",):
            raise ValueError("SQLite finds it inconsistent")
        [keys] = backup.execute("SELECT secret, address FROM backup_keys")
        return Keys(*keys)


@contextmanager
def _reading(file: Path) -> Iterator[None]:
    """Damage can show as a broken page, a broken constraint, or a value that makes no sense."""
    try:
        yield
    except (sqlite3.Error, DatabaseError, ValidationError, ValueError, TypeError) as error:
        if is_the_machines_fault(error):
            raise
        raise CommandError(
            f"{file} is damaged, or is not from `mkq backup`. Nothing was restored. "
            "Copy it again, or use an earlier backup."
        ) from error


def restore(*, file: Path, ignore_checksum: bool = False) -> list[Round]:
    """Fill a site that has no accounts yet: with all of the backup, or on any failure with none.

    Returns the rounds that were under way in it, which are stopped.
    """
    keys = keys_in(file)
    if not ignore_checksum and has_changed(file):
        raise CommandError(
            f"{file} is damaged, or was edited after it was made. Nothing was restored. Copy it again, or "
            "use an earlier backup. If there is no other, --ignore-checksum restores it as it is."
        )
    takes_key = not settings.GIVEN_SECRET_KEY
    address_key = settings.GIVEN_ADDRESS_KEY or (keys.secret if takes_key else settings.SECRET_KEY)
    if address_key != keys.address:
        raise CommandError(
            "The backup's bans, blocks and never-match lists need the address key that made them. "
            f"Set the variables that `mkq restore --show-keys {file}` prints, then restore again."
        )
    call_command("migrate", verbosity=0)
    if Member.objects.exists():
        raise CommandError("This site has accounts already. Restore into a new data folder or database.")
    with (
        _reading(file),
        tempfile.TemporaryDirectory() as folder,
        opened(shutil.copyfile(file, Path(folder) / DATABASE)),
    ):
        if is_ahead(BACKUP):
            raise CommandError("The backup comes from a later release. Upgrade MKQ first.")
        if is_behind(BACKUP):
            connections[BACKUP].close()
            _migrate(Path(folder), keys)
        with transaction.atomic():
            copy_rows(source=BACKUP, target=DEFAULT_DB_ALIAS)
            connection.check_constraints()  # now, while the site still has its own key
            stopped = hold_rounds()
            if takes_key:
                replace_stored_key(settings.DATA_DIR, keys.secret)
    return stopped


def _export_postgres(file: Path) -> None:
    if is_behind() or is_ahead():
        raise CommandError(
            "The database belongs to another release. Back it up with that one, or with pg_dump."
        )
    _migrate(file.parent, Keys(settings.SECRET_KEY, settings.ADDRESS_KEY))
    with opened(file):
        connections[BACKUP].cursor().execute("PRAGMA journal_mode=DELETE")  # one file, with no log beside it
        with transaction.atomic(), transaction.atomic(BACKUP):
            connection.cursor().execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            copy_rows(source=DEFAULT_DB_ALIAS, target=BACKUP)


def _migrate(folder: Path, keys: Keys) -> None:
    """As a site of its own. In this process, data migrations would meet the live site's rows and keys."""
    site = {"MKQ_DATA_DIR": str(folder), "SECRET_KEY": keys.secret, "MKQ_ADDRESS_KEY": keys.address}
    embedded = {
        "DJANGO_SETTINGS_MODULE": "mkq.settings",
        "MKQ_DEMO": "0",
        "DATABASE_URL": "",
        "REDIS_URL": "",
    }
    command = [sys.executable, "-P", "-m", "mkq", "migrate", "--skip-checks"]
    done = subprocess.run(command, env=os.environ | embedded | site, capture_output=True, text=True)
    if done.returncode:
        reason = done.stderr.strip().rpartition("\n")[2]
        raise CommandError(f"The backup's tables could not be made ready for this release. {reason}")


@contextmanager
def opened(file: Path) -> Iterator[None]:
    """Makes an SQLite file the database named by BACKUP."""
    database = {"ENGINE": "django.db.backends.sqlite3", "NAME": file}
    connections.settings[BACKUP] = connections.configure_settings({DEFAULT_DB_ALIAS: database})[
        DEFAULT_DB_ALIAS
    ]
    try:
        yield
    finally:
        connections[BACKUP].close()
        del connections[BACKUP], connections.settings[BACKUP]


def copy_rows(*, source: str, target: str, registry: Apps = apps) -> None:
    """Row for row. Django's fixtures would round times to the millisecond, and save one row at a time."""
    models = [model for model in registry.get_models(include_auto_created=True) if not model._meta.proxy]
    database = connections[target]
    quote, cursor = database.ops.quote_name, database.cursor()
    database.ops.execute_sql_flush(
        database.ops.sql_flush(no_style(), [model._meta.db_table for model in models])
    )
    for model in models:
        fields = [field for field in model._meta.local_concrete_fields if not field.generated]
        columns, gaps = (
            ", ".join(quote(str(field.column)) for field in fields),
            ", ".join(["%s"] * len(fields)),
        )
        stored = (
            model._base_manager.using(source).order_by().values_list(*(field.attname for field in fields))
        )
        rows = (
            [field.get_db_prep_save(value, database) for field, value in zip(fields, row, strict=True)]
            for row in stored.iterator(BATCH)
        )
        while batch := list(islice(rows, BATCH)):
            cursor.executemany(
                f"INSERT INTO {quote(model._meta.db_table)} ({columns}) VALUES ({gaps})", batch
            )
    for statement in database.ops.sequence_reset_sql(no_style(), models):
        cursor.execute(statement)
    cursor.execute("ANALYZE")
