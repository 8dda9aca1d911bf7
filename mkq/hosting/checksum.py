"""A backup's checksum, since SQLite's own check passes a changed value. It lies in the file's header."""

import sqlite3
import zlib
from contextlib import closing
from pathlib import Path

HEADER, USER_VERSION = 100, slice(60, 64)  # https://sqlite.org/fileformat.html#the_database_header


def seal(file: Path) -> None:
    with closing(sqlite3.connect(file)) as backup:
        backup.execute(f"PRAGMA user_version = {_checksum(file)}")


def has_changed(file: Path) -> bool:
    """A backup from 1.0.0 has no checksum, and so passes."""
    with file.open("rb") as stream:
        sealed = int.from_bytes(stream.read(HEADER)[USER_VERSION])
    return sealed not in {0, _checksum(file)}


def _checksum(file: Path) -> int:
    crc = 0
    with file.open("rb") as stream:
        stream.seek(HEADER)
        while block := stream.read(2**20):
            crc = zlib.crc32(block, crc)
    return crc >> 1  # the field is a signed number
