"""Advice for what goes wrong around MKQ rather than in it: the disk and the database."""

import errno

import psycopg
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.db import DatabaseError, OperationalError

FULL_DISK = "The disk is full, or takes no more. Free some space, and try again."
UNUSABLE_PATH = {errno.EACCES, errno.EPERM, errno.EROFS, errno.ENOTDIR, errno.EEXIST, errno.ENAMETOOLONG}
SQLITE = {
    "FULL": FULL_DISK,
    "IOERR": "The disk failed to read or write, most likely because it is full. Free some space.",
    "CORRUPT": "{file} is damaged. Restore a backup into a new MKQ_DATA_DIR.",
    "NOTADB": "{file} is damaged. Restore a backup into a new MKQ_DATA_DIR.",
    "CANTOPEN": "{file} cannot be opened. Check that this user owns its folder, and that the disk has room.",
    "READONLY": "{file} cannot be written. Run MKQ as the user who owns it.",
    "BUSY": "Another process is holding {file}. Try again when it has finished.",
}
POSTGRES = {"53100": "PostgreSQL’s disk is full. Free some space, and try again."}
UNDEFINED_IN_POSTGRES = {"42P01", "42703"}


def advice_for(error: BaseException) -> str | None:
    """One line, or None for what may be a fault in MKQ and so deserves its traceback."""
    cause = error.__cause__ if isinstance(error, DatabaseError) and error.__cause__ else error
    if isinstance(error, ImproperlyConfigured):
        return str(error)
    if isinstance(error, OSError):
        if error.errno in {errno.ENOSPC, errno.EDQUOT, errno.EFBIG}:
            return FULL_DISK
        if error.filename and error.errno in UNUSABLE_PATH:
            return f"Cannot use {error.filename}: {error.strerror}. Check MKQ_DATA_DIR, and who owns it."
    state = getattr(cause, "sqlstate", None)
    if state in UNDEFINED_IN_POSTGRES or str(cause).startswith(("no such table", "no such column")):
        return "The database lacks this release’s tables. Run `mkq migrate`."
    if advice := SQLITE.get(sqlite_trouble(error)):
        return advice.format(file=settings.DATABASES["default"]["NAME"])
    if isinstance(error, OperationalError) and settings.DATABASE_URL:
        said = str(error).partition("\n")[0]
        return POSTGRES.get(state or "", f"PostgreSQL: {said}. Start it, and check DATABASE_URL.")
    return None


def is_the_machines_fault(error: BaseException) -> bool:
    """As opposed to the fault of the data that was being read."""
    in_postgres = isinstance(error.__cause__, psycopg.OperationalError)
    return in_postgres or sqlite_trouble(error) in {"FULL", "IOERR", "BUSY"}


def sqlite_trouble(error: BaseException) -> str:
    """SQLite's primary result code, such as FULL, whether or not Django has wrapped the error."""
    name = getattr(error, "sqlite_errorname", None) or getattr(error.__cause__, "sqlite_errorname", "")
    return name.split("_")[1] if name else ""
