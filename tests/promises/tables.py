"""The whole database as text, read with SQL so that no table and no column is missed."""

from django.db import connection

from members.models.sessions import SessionStore


def as_bytes(value):
    return bytes(value) if isinstance(value, bytes | memoryview) else str(value).encode()


def every_table():
    tables = {}
    with connection.cursor() as cursor:
        for table in connection.introspection.table_names():
            cursor.execute(f"SELECT * FROM {connection.ops.quote_name(table)}")
            rows = cursor.fetchall()
            if table == "members_session":  # signed and compressed
                rows = [(key, SessionStore().decode(data)) for key, data, *_rest in rows]
            tables[table] = b"\n".join(as_bytes(value) for row in rows for value in row)
    return tables


def holding(needle, haystacks):
    """The names of the haystacks that the needle is in."""
    return {name for name, haystack in haystacks.items() if as_bytes(needle) in haystack}
