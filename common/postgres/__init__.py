from django.db import connection


def stop_pooling() -> None:
    """For a process that uses one connection at a time. Call it before the first query."""
    connection.settings_dict["OPTIONS"].pop("pool", None)
