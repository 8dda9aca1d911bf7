from matching.models import matches, rounds, tastes

__all__ = ["matches", "rounds", "tastes"]
