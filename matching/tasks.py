"""Celery looks here for what each package declares."""

from matching.matches import tasks as matches
from matching.rounds import tasks as rounds
from matching.tastes import tasks as tastes

__all__ = ["matches", "rounds", "tastes"]
