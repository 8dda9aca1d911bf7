from matching.admin import matches, rounds, tastes

__all__ = ["matches", "rounds", "tastes"]
