"""Django looks here for what each package declares."""

from matching.matches import admin as matches
from matching.rounds import admin as rounds
from matching.tastes import admin as tastes

__all__ = ["matches", "rounds", "tastes"]
