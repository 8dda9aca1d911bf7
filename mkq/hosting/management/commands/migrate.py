from typing import Any

from django.core.management.commands import migrate
from django.db import connections, transaction


class Command(migrate.Command):
    """Django commits a migration, its record and the roles one by one, so a kill can leave half a site."""

    def handle(self, *args: Any, database: str, **options: Any) -> None:
        # Takes up a first migration that was committed and never recorded.
        options |= {"database": database, "fake_initial": True}
        connection = connections[database]
        if connection.vendor != "sqlite":  # PostgreSQL cannot alter a table whose rows have just changed
            super().handle(*args, **options)
            return
        # Foreign keys can be turned off only outside a transaction. Each migration checks them as it ends.
        with connection.constraint_checks_disabled(), transaction.atomic(database):
            super().handle(*args, **options)
