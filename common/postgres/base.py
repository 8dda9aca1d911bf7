"""Django's PostgreSQL backend, with a pool that gets over a restart of the server at once."""

from typing import Any
from weakref import WeakSet

import psycopg
from django.db.backends.postgresql import base

_planning_once: WeakSet[Any] = WeakSet()


class DatabaseWrapper(base.DatabaseWrapper):
    pool: Any
    reuses_plans = False  # see `reuse_plans`

    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        connection = super().get_new_connection(conn_params)
        # Such a thread serves sockets. One that draws a dead connection closes, and its client comes back.
        if self.pool and not self.reuses_plans:
            connection = self._alive(connection, conn_params)
        if self.reuses_plans and connection not in _planning_once:
            connection.autocommit = True
            # By default it plans even a prepared statement anew, five times or for ever.
            connection.execute("SET plan_cache_mode = force_generic_plan")
            _planning_once.add(connection)
        connection.cursor_factory = base.ServerBindingCursor if self.reuses_plans else base.Cursor
        connection.prepare_threshold = 0 if self.reuses_plans else None
        return connection

    def _alive(self, connection: Any, conn_params: dict[str, Any]) -> Any:
        try:
            self.pool.check_connection(connection)
        except psycopg.OperationalError:
            # The others are dead too. CONN_HEALTH_CHECKS would find them one by one, sleeping
            # twice as long after each, and the request would time out before the last.
            self.pool.putconn(connection)
            self.pool.check()
            return super().get_new_connection(conn_params)
        return connection
