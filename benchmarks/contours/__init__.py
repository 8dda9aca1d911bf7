"""How faithful, telling, steady and fast the tracing is."""
