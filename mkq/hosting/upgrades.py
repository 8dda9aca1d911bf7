"""Whether a database has the tables of this release."""

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.migrations.executor import MigrationExecutor


def is_behind(alias: str = DEFAULT_DB_ALIAS) -> bool:
    executor = MigrationExecutor(connections[alias])
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))


def is_ahead(alias: str = DEFAULT_DB_ALIAS) -> bool:
    loader = MigrationExecutor(connections[alias]).loader
    replaced = {name for squashed in loader.disk_migrations.values() for name in squashed.replaces}
    return bool(loader.applied_migrations.keys() - loader.disk_migrations.keys() - replaced)
