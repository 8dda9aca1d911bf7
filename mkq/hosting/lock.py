"""Keeps a second `mkq serve` off a data folder. Two would each miss the other's photos and chats."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from django.core.management import CommandError


@contextmanager
def sole_server(folder: Path) -> Iterator[None]:
    """SQLite's file lock works on every system, and ends with the process however that dies."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    with closing(sqlite3.connect(folder / "serve.lock", timeout=1)) as lock:
        try:
            lock.executescript("PRAGMA journal_mode=OFF; BEGIN EXCLUSIVE")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise
            raise CommandError(
                f"Another `mkq serve` is running on {folder}. Stop it, or give this one its own MKQ_DATA_DIR."
            ) from None
        yield
