"""Django looks here for what each package declares. Matches have no page: no role may see who met whom."""

from matching.rounds import admin as rounds
from matching.tastes import admin as tastes

__all__ = ["rounds", "tastes"]
