"""The admin site, its roles, and its pages that draw on every app."""
