from django.db import connection


def stop_pooling() -> None:
    """For a process that uses one connection at a time. Call it before the first query."""
    connection.settings_dict["OPTIONS"].pop("pool", None)


def reuse_plans() -> None:
    """For a thread that runs the same few queries all day: PostgreSQL then plans each once.

    That would not do for every thread, as a prepared statement takes at most 65,535 values.
    """
    connection.reuses_plans = True  # type: ignore[attr-defined]
